// Parquet stays where it is, and the worker asks for the ranges that a call needs.
import assert from "node:assert/strict";
import { mkdtempSync, openAsBlob, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { open } from "dedup-playground";
import { parquetWriteBuffer } from "hyparquet-writer";

const LATEST = { strategy: "window", keys: ["c0"], orderBy: [{ column: "c1", direction: "desc" }] };
const folder = mkdtempSync(join(tmpdir(), "dedup-"));
after(() => rmSync(folder, { recursive: true }));

/** 40 columns of one size. By default each `c0` comes twice, and the second half of the rows is the newer. */
function wide(rows, cell = (column, row) => (column === 0 ? row % (rows / 2) : row + column / 100)) {
  const columnData = Array.from({ length: 40 }, (_, column) => ({
    name: `c${column}`,
    type: "DOUBLE",
    encoding: "PLAIN",
    data: Float64Array.from({ length: rows }, (_, row) => cell(column, row)),
  }));
  return Buffer.from(
    parquetWriteBuffer({ columnData, codec: "UNCOMPRESSED", statistics: false, rowGroupSize: 10_000 }),
  );
}
const [small, large] = [wide(20_000), wide(40_000)];

async function onDisk(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return openAsBlob(join(folder, name));
}

let asked = [];
process.on("worker", (worker) =>
  worker.on("message", ({ kind, bytes }) => kind === "range" && asked.push(bytes.length)),
);
const shareRead = () => asked.splice(0).reduce((sum, length) => sum + length, 0) / large.length;

test("a job reads its own columns, and the grid what it shows", async () => {
  for (const data of [await onDisk("read.parquet", large), large]) {
    asked = [];
    const table = await open([{ name: "read.parquet", data }]);
    assert.ok(shareRead() < 0.01);
    const result = await table.run({ ...LATEST, where: "c2 >= 0" });
    assert.deepEqual([result.summary.kept, (await result.keptRows())[0]], [20_000, 20_000]);
    const share = shareRead();
    assert.ok(share > 0.07 && share < 0.09, `${share}`);
    const [row] = await (await table.grid([result])).window([25_000, 25_030], [10, 14]);
    assert.deepEqual(row.cells, ["25000.1", "25000.11", "25000.12", "25000.13"]);
    assert.ok(shareRead() < 0.03);
    await table.close();
  }
});

test("a large file that changes says so in any call, and a small one goes on working", async () => {
  const changing = await open({ name: "large.parquet", data: await onDisk("large.parquet", large) });
  const copied = await open(await onDisk("small.parquet", small));
  const grid = await changing.grid();
  for (const name of ["large.parquet", "small.parquet"]) writeFileSync(join(folder, name), "gone");
  const changed = { code: "file-changed", file: "large.parquet" };
  await assert.rejects(changing.run(LATEST), changed);
  await assert.rejects(grid.window([30_000, 30_010], [5, 6]), changed);
  await assert.rejects(changing.run(LATEST), changed);
  assert.equal((await copied.run(LATEST)).summary.kept, 10_000);
});

test("bytes may be reused once the table is open", async () => {
  const bytes = Buffer.from(large);
  const table = await open(bytes);
  bytes.fill(0);
  assert.equal((await table.run(LATEST)).summary.kept, 20_000);
});

test("many small files are sent whole, with no request for a range", async () => {
  const data = readFileSync(new URL("files/spark.parquet", import.meta.url));
  asked = [];
  const table = await open(Array.from({ length: 200 }, (_, part) => ({ name: `t/part-${part}.parquet`, data })));
  await table.run({ strategy: "dropDuplicates", keys: [] });
  assert.deepEqual([table.rowCount, asked.length], [1600, 0]);
});

test("neighbouring columns share a request", async () => {
  const table = await open(large);
  asked = [];
  assert.equal((await table.run({ strategy: "dropDuplicates", keys: [] })).summary.kept, 40_000);
  assert.ok(asked.length <= 12, `${asked.length} requests for 160 chunks`);
});

test("a large table runs a job on some columns, and says that it didn't compare ties", async () => {
  const data = readFileSync(new URL("files/too-many-bytes.parquet", import.meta.url));
  const table = await open([data, data]);
  assert.equal(table.isLarge, true);
  const controller = new AbortController();
  const atFirstProgress = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(table.run(LATEST, atFirstProgress), { code: "cancelled" });
  const { summary } = await table.run({ strategy: "dropDuplicates", keys: ["c0"] });
  assert.deepEqual([summary.kept, summary.arbitraryRows, summary.tiesUncompared], [1, 1, true]);
  await table.close();
});

test("rows that tie are compared only once something shows them, if that takes much decoding", async () => {
  const rows = 80_000;
  // Each `c0` comes twice. The two rows are exact copies, but for those of key 7, which differ in their last column.
  const bytes = wide(rows, (column, row) => (column === 39 && row === 7 ? -1 : row % (rows / 2)));
  const ties = ({ summary }) => [summary.kept, summary.arbitraryRows, summary.tiesUncompared];
  const opened = async () => open(await onDisk("copies.parquet", bytes));
  const uses = {
    explain: async (result) => (await Promise.all([7, 8].map((row) => result.explain(row)))).map((it) => it.arbitrary),
    grid: async (result, table) =>
      (await (await table.grid([result])).window([7, 9], [0, 1])).map(({ badges }) => badges[0].arbitrary),
    export: async (result) => {
      const text = await (await result.export({ format: "jsonLines", rows: "all" })).text();
      return text
        .split("\n", 9)
        .slice(7)
        .map((line) => /arbitrary":true/.test(line));
    },
  };
  for (const [name, use] of Object.entries(uses)) {
    const table = await opened();
    asked = [];
    const result = await table.run(LATEST);
    assert.deepEqual(ties(result), [40_000, 40_000, true]);
    assert.equal((await result.keptRows()).length, 40_000);
    assert.ok(asked.reduce((sum, length) => sum + length) < bytes.length / 10);
    assert.deepEqual(await use(result, table), [true, false], name);
    await table.close();
  }
  const table = await opened();
  assert.deepEqual(ties(await table.run(LATEST, { compareTies: true })), [40_000, 1, undefined]);
  await table.close();
});
