// One job as a recipe and as code, on the files in the file input.
import { open, runCode } from "/engine.js";
import { first, keys, latest, NEWEST, SQL } from "./jobs.mjs";
import { files, untilCopied } from "./timing.mjs";

/** Each job's recipe, and SQL that a person might write for it, on the types that Spark infers. */
const JOBS = {
  "First per key": [first, "SELECT * FROM events QUALIFY row_number() OVER (PARTITION BY event_id ORDER BY NULL) = 1"],
  "Latest per key": [latest, SQL],
  "Filter, then latest": [
    { ...latest, where: "event_type <> 'view'" },
    `SELECT * FROM events WHERE event_type <> 'view' ${NEWEST}`,
  ],
  "Anti-join": [
    { strategy: "antiJoin", keys },
    "SELECT * FROM events e WHERE NOT EXISTS (SELECT 1 FROM processed p WHERE p.event_id = e.event_id)",
  ],
};

export const jobs = () => Object.keys(JOBS);

/** Milliseconds from newly opened tables to the kept rows, and how many those are. */
async function timed(run) {
  const [events, processed] = await Promise.all(files().map((file) => open(file)));
  await untilCopied();
  const started = performance.now();
  const { length } = await (await run(events, processed)).keptRows();
  const time = performance.now() - started;
  await Promise.all([events.close(), processed.close()]);
  return { time, length };
}

/** By way of saying it: the job's time in each round. The first round warms the engine, and is left out. */
export async function race({ job, rounds }) {
  const [recipe, sql] = JOBS[job];
  const asRecipe = (events, processed) => events.run(recipe, recipe.strategy === "antiJoin" ? { processed } : {});
  const asCode = (source, language) => async (events, processed) =>
    (await runCode(source, { language, tables: { events, processed } })).result;
  let pyspark;
  await timed(async (...tables) => {
    const result = await asRecipe(...tables);
    pyspark = await result.code("pyspark", { form: "short", inputName: "events", processedName: "processed" });
    return result;
  });
  const ways = [asRecipe, asCode(pyspark, "pyspark"), asCode(sql, "sql")];
  const times = ways.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    const lengths = new Set();
    for (const [way, run] of ways.entries()) {
      const { time, length } = await timed(run);
      if (round > 0) times[way].push(time);
      lengths.add(length);
    }
    if (lengths.size > 1) throw new Error(`${job}: the answers differ.`);
  }
  return times;
}
