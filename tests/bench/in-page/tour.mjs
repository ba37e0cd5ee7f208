// Times each feature of the API.
import { open, runCode } from "/engine.js";
import * as jobs from "./jobs.mjs";
import { files, loadEngine, stopwatch } from "./timing.mjs";

const EXPORTS = ["csv", "jsonLines", "parquet", "arrow"];
/** These repeat one of the above. A workbook of ten million rows would also take minutes. */
const MORE_EXPORTS = ["spreadsheetCsv", "json", "xlsx", "policy"];

/** The copy takes the last row's place and time, so only a delay as long as the file would catch it. */
async function withFirstRowResent(file) {
  const TIME = /\d{4}-\d\d-\d\d [\d:]{8}/g;
  const ROW_START = /^(?=\d+,)/m;
  const [head, tail] = await Promise.all([file.slice(0, 1 << 16).text(), file.slice(-(1 << 16)).text()]);
  const [firstRow, lastRow] = [head.split(ROW_START)[1], tail.split(ROW_START).at(-1)];
  return new Blob([file.slice(0, -lastRow.length), firstRow.replace(TIME, lastRow.match(TIME)[0])]);
}

/** Milliseconds by feature. Later features find the keys that earlier ones hashed, as they do on the page. */
export async function tour({ keys = jobs.keys, batchRows = 1000, isBrief }) {
  const [file, ids] = files();
  const { times, time } = stopwatch();
  /** The slowest of a few calls at places all over the table. */
  const slowest = async (feature, size, work) => {
    let longest = 0;
    for (const share of [0.9, 0.1, 0.999, 0.5, 0]) {
      await time(feature, () => work(Math.floor(size * share)));
      longest = Math.max(longest, times[feature]);
    }
    times[feature] = longest;
  };

  await loadEngine(open, "csv");
  const window = { ...jobs.latest, keys };
  const table = await time("Open", () => open(file));
  const latest = await time("Keep latest", () => table.run(window));
  times["Peak memory ÷ file"] = globalThis.seen.memory / file.size;
  const first = await time("Keep first", () => table.run({ strategy: "dropDuplicates", keys }));
  const processed = await open(ids);
  await time("Anti-join", () => table.run({ strategy: "antiJoin", keys: jobs.keys }, { processed }));
  await time("Audit", () => table.auditReport({ ...jobs.audit, keys }));
  const grid = await time("Group by key", () => table.grid([first, latest], { order: "key" }));
  await slowest("Window of 60 rows", grid.rowCount, (row) => grid.window([row, row + 60], [0, 12]));
  await slowest("Explain a row", table.rowCount, (row) => latest.explain(row));
  await time("Filter", () => table.grid([first, latest], { filter: "disagree" }));
  await time("Search", () => table.grid([], { search: jobs.SEARCH }));
  await time("Lookalike keys", () => latest.lookalikes());

  const stream = { ...jobs.stream, batches: { rows: batchRows } };
  const run = await time("Stream", () => table.run({ strategy: "dropDuplicatesWithinWatermark", keys, stream }));
  await slowest("Seek a batch", run.summary.batches, (batch) => run.snapshot({ batch }));
  await slowest("Find a row's batch", table.rowCount, (row) => run.place(row));
  await time("Stream picture", () => run.picture(null));
  await time("Diagnose", () => run.diagnose());
  await time("What-if, one delay", () => run.tryDelay("5 minutes"));
  if (!isBrief) await time("Advise a delay", () => run.adviseDelay());
  const batches = { arrivalTime: "event_time", every: "1 minute" };
  await time("Stream by arrival", () => table.run({ strategy: "dropDuplicates", keys, stream: { batches } }));
  await time("Advise keys", () => table.advise());
  await time("All columns as key", () => table.run({ strategy: "dropDuplicates", keys: [] }));

  await time("Move to the full engine", () => latest.code("sql"));
  await time("Computed key", () => table.run(jobs.computed));
  await time("Filter and delete", () =>
    table.run({ ...window, where: "event_type <> 'view'", deleteWhen: "event_type = 'refund'" }),
  );
  await time("Fill gaps", () => table.run({ ...window, strategy: "fillGaps" }));
  await time("Findings", () => latest.check());
  await time("Removal rate", () => latest.rates());
  await time("Join check", () => table.checkJoin(processed, { keys: jobs.keys }));
  for (const [name, { language, code }] of Object.entries(jobs.CODE))
    await time(name, async () => (await runCode(code, { language, tables: { events: table } })).result.keptRows());
  for (const format of isBrief ? EXPORTS : [...EXPORTS, ...MORE_EXPORTS])
    await time(`Export ${format}`, () => latest.export({ format }));
  if (!isBrief) await time("Export batchFiles", () => run.export({ format: "batchFiles" }));
  times["Longest page task"] = globalThis.seen.longestTask;
  return times;
}

/** The features that open a second large table. They get a page of their own, for the memory's sake. */
export async function secondTables() {
  const [file, output, ...parts] = files();
  const { times, time } = stopwatch();
  await loadEngine(open, "parquet");
  await (await time("Open a folder", () => open(jobs.asFolder(parts)))).close();

  const table = await open(await withFirstRowResent(file));
  const run = await table.run({ strategy: "dropDuplicatesWithinWatermark", keys: jobs.keys, stream: jobs.stream });
  await time("Advise to 1 s, row 1 resent", () => run.adviseDelay({ resolution: "1 second" }));
  await table.close();

  const latest = await (await open(file)).run(jobs.latest);
  const { matches, verdict } = await time("Compare an output", async () => latest.compareOutput(await open(output)));
  if (!matches) throw new Error(verdict);
  return times;
}
