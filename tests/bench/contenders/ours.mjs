import { open } from "/engine.js";
import { first, keys, latest, stream } from "../in-page/jobs.mjs";
import { loadEngine } from "../in-page/timing.mjs";

export const start = (format) => loadEngine(open, format);
export const load = (data) => open(data);
export const close = (table) => table.close();
/** The engine remembers hashed keys and parsed times, so each query gets a table that has seen none. */
export const remembers = true;

const kept = (recipe) => async (table, processed) => (await table.run(recipe, { processed })).keptRows();

export const queries = {
  first: kept(first),
  latest: kept(latest),
  rank: kept({ ...latest, function: "rank" }),
  antiJoin: kept({ strategy: "antiJoin", keys }),
  audit: async (table) =>
    (await table.audit({ by: ["consumer"], keys })).flatMap((group) => [group.deliveries, group.uniqueEvents]),
  stream: kept({ strategy: "dropDuplicatesWithinWatermark", keys, stream }),
};
