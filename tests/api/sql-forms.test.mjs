import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";

const events = "batch,id,at\n0,a,2024-03-01\n0,a,2024-03-02\n";
const orderBy = [{ column: "at", direction: "desc" }];
const latest = { strategy: "window", keys: ["id"], orderBy };
const stream = { strategy: "dropDuplicates", keys: ["id"], stream: { batches: { column: "batch" } } };
const antiJoin = { strategy: "antiJoin", keys: ["id"] };

async function report(recipe, form, { language = "sql", text = events } = {}) {
  const table = await open(Buffer.from(text));
  return (await table.run(recipe, { processed: table })).codeReport(language, { form });
}

for (const [what, recipe, form, message] of [
  ["a MERGE of ties", { ...latest, function: "rank" }, "merge", /rank keeps ties/],
  ["a MERGE that fills gaps", { ...latest, strategy: "fillGaps" }, "merge", /can't fill gaps/],
  ["a MERGE with processed ids", antiJoin, "merge", /its target holds them/],
  ["a MERGE for a stream", stream, "merge", /can't start a stream/],
  ["a dbt model for a stream", stream, "dbt", /can't start a stream/],
])
  test(`refuses ${what}`, () => assert.rejects(report(recipe, form), { code: "invalid-argument", message }));

test("a dbt model and a MERGE are SQL", async () => {
  for (const form of ["dbt", "merge"]) await assert.rejects(report(latest, form, { language: "pyspark" }), /SQL only/);
});

test("a dbt model has a uniqueness test only where the key is unique", async () => {
  assert.match((await report(latest, "dbt")).test, /GROUP BY `id`\nHAVING count\(\*\) > 1/);
  for (const recipe of [{ ...latest, function: "rank" }, antiJoin]) {
    const { text, test } = await report(recipe, "dbt");
    assert.equal(test, null);
    assert.match(text, /no uniqueness test/);
  }
});

test("a MERGE's target has a member of the after image that only one row has", async () => {
  const change = (id) => JSON.stringify({ payload: { op: "c", after: { id, ...(id === 4321 && { rare: 1 }) } } });
  const text = Array.from({ length: 20_000 }, (_, id) => change(id)).join("\n");
  const merge = await report({ strategy: "dropDuplicates", keys: ["payload.after.id"] }, "merge", { text });
  assert.match(merge.text, /SELECT `id`, `rare` FROM changes/);
  assert.match(merge.text, /ON target\.`id` <=> changes\.`id`\nWHEN NOT MATCHED THEN INSERT \*;/);
});
