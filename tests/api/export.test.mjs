// What can be checked without Spark. tests/spark runs the code.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { open } from "dedup-playground";

const table = (text, options) => open(Buffer.from(text), options);
const run = async (text, recipe, ids) => (await table(text)).run(recipe, { processed: ids && (await table(ids)) });
const exported = async (result, format, rows) =>
  Buffer.from(await (await result.export({ format, rows })).arrayBuffer());
const csvOf = async (result, rows) => String(await exported(result, "csv", rows));

const byId = { strategy: "dropDuplicates", keys: ["id"] };
const latest = { strategy: "window", keys: ["id"], orderBy: [{ column: "at", direction: "desc" }] };
const stream = { batches: { rows: 1 }, eventTime: "at", delay: "10 minutes" };
const within = { strategy: "dropDuplicatesWithinWatermark", keys: ["id"], stream };
const events = "id,at\na,2024-03-01 10:00:00\na,2024-03-01 11:00:00\nb,2024-03-01 09:00:00\n";

describe("rows", () => {
  test("kept, dropped, and all with their verdicts", async () => {
    const result = await run("id;dedup_row\n007;1,50\n7;x\n007;\n", byId);
    assert.equal(await csvOf(result), 'id,dedup_row\n007,"1,50"\n7,x\n');
    assert.equal(await csvOf(result, "dropped"), "id,dedup_row\n007,\n");
    assert.deepEqual((await csvOf(result, "all")).split("\n"), [
      "id,dedup_row,dedup_row_,dedup_verdict,dedup_reason,dedup_related_row,dedup_arbitrary",
      '007,"1,50",1,kept,kept,,true',
      "7,x,2,kept,kept,,false",
      "007,,3,duplicate,same key as 1,1,false",
      "",
    ]);
  });

  test("a stream's rows name the batch in which they arrived", async () => {
    const cut = { ...stream, idleBatches: false, batches: { arrivalTime: "at", every: "1 minute" } };
    const lines = (await csvOf(await run(events, { ...within, stream: cut }), "all")).trim().split("\n");
    assert.deepEqual(
      lines.map((line) => line.split(",").at(-1)),
      ["dedup_batch", "1", "2", "0"],
    );
  });

  test("exports open again with the same cells", async () => {
    const result = await run('a,b\n"",\n" "," "\n"x;y;z","q""\r\nr"\n c,\\\n', { ...byId, keys: [] });
    for (const format of ["csv", "arrow"]) {
      const again = await (await open(await exported(result, format))).run({ ...byId, keys: [] });
      assert.equal(again.summary.kept, 4);
      assert.equal(await csvOf(again), await csvOf(result));
    }
  });

  test("only the spreadsheet format changes formulas", async () => {
    const result = await run("id,=sum\n=1+1,-3\n@x,+a\n=1+1,-b\n", byId);
    assert.equal(await csvOf(result), "id,=sum\n=1+1,-3\n@x,+a\n");
    assert.equal(String(await exported(result, "spreadsheetCsv")), "\ufeffid,'=sum\n'=1+1,-3\n'@x,'+a\n");
    assert.deepEqual([await result.formulaCells(), await result.formulaCells("dropped")], [4, 3]);
  });

  test("the updated ids stop the same file tomorrow", async () => {
    const recipe = { strategy: "antiJoin", keys: ["id"], processedKeys: ["done"] };
    const today = "id,v\nb,1\nc,2\nc,3\n,4\n";
    const ids = await csvOf(await run(today, recipe, "note,done\nx,a\ny,b\nz,a\n"), "ids");
    assert.equal(ids, "done\na\nb\nc\n");
    assert.deepEqual([...(await (await run(today, recipe, ids)).keptRows())], [3]);
    await assert.rejects(csvOf(await run(today, byId), "ids"), { code: "invalid-argument" });
  });

  test("a stream's ids leave out those that retention removed", async () => {
    const recipe = { strategy: "antiJoin", keys: ["id"], retention: "30 minutes", stream };
    const result = await run(`${events}c,2024-03-01 10:45:00\n`, recipe, "id\nz\n");
    assert.equal(await csvOf(result, "ids"), "id\nz\nc\n");
  });

  test("an unknown format is named", async () => {
    await assert.rejects(exported(await run(events, byId), "avro"), { code: "invalid-argument", message: /avro/ });
  });
});

