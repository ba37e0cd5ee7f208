// Parquet, JSON Lines and Excel exports, as pyarrow, Spark and openpyxl read them.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { freshPath, play, saved, savedExport, startServer } from "./harness.mjs";

const server = startServer();
const byId = { strategy: "dropDuplicates", keys: ["id"] };

test("Spark reads from our Parquet and JSON Lines what it wrote", async () => {
  const source = freshPath();
  await server("write_by_spark", { path: source });
  const input = join(
    source,
    readdirSync(source).find((name) => name.endsWith(".parquet") && !name.startsWith(".")),
  );
  const { result } = await play({ input, recipe: { ...byId, keys: ["n"] } });
  for (const [ours, format] of [
    ["parquet", "parquet"],
    ["jsonLines", "json"],
  ]) {
    const exported = await savedExport(result, { format: ours });
    assert.deepEqual(await server("spark_differences", { source, export: exported, format }), []);
  }
});

test("pyarrow reads a CSV's text as text, beside typed computed columns and verdicts", async () => {
  const computed = {
    price: "cast(v as decimal(5,2))",
    pairs: "map(id, array(1))",
    at: "timestamp'2024-03-01 10:00:00'",
  };
  const { result } = await play({ input: saved("id,v\n007,1.5\n"), recipe: { ...byId, computed } });
  const path = await savedExport(result, { format: "parquet", rows: "all", computed: true });
  const { codec, types, rows } = await server("parquet_rows", { path });
  assert.equal(codec, "SNAPPY");
  assert.deepEqual(types.slice(0, 3), ["string", "string", "decimal128(5, 2)"]);
  assert.deepEqual(types.slice(4), ["timestamp[us, tz=UTC]", "int64", "string", "string", "int64", "bool"]);
  assert.deepEqual(Object.values(rows[0]).slice(0, 6), [
    "007",
    "1.5",
    "1.50",
    [["007", [1]]],
    "2024-03-01 10:00:00+00:00",
    1,
  ]);
});

test("openpyxl finds dates, numbers and text, and no formula or link", async () => {
  const input = saved(
    [
      "id,long,price,day,at,=note",
      "007,1234567890123456789,1.50,2024-03-01,2024-03-01 10:00:00,=1+1",
      "12,1,20.00,2024-03-02,2024-03-01 10:00:00.250,https://example.com/a",
      "007,2,3.00,2024-03-03,2024-03-01 11:00:00,@x",
    ].join("\n"),
  );
  const { result } = await play({ input, recipe: byId });
  const { Kept, Dropped, ...others } = await server("sheets", {
    path: await savedExport(result, { format: "xlsx" }, ".xlsx"),
  });
  assert.deepEqual(others, {});
  assert.deepEqual([Kept.frozen, Kept.bold, Kept.links], ["A2", Array(6).fill(true), 0]);
  assert.ok(Kept.widths[1] > 19 && Kept.widths[4] > 23);
  assert.deepEqual(Kept.rows[0][5], ["s", "=note", "@"]);
  assert.deepEqual(Kept.rows[1], [
    ["s", "007", "@"],
    ["s", "1234567890123456789", "@"],
    ["n", 1.5, "0.00"],
    ["d", "2024-03-01 00:00:00", "yyyy-mm-dd"],
    ["d", "2024-03-01 10:00:00", "yyyy-mm-dd hh:mm:ss"],
    ["s", "=1+1", "@"],
  ]);
  assert.deepEqual(Kept.rows[2][4], ["d", "2024-03-01 10:00:00.250000", "yyyy-mm-dd hh:mm:ss.000"]);
  assert.deepEqual(
    Dropped.rows[1].slice(5, 9).map(([, value]) => value),
    ["@x", 3, "duplicate", "same key as 1"],
  );
});
