import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, utimesSync } from "node:fs";
import { test } from "node:test";
import {
  assertSameBatches,
  freshPath,
  inbox,
  numbered,
  play,
  python,
  runJob,
  saved,
  savedExport,
  startServer,
} from "./harness.mjs";

const server = startServer();

// Retries inside and outside the delay, a late copy, a late first row, a null key and a null time.
const EVENTS = [
  [0, "a", "00:00"],
  [0, "a", "00:05"],
  [0, "b", "00:20"],
  [0, "", "00:20"],
  [1, "a", "00:00"],
  [1, "B", "00:25"],
  [1, "c", "01:00"],
  [1, "n", ""],
  [2, "a", "01:10"],
  [2, "d", "00:10"],
  [2, "e", "00:45"],
  [2, "c", "01:00"],
  [2, "", "01:05"],
  [3, "b", "01:20"],
  [3, "c", "01:15"],
  [3, "a", "00:00"],
  [3, "n", "01:20"],
];
const iso = (clock) => `2024-03-25 10:${clock}`;
const dayFirst = (clock) => `25/03/2024 10:${clock}`;
const watermark = { batches: { column: "batch" }, eventTime: "at", delay: "10 seconds", idleBatches: false };
const recipeOf = (strategy, more = {}, stream = {}) => ({
  strategy,
  keys: ["id"],
  stream: { ...watermark, ...stream },
  ...more,
});

function eventFiles({ header = "batch,id,at", spell = iso } = {}) {
  const text = numbered([header, ...EVENTS.map(([batch, id, clock]) => [batch, id, clock && spell(clock)].join())]);
  const [names, ...lines] = text.trimEnd().split("\n");
  const batches = [0, 1, 2, 3].map((batch) => lines.filter((line) => line.startsWith(`${batch},`)));
  return { input: saved(text), files: batches.map((rows) => [names, ...rows].join("\n")) };
}

async function check(recipe, { processed, ...spelling } = {}) {
  const { input, files } = eventFiles(spelling);
  const { result } = await play({ input, recipe, processed });
  const [code, { path, deliver }, output] = [await result.code("pyspark"), inbox(), freshPath()];
  const run = () => runJob(server, code, path, output, ...(processed ? ["--processed", processed] : []));
  for (const file of files) {
    deliver(file);
    // A job that catches up after each file is an idle stream, and resumes from its checkpoint each time.
    if (recipe.stream.idleBatches) await run();
  }
  if (!recipe.stream.idleBatches) await run();
  await assertSameBatches(server, result, output);
}

const within = "dropDuplicatesWithinWatermark";
const state = (keep, more, stream) => recipeOf("mapGroupsWithState", { keep, timeout: "20 seconds", ...more }, stream);
const awkward = { header: "batch,a.`id,event.time", spell: dayFirst };
const awkwardKeys = [{ keys: ["a.`id"], match: { ignoreCase: true } }, { eventTime: "event.time" }];

test("dropDuplicates without a watermark", () =>
  check(recipeOf("dropDuplicates", {}, { eventTime: undefined, delay: undefined })));
test("dropDuplicates with the time in the key", () => check(recipeOf("dropDuplicates", { keys: ["id", "at"] })));
test(`${within}, busy`, () => check(recipeOf(within)));
test(`${within}, idle`, () => check(recipeOf(within, {}, { idleBatches: true })));
test(`${within} with awkward names and day-first times`, () => check(recipeOf(within, ...awkwardKeys), awkward));
test("groupByFirst", () => check(recipeOf("groupByFirst")));
test("groupByFirst with the time in the key", () => check(recipeOf("groupByFirst", { keys: ["id", "at"] })));
test("mapGroupsWithState keeping the first", () => check(state("first")));
test("mapGroupsWithState keeping the latest", () => check(state("latest")));
test("mapGroupsWithState with awkward names", () => check(state("latest", ...awkwardKeys), awkward));
test("antiJoin", () => check(recipeOf("antiJoin")));
test("antiJoin with processed ids and a retention", () => {
  const more = { retention: "30 seconds", nullSafe: true, dedupeNew: true, processedKeys: ["id"] };
  const orderBy = [{ column: "event.time", direction: "desc" }];
  const recipe = recipeOf("antiJoin", { ...awkwardKeys[0], ...more, orderBy }, awkwardKeys[1]);
  return check(recipe, { ...awkward, processed: saved("id\nE\n") });
});

test("a job that follows its folder is an idle stream", async () => {
  const { input, files } = eventFiles();
  const stream = { idleBatches: true };
  const { result } = await play({ input, recipe: recipeOf("dropDuplicates", { keys: ["id", "at"] }, stream) });
  const [{ path }, output] = [inbox(), freshPath()];
  const batches = files.map((file, index) => [saved(file), `${path}/${index}`]);
  await server("follow", {
    path: saved(await result.code("pyspark"), ".py"),
    args: [path, output, "--follow"],
    batches,
  });
  await assertSameBatches(server, result, output);
});

