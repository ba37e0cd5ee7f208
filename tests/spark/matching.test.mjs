// Text against a typed column, in the join check and in the anti-join's code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";
import { CASTS, parquet } from "../api/typed-files.mjs";
import { freshPath, numbersOf, play, runBatch, saved, startServer } from "./harness.mjs";

const server = startServer();
const file = (type, values) => parquet({ k: [type, values], n: ["int", [...values.keys()]] });

/** The rows of `left.join(right, "k")`, as a user would write it, in ANSI mode and UTC. */
async function joinedRows(left, right) {
  const [a, b] = [left, right].map((bytes) => `spark.read.parquet(${JSON.stringify(saved(bytes, ".parquet"))})`);
  const code = `from pyspark.sql import SparkSession
spark = SparkSession.active()
spark.conf.set("spark.sql.ansi.enabled", "true")
spark.conf.set("spark.sql.session.timeZone", "UTC")
df = ${a}.join(${b}.drop("n"), "k")`;
  const output = freshPath();
  await server("snippet", { code, language: "pyspark", frames: {}, output });
  return (await server("rows", { path: output })).length;
}

const LONG_IDS = ["longId", 2n ** 53n, ["09007199254740992", "9007199254740993", "+9007199254740992.0"], ["7"], ["x"]];
for (const [index, [type, value, equal, unequal, malformed]] of [...CASTS, LONG_IDS].entries()) {
  test(`${type} ${value}`, async () => {
    const [text, typed] = [file("string", [...equal, ...unequal]), file(type, [value, null])];
    assert.equal(await joinedRows(text, typed), equal.length);
    assert.equal((await (await open(text)).checkJoin(await open(typed), { keys: ["k"] })).innerRows, equal.length);
    for (const cell of malformed)
      await assert.rejects(joinedRows(file("string", [cell]), typed), /CAST_INVALID_INPUT/, cell);

    const input = saved(file("string", [...equal, ...unequal, ...malformed, null]), ".parquet");
    const given = {
      input,
      processed: saved(typed, ".parquet"),
      recipe: { strategy: "antiJoin", keys: ["k"], nullSafe: true },
    };
    const { result } = await play(given);
    const rows = await runBatch(server, result, given, index % 2 ? "sql" : "pyspark");
    assert.deepEqual(numbersOf(rows), [...(await result.keptRows())]);
  });
}
