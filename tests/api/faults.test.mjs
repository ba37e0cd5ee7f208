// Whatever goes wrong, every call settles and the open tables go on working.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, openAsBlob, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { DedupError, open } from "dedup-playground";

const file = (name) => readFileSync(new URL(`files/${name}`, import.meta.url));
const BY_ID = { strategy: "dropDuplicates", keys: ["id"] };
const small = () => Buffer.from("id,v\nA,1\nA,2\nB,3\n");
const large = Buffer.from(`id,v\n${Array.from({ length: 600_000 }, (_, row) => `k${row % 1000},${row}\n`).join("")}`);
const keptOf = async (result) => [...(await result.keptRows())];

let worker;
process.on("worker", (started) => (worker = started));

/** Runs a module in a process of its own, which must end by itself. */
function inNode(source, flags = []) {
  const module = `import { open } from "dedup-playground"; ${source}`;
  const options = { cwd: new URL(".", import.meta.url), encoding: "utf8", timeout: 120_000 };
  return execFileSync(process.execPath, [...flags, "--input-type=module", "--eval", module], options).trim();
}

// First, while the lean build is still the one that runs.
test("calls in flight survive the switch to the full build", async () => {
  const table = await open(large);
  const result = await table.run(BY_ID);
  const [parquet, gzip, csv, byValue, kept] = await Promise.all([
    open(file("spark.parquet")),
    open(gzipSync(small())),
    open(large),
    table.run({ ...BY_ID, keys: ["v"] }),
    keptOf(result),
  ]);
  assert.deepEqual([parquet.rowCount, gzip.rowCount, csv.rowCount], [8, 3, 600_000]);
  assert.deepEqual([byValue.summary.kept, kept.length, (await keptOf(result)).length], [600_000, 1000, 1000]);
});

test("a crashed worker fails its calls, and tables come back as they were opened", async () => {
  const bytes = small();
  const result = await (await open(bytes)).run(BY_ID);
  assert.deepEqual(bytes, small());
  bytes.fill(0);
  const slow = { onProgress: () => void worker.terminate() };
  await assert.rejects(open(Buffer.concat([large, large, large]), slow), { code: "crashed" });
  assert.deepEqual(await keptOf(result), [0, 2]);
});

test("a table comes back although its file has changed on disk", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "dedup-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "orders.csv");
  writeFileSync(path, small());
  const result = await (await open(await openAsBlob(path))).run(BY_ID);
  writeFileSync(path, "id\nZ\n");
  await worker.terminate();
  assert.deepEqual(await keptOf(result), [0, 2]);
});

test("tables of many chunks and files come back, although a closed one's memory was used again", async () => {
  const other = (letter) => Buffer.from(large.toString().replaceAll("k", letter));
  const first = await open(other("a"));
  const several = await open([other("b"), ...Array.from({ length: 40 }, small), new Blob([other("c")])]);
  await first.close();
  const last = await open(other("d"));
  const ends = async (table) => {
    const grid = await table.grid();
    const rows = [0, 300_000, table.rowCount - 1].map((row) => grid.window([row, row + 1], [0, 2]));
    return (await Promise.all(rows)).map(([{ cells }]) => cells.join());
  };
  for (let round = 0; round < 3; round++) {
    assert.deepEqual(await ends(several), ["b0,0", "b0,300000", "c999,599999"]);
    assert.deepEqual(await ends(last), ["d0,0", "d0,300000", "d999,599999"]);
    await worker.terminate();
  }
  await Promise.all([several.close(), last.close()]);
});

test("truncated files are refused", async () => {
  for (const name of ["pyarrow.arrow", "pyarrow-zstd.arrows", "spark.parquet", "spark.json.gz"]) {
    const bytes = file(name);
    for (const length of [13, bytes.length >> 1, bytes.length - 9]) {
      await assert.rejects(open(bytes.subarray(0, length)), { code: "damaged" }, `${name} cut at ${length}`);
    }
  }
});

test("damaged files open or get a clear error, and calls beside them succeed", async () => {
  const result = await (await open(small())).run(BY_ID);
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 0x7fffffff) % below;
  for (const name of ["polars.arrow", "polars-lz4.arrows", "pandas.feather", "spark.parquet", "pyarrow-zstd.parquet"]) {
    for (let round = 0; round < 40; round++) {
      const bytes = file(name);
      for (let edit = 0; edit < 3; edit++) bytes[8 + random(bytes.length - 8)] = random(256);
      const [table, kept] = await Promise.all([open(bytes).catch((error) => error), keptOf(result)]);
      assert.deepEqual(kept, [0, 2]);
      if (table instanceof Error) assert.match(table.code, /^(damaged|too-large|unsupported-format|empty)$/);
      else await table.run({ ...BY_ID, keys: [] }).finally(() => table.close());
    }
  }
});

