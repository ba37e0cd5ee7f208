// Each exercise's solutions give, on Spark, the rows that the page shows as expected.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runCode } from "dedup-playground";
import { exercises, opened } from "../api/exercises.mjs";
import { inbox, isSpark3, saved, startServer } from "./harness.mjs";

const server = startServer();
const inAnyOrder = ({ columns, rows }) => ({ columns, rows: rows.map((row) => JSON.stringify(row)).sort() });

/** A folder with a file for each batch, which is in the first column. */
function batchFiles(text) {
  const [header, ...lines] = text.trimEnd().split("\n");
  const { path, deliver } = inbox();
  for (const batch of Map.groupBy(lines, (line) => line.split(",")[0]).values()) deliver([header, ...batch].join("\n"));
  return path;
}

for (const { name, exercise, texts, solutions } of exercises) {
  // The exercises are set in Spark 4, which has `* EXCEPT`.
  test(`exercise ${name}`, { skip: isSpark3 }, async () => {
    const { stream } = exercise;
    const tables = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, saved(text)]));
    const batches = stream && batchFiles(Object.values(texts)[0]);
    for (const { code, language } of solutions) {
      const ours = await runCode(code, { language, tables: await opened(texts), stream });
      const theirs = await server("answer", { code, language, tables, batches });
      assert.deepEqual(inAnyOrder(theirs), inAnyOrder(await ours.output()), language);
    }
  });
}
