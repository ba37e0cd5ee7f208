// Pasting, opening and editing code, and reading its result.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { codeOf, editor, INLINE, JOB, keptRows, line, openJob, ORDERS, paste, retype } from "./coding.mjs";
import { assertAccessible, button, choose, file, press, rowsOf, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const tab = (page, name) => press(page, name, page.getByRole("navigation"));
const numbers = async (page) => (await rowsOf(page)).map(([row]) => Number(row)).sort((a, b) => a - b);
const counts = (page) => page.locator(".counts span").allInnerTexts();

test("pasted code runs on the file that it then asks for", async (t) => {
  const page = await visit(t);
  await paste(page, JOB.replace("orders.csv", "s3://shop/sales/"));
  assert.match(await textOf(page.locator(".code-question")), /Line 3 reads s3:\/\/shop\/sales\//);
  assert.match(await textOf(page.locator(".code-error")), /^On the example's rows, it stops at line 7/);
  await upload(page, file("sample.csv", ORDERS), button(page, "Choose a file"));
  assert.deepEqual(await keptRows(page), [1, 3, 7]);
  assert.deepEqual(await counts(page), ["8 rows", "−2 → 6", "−3 → 3", "3 rows"]);
  assert.equal(await page.locator(".code-question").count(), 0);
});

test("code with its own rows needs no file, and pasted rows are still data", async (t) => {
  const page = await visit(t);
  await paste(page, INLINE);
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row.slice(0, 3).join()),
    ["1,1,Ann", "2,1,Ann", "3,2,Bo"],
  );
  assert.deepEqual(await keptRows(page), [1, 3]);
  await press(page, "Undo");
  await paste(page, "id,query\n1,SELECT * FROM a\n1,SELECT * FROM a\n");
  assert.equal(await editor(page).count(), 0);
  assert.equal((await rowsOf(page)).length, 2);
});

test("a .sql file, a notebook and the Paste dialog all land in the editor", async (t) => {
  const page = await visit(t);
  await upload(page, file("model.sql", "SELECT DISTINCT *\r\nFROM orders"));
  assert.equal(await page.getByRole("textbox", { name: "SQL code" }).count(), 1);
  assert.equal((await keptRows(page)).length, 9);
  const cells = [
    { cell_type: "markdown", source: ["# Notes"] },
    { cell_type: "code", source: ['df = spark.table("orders")'] },
    { cell_type: "code", source: ['df = df.dropDuplicates(["consumer"])\n', "display(df)"] },
  ];
  await upload(page, file("notes.ipynb", JSON.stringify({ cells })));
  assert.deepEqual(await keptRows(page), [1, 5]);
  await press(page, "Paste");
  await page.getByRole("textbox", { name: "Code or rows" }).fill(INLINE);
  await press(page, "Run this PySpark");
  assert.equal(await codeOf(page), INLINE);
});

test("a dropped row and its line mark each other", async (t) => {
  const page = await visit(t);
  await openJob(page);
  await page.getByRole("gridcell", { name: "sent" }).click();
  await settled(page);
  assert.equal(await textOf(page.locator(".cm-line.selected")), '.filter("n = 1")');
  assert.match((await rowsOf(page)).find(([row]) => row === "5").at(-1), /^line 9/);
  assert.match(await textOf(page.locator("dp-why")), /Why row 5\?.*Your code/i);

  await line(page, 4).click();
  await settled(page);
  assert.deepEqual((await page.locator(".of-line .number").allInnerTexts()).sort(), ["6", "8"]);
  await page.locator(".counts .drops").last().click();
  await settled(page);
  assert.deepEqual(await numbers(page), [2, 4, 5]);
  await press(page, "Show all rows");
  await page.getByText("Rows, line by line").click();
  await press(page, "drops 2 rows");
  assert.deepEqual(await numbers(page), [6, 8]);
});

test("a finding shows its rows, and its fix is one step to undo", async (t) => {
  const page = await visit(t);
  await openJob(page);
  const card = page.locator(".code-finding", { hasText: /as text/ });
  await card.getByRole("button", { name: /^Show the/ }).click();
  await settled(page);
  assert.deepEqual(await numbers(page), [1, 5]);
  await card.locator(".primary").click();
  await settled(page);
  assert.deepEqual(await keptRows(page), [3, 5, 7]);
  assert.equal(await card.count(), 0);
  await page.keyboard.press("ControlOrMeta+Z");
  await settled(page);
  assert.equal(await codeOf(page), JOB);
  await card.locator(".primary").click();
  await settled(page);
  await press(page, "Undo");
  assert.equal(await codeOf(page), JOB);
});

test("on a phone, the rows that were asked for come into view", async (t) => {
  const page = await visit(t, "", { viewport: { width: 375, height: 740 } });
  await openJob(page);
  await press(page, "Show the 2 rows");
  const { y, height } = await page.getByRole("grid").boundingBox();
  assert.ok(y > 0 && y + height < 740, `The rows span ${y} to ${y + height}.`);
});

test("an error is marked in place, the steps above it still show, and nothing is exported", async (t) => {
  const page = await visit(t);
  await openJob(page, JOB.replace('.filter("n = 1")', '.filter("m = 1")'));
  assert.match(await textOf(page.locator(".code-error")), /^Spark would fail at line 9/);
  assert.equal(await textOf(page.locator(".cm-line.stopped .fault")), "m");
  assert.deepEqual(await keptRows(page), [1, 2, 3, 4, 5, 7]);
  assert.match(await textOf(page.locator("dp-code-bar")), /Stopped at line 9/);
  await tab(page, "Export");
  assert.equal(await button(page, "Download CSV").count(), 0);
});

test("typing gives new verdicts without a blank row between, and is one step to undo", async (t) => {
  const page = await visit(t);
  await openJob(page);
  await page.locator("dp-grid").evaluate((grid) => {
    globalThis.blanks = 0;
    const look = () => (globalThis.blanks += grid.querySelectorAll(".waiting").length);
    new MutationObserver(look).observe(grid, { subtree: true, attributes: true });
  });
  await line(page, 10).click();
  await page.keyboard.press("End");
  await page.keyboard.type('.where("version < 5")');
  await settled(page);
  assert.deepEqual(await keptRows(page), [3, 7]);
  assert.equal(await page.evaluate(() => globalThis.blanks), 0);
  while ((await codeOf(page)) !== JOB) await press(page, "Undo");
  assert.deepEqual(await keptRows(page), [1, 3, 7]);
});

test("completion offers methods, functions and columns", async (t) => {
  const page = await visit(t);
  await openJob(page);
  const complete = async (typed, option) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: option }).first().click();
  };
  await retype(page, "df");
  await complete(".dropDu", /^dropDuplicates ?DataFrame/);
  await complete('["ver', /^version/);
  await page.keyboard.press("End");
  await complete(".select(F.upp", /^upper/);
  assert.equal(await codeOf(page), 'df.dropDuplicates(["version"]).select(F.upper())');
  await press(page, "SQL");
  await retype(page, "SELECT ");
  await complete("o.sta", /^status/);
  assert.equal(await codeOf(page), "SELECT o.status");
});

