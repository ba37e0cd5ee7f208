// Compares a job's whole outcome with the playground's, for recipes with any steps.
import assert from "node:assert/strict";
import { freshPath, inbox, numbersOf, runBatch, runJob } from "./harness.mjs";

export const LANGUAGES = ["pyspark", "sql"];

/**
 * The rows by their numbers, with each that tied for its key standing as the playground's pick. Where `deleteWhen`
 * judges that pick, Spark's own may meet another end, so such keys are left out.
 */
async function settled(result, numbers) {
  const [picks, tied] = [new Map(), new Set()];
  for (let row = 0; row < result.summary.rows; row++) {
    const { verdict, relatedRow, batch } = await result.explain(row);
    if (verdict !== "duplicate" || (await result.explain(relatedRow)).batch !== batch) continue;
    picks.set(row, relatedRow);
    if (result.recipe.deleteWhen) tied.add(relatedRow);
  }
  const rows = [...numbers].map((row) => picks.get(row) ?? row);
  return rows.filter((row) => !tied.has(row)).sort((a, b) => a - b);
}

/** Spark must write the kept rows, known by their column `n`, and the file's own columns. Returns the rows. */
export async function assertSameBatchJob(server, { table, result }, files, language) {
  const rows = await runBatch(server, result, files, language);
  const code = await result.code(language);
  assert.deepEqual(await settled(result, numbersOf(rows)), await settled(result, await result.keptRows()), code);
  const names = table.columns.map(({ name }) => name);
  if (rows.length) assert.deepEqual(Object.keys(rows[0]), names, code);
  return rows;
}

/** The same for each batch of a busy stream, whose `batches` are the contents of its files. */
export async function assertSameStreamJob(server, { table, result }, { batches, processed }) {
  const [code, { path, deliver }, output] = [await result.code("pyspark"), inbox(), freshPath()];
  batches.forEach(deliver);
  await runJob(server, code, path, output, ...(processed ? ["--processed", processed] : []));
  const rows = await server("rows", { path: output });
  const [emitted, expected] = [{}, {}];
  for (const { id } of await result.batches()) {
    emitted[id] = await settled(result, numbersOf(rows.filter((row) => row.batch_id === id)));
    expected[id] = await settled(result, await result.emittedRows(id));
  }
  assert.deepEqual(emitted, expected, code);
  assert.ok(rows.every((row) => row.batch_id in expected));
  const names = [...table.columns.map(({ name }) => name), "batch_id"];
  if (rows.length) assert.deepEqual(Object.keys(rows[0]), names, code);
}
