import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertSameRows, isSpark3, numbered, play, saved, startServer } from "./harness.mjs";

const server = startServer();
const jsonLines = (rows) => saved(rows.map((row) => JSON.stringify(row) + "\n").join(""));
const latest = (column) => [{ column, direction: "desc" }];

describe("a dbt model", { skip: isSpark3 && "Spark 3.5 has no QUALIFY" }, () => {
  const lines = ["{{ id }},v,note", "a,9,x", "A,10,{% y", "a,11,skip", "b,1,x", "b,2,gone", ",1,x", ",2,x", "c,1,{#"];
  const input = saved(numbered(lines));
  const recipe = {
    strategy: "window",
    computed: { key: "lower(`{{ id }}`)" },
    where: "note NOT IN ('skip', '{{ 1 }}')",
    keys: ["key"],
    nullKeys: "keep",
    orderBy: latest("v"),
    deleteWhen: "note = 'gone' OR note = '{#'",
  };
  const build = (model, test) => {
    const files = { "models/deduplicated.sql": model, "tests/is_unique.sql": test };
    return server("dbt", { input, files });
  };

  test("keeps the playground's rows and passes its test, with braces in names and literals", async () => {
    const { result } = await play({ input, recipe });
    const { text, test } = await result.codeReport("sql", { form: "dbt" });
    assert.match(text, /QUALIFY row_number\(\)/);
    const { ended, rows } = await build(text, test);
    assert.deepEqual(ended, { deduplicated: "success", is_unique: "pass" });
    assert.deepEqual(Object.keys(rows[0]), ["{{ id }}", "v", "note", "n"]);
    await assertSameRows(result, rows);
  });

  test("has a test that fails for a repeated key", async () => {
    const { result } = await play({ input, recipe });
    const { test } = await result.codeReport("sql", { form: "dbt" });
    const { ended } = await build("{{ config(materialized='table') }} SELECT * FROM {{ ref('input') }}", test);
    assert.equal(ended.is_unique, "fail");
  });
});

describe("a MERGE", { skip: isSpark3 && "one run of DuckDB is enough" }, () => {
  async function merged(recipe, ...runs) {
    const { result } = await play({ input: jsonLines(runs.flat()), recipe });
    const [script, columns] = [await result.code("sql", { form: "merge" }), Object.keys(runs[0][0])];
    const rows = await server("merge", { script, columns, paths: runs.map(jsonLines) });
    const visible = (row) => Object.entries(row).filter(([name]) => !name.startsWith("_"));
    return rows.map((row) => visible(row).map((cell) => cell.join("="))).sort();
  }
  const change = (op, id, plan, lsn) => {
    const image = { id, plan };
    return { op, before: op === "d" ? image : null, after: op === "d" ? null : image, source: { lsn } };
  };
  const currentState = {
    strategy: "window",
    computed: { id: "coalesce(after.id, before.id)" },
    keys: ["id"],
    orderBy: latest("source.lsn"),
    deleteWhen: "op = 'd'",
  };

  test("applies a change log run by run, and no older change overwrites or deletes a newer row", async () => {
    const first = [change("c", 1, "a", 1), change("u", 1, "b", 10), change("c", 2, "a", 2), change("c", 3, "a", 30)];
    const second = [change("u", 1, "old", 9), change("d", 2, "a", 11), change("d", 3, "a", 4), change("c", 4, "a", 12)];
    const third = [change("u", 4, "b", 100), change("c", 5, "a", 13), change("d", 5, "a", 14)];
    assert.deepEqual(await merged(currentState, first, second, third, third), [
      ["id=1", "plan=b"],
      ["id=3", "plan=a"],
      ["id=4", "plan=b"],
    ]);
  });

  const row = (id, a, b, name) => ({ id, a, b, name });
  const names = (rows) => rows.map((cells) => cells.at(-1).slice("name=".length)).sort();

  for (const nullKeys of ["group", "keep"]) {
    test(`in several runs keeps what one run would, with nullKeys "${nullKeys}"`, async () => {
      const values = [null, 1, 2].flatMap((a) => [null, 1, 2].map((b) => [a, b]));
      // Each pair of values meets each other, as the target's row and as the change.
      const pairs = values.flatMap((held) => values.map((changed) => [held, changed]));
      const runs = [0, 1].map((run) => pairs.map((pair, id) => row(id || null, ...pair[run], `${id}.${run}`)));
      const orderBy = [
        { column: "a", direction: "desc", nulls: nullKeys === "keep" ? "first" : "last" },
        { column: "b", direction: "asc", nulls: nullKeys === "keep" ? "last" : "first" },
      ];
      const recipe = { strategy: "window", keys: ["id"], orderBy, nullKeys };
      const { result } = await play({ input: jsonLines(runs.flat()), recipe });
      const kept = [...(await result.keptRows())].map((at) => runs.flat()[at].name);
      assert.deepEqual(names(await merged(recipe, ...runs)), kept.sort());
    });
  }

  test("without an ordering inserts only new keys", async () => {
    const runs = [[row(1, 1, 1, "first")], [row(1, 2, 2, "again"), row(2, 1, 1, "new")]];
    assert.deepEqual(names(await merged({ strategy: "dropDuplicates", keys: ["id"] }, ...runs)), ["first", "new"]);
  });
});