test("the output is one click away, and can be another line's", async (t) => {
  const page = await visit(t);
  await openJob(page, `${JOB}few = out.select("order_id").limit(1)\n`);
  await press(page, "Output");
  assert.deepEqual((await rowsOf(page, "Output")).map((row) => row.slice(1).join()).sort(), [
    "A-17,9,paid",
    "A-18,2,paid",
    "A-19,1,new",
  ]);
  assert.match(await textOf(page.locator("dp-code-bar")), /Line 12 makes few, which the code never shows/);
  await press(page, "Make it the output");
  assert.deepEqual(await rowsOf(page, "Output"), [["1", "A-17"]]);
  await choose(page, "Output", "line 4 (df)");
  await line(page, 2).click();
  await page.keyboard.press("Enter");
  await settled(page);
  assert.equal((await rowsOf(page, "Output")).length, 6);
});

test("the page asks for a second table, and for an argument", async (t) => {
  const page = await visit(t);
  await openJob(page, 'def new(key):\n    return spark.table("orders").join(spark.table("seen"), key, "left_anti")\n');
  assert.equal(await page.locator(".code-error, .fault").count(), 0);
  await page.getByRole("textbox", { name: "Value of key" }).fill("order_id");
  await press(page, "Run");
  assert.match(await textOf(page.locator(".code-question")), /Line 2 reads seen/);
  await upload(page, file("done.csv", "order_id\nA-17\nA-19\n"), button(page, "Choose a file"));
  assert.deepEqual(await keptRows(page), [2, 6, 7, 8]);
  assert.match(await textOf(page.locator("dp-code")), /orders → orders\.csv.*seen → done\.csv/);
});

test("files that come with code are the tables of their names", async (t) => {
  const page = await visit(t);
  const query = "SELECT * FROM sales LEFT SEMI JOIN wanted USING (order_id)";
  await upload(page, [file("wanted.csv", "order_id\nA-18\n"), file("q.sql", query), file("sales.csv", ORDERS)]);
  assert.deepEqual(await keptRows(page), [2, 7]);
});

