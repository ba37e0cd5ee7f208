import { open } from "/engine.js";

const keys = ["event_id"];
const orderBy = [{ column: "event_time", direction: "desc" }];
const stream = { batches: { rows: 1000 }, eventTime: "event_time", delay: "10 minutes" };

/** Loads the engine that this format needs, as every peer's code is loaded before its clock starts. */
export async function start(format) {
  const needsFullEngine = format !== "csv";
  await (await open(new Blob([needsFullEngine ? '{"id":1}' : "id\n1"]))).close();
}

export const load = (data) => open(data);
export const close = (table) => table.close();
/** The engine remembers hashed keys and parsed times, so each query gets a table that has seen none. */
export const remembers = true;

const kept = (recipe) => async (table, processed) => (await table.run(recipe, { processed })).keptRows();

export const queries = {
  first: kept({ strategy: "dropDuplicates", keys }),
  latest: kept({ strategy: "window", keys, orderBy }),
  rank: kept({ strategy: "window", function: "rank", keys, orderBy }),
  antiJoin: kept({ strategy: "antiJoin", keys }),
  audit: async (table) =>
    (await table.audit({ by: ["consumer"], keys })).flatMap((group) => [group.deliveries, group.uniqueEvents]),
  stream: kept({ strategy: "dropDuplicatesWithinWatermark", keys, stream }),
};
