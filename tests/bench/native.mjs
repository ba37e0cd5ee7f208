// Times us beside native DuckDB and Polars, from a file on disk to the numbers of each key's latest row.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { openAsBlob } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { createInterface } from "node:readline";
import { markdownTable, median, milliseconds, withRatio } from "./figures.mjs";
import { benchFiles, python } from "./files.mjs";
import { latest, latestBy } from "./in-page/jobs.mjs";
import { fingerprint, loadEngine, timeKept } from "./in-page/timing.mjs";
import { call, onStage } from "./stage.mjs";

/** Plain CSV comes first, since Node keeps the full engine once a file has needed it. */
const FILES = {
  csv: { title: "CSV", name: "updates.csv" },
  "csv-text": { title: "CSV, text key", name: "updates-text.csv" },
  quoted: { title: "CSV, all quoted", name: "updates.quoted.csv" },
  gzip: { title: "CSV, gzip", name: "updates.csv.gz" },
  jsonl: { title: "JSON Lines", name: "updates.jsonl" },
  nested: { title: "JSON Lines, nested", name: "updates-nested.jsonl", recipe: latestBy("event.id", "meta.time") },
  parquet: { title: "Parquet, Snappy", name: "updates.parquet" },
  "parquet-text": { title: "Parquet, text key", name: "updates-text.parquet" },
  wide: { title: "Parquet, zstd, 40 columns", name: "updates-wide.zstd.parquet" },
  workbook: { title: "Workbook", name: "updates.xlsx", share: 0.1 },
};
const OURS = ["Chromium", "Node"];
const PEERS = ["DuckDB", "Polars"];
const READ = "Read alone";

/** `ask(path)` has python/peers.py run each of its spellings once. */
async function startPeers() {
  const child = spawn(python(), [join(import.meta.dirname, "python/peers.py")], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const reply = async () => JSON.parse((await lines.next()).value ?? assert.fail("The peers stopped."));
  async function ask(path) {
    child.stdin.write(`${path}\n`);
    const numbers = (rows) => new Uint32Array(Uint8Array.fromBase64(rows).buffer);
    return (await reply()).map(({ rows, ...run }) => ({ ...run, answer: fingerprint(numbers(rows)) }));
  }
  return { versions: await reply(), ask, [Symbol.dispose]: () => child.stdin.end() };
}

/** The runs of all contenders on one file. */
async function race(page, peers, { path, recipe = latest }, rounds) {
  const { open } = await import("../../dist/engine.js");
  const format = extname(path).slice(1);
  await Promise.all([call(page, "ours.start", format), loadEngine(open, format)]);
  const [runs, reads] = [[], []];
  for (let round = 0; round < rounds; round++) {
    // A new `File` each time, or the engine would read its own copy of the last.
    await page.setInputFiles("input", []);
    await page.setInputFiles("input", path);
    runs.push({ who: "Chromium", ...(await call(page, "tasks.fileToKept", recipe)) });
    if (format !== "parquet") reads.push({ who: READ, ...(await call(page, "tasks.readOnly")) });
    for (const [spelling, read] of Object.entries({ readFile, openAsBlob }))
      runs.push({ who: "Node", spelling, ...(await timeKept(async () => open(await read(path)), recipe)) });
    runs.push(...(await peers.ask(path)));
  }
  for (const { who, answer } of runs) assert.equal(answer, runs[0].answer, `${who} disagrees on ${path}`);
  return [...runs, ...reads];
}

/** Each contender's median, with its fastest spelling. */
function cells(title, runs) {
  const best = {};
  for (const [label, group] of Map.groupBy(runs, ({ who, spelling }) => [who, spelling].join(" ").trim())) {
    const [{ who }, time] = [group[0], median(group.map(({ time }) => time))];
    best[who] = Math.min(best[who] ?? Infinity, time);
    console.error(`${title}: ${label}: ${group.map(({ time }) => milliseconds(time)).join(" ")}`);
  }
  const faster = Math.min(...PEERS.map((who) => best[who] ?? Infinity));
  const ours = OURS.map((who) => withRatio(best[who], faster / best[who]));
  return [title, ...ours, ...[...PEERS, READ].map((who) => (who in best ? milliseconds(best[who]) : ""))];
}

export async function compareNative({ rows = "1000000", rounds = "5", only }) {
  const chosen = (only?.split(",") ?? Object.keys(FILES)).map((name) => FILES[name]);
  const files = [...Map.groupBy(chosen, ({ share = 1 }) => Math.ceil(rows * share))].flatMap(([size, group]) =>
    benchFiles(size, ...group.map(({ name }) => name)).map((path, at) => ({ ...group[at], path })),
  );
  using peers = await startPeers();
  const lines = [];
  const machine = await onStage(async (visit) => {
    for (const file of files)
      lines.push(cells(file.title, await visit({}, (page) => race(page, peers, file, Number(rounds)))));
  });
  const table = markdownTable(["Median ms (faster peer ÷ ours)", ...OURS, ...PEERS, READ], lines);
  return `${table}\n\n${peers.versions}, Node ${process.versions.node} and ${machine}`;
}
