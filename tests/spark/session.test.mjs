// Generated code depends neither on a cluster's settings nor on its version. The harness has ANSI off, in Paris.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "dedup-playground";
import * as harness from "./harness.mjs";

const { assertSameRows, freshPath, inbox, isSpark3, numbered, play, runBatch, runJob, saved } = harness;
const server = harness.startServer();
const LANGUAGES = ["pyspark", "sql"];
const largest = { strategy: "window", keys: ["id"], orderBy: [{ column: "v", direction: "desc" }] };

async function runSnippet(result, language, df) {
  const [code, output] = [await result.code(language, { form: "snippet" }), freshPath()];
  await server("snippet", { code, language, frames: { df }, output });
  return server("rows", { path: output });
}

for (const language of LANGUAGES) {
  test(`in ${language}, 999 doesn't beat a 1,200 that the code can't read`, async () => {
    const { result } = await play({ input: saved("id,v\na,999\n"), recipe: largest });
    const input = saved('id,v\na,999\na,"1,200"\n');
    await assert.rejects(runBatch(server, result, { input }, language), /CAST_INVALID_INPUT/);
    await assert.rejects(runSnippet(result, language, input), /CAST_INVALID_INPUT/);
  });

  test(`a snippet in ${language} reads a time without a zone in UTC`, async () => {
    const input = saved(numbered(["id,v", "a,2024-03-01T09:30:00Z", "a,2024-03-01 10:00:00"]));
    const { result } = await play({ input, recipe: largest });
    await assertSameRows(result, await runSnippet(result, language, input));
  });

  test(`in ${language}, Parquet with UUIDs and the year 1 is read as it is`, async () => {
    const input = fileURLToPath(new URL("uuids.parquet", import.meta.url));
    const [first, second] = ["00000000-0000-0000-0000-000000000001", "ffffffff-0000-4000-8000-0000000000ab"];
    const given = { input, processed: saved(`id\n${first}\n`), recipe: { strategy: "antiJoin", keys: ["id"] } };
    const { result } = await play(given);
    assert.equal((await result.codeReport(language)).readsExport, null);
    const rows = await runBatch(server, result, given, language);
    assert.deepEqual(
      rows.map(({ id, day }) => [id, day]),
      [[second, "0001-01-01"]],
    );
  });

  test(`in ${language}, a path leads into a struct that came through the CSV export`, async () => {
    const input = freshPath(".arrow");
    await server("write_typed", { path: input, names: ["point", "tags", "pairs"], count: 6 });
    const { result } = await play({
      input,
      recipe: { strategy: "dropDuplicates", keys: ["point.x", "pairs.a", "tags"] },
    });
    await assertSameRows(result, await runBatch(server, result, { input }, language));
  });

  test(`the audit in ${language} takes paths and computed columns`, async () => {
    const rows = [
      ["eu", "A"],
      ["eu", "a"],
      ["us", "b"],
      ["us", null],
      [null, "c"],
    ];
    const input = saved(rows.map(([region, id]) => JSON.stringify({ meta: { region }, id })).join("\n"));
    const table = await (await open(readFileSync(input))).derive({ computed: { low: "lower(id)", key: "trim(low)" } });
    const [code, output] = [await table.auditCode({ by: ["meta.region"], keys: ["key"] }, language), freshPath()];
    if (language === "sql") await server("sql", { script: code, variables: { input, output } });
    else await runJob(server, code, input, output);
    const written = await server("rows", { path: output });
    assert.deepEqual(written.map(Object.values).sort(), [
      ["eu", 2, 1, 1, 0],
      ["us", 2, 1, 0, 1],
    ]);
    assert.ok("meta.region" in written[0]);
  });
}

test("a snippet that only compares cells leaves the session alone", async () => {
  const { result } = await play({ input: saved("id,v\na,1\n"), recipe: { strategy: "dropDuplicates", keys: ["id"] } });
  for (const language of LANGUAGES)
    assert.doesNotMatch(await result.code(language, { form: "snippet" }), /spark\.sql\./);
});

test("a stream keyed on 0.0 and -0.0 keeps one row on Spark 4, and stops on 3.5, which would keep two", async () => {
  const input = freshPath(".parquet");
  await server("write_typed", { path: input, names: ["score"], count: 3 });
  const recipe = { strategy: "dropDuplicates", keys: ["score"], stream: { batches: { rows: 3 } } };
  const { result } = await play({ input, recipe });
  const [{ path, deliver }, output] = [inbox(), freshPath()];
  deliver(readFileSync(input));
  const running = runJob(server, await result.code("pyspark"), path, output);
  if (isSpark3) return assert.rejects(running, /needs Spark 4, because Spark 3.5 takes 0.0 and -0.0 for two keys/);
  await running;
  await assertSameRows(result, await server("rows", { path: output }));
});
