// Single tasks, each on a table that has answered nothing yet.
import { open, runCode } from "/engine.js";
import { audit, latest, latestBy, SEARCH } from "./jobs.mjs";
import { files, loadEngine, stopwatch, timed, timeKept, untilCopied } from "./timing.mjs";

const DISTINCT = "SELECT DISTINCT * FROM events";
const TASKS = {
  search: async (table) => (await table.grid([], { search: SEARCH })).overview(),
  audit: (table) => table.auditReport(audit),
  advice: (table) => table.advise(),
  code: async (events) => (await runCode(DISTINCT, { language: "sql", tables: { events } })).result.keptRows(),
  wholeRow: (table) => table.run({ strategy: "dropDuplicates", keys: [] }),
  byTime: (table) => table.run(latestBy("user_id", "event_time")),
  byText: (table) => table.run(latestBy("user_id", "event_id")),
};

export const fileToKept = (recipe) => timeKept(() => open(files()[0]), recipe);

/** Milliseconds by task, and for the first `open`. */
export async function timeTasks(names) {
  await loadEngine(open, "parquet");
  const { times, time } = stopwatch();
  const first = await time("open", () => open(files()));
  // To warm the compiler, so that the first task is at no disadvantage.
  await first.run(latest);
  await untilCopied();
  await first.close();
  for (const name of names.filter((name) => name in TASKS)) {
    const table = await open(files());
    await time(name, () => TASKS[name](table));
    await table.close();
  }
  return times;
}

/** What Chromium takes to hand over a file's bytes, with nothing done to them. */
export const readOnly = () =>
  timed(async () => {
    const reader = (globalThis.reader = files()[0].stream().getReader({ mode: "byob" }));
    let read = { value: new Uint8Array(2 << 20) };
    while (!read.done) read = await reader.read(new Uint8Array(read.value.buffer));
  });