describe("policy and recipe", () => {
  test("the policy states the key, the survivor, the lateness and the rates", async () => {
    const window = String(
      await exported(await run(events, { ...latest, expectedRate: { min: 0, max: 0.05 } }), "policy"),
    );
    for (const part of ["agree on `id`", "1. the latest `at`", "| Dropped | 1 | 33.33% |", "drop 0% to 5% of the rows"])
      assert.ok(window.includes(part), part);
    assert.match(
      String(await exported(await run(events, within), "policy")),
      /up to 10 minutes behind the newest `at`/,
    );
  });

  test("the policy rounds no limit, and no rate into its range", async () => {
    const ids = Array.from({ length: 25_000 }, (_, row) => `k${row % 22_499},2024-03-01`);
    const expectedRate = { min: 0.00125, max: 0.1, per: { day: "at" } };
    const policy = String(await exported(await run(`id,at\n${ids.join("\n")}`, { ...byId, expectedRate }), "policy"));
    for (const part of ["| Dropped | 2,501 | 10.004% |", "0.125% to 10% of the rows on each UTC day"])
      assert.ok(policy.includes(part), part);
  });

  test("a column's name stays text in the policy", async () => {
    const name = "`<img src=x>```\n# a";
    const policy = String(await exported(await run(`"${name}"\nx\n`, { ...byId, keys: [name] }), "policy"));
    assert.ok(policy.includes("agree on ```` `<img src=x>``` # a ````."));
    assert.match(policy, /^````json$/m);
  });

  test("the recipe keeps the date order that today's file proved", async () => {
    const recipe = JSON.parse(await exported(await run("id,at\na,25/03/2024\n", latest), "recipe"));
    const tomorrow = "id,at\na,03/04/2024\na,04/03/2024\n";
    await assert.rejects(run(tomorrow, latest), { code: "ambiguous-values" });
    assert.deepEqual([...(await (await run(tomorrow, recipe)).keptRows())], [0]);
  });
});

describe("code", () => {
  test("a plain file gets the idiom", async () => {
    assert.equal(
      await (await run(events, byId)).code("pyspark", { form: "snippet" }),
      'df = df.dropDuplicates(["id"])\n',
    );
  });

  test("the Kafka job runs the same steps as the file one", async () => {
    const steps = (code) => code.match(/^def (deduplicate|ids_of)\([^]*^def main/m)[0];
    for (const strategy of ["dropDuplicates", within.strategy, "groupByFirst", "mapGroupsWithState", "antiJoin"]) {
      const result = await run(events, { ...within, strategy, timeout: "1 hour" });
      const [file, kafka] = [await result.code("pyspark"), await result.code("pyspark", { source: "kafka" })];
      assert.match(kafka, /format="kafka"/);
      assert.equal(steps(kafka), steps(file));
      assert.doesNotMatch(file, /collect\(|toPandas|\.take\(|\.show\(/);
    }
  });

  test("a date order that the file leaves open is flagged", async () => {
    const snippet = async (text) => (await run(text, latest)).code("pyspark", { form: "snippet" });
    assert.match(await snippet("id,at\na,03/04/2024\n"), /# Check the formats/);
    assert.doesNotMatch(await snippet("id,at\na,25/04/2024\n"), /# Check the formats/);
  });

  test("a job that can't read the original file says so", async () => {
    const arrow = await open(await exported(await run(events, byId), "arrow", "input"));
    const { text, readsExport } = await (await arrow.run(byId)).codeReport("pyspark");
    assert.equal(readsExport, "Spark has no Arrow source");
    assert.match(text, /INPUT must be the playground's CSV export/);
  });

  for (const [what, text, recipe, language, options, message] of [
    ["SQL for a stream", events, within, "sql", {}, /Use PySpark/],
    ["Kafka for a batch", events, byId, "pyspark", { source: "kafka" }, /needs a streaming job/],
    ["an alert without a range", events, byId, "pyspark", { form: "rateAlert" }, /expectedRate/],
    ["a name that SQL would expand", "${env:X}\na\n", { ...byId, keys: ["${env:X}"] }, "sql", {}, /can't safely hold/],
    ["a year that Spark puts in 2099", "id,at\na,25/03/99\n", latest, "pyspark", {}, /"25\/03\/99" in row 1/],
    ["JSON keys spelled two ways", '{"id":{"a":1}}\n{"id":{"a": 1}}\n', byId, "pyspark", {}, /jq -cS/],
  ])
    test(`refuses ${what}`, async () => assert.rejects((await run(text, recipe)).code(language, options), { message }));
});

test("a job reads our export where Spark would read other rows from the file", async () => {
  const readsExport = async (text, options) => {
    const result = await (await open(Buffer.from(text), options)).run({ strategy: "dropDuplicates", keys: ["id"] });
    return (await result.codeReport("pyspark")).readsExport;
  };
  assert.equal(await readsExport("id,v\n1,a\n"), null);
  assert.match(await readsExport("id,v\n1,a\n2,b,c\n", { widen: true }), /more fields/);
  assert.match(await readsExport("id,v\n,kg\n1,2\n", { headerLines: 2 }), /set aside/);
  assert.match(await readsExport("id,v\n1,a\nThe end\n", { footerLines: 1 }), /set aside/);
  assert.match(await readsExport(" id | v\n----+---\n  1 | a\n"), /set aside|drawn/);
  assert.match(await readsExport('{"data":[{"id":1}]}'), /list inside/);
  assert.match(await readsExport('{"id":1}{"id":2}'), /each line/);
});
