import { desc, fromArrow, fromCSV } from "arquero";
import { bytesOf, textOf } from "./plain.mjs";

/** CSV cells stay text, which is quickest: these times order as they are spelled. */
export const load = async (data, format) =>
  format === "arrow"
    ? fromArrow(await bytesOf(data), { useDate: false })
    : fromCSV(await textOf(data), { autoType: false });

const rows = (query) => (table, processed) => query(table, processed).array("msg_id");
const newest = (table) => table.groupby("event_id").filter("d.event_time === op.max(d.event_time)").ungroup();

// Expressions are strings, because bundling would rename `op` inside a function.
export const queries = {
  first: rows((table) => table.dedupe("event_id")),
  latest: [
    rows((table) => newest(table).dedupe("event_id")),
    rows((table) => table.groupby("event_id").orderby(desc("event_time")).filter("op.row_number() === 1").unorder()),
  ],
  rank: rows(newest),
  antiJoin: rows((table, processed) => table.antijoin(processed, "event_id")),
  audit: (table) =>
    table
      .filter("d.consumer != null")
      .groupby("consumer")
      .rollup({ deliveries: "op.count()", unique: "op.distinct(d.event_id)" })
      .orderby("consumer")
      .objects()
      .flatMap((group) => [group.deliveries, group.unique]),
};
