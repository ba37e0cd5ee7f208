// Spread over partitions and executors, Spark may keep another row only where ours is marked arbitrary.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as harness from "./harness.mjs";
import { orders, RECIPES } from "./strategies.mjs";

const { assertSameRows, environment, folder, freshPath, play, python, runBatch, saved } = harness;
const server = harness.startServer("local-cluster[2,1,1024]", {
  "spark.sql.files.maxPartitionBytes": "4096",
  "spark.sql.files.openCostInBytes": "0",
  "spark.sql.shuffle.partitions": "4",
  "spark.sql.adaptive.enabled": "false",
  "spark.scheduler.minRegisteredResourcesRatio": "1",
  "spark.cores.max": "2",
});
const files = orders(400);
const caseOf = (recipe) => ({
  ...files,
  recipe,
  processed: recipe.strategy === "antiJoin" ? files.processed : undefined,
});

for (const [name, recipe] of Object.entries(RECIPES)) {
  test(name, async () => {
    const given = caseOf(recipe);
    const { result } = await play(given);
    for (const language of ["pyspark", "sql"])
      await assertSameRows(result, await runBatch(server, result, given, language));
  });
}

test("both executors did the work", async () => {
  const tasks = await server("executors");
  await server.stop();
  assert.equal(tasks.filter((count) => count > 0).length, 2);
});

for (const [language, command, ending] of [
  ["pyspark", "spark-submit", ".py"],
  ["sql", "spark-sql", ".sql"],
]) {
  test(`the command at the top of the job: ${command}`, async () => {
    const { result } = await play(caseOf(RECIPES["a loose antiJoin that keeps the latest new row"]));
    const code = await result.code(language);
    const paths = { INPUT: files.input, OUTPUT: freshPath(), PATH: files.processed, job: saved(code, ending) };
    const words = code.match(new RegExp(`${command} (.*)`))[1].split(" ");
    const args = words.map((word) => word.replace(/INPUT|OUTPUT|PATH|job\.\w+/, (name) => paths[name] ?? paths.job));
    await promisify(execFile)(join(dirname(python), command), ["--conf", "spark.ui.enabled=false", ...args], {
      cwd: folder,
      env: { ...environment, PYSPARK_DRIVER_PYTHON: python },
    });
    await assertSameRows(result, await server("rows", { path: paths.OUTPUT }));
  });
}
