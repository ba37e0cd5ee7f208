// Generated jobs read a folder as the playground did, and pasted code sees in a folder what Spark sees.
import assert from "node:assert/strict";
import { globSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { describe, test } from "node:test";
import { open, runCode } from "dedup-playground";
import { assertSameBatches, assertSameRows, freshPath, isSpark3, runBatch, runJob, startServer } from "./harness.mjs";

const server = startServer();

/** Writes texts, or columns as Parquet, at their paths in a new folder. */
async function written(files, name = "orders") {
  const root = join(freshPath(), name);
  for (const [at, [path, content]] of Object.entries(files).entries()) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (typeof content === "string") writeFileSync(join(root, path), content);
    else await server("write_parquet", { path: join(root, path), columns: content });
    utimesSync(join(root, path), 1e9 + at, 1e9 + at);
  }
  return root;
}

function opened(root) {
  const paths = globSync("**", { cwd: root }).map((path) => join(root, path));
  const file = (path) => new File([readFileSync(path)], relative(dirname(root), path));
  return open(paths.filter((path) => statSync(path).isFile()).map(file));
}

const latest = (...columns) => ({
  strategy: "window",
  keys: ["id"],
  orderBy: columns.map((column) => ({ column, direction: "desc" })),
});

// The column n numbers the rows in the playground's order, which is that of their paths.
const parquet = {
  "dt=2024-03-01/h=9/a.parquet": { id: [1, 2], n: [0, 1] },
  "dt=2024-03-01/h=10/a.parquet": { id: [1, 3], n: [2, 3], note: ["x", "y"] },
  "dt=2024-03-02/h=01/b.parquet": { id: [2, 2], n: [4, 5], note: ["z", null] },
};
const csv = {
  "README.md": "# Orders\n",
  "shop=__HIVE_DEFAULT_PARTITION__/part-0.csv": "id;n;v\n007;0;1\n7;1;2\n",
  "shop=a%2Fb/part-0.csv": 'id;n;v\n7;2;"x;y"\n;;\n8;3;4\n',
  "shop=it's x+y/part-0.csv": "id;n;v\r\n8;4;5\r\n9;5;6\r\n",
};
const json = {
  "day=1/a.json": '{"n":0,"id":1,"price":1.10}\n{"n":1,"id":2,"price":2}\n',
  "day=2/a.json": '{"n":2,"id":1,"price":3,"extra":"x"}\n{"n":3,"id":3,"price":4}\n',
};
const subfolders = { "2024/01/a.csv": "id,n\na,0\nb,1\n", "2024/02/a+ b.csv": "id,n\na,2\nc,3\n" };

