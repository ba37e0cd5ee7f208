// npm run bench -- [--rows N] [--rounds N] [--only PART,…] [--peers NAME,…]. docs/speed.md has the method.
import { parseArgs } from "node:util";
import { ensureChromium } from "../../scripts/toolchain.mjs";
import { comparePeers } from "./peers.mjs";

const text = { type: "string" };
const { values } = parseArgs({ options: { rows: text, rounds: text, only: text, peers: text } });

ensureChromium();
await comparePeers(values);