test("typed rows come through mapGroupsWithState unchanged", async () => {
  const input = freshPath(".parquet");
  await server("write_typed", { path: input, names: ["big", "price", "at", "local", "bytes", "tags"], count: 6 });
  const { result } = await play({ input, recipe: state("first", { keys: ["n"] }, { batches: { rows: 6 } }) });
  const [{ path, deliver }, output] = [inbox(), freshPath()];
  deliver(readFileSync(input));
  await runJob(server, await result.code("pyspark"), path, output);
  const [read, written] = [await server("rows", { path: input }), await server("rows", { path: output })];
  const comparable = (row) => ({ ...row, at: row.at?.slice(0, 26).replace("+00:00", ""), batch_id: 0 });
  assert.deepEqual(written.sort((a, b) => a.n - b.n).map(comparable), read.map(comparable));
});

test("a file that is a month older than those before it is read", async () => {
  const { input, files } = eventFiles();
  const { result } = await play({
    input,
    recipe: recipeOf("dropDuplicates", {}, { eventTime: undefined, delay: undefined }),
  });
  const [code, { path, deliver }, output] = [await result.code("pyspark"), inbox(), freshPath()];
  files.slice(0, 3).forEach(deliver);
  await runJob(server, code, path, output);
  const old = 1e9 - 30 * 86400;
  utimesSync(deliver(files[3]), old, old);
  await runJob(server, code, path, output);
  await assertSameBatches(server, result, output);
});

for (const [name, recipe, processed] of [
  ["an idle stream", recipeOf(within, {}, { idleBatches: true })],
  [
    "a busy one, by arrival time",
    recipeOf(within, {}, { batches: { arrivalTime: "n", format: "epochSeconds", every: "6 seconds" } }),
  ],
  ["an anti-join", recipeOf("antiJoin"), saved("id;note\ne;x\n")],
]) {
  test(`the exported batch files replay ${name}`, async () => {
    const input = saved(readFileSync(eventFiles().input, "utf8").replaceAll(",", ";"));
    const { result } = await play({ input, recipe, processed });
    const [folder, output] = [freshPath(), freshPath()];
    // Python's unpacking drops the files' times.
    execFileSync(python, ["-m", "zipfile", "--extract", await savedExport(result, { format: "batchFiles" }), folder]);
    const more = processed ? ["--processed", `${folder}/processed.csv`] : [];
    await runJob(server, readFileSync(`${folder}/job.py`), `${folder}/input`, output, ...more);
    await assertSameBatches(server, result, output);
  });
}

for (const strategy of [within, "antiJoin"]) {
  test(`the rate alert names the batches of ${strategy} that are out of range`, async () => {
    const { input, files } = eventFiles();
    const recipe = recipeOf(strategy, { expectedRate: { min: 0, max: 0.25, per: "batch" } });
    const { result } = await play({ input, recipe });
    const { path, deliver } = inbox();
    files.forEach(deliver);
    const job = saved(await result.code("pyspark", { form: "rateAlert" }), ".py");
    const { status, printed } = await server("job", { path: job, args: [path, freshPath()] });
    const rates = (await result.batches()).map(({ id, inputRows, outputRows }) => [id, 1 - outputRows / inputRows]);
    const expected = rates.filter(([, rate]) => rate > 0.25).map(([id, rate]) => `${id} ${(rate * 100).toFixed(2)}`);
    assert.deepEqual(
      [...printed.matchAll(/^Batch (\d+) removed ([\d.]+)%/gm)].map(([, id, rate]) => `${id} ${rate}`),
      expected,
    );
    assert.match(status, new RegExp(`: ${expected.length}$`));
  });
}

test("the rate alert reads a stream's output by day", async () => {
  const { input, files } = eventFiles({ spell: dayFirst });
  const recipe = recipeOf(within, { expectedRate: { min: 0, max: 0, per: { day: "at" } } });
  const { result } = await play({ input, recipe });
  const [{ path, deliver }, output] = [inbox(), freshPath()];
  files.forEach(deliver);
  await runJob(server, await result.code("pyspark"), path, output);
  const job = saved(await result.code("pyspark", { form: "rateAlert" }), ".py");
  const { printed } = await server("job", { path: job, args: [path, output] });
  // One row has no time, and it is kept.
  assert.match(printed, new RegExp(`\\|2024-03-25\\|${EVENTS.length - 1} *\\|${result.summary.kept - 1} `));
});