describe("a generated job reads the folder", () => {
  const CASES = {
    "Parquet, ordered by nested partitions, with a column that the first file lacks": [parquet, latest("dt", "h")],
    "CSV with its dialect, escaped and null partitions, a blank line and a README": [csv, latest("shop")],
    "JSON whose numbers must keep their spelling": [json, latest("day")],
    "plain subfolders, ordered by each row's file": [subfolders, latest("source")],
    "whose name has a pattern's marks and a quote": [json, { strategy: "dropDuplicates", keys: [] }, "it's [1]"],
  };
  for (const [title, [files, recipe, name]] of Object.entries(CASES)) {
    test(title, async () => {
      const input = await written(files, name);
      const table = await opened(input);
      const result = await table.run(recipe);
      const wanted = table.columns.filter(({ name, added }) => !added || recipe.orderBy?.[0].column === name);
      for (const language of ["pyspark", "sql"]) {
        assert.equal((await result.codeReport(language)).readsExport, null);
        const rows = await runBatch(server, result, { input }, language);
        await assertSameRows(result, rows, language);
        assert.deepEqual(Object.keys(rows[0]).sort(), wanted.map(({ name }) => name).sort());
        if ("source" in rows[0]) assert.ok(rows.some(({ source }) => source === "orders/2024/02/a+ b.csv"));
      }
    });
  }

  for (const [format, options] of [
    ["csv", { header: true }],
    ["json", { compression: "gzip" }],
  ]) {
    test(`${format} that Spark wrote twice`, async () => {
      const input = join(freshPath(), "orders");
      const rows = [
        ["a", 'say "hi"', "2024-03-01"],
        ["b", "", "2024-03-02"],
        ["c", "plain", "2024-03-02"],
      ];
      const write = { path: input, format, schema: "id string, note string, dt string", by: ["dt"], options };
      for (const part of [rows, rows.slice(1)]) await server("write_partitioned", { ...write, rows: part });
      const result = await (await opened(input)).run({ strategy: "dropDuplicates", keys: [] });
      assert.equal((await result.check()).whatHappened, "dt=2024-03-02 was written twice.");
      assert.equal((await result.codeReport("pyspark")).readsExport, null);
      const kept = await runBatch(server, result, { input });
      assert.deepEqual(kept.map(({ id, note, dt }) => [id, note ?? "", dt]).sort(), rows);
    });
  }

  for (const [title, files, name] of [
    ["Parquet", parquet, "orders [1]"],
    ["CSV", subfolders],
  ]) {
    test(`${title} as a stream, a file to a batch`, async () => {
      const [input, output] = [await written(files, name), freshPath()];
      const stream = { batches: { column: "source" }, idleBatches: false };
      const keys = files === parquet ? ["id", "dt", "note"] : ["id"];
      const result = await (await opened(input)).run({ strategy: "dropDuplicates", keys, stream });
      await runJob(server, await result.code("pyspark"), input, output);
      await assertSameBatches(server, result, output);
    });
  }

  test("in dbt and in a MERGE", { skip: isSpark3 && "Spark 3.5 has no QUALIFY" }, async () => {
    const input = await written(csv);
    const result = await (await opened(input)).run(latest("shop"));
    const { text, test } = await result.codeReport("sql", { form: "dbt" });
    const files = { "models/deduplicated.sql": text, "tests/is_unique.sql": test };
    const { ended, rows } = await server("dbt", { files, variables: { input } });
    assert.deepEqual(ended, { deduplicated: "success", is_unique: "pass" });
    await assertSameRows(result, rows);

    // Without Delta Lake, the statements that find the changes are run.
    const [changes] = (await result.code("sql", { form: "merge" })).split("CREATE TABLE IF NOT EXISTS target");
    const [output, script] = [
      freshPath(),
      "CREATE TABLE deduplicated USING parquet LOCATION '${output}' AS TABLE changes;\n",
    ];
    await server("sql", { script: changes + script, variables: { input, output } });
    await assertSameRows(result, await server("rows", { path: output }));
  });
});

describe("pasted code sees what Spark sees", () => {
  const READS = [
    [
      parquet,
      'parquet("ROOT/")',
      'option("mergeSchema", True).parquet("ROOT")',
      'parquet("ROOT/dt=2024-03-02")',
      'parquet("ROOT/dt=2024-03-01/h=9/a.parquet")',
      'option("basePath", "ROOT").parquet("ROOT/dt=*-01")',
      'parquet("ROOT/*/*/*.parquet")',
      'option("recursiveFileLookup", True).parquet("ROOT")',
      'option("pathGlobFilter", "b*").parquet("ROOT")',
      'schema("h string, id long").parquet("ROOT")',
    ],
    [
      csv,
      'csv("ROOT", sep=";", pathGlobFilter="*.csv")',
      'csv("ROOT/shop=it\'s x+y", sep=";", header=True, inferSchema=True).selectExpr("*", "typeof(v) AS t")',
      'csv("ROOT", "id int, shop string, n int", sep=";", header=True, pathGlobFilter="part*")',
      'option("pathGlobFilter", "*.csv").text("ROOT")',
    ],
    [json, 'json("ROOT")', 'json("ROOT/day=1")'],
    [subfolders, 'csv("ROOT", header=True, recursiveFileLookup=True)', 'csv("ROOT/2024/*", header=True)'],
  ];
  const sorted = ({ columns, rows }) => ({ columns, rows: rows.map((row) => JSON.stringify(row)).sort() });
  for (const [files, ...reads] of READS) {
    test(Object.keys(files).at(-1), async () => {
      const root = await written(files);
      const tables = { orders: await opened(root) };
      for (const read of reads) {
        const source = `spark.read.${read.replaceAll("ROOT", root)}`;
        const run = await runCode(`df = ${source}`, { language: "pyspark", tables });
        assert.deepEqual(sorted(await run.output()), sorted(await server("shown", { source })), read);
      }
    });
  }
});