test("the Settings have their code, and edited code goes back to them", async (t) => {
  const page = await visit(t);
  await press(page, "PySpark");
  const own = await codeOf(page);
  assert.match(own, /spark\.read\.csv\("orders\.csv".*dropDuplicates\(\["order_id"\]\)/s);
  assert.deepEqual(await keptRows(page), [1, 2, 5, 6, 7, 10]);
  const edited = own.replace('["order_id"]', '["consumer"]');
  await retype(page, edited);
  await press(page, "SQL");
  assert.match(await codeOf(page), /PARTITION BY consumer/);
  await press(page, "Settings");
  const chips = page.getByRole("group", { name: "Key columns" });
  assert.deepEqual(await chips.getByRole("button", { pressed: true }).allInnerTexts(), ["consumer"]);
  assert.deepEqual(await keptRows(page), [1, 5]);

  await press(page, "status", chips);
  await press(page, "PySpark");
  assert.match(await codeOf(page), /\["consumer", "status"\]/);
  await page.getByRole("button", { name: /^Bring back your PySpark/ }).click();
  await settled(page);
  assert.equal(await codeOf(page), edited);
});

test("code that the Settings can't say is kept, in each language", async (t) => {
  const page = await visit(t);
  await paste(page, INLINE);
  await press(page, "SQL");
  await retype(page, "SELECT * FROM orders LIMIT 2");
  await press(page, "Settings");
  assert.match(await textOf(page.locator(".banner")), /can't say what your code does.*still under SQL/);
  assert.equal(await page.locator(".tally").count(), 3);
  await press(page, "PySpark");
  assert.equal(await codeOf(page), INLINE);
  await press(page, "SQL");
  assert.deepEqual(await keptRows(page), [1, 2]);
});

test("the code of keyed state is read-only, and a stream has no SQL", async (t) => {
  const page = await visit(t);
  await tab(page, "Stream");
  await choose(page, "Operator 1", "mapGroupsWithState");
  await press(page, "PySpark");
  const code = await codeOf(page);
  await editor(page).press("x");
  assert.equal(await codeOf(page), code);
  assert.match(await textOf(page.locator("dp-code")), /It is read-only/);
  await press(page, "SQL");
  assert.match(await textOf(page.locator("dp-code .caution")), /SQL/);
});

test("code stands beside the Settings' strategies", async (t) => {
  const page = await visit(t);
  await paste(page, "SELECT DISTINCT * FROM orders");
  await page.getByLabel("Compare with the Settings' strategies").check();
  await settled(page);
  assert.deepEqual(await page.locator(".tally .figure").allInnerTexts(), ["9", "6", "6", "8"]);
  await press(page, "Strategies disagree");
  assert.deepEqual(await numbers(page), [1, 2, 4, 8, 9]);
});

test("streaming code drives the Stream view, and advice edits its delay", async (t) => {
  const page = await visit(t);
  await paste(
    page,
    `events = spark.readStream.table("orders").withWatermark("updated_at", "1 minute")
events.dropDuplicatesWithinWatermark(["order_id"]).writeStream.start()`,
  );
  assert.equal(await textOf(page.locator("nav [aria-current]")), "Stream");
  const batches = () => page.locator("dp-transport input[type=range]").getAttribute("max");
  const before = await batches();
  await page.getByLabel("Rows in each").fill("1");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.ok(Number(await batches()) > Number(before));
  const advice = page.locator(".advice button");
  const delay = (await textOf(advice)).replace("Use ", "");
  await advice.click();
  await settled(page);
  assert.ok((await codeOf(page)).includes(`withWatermark("updated_at", "${delay}")`));
});

test("Check and Export work on the result of code", async (t) => {
  const page = await visit(t);
  await openJob(page, JOB.replace('.drop("n")', '.drop("n", "status")'));
  await tab(page, "Check");
  assert.ok((await page.locator("dp-check .finding").count()) > 0);
  await tab(page, "Stream");
  assert.match(await textOf(page.locator("dp-stream")), /Your code is a batch job/);
  await tab(page, "Export");
  const saved = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
    return (await readFile(await download.path(), "utf8")).trim().split(/\r?\n/).sort();
  };
  assert.deepEqual(await saved("Download CSV"), ["A-17,9", "A-18,2", "A-19,1", "order_id,version"]);
  await page.getByLabel("Rows to export").selectOption({ index: 1 });
  assert.equal((await saved("Download CSV"))[0], "A-17,9,paid");
});

test("Audit and Export are about the code's own rows, not the open file's", async (t) => {
  const page = await visit(t);
  await paste(page, INLINE);
  await tab(page, "Audit");
  assert.match(await textOf(page.locator("dp-audit")), /Total 3 2 1 0/);
  await tab(page, "Export");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download CSV").click()]);
  assert.equal(download.suggestedFilename(), "job-output.csv");
});

for (const [name, options] of Object.entries({
  "a wide light page": {},
  "a dark phone": { colorScheme: "dark", viewport: { width: 375, height: 740 } },
}))
  test(`the code view is accessible on ${name}`, async (t) => {
    const page = await visit(t, "", options);
    await openJob(page);
    await assertAccessible(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await editor(page).press("Tab");
    assert.equal(await page.locator(".cm-focused").count(), 0);
    await press(page, "Output");
    await retype(page, JOB.replace("status", "state"));
    await assertAccessible(page);
  });

test("the editor's keys are those that the manual names", async (t) => {
  const page = await visit(t);
  await openJob(page);
  await retype(page, "df.dropDuplicatesW");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: /dropDuplicatesWithinWatermark/ }).waitFor();
  // CodeMirror ignores a key that comes right after its list opens.
  await page.waitForTimeout(100);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ControlOrMeta+]");
  assert.match(await codeOf(page), /^ +df\.dropDuplicatesWithinWatermark/);
  await page.keyboard.press("ControlOrMeta+[");
  assert.match(await codeOf(page), /^df\./);
});
