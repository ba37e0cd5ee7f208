// npm run bench -- [BENCHMARK …] [options]. docs/speed.md has the options and the method.
import { parseArgs } from "node:util";
import { ensureChromium } from "../../scripts/toolchain.mjs";
import { timeCode } from "./code.mjs";
import { timeApi, timeElement, timePage, timeShapes } from "./features.mjs";
import { writeToManual } from "./figures.mjs";
import { compareNative } from "./native.mjs";
import { comparePeers } from "./peers.mjs";
import { timeRatios } from "./ratios.mjs";

const BENCHMARKS = {
  native: compareNative,
  peers: comparePeers,
  ratios: timeRatios,
  api: timeApi,
  element: timeElement,
  page: timePage,
  shapes: timeShapes,
  code: timeCode,
};
const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: text, rounds: text, only: text, peers: text, write: { type: "boolean" } },
});
const { write, ...options } = values;
const flags = Object.entries(options).map(([option, value]) => `--${option} ${value}`);

ensureChromium();
for (const name of positionals.length > 0 ? positionals : ["native"]) {
  if (!Object.hasOwn(BENCHMARKS, name)) throw new Error(`Choose from ${Object.keys(BENCHMARKS).join(", ")}.`);
  const figures = await BENCHMARKS[name](options);
  console.log(`\n${figures}`);
  if (write) writeToManual(name, `${figures} From \`${["npm run bench --", name, ...flags].join(" ")}\`.`);
}
