import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "dedup-playground";
import { cellsOf, freshPath, isSpark3, play, saved, savedExport, startServer } from "./harness.mjs";

const server = startServer();

test("text comes back from CSV and Arrow as it was read", async () => {
  const input = saved('id;"a,b";c\n007;" x ";"q""r"\n007;NA;=1+1\n7;"two\r\nlines";\n"";;\n1.50;\\;é\u{1f600}\n');
  const { table, result } = await play({ input, recipe: { strategy: "dropDuplicates", keys: ["id"] } });
  const [cells, names] = [await cellsOf(table), table.columns.map(({ name }) => name)];
  for (const [rows, expected] of [
    ["kept", cells.toSpliced(1, 1)],
    ["dropped", [cells[1]]],
  ]) {
    const csv = await server("csv_rows", { path: await savedExport(result, { format: "csv", rows }), names });
    assert.deepEqual(csv, expected);
    const arrow = await server("arrow_rows", { path: await savedExport(result, { format: "arrow", rows }) });
    assert.deepEqual(arrow, { types: ["string", "string", "string"], rows: expected });
  }
  const all = await server("arrow_rows", { path: await savedExport(result, { format: "arrow", rows: "all" }) });
  assert.deepEqual(Object.values(all.rows[1]).slice(3), [2, "duplicate", "same key as 1", 1, false]);
});

for (const ending of [".arrow", ".parquet"]) {
  const skip = isSpark3 && ending === ".parquet" && "Spark 3.5's pyarrow can't write string views to Parquet";
  test(`every type of ${ending} comes back intact, across batches`, { skip }, async () => {
    const source = freshPath(ending);
    await server("write_typed", { path: source, names: null, count: 30_000 });
    const recipe = { strategy: "window", keys: ["big", "score", "at"], orderBy: [{ column: "n", direction: "desc" }] };
    const { result } = await play({ input: source, recipe });
    const kept = new Set(await result.keptRows());
    const every = Array.from({ length: 30_000 }, (_, row) => row);
    for (const [choice, rows] of [
      ["kept", [...kept]],
      ["dropped", every.filter((row) => !kept.has(row))],
    ]) {
      for (const format of ending === ".parquet" ? ["arrow", "parquet"] : ["arrow"]) {
        const exported = await savedExport(result, { format, rows: choice }, `.${format}`);
        assert.deepEqual(await server("differences", { source, export: exported, rows }), []);
      }
    }
  });
}

test("types outlast a union of files, and the updated ids", async () => {
  const [first, second] = [freshPath(".parquet"), freshPath(".parquet")];
  await server("write_typed", { path: first, names: ["label", "price"], count: 3 });
  await server("write_typed", { path: second, names: ["coded"], count: 6 });
  const union = await open([readFileSync(first), readFileSync(second)]);
  const result = await union.run({ strategy: "antiJoin", keys: ["n"] }, { processed: await open(readFileSync(first)) });
  const read = async (rows) => server("arrow_rows", { path: await savedExport(result, { format: "arrow", rows }) });
  const kept = await read("kept");
  assert.deepEqual(kept.types.slice(0, 3), ["int64", "string", "decimal128(10, 2)"]);
  assert.deepEqual(kept.rows[1], { n: 4, label: null, price: null, coded: 'é,"\n', source: "file 2" });
  assert.deepEqual(await read("ids"), { types: ["int64"], rows: [0, 1, 2, 3, 4, 5].map((n) => ({ n })) });
});
