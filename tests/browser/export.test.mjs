import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, button, choose, file, press, setKeys, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const codeOf = (page) => page.getByRole("region", { name: "Code", exact: true }).textContent();

async function openExport(t, options) {
  const page = await visit(t, "", options);
  await press(page, "Export");
  await page.getByRole("region", { name: "Code", exact: true }).waitFor();
  return page;
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

test("the code follows the settings, and is copied and downloaded as shown", async (t) => {
  const page = await openExport(t, { permissions: ["clipboard-read", "clipboard-write"] });
  assert.equal(await codeOf(page), 'df = df.dropDuplicates(["order_id"])\n');
  await press(page, "status", page.locator("dp-keys").first());
  assert.equal(await codeOf(page), 'df = df.dropDuplicates(["order_id", "status"])\n');

  await press(page, "row_number", page.getByRole("group", { name: "Strategy to export" }));
  await choose(page, "Form", "Whole job");
  const job = await codeOf(page);
  assert.match(job, /spark-submit job.py INPUT OUTPUT[^]*F\.row_number\(\)/);
  assert.equal(String((await downloaded(page, "Download job.py")).bytes), job);
  await press(page, "Copy");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), job);
  await assertAccessible(page);

  await choose(page, "Language", "Spark SQL");
  assert.match(await codeOf(page), /PARTITION BY `order_id`, `status`/);
  await choose(page, "Task", "Audit by msg_id");
  assert.match(await codeOf(page), /count\(DISTINCT `msg_id`\)/);
});

test("the main CSV keeps formulas as text and says so, with the exact file beside it", async (t) => {
  const page = await openExport(t);
  assert.equal((await downloaded(page, "Download CSV")).name, "orders-kept.csv");
  await upload(page, [file("notes.csv", "order_id,updated_at,note\na,2024-03-01,=1+1\na,2024-03-02,x\n")]);
  await setKeys(page, ["order_id"]);
  assert.match(await textOf(page.locator(".downloads")), /1 cell would run as a formula/);
  assert.match(String((await downloaded(page, "Download CSV")).bytes), /,'=1\+1\n$/);
  assert.match(String((await downloaded(page, "download the exact CSV")).bytes), /,=1\+1\n$/);
});

test("the button gives the format that came in, and any other on request", async (t) => {
  const page = await openExport(t);
  const text = async (name) => String((await downloaded(page, name)).bytes);
  await upload(page, [file("prices.csv", "order_id;price\na;1,50\na;1,50\nb;2,00\n")]);
  assert.equal(await text("Download CSV"), "order_id;price\na;1,50\nb;2,00\n");

  for (const [format, ending] of [
    ["Excel", "xlsx"],
    ["Parquet", "parquet"],
    ["JSON Lines", "jsonl"],
  ]) {
    await choose(page, "File format", format);
    const { name, bytes } = await downloaded(page, `Download ${format}`);
    assert.ok(name.endsWith(`-kept.${ending}`), name);
    await choose(page, "File format", "Arrow");
    await upload(page, [file(name, bytes)]);
    if (format === "Excel") await page.getByRole("button", { name: /Kept/ }).click();
    await button(page, `Download ${format}`).waitFor();
  }

  assert.equal(await page.getByLabel("Include computed columns").count(), 0);
  const recipe = { strategy: "dropDuplicates", computed: { n: "length(price)" }, keys: ["order_id"] };
  await upload(page, [file("recipe.json", JSON.stringify(recipe))]);
  await press(page, "Export");
  assert.match(await text("Download JSON Lines"), /^\{"order_id":"a","price":"1,50"\}\n/);
  await page.getByLabel("Include computed columns").check();
  assert.match(await text("Download JSON Lines"), /^\{"order_id":"a","price":"1,50","n":4\}\n/);
  await assertAccessible(page);
});

test("a downloaded recipe runs on tomorrow's file", async (t) => {
  const today = await openExport(t);
  await press(today, "row_number", today.getByRole("group", { name: "Strategy to export" }));
  const recipe = await downloaded(today, "Download recipe");

  const page = await visit(t);
  await upload(page, [file("next.csv", "order_id,updated_at\na,2024-03-02\na,2024-03-03\n")]);
  await upload(page, [file(recipe.name, recipe.bytes)]);
  await press(page, "Export");
  assert.equal(String((await downloaded(page, "Download CSV")).bytes), "order_id,updated_at\na,2024-03-03\n");
});

test("a job for an Arrow file offers the CSV that it reads", async (t) => {
  const page = await openExport(t);
  await choose(page, "File format", "Arrow");
  const arrow = await downloaded(page, "Download Arrow");
  await upload(page, [file(arrow.name, arrow.bytes)]);
  await choose(page, "Form", "Whole job");
  assert.match(await textOf(page.locator("dp-export-code .warning").last()), /Spark has no Arrow source/);
  assert.equal((await downloaded(page, "Download that CSV")).name, "orders-kept-input.csv");
});

test("a stream's job offers Kafka, and its alert asks for a range", async (t) => {
  const page = await visit(t);
  await press(page, "Export");
  await choose(page, "Kind of job", "Streaming job");
  await choose(page, "Form", "Whole job");
  assert.match(await codeOf(page), /maxFilesPerTrigger[^]*withWatermark\("updated_at", "10 minutes"\)/);
  await choose(page, "Source", "From Kafka");
  assert.match(await codeOf(page), /format="kafka"/);
  await choose(page, "Task", "Rate alert");
  await press(page, "Set it in Check");
  assert.equal(await textOf(page.locator("nav [aria-current]")), "Check");
});

test("the dbt model comes with its test, and a form that doesn't apply says why", async (t) => {
  const page = await openExport(t);
  await press(page, "row_number", page.getByRole("group", { name: "Strategy to export" }));
  await choose(page, "Form", "dbt model");
  assert.equal(await page.getByRole("combobox", { name: "Language" }).count(), 0);
  assert.match(String((await downloaded(page, "Download deduplicated.sql")).bytes), /QUALIFY row_number/);
  assert.match(String((await downloaded(page, "Download deduplicated_is_unique.sql")).bytes), /HAVING count/);
  await assertAccessible(page);

  await choose(page, "Form", "MERGE");
  assert.match(await codeOf(page), /MERGE INTO target/);
  await choose(page, "Kind of job", "Streaming job");
  assert.match(await textOf(page.locator("dp-export-code .warning").last()), /SQL can't start a stream/);
  await choose(page, "Task", "Audit by msg_id");
  assert.match(await codeOf(page), /count_distinct/);
});
