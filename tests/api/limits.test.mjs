import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "dedup-playground";

const file = (name) => readFileSync(new URL(`files/${name}`, import.meta.url));
const tooLarge = (limit) => ({ code: "too-large", message: new RegExp(limit) });

test("10,000 columns open, and one more is refused", async () => {
  const names = (count) => Array.from({ length: count }, (_, index) => `c${index}`);
  const csv = (count) => Buffer.from(`${names(count)}\n${`${names(count).fill("x")}\n`.repeat(2)}`);
  const json = (count) => Buffer.from(JSON.stringify(Object.fromEntries(names(count).map((name) => [name, 1]))));
  for (const write of [csv, json]) {
    const table = await open(write(10_000));
    assert.equal(table.columns.length, 10_000);
    assert.equal((await table.run({ strategy: "dropDuplicates", keys: [] })).summary.kept, 1);
    await assert.rejects(open(write(10_001)), tooLarge("10,000 columns"));
  }
});

test("10 million rows open, and one more is refused", async () => {
  const rows = Buffer.concat([Buffer.from("k\n"), Buffer.alloc(2 * 10_000_001, "x\n")]);
  const table = await open(rows.subarray(0, -2));
  assert.equal(table.rowCount, 10_000_000);
  await table.close();
  await assert.rejects(open(rows), tooLarge("10,000,000 rows"));
});

test("a file past 1 GiB is refused from its size", async () => {
  const mebibyte = new Blob([Buffer.alloc(2 ** 20, "x")]);
  await assert.rejects(open(new Blob([...Array(1024).fill(mebibyte), "x"])), tooLarge("1 GiB"));
});

test("small files that expand past a limit are refused", async () => {
  await assert.rejects(open(file("too-many-rows.arrow")), tooLarge("10,000,000 rows"));
  await assert.rejects(open(file("too-many-bytes.arrow")), tooLarge("1 GiB"));
  await assert.rejects(open(Array(5).fill(file("too-many-rows.parquet"))), tooLarge("50,000,000 rows"));
  const member = gzipSync(Buffer.alloc(2 ** 24, "x"));
  await assert.rejects(open(Buffer.concat(Array(65).fill(member))), tooLarge("1 GiB"));
});

test("text that is not UTF-8 opens at 720 MB", async () => {
  const line = Buffer.from(`1,${"x".repeat(996)}\xe9\n`, "latin1");
  const table = await open(new Blob(["id,note\n", Buffer.alloc(720e6, line)]), { encoding: "windows-1252" });
  assert.equal(table.rowCount, 720_000);
  await table.close();
});

test("JSON Lines of small members opens at 950 MB", async () => {
  const line = `${JSON.stringify(Object.fromEntries([..."abcdefghijklmnopqrstuvwxyz"].map((name) => [name, 1])))}\n`;
  const table = await open(Buffer.alloc(6e6 * line.length, line));
  assert.deepEqual([table.rowCount, table.columns.length], [6e6, 26]);
  await table.close();
});
