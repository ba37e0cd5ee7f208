import { tableFromIPC } from "@uwdata/flechette";
import { bytesOf } from "./plain.mjs";

export { queries } from "./plain.mjs";

/** Decodes only the columns that keep-latest needs. */
export const load = async (data) =>
  tableFromIPC(await bytesOf(data))
    .select(["event_id", "event_time"])
    .toColumns();
