import assert from "node:assert/strict";
import { test } from "node:test";
import { open, runCode } from "dedup-playground";

const START = 1709287200;
const lines = (records) => new Blob([records.map((record) => JSON.stringify(record)).join("\n")]);
/** Each event comes twice. Only the message at `late` has `retry`, where no sample looks. */
const message = (offset, late) => ({
  offset,
  value: JSON.stringify({
    id: `e${offset >> 1}`,
    at: START + offset,
    batch: offset >> 2,
    amount: 5,
    ...(offset === late && { retry: { of: "e0" } }),
  }),
});
const topic = (rows, late) => open(lines(Array.from({ length: rows }, (_, offset) => message(offset, late))));
const namesOf = (columns) => columns.map(({ name }) => name);
const kept = async (table, recipe, options) => [...(await (await table.run(recipe, options)).keptRows())];
const byId = { strategy: "dropDuplicates", keys: ["value.id"] };

// First, while only the lean engine is loaded.
test("JSON in a CSV file's cells has paths too", async () => {
  const table = await open(new Blob(['n,v\n1,"{""a"":1}"\n']));
  assert.deepEqual(namesOf(table.allColumns), ["n", "v", "v.a"]);
});

test("paths are listed after the stored columns, and a grid counts in that list", async () => {
  const table = await topic(2);
  assert.deepEqual(namesOf(table.columns), ["offset", "value"]);
  assert.deepEqual(table.allColumns[2], { name: "value.id", type: "text", origin: "path", path: ["value", "id"] });
  const grid = await table.grid();
  assert.deepEqual((await grid.window([1, 2], [0, 2], { first: [3, 2] }))[0].cells, [`${START + 1}`, "e0"]);
});

test("a path serves as a key, an ordering, an event time, a batch and a processed id", async () => {
  const table = await topic(6);
  const orderBy = [{ column: "value.at", direction: "desc" }];
  assert.deepEqual(await kept(table, { ...byId, strategy: "window", orderBy }), [1, 3, 5]);
  const stream = { batches: { column: "value.batch" }, eventTime: "value.at", delay: "1 minute" };
  const result = await table.run({ ...byId, strategy: "dropDuplicatesWithinWatermark", stream });
  assert.deepEqual([...(await result.keptRows())], [0, 2, 4]);
  assert.deepEqual((await result.batches()).map(({ inputRows }) => inputRows).filter(Boolean), [4, 2]);
  const processed = await topic(2);
  assert.deepEqual(await kept(table, { ...byId, strategy: "antiJoin" }, { processed }), [2, 3, 4, 5]);
});

test("every call finds a path that only a late row has", async () => {
  const table = await topic(5000, 4990);
  const late = ["value.retry.of"];
  assert.ok(!namesOf(table.allColumns).includes("value.retry"));
  assert.deepEqual(await kept(table, { ...byId, keys: late }), [0, 4990]);
  const antiJoin = { ...byId, strategy: "antiJoin", processedKeys: late };
  assert.deepEqual(await kept(await topic(4), antiJoin, { processed: table }), [2, 3]);
  const audit = await table.auditReport({ by: late, keys: ["value.id"], amount: "value.amount" });
  assert.deepEqual([audit.groupCount, audit.total.amount.before], [1, "5"]);
  assert.equal((await table.checkJoin(table, { keys: late, rightKeys: ["value.id"] })).innerRows, 2);
  assert.equal((await table.checkJoin(table, { keys: ["value.id"], rightKeys: late })).innerRows, 2);
  const rates = await (await table.run(byId)).rates({ min: 0, max: 1, per: { group: late } });
  assert.equal(rates.periodCount, 2);
});

test("join advice pairs a path with a column", async () => {
  const events = await open(new Blob([`id,note\n${Array.from({ length: 20 }, (_, at) => `e${at},x`).join("\n")}`]));
  const [{ keys, rightKeys }] = (await (await topic(40)).adviseJoin(events)).pairings;
  assert.deepEqual([keys, rightKeys], [["value.id"], ["id"]]);
});

