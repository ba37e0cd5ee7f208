// What crosses from the engine. The marking itself is tested in crate/tests/code_reports/exercises.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DedupError, markAnswer, open } from "dedup-playground";

const tables = { orders: await open(new Blob(["id,version\na,2\na,1\nb,1\n"])) };
const exercise = { solution: { sql: "SELECT id, max(version) AS version FROM orders GROUP BY id" } };
const mark = (source, options) => markAnswer(source, { language: "pyspark", exercise, tables, ...options });

test("an answer that is right by luck passes Run, and Submit shows two rows that go wrong", async () => {
  const lucky = "orders.dropDuplicates(['id'])";
  assert.equal((await mark(lucky)).passed, true);
  const { outcome, smallest, mistake } = await mark(lucky, { hidden: true });
  assert.deepEqual([outcome, mistake.kind, mistake.line], ["wrong", "arbitrarySurvivor", 1]);
  assert.deepEqual(smallest.tables[0].rows.map(String), ["a,1", "a,2"]);
  assert.deepEqual(smallest.expected, { columns: ["id", "version"], rows: [["a", "2"]], unmatched: [0] });
});

test("an error in the answer is part of the marking, and one in the exercise rejects", async () => {
  const { outcome, error, expected } = await mark("\norders.select('nothing')");
  assert.ok(error instanceof DedupError);
  assert.deepEqual([outcome, error.line, expected.rows.length], ["error", 2, 2]);
  await assert.rejects(mark("orders", { exercise: { solution: { sql: "SELECT" } } }), { code: "invalid-exercise" });
});

test("it can be cancelled", async () => {
  await assert.rejects(mark("orders", { hidden: true, signal: AbortSignal.abort() }), { code: "cancelled" });
});
