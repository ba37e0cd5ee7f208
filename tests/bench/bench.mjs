// npm run bench -- [peers|features|shapes|page] [options]. docs/speed.md has the options and the method.
import { parseArgs } from "node:util";
import { ensureChromium } from "../../scripts/toolchain.mjs";
import { timeFeatures, timePage, timeShapes } from "./features.mjs";
import { comparePeers } from "./peers.mjs";

const BENCHMARKS = { peers: comparePeers, features: timeFeatures, shapes: timeShapes, page: timePage };
const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: text, rounds: text, only: text, peers: text },
});

ensureChromium();
for (const name of positionals.length > 0 ? positionals : ["peers"]) {
  if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(", ")}.`);
  await BENCHMARKS[name](values);
}
