// One table with ties, nulls and lookalike keys, and a recipe for each way to deduplicate it in a batch.
import { chooser, numbered, saved } from "./harness.mjs";

const POOLS = {
  id: ["7", "007", "7.0", "a", "A", " a", "NA", "é", ""],
  region: ["eu", "us", ""],
  amount: ["9", "10", "10.00", "-3", "100.5", ""],
  updated_at: ["2024-03-01 10:00:00", "2024-03-01T11:30:00+02:00", "2024-03-01 10:00:00.000001", "2024-03-02", ""],
  status: ["new", "Paid", "paid", "\uff5e", "\u{1f600}"],
};

export function orders(count) {
  const choose = chooser(1);
  const lines = Array.from({ length: count }, () => Object.values(POOLS).map(choose).join());
  const all = [Object.keys(POOLS).join(), ...lines];
  return {
    input: saved(numbered(all)),
    unnumbered: saved([...all, ...lines.slice(0, 9)].join("\n")),
    processed: saved("ID,zone\n7,eu\na,\n,us\nA ,us\n"),
  };
}

const latest = [{ column: "updated_at", direction: "desc" }];
const antiJoin = { strategy: "antiJoin", keys: ["id", "region"], processedKeys: ["ID", "zone"] };
const loose = { trim: true, ignoreCase: true };

export const RECIPES = {
  dropDuplicates: { strategy: "dropDuplicates", keys: ["id"] },
  "dropDuplicates on trimmed, folded keys": { strategy: "dropDuplicates", keys: ["id", "status"], match: loose },
  row_number: { strategy: "window", keys: ["id"], orderBy: latest },
  rank: { strategy: "window", keys: ["id", "region"], function: "rank", orderBy: [{ column: "amount" }] },
  "a window by completeness, nulls and text": {
    strategy: "window",
    keys: ["id"],
    match: { ignoreCase: true },
    orderBy: [
      { completeness: ["region", "amount"], direction: "desc" },
      { column: "updated_at", direction: "desc", nulls: "first" },
      { column: "status", direction: "desc" },
      { column: "amount", type: "text", nulls: "last" },
    ],
  },
  groupByFirst: { strategy: "groupByFirst", keys: ["id", "region"] },
  antiJoin,
  "a null-safe antiJoin that keeps one new row": { ...antiJoin, nullSafe: true, dedupeNew: true },
  "a loose antiJoin that keeps the latest new row": { ...antiJoin, match: loose, dedupeNew: true, orderBy: latest },
};