test("a grid on a derived table takes the results of the stored one, and the other way round", async () => {
  const table = await topic(4);
  const derived = await table.derive({ computed: { upper: "upper(value.id)" } });
  const recipe = { ...byId, where: "offset > 0", deleteWhen: "offset = 2" };
  const rows = async (grid) => (await (await grid).window([0, 4], [0, 0])).map(({ row }) => row);
  assert.deepEqual(await rows(derived.grid([await table.run(recipe)], { filter: "filtered" })), [0]);
  assert.deepEqual(await rows(table.grid([await derived.run(recipe)], { filter: "deleted" })), [2]);
  for (const query of ["upper = E0", "value.id = e0", '"e0"'])
    assert.deepEqual(await rows(table.grid([await derived.run(recipe)], { query })), [0, 1], query);
});

test("a misspelt path is an error that lists what is there", async () => {
  await assert.rejects((await topic(2)).run({ ...byId, keys: ["value.idd"] }), {
    code: "unknown-column",
    message: /"value.idd".*"value.id", "value.at"/,
  });
});

test("the whole row, exports, edits and generated readers mean the stored columns", async () => {
  const table = await open(new Blob(['n,v\n1,"{""a"":1}"\n1,"{""a"": 1}"\n']));
  const result = await table.run({ strategy: "dropDuplicates", keys: [] });
  assert.equal(result.summary.kept, 2);
  assert.deepEqual(namesOf((await open(await result.export({ format: "csv", rows: "kept" }))).columns), ["n", "v"]);
  assert.deepEqual(namesOf((await table.edit([{ kind: "add" }])).columns), ["n", "v"]);
  for (const language of ["pyspark", "sql"]) {
    assert.doesNotMatch(await result.code(language), /v\.a/);
    assert.doesNotMatch(await table.auditCode({ keys: [] }, language), /v\.a/);
  }
});

test("faults change a path inside its stored column", async () => {
  const table = await topic(60);
  const stream = { batches: { column: "value.batch" }, eventTime: "value.at", delay: "1 minute" };
  const inject = (fault) => table.edit([{ kind: "fault", fault, seed: 1, key: "value.id", stream }]);
  const values = async (table) =>
    (await (await table.grid()).window([0, table.rowCount], [1, 2])).map(({ cells }) => JSON.parse(cells[0]));
  assert.equal((await values(await inject("fastClock"))).filter(({ at }) => at > START + 86400).length, 1);
  const changed = await inject("schemaChange");
  assert.deepEqual(namesOf(changed.columns), ["offset", "value", "value.id_original"]);
  assert.equal((await values(changed)).at(-1).id, "E29");
  const batches = (await values(await inject("lateArrivals"))).map(({ batch }) => batch);
  assert.deepEqual(
    batches,
    batches.toSorted((a, b) => a - b),
  );
});

test("a grid refuses another table's result, and windows that it doesn't have", async () => {
  const [table, twin] = [await topic(4), await topic(4)];
  const invalid = { code: "invalid-argument" };
  await assert.rejects(twin.grid([await table.run(byId)]), { ...invalid, message: /own table/ });
  const grid = await table.grid([await table.run(byId)]);
  await assert.rejects(grid.window([5, 6], [0, 1]), { ...invalid, message: /has 4 rows/ });
  await assert.rejects(grid.window([2, 1], [0, 1]), invalid);
  await assert.rejects(grid.window([0, 1], [7, 8]), { ...invalid, message: /has 6 columns/ });
  for (const first of [[6], [1, 1]]) await assert.rejects(grid.window([0, 1], [0, 1], { first }), invalid);
  assert.equal((await grid.window([3, 100], [0, 100])).length, 1);
});

test("an object that holds NaN is a struct like any other", async () => {
  const table = await open(new Blob(['{"reading":{"value":NaN}}\n{"reading":{"value":2.5}}\n']));
  const run = await runCode("select reading.value + 1 from readings", { language: "sql", tables: { readings: table } });
  assert.deepEqual((await run.output()).rows, [["NaN"], ["3.5"]]);
});

test("a row of JSON may have 1,000 levels, and no more", async () => {
  const withLevels = (levels) =>
    new Blob([`{"id":1}\n{"id":2,"o":${"[".repeat(levels - 1)}${"]".repeat(levels - 1)}}\n`]);
  const result = await (await open(withLevels(1000))).run({ strategy: "dropDuplicates", keys: [] });
  assert.equal(result.summary.kept, 2);
  for (const levels of [1001, 100_000])
    await assert.rejects(open(withLevels(levels)), { code: "bad-row", message: /line 2 .* 1,000 levels/ });
});
