// The code for the recorded recipes with paths, computed columns, filters and deletes. SPARK_ALL=1 runs every one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { freshPath, numbered, play, saved, startServer } from "./harness.mjs";
import { assertSameBatchJob, LANGUAGES } from "./outcome.mjs";

const server = startServer();
const linesOf = (text) => text.trimEnd().split("\n");
const cases = linesOf(readFileSync(new URL("../cases/computed.jsonl", import.meta.url), "utf8")).map(JSON.parse);

/** The case's file, with a last column `n` of row numbers. */
async function numberedFile({ csv, base64 }) {
  if (csv?.startsWith("{"))
    return saved(linesOf(csv).reduce((all, line, n) => `${all}${line.slice(0, -1)},"n":${n}}\n`, ""));
  if (csv) return saved(numbered(linesOf(csv)));
  const path = freshPath(".parquet");
  await server("number_rows", { source: saved(Buffer.from(base64, "base64")), path });
  return path;
}

for (const { name, recipe, expect, ...data } of cases.filter((_, index) => process.env.SPARK_ALL || index % 11 === 0)) {
  test(`recorded recipe ${name}`, async () => {
    const input = await numberedFile(data);
    const played = await play({ input, recipe });
    assert.deepEqual([...(await played.result.keptRows())], expect.kept);
    for (const language of LANGUAGES) await assertSameBatchJob(server, played, { input }, language);
  });
}
