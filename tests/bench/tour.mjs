// Runs in the page: times each feature of the API on the files in the file input.
import { open } from "/engine.js";

const orderBy = [{ column: "event_time", direction: "desc" }];

/** Milliseconds by feature. Later features find the keys that earlier ones hashed, as they do on the page. */
export async function tour({ keys = ["event_id"], batchRows = 1000 }) {
  const [file, ids] = document.querySelector("input").files;
  const times = {};
  const time = async (feature, work) => {
    const started = performance.now();
    const result = await work();
    times[feature] = performance.now() - started;
    return result;
  };
  /** The slowest of a few calls at places all over the table. */
  const slowest = async (feature, size, work) => {
    let longest = 0;
    for (const share of [0.9, 0.1, 0.999, 0.5, 0]) {
      await time(feature, () => work(Math.floor(size * share)));
      longest = Math.max(longest, times[feature]);
    }
    times[feature] = longest;
  };

  await (await open(new Blob(["id\n1"]))).close();
  const table = await time("Open", () => open(file));
  const latest = await time("Keep latest", () => table.run({ strategy: "window", keys, orderBy }));
  times["Peak memory ÷ file"] = globalThis.seen.memory / file.size;
  const first = await time("Keep first", () => table.run({ strategy: "dropDuplicates", keys }));
  const processed = await open(ids);
  await time("Anti-join", () => table.run({ strategy: "antiJoin", keys: ["event_id"] }, { processed }));
  await time("Audit", () => table.auditReport({ by: ["consumer"], keys, amount: "amount" }));
  const grid = await time("Group by key", () => table.grid([first, latest], { order: "key" }));
  await slowest("Window of 60 rows", grid.rowCount, (row) => grid.window([row, row + 60], [0, 12]));
  await slowest("Explain a row", table.rowCount, (row) => latest.explain(row));
  await time("Filter", () => table.grid([first, latest], { filter: "disagree" }));
  await time("Search", () => table.grid([], { search: "User_4242" }));
  await time("Lookalike keys", () => latest.lookalikes());

  const stream = { batches: { rows: batchRows }, eventTime: "event_time", delay: "10 minutes" };
  const run = await time("Stream", () => table.run({ strategy: "dropDuplicatesWithinWatermark", keys, stream }));
  await slowest("Seek a batch", run.summary.batches, (batch) => run.snapshot({ batch }));
  await slowest("Find a row's batch", table.rowCount, (row) => run.place(row));
  await time("Stream picture", () => run.picture(null));
  await time("Diagnose", () => run.diagnose());
  await time("What-if, one delay", () => run.tryDelay("5 minutes"));
  await time("Advise a delay", () => run.adviseDelay());
  const batches = { arrivalTime: "event_time", every: "1 minute" };
  await time("Stream by arrival", () => table.run({ strategy: "dropDuplicates", keys, stream: { batches } }));
  await time("Advise keys", () => table.advise());
  await time("All columns as key", () => table.run({ strategy: "dropDuplicates", keys: [] }));

  await time("Move to the full engine", () => latest.code("sql"));
  const window = { strategy: "window", keys, orderBy };
  const computed = { who: "lower(trim(user_id))" };
  await time("Computed key", () => table.run({ ...window, computed, keys: ["who"] }));
  await time("Filter and delete", () =>
    table.run({ ...window, where: "event_type <> 'view'", deleteWhen: "event_type = 'refund'" }),
  );
  await time("Fill gaps", () => table.run({ ...window, strategy: "fillGaps" }));
  await time("Findings", () => latest.check());
  await time("Removal rate", () => latest.rates());
  await time("Join check", () => table.checkJoin(processed, { keys: ["event_id"] }));
  for (const format of ["csv", "spreadsheetCsv", "arrow", "policy"])
    await time(`Export ${format}`, () => latest.export({ format }));
  times["Longest page task"] = globalThis.seen.longestTask;
  return times;
}