test("a panic while a file is read is the engine's failure, not damage to the file", async (t) => {
  for (const [panic, code] of [
    ["index out of bounds", "crashed"],
    ["capacity overflow", "out-of-memory"],
  ]) {
    await open(small());
    const [used, post] = [worker, worker.postMessage];
    t.mock.method(used, "postMessage", (message, transfer) =>
      message.name === "open"
        ? used.emit("message", { kind: "crash", id: message.id, panic, cause: "unreachable" })
        : post.call(used, message, transfer),
    );
    await assert.rejects(open(small()), (error) => error.code === code && !error.message.includes("damaged"));
  }
});

test("a call can be cancelled at any moment", async () => {
  const table = await open(large);
  const calls = [
    (signal) => open(large, { signal }).then((opened) => opened.close()),
    (signal) => open(new Blob([large]), { signal }).then((opened) => opened.close()),
    (signal) => table.run({ ...BY_ID, keys: [] }, { signal }),
    (signal) => table.audit({ by: ["id"], keys: ["v"] }, { signal }),
  ];
  for (const call of calls) {
    await assert.rejects(call(AbortSignal.abort()), { code: "cancelled", name: "AbortError" });
    for (const delay of [0, 2, 10, 40]) {
      const controller = new AbortController();
      const settled = call(controller.signal).catch((error) => assert.equal(error.code, "cancelled"));
      await sleep(delay);
      controller.abort();
      await settled;
    }
  }
  const controller = new AbortController();
  const atFirstProgress = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(open(large, atFirstProgress), { code: "cancelled" });
  assert.equal((await table.run({ ...BY_ID, keys: [] })).summary.kept, 600_000);
});

test("calls that need the same key outlive the one that began to hash it", async () => {
  const table = await open(large);
  const controller = new AbortController();
  const first = table.run(BY_ID, { signal: controller.signal }).catch((error) => assert.equal(error.code, "cancelled"));
  const others = Promise.all([table.run(BY_ID), table.audit({ keys: ["id"] })]);
  await sleep(2);
  controller.abort();
  const [[result, [group]]] = await Promise.all([others, first]);
  assert.deepEqual([result.summary.kept, group.uniqueEvents], [1000, 1000]);
});

test("closed tables and results say so", async () => {
  const [table, processed] = [await open(small()), await open(Buffer.from("id\nA\n"))];
  const result = await table.run({ ...BY_ID, strategy: "antiJoin" }, { processed });
  await processed.close();
  assert.deepEqual(await keptOf(result), [2]);
  await assert.rejects(table.run({ ...BY_ID, strategy: "antiJoin" }, { processed }), { code: "closed" });
  const running = table.run(BY_ID);
  await Promise.all([table.close(), table.close()]);
  for (const call of [running, table.run(BY_ID), result.keptRows()].map((call) => call.catch((error) => error))) {
    assert.equal((await call).code, "closed");
  }
});

test("bad input and options name their cause", async () => {
  for (const [input, options, cause] of [
    ["id\nA", {}, /Blob/],
    [null, {}, /Blob/],
    [[], {}, /empty/],
    [small(), { delimeter: ";" }, /delimeter/],
    [small(), { delimiter: "||" }, /delimiter/],
    [small(), { delimiter: '"' }, /delimiter/],
    [small(), { skipLines: -1 }, /skipLines/],
    [small(), { skipLines: 9 }, /line 9/],
    [small(), { header: "yes" }, /header/],
    [small(), { encoding: "klingon" }, /klingon/],
    [Buffer.from("PK\x03\x04"), {}, /damaged/],
  ]) {
    await assert.rejects(open(input, options), (error) => error instanceof DedupError && cause.test(error.message));
  }
  await assert.rejects((await open(small())).run({ strategy: "row_number", keys: [] }), /Use the strategy "window"/);
});

test("running out of memory leaves the earlier data", () => {
  const source = `
    const earlier = await open(Buffer.from("id\\nA\\nA\\n"));
    const all = { strategy: "dropDuplicates", keys: [] };
    const rows = (count) => Buffer.concat([Buffer.from("k\\n"), Buffer.alloc(2 * count, "x\\n")]);
    const attempts = [() => open(Buffer.alloc(80e6, "x")), () => open(rows(9e6)), async () => (await open(rows(3e6))).run(all)];
    for (const attempt of attempts) console.log(await attempt().catch((error) => error.code), (await earlier.run(all)).summary.kept);`;
  assert.deepEqual(inNode(source, ["--wasm-max-mem-pages=1024"]).split("\n"), Array(3).fill("out-of-memory 1"));
});

test("Node exits by itself with tables still open, but not before a call ends", () => {
  const source = `open(new Blob(["id\\nA\\nA\\n"])).then((table) => table.run(${JSON.stringify(BY_ID)}))
    .then((result) => console.log(result.summary.kept));`;
  assert.equal(inNode(source), "1");
});
