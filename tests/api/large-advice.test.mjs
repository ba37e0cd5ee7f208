// What the page calls on a table that is too large to hold: advice, the grid and its search.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";
import { parquetWriteBuffer } from "hyparquet-writer";

const [ROWS, IDS] = [100_000, 99_000];
const column = (name, schema, cell) => ({ name, schema, data: Array.from({ length: ROWS }, (_, row) => cell(row)) });
const text = { type: "BYTE_ARRAY", converted_type: "UTF8" };
/** The last thousand rows are new versions of orders that no sample meets twice. The scans would take 1.2 GB. */
const columns = [
  column("order_id", text, (row) => `o-${row < IDS ? row : row - IDS + 5000}`),
  column("updated_at", { type: "INT64", converted_type: "TIMESTAMP_MILLIS" }, (row) => 1709287200000n + BigInt(row)),
  column("shop", text, (row) => ["north", "south", "west"][row % 3]),
  column("event", text, (row) => `{"amount":${(row % 50) / 4}}`),
  column("scan", { type: "FIXED_LEN_BYTE_ARRAY", type_length: 12_000 }, () => null),
];
const bytes = parquetWriteBuffer({
  columnData: columns.map(({ name, data }) => ({ name, data })),
  schema: [
    { name: "root", num_children: columns.length },
    ...columns.map(({ name, schema }) => ({ name, repetition_type: "OPTIONAL", ...schema })),
  ],
  rowGroupSize: 10_000,
});
const table = await open(bytes);

test("advice asks what one record is, and proves nothing from its sample", async () => {
  assert.ok(table.isLarge && table.column("event.amount"));
  const advice = await table.advise({ sample: true });
  const [whole, likeliest] = advice.keys;
  assert.ok(advice.asksForKey && advice.countedRows <= 4000);
  assert.deepEqual([whole.columns, advice.firstSettings.anyRow.keys], [[], []]);
  assert.deepEqual([likeliest.columns, likeliest.duplicateRows], [["order_id"], 0]);
  assert.equal(likeliest.duplicateRowsInTable, undefined);
  assert.equal(advice.firstSettings.cuts.rows.rows, 4000);
  assert.equal((await table.run(likeliest.keepLatest)).summary.kept, IDS);
  assert.equal((await table.advise()).keys[1].duplicateRowsInTable, ROWS - IDS);
  assert.deepEqual(
    (await table.guessColumns()).slice(0, 2).map(({ type }) => type),
    ["text", "time"],
  );
});

test("the grid marks what differs within a key, and searches the keys", async () => {
  const result = await table.run({ strategy: "dropDuplicates", keys: ["order_id"] });
  const repeated = await table.grid([result], { filter: "repeated", order: "key" });
  const [second, next] = await repeated.window([1, 3], [0, 3]);
  assert.deepEqual([repeated.rowCount, second.row, next.row], [2000, IDS, 5001]);
  assert.deepEqual(second.cells, ["o-5000", "2024-03-01 10:01:39", "north"]);
  assert.deepEqual(second.differsFrom, [null, 11, 0]);
  assert.equal(second.badges[0].label, "same key as 5,001");
  assert.match((await result.explain(IDS)).text, /They differ/);

  const found = async (results, search) => (await table.grid(results, { search })).rowCount;
  assert.deepEqual([await found([result], "O-5999"), await found([result], "north")], [12, 0]);
  assert.equal(await found([], "north"), 33_334);
  const asked = await table.grid([result], { query: "order_id = o-5000, shop: nor", order: "key" });
  assert.deepEqual([asked.rowCount, (await asked.overview()).hitCount], [2, 1]);
});

test("Check and the rates keep to the columns that can be held, and name the others", async () => {
  const result = await table.run({ strategy: "dropDuplicates", keys: ["order_id"] });
  const { headline, leftOutColumns, profile, findings } = await result.check();
  assert.deepEqual([leftOutColumns, profile.keys, profile.versions], [["scan"], IDS, ROWS - IDS]);
  assert.match(headline, /compared in 4 of its 5 columns\.$/);
  assert.equal(findings.find(({ kind }) => kind === "arbitrarySurvivors").count, ROWS - IDS);
  assert.equal((await result.rates({ min: 0, max: 1, per: { group: ["shop"] } })).periodCount, 3);
});
