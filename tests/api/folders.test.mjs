// The engine's own tests have the rules (crate/tests/folders). These are the ways in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { open, runCode } from "dedup-playground";

const recorded = (name) => readFileSync(new URL(`../cases/folders/${name}`, import.meta.url));

for (const line of String(recorded("jobs.jsonl")).trim().split("\n")) {
  const { name, files, recipe, expect } = JSON.parse(line);
  test(name, async () => {
    const table = await open(files.map(({ name, base64 }) => ({ name, data: Buffer.from(base64, "base64") })));
    const { summary } = await table.run(recipe);
    assert.deepEqual({ rowCount: table.rowCount, keptCount: summary.kept }, expect);
    assert.equal(table.folder.root, "orders");
  });
}

test("a zip opens from a blob, and says what its log took out", async () => {
  const table = await open(new File([recorded("delta-deletion-vectors.zip")], "orders.zip"));
  const { zip, kind, deltaVersion, deletedRows } = table.folder;
  assert.deepEqual([table.rowCount, zip, kind, deltaVersion, deletedRows], [13, "orders.zip", "delta", 2, 8]);
});

test("a picture in a folder is passed over, and a second table is a question", async () => {
  const files = [
    { name: "shop/logo.png", data: Buffer.from("89504e470d0a1a0a", "hex") },
    { name: "shop/orders.csv", data: Buffer.from("id,amount\n1,5\n2,5\n") },
    { name: "shop/users.csv", data: Buffer.from("user,age\n1,30\n") },
  ];
  const question = await open(files).catch((error) => error);
  assert.equal(question.code, "ambiguous-rows");
  const table = await open(files, question.choices[0].options);
  assert.deepEqual([table.rowCount, table.folder.strayFiles], [2, ["shop/logo.png", "shop/users.csv"]]);
});

test("loose files open beside their checksums", async () => {
  const files = { "a.csv": "id\n1\n", ".a.csv.crc": "crc\0\0\0\x02\0", "b.csv": "id\n2\n" };
  const table = await open(Object.entries(files).map(([name, text]) => ({ name, data: Buffer.from(text) })));
  assert.deepEqual([table.rowCount, table.folder], [2, null]);
});

test("code for a Delta table reads it by its log", async () => {
  const orders = await open(new File([recorded("delta-deletion-vectors.zip")], "orders.zip"));
  const result = await orders.run({ strategy: "dropDuplicates", keys: ["id"] });
  const job = await result.codeReport("pyspark");
  assert.equal(job.readsExport, null);
  assert.match(job.text, /unpack it first[^]*DeltaSparkSessionExtension[^]*spark\.read\.load\(path, format="delta"\)/);
  for (const form of ["job", "merge", "dbt"])
    assert.match(await result.code("sql", { form }), /USING delta OPTIONS \(path '[^']*('input'|input)/);

  const run = (source) => runCode(source, { language: "pyspark", tables: { orders } });
  const short = await result.code("pyspark", { form: "short" });
  assert.equal((await (await run(short)).output()).rows.length, 13);
  const refused = { code: "unsupported-code", message: /Delta table|versionAsOf/ };
  await assert.rejects(run('df = spark.read.parquet("orders")'), refused);
  await assert.rejects(run('df = spark.read.format("delta").option("versionAsOf", 1).load("orders")'), refused);
});
