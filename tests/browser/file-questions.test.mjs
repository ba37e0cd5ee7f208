// A question about a file shows its lines, and its answer is for that file alone.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, button, choose, file, press, rowsOf, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const sidebar = (page) => textOf(page.locator("dp-sidebar"));
const column = async (page, index) => (await rowsOf(page)).map((row) => row[index]);
const latin1 = (text) => Buffer.from(text, "latin1");

test("the user clicks the header and the last row, and widens the table", async (t) => {
  const page = await visit(t);
  const rows = Array.from({ length: 40 }, (_, n) => `${n},x${n > 30 ? ",late" : ""}\n`).join("");
  await upload(page, file("report.csv", `Report,Orders\n\nid,v\n${rows}Checked,<b>Ann</b>\n\n`));
  const lines = page.getByRole("region", { name: "The file's first and last lines" });
  assert.match(await textOf(lines), /1 Report,Orders 2 3 id,v .* 30 more .* 43 39,x,late 44 Checked,<b>Ann<\/b>$/);
  await assertAccessible(page);
  await page.getByLabel("Header: line 3", { exact: true }).click();
  await page.getByLabel("Last row: line 43").click();
  await page.getByRole("alert").getByLabel("Add columns for longer rows").click();
  await press(page, "Open as picked");
  assert.match(await sidebar(page), /40 rows · 3 columns .* Line 3 is the header.* Set aside line 44/);
});

test("one click makes the header a row, or opens a wrapper as one", async (t) => {
  const page = await visit(t);
  await upload(page, file("people.csv", "Ann,Oslo\nBo,Riga\n"));
  await press(page, "Make it a row");
  assert.deepEqual(await column(page, 1), ["Ann", "Bo"]);
  await upload(page, file("page.json", '{"data":[{"a":1},{"a":2}],"more":false}'));
  assert.deepEqual(await column(page, 1), ["1", "2"]);
  await press(page, "Read the whole object");
  assert.match(await sidebar(page), /1 row · 2 columns/);
});

test("an encoding is for the files that need one, and not for the next drop", async (t) => {
  const page = await visit(t);
  const files = [
    file("a.csv", latin1("n,v\nZoë,1\n")),
    file("b.csv", "n,v\nÅsa,2\n"),
    file("c.csv", latin1("n,v\nRené,3\n")),
  ];
  await upload(page, files);
  await press(page, "Read as windows-1252: Zoë");
  assert.deepEqual(await column(page, 1), ["Zoë", "Åsa", "René"]);
  await page.getByText("Change how it is read").click();
  await choose(page, "File", "c.csv");
  await choose(page, "Encoding", "Cyrillic (windows-1251)");
  assert.deepEqual(await column(page, 1), ["Zoë", "Åsa", "Renй"]);
  await upload(page, file("c.csv", "n,v\nÅsa,2\n"));
  assert.deepEqual(await column(page, 1), ["Åsa"]);
});

test("one answer can serve every part of a folder", async (t) => {
  const page = await visit(t);
  await upload(
    page,
    [1, 2, 3].map((part) => file(`part-${part}.csv`, `${part},Ann\n9,Bo\n`)),
  );
  await page.getByLabel("Answer for every file").click();
  await press(page, "There is no header");
  assert.deepEqual((await column(page, 1)).sort(), ["1", "2", "3", "9", "9", "9"]);
});

test("a refused file says so in view, however far the page is scrolled, and the good one stays", async (t) => {
  for (const viewport of [
    { width: 390, height: 700 },
    { width: 1200, height: 400 },
  ]) {
    const page = await visit(t, "", { viewport });
    const before = await rowsOf(page);
    await page
      .locator(".view > *")
      .last()
      .evaluate((view) => view.scrollIntoView({ block: "end" }));
    await page.evaluate(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["<!DOCTYPE html><title>403</title>"], "orders.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    });
    await settled(page);
    const { y, height } = await page.getByRole("alert").boundingBox();
    assert.ok(y >= 0 && y + height <= viewport.height, `the error is at ${y}`);
    assert.match(await textOf(page.getByRole("alert")), /orders.csv was not opened.* This is a web page/);
    await button(page, "Dismiss").click();
    assert.deepEqual(await rowsOf(page), before);
  }
});

test("a workbook asks for its sheet, which the sidebar changes and a reload keeps", async (t) => {
  const page = await visit(t);
  const workbook = (name) => file(name, readFileSync(new URL(`../api/files/workbooks/${name}`, import.meta.url)));
  await upload(page, workbook("sheets-pandas.ods"));
  await press(page, "Orders (4 rows, 2 columns)");
  assert.deepEqual((await column(page, 1)).toSorted(), [
    "1234567890123456788",
    "1234567890123456789",
    "1234567890123456789",
  ]);
  await assertAccessible(page);
  await choose(page, "Sheet", "Shops & staff");
  assert.deepEqual(await column(page, 1), ["North"]);
  await page.reload();
  await upload(page, workbook("sheets-pandas.ods"), button(page, "Choose sheets-pandas.ods"));
  assert.deepEqual(await column(page, 1), ["North"]);

  await upload(page, workbook("report-openpyxl.xlsx"));
  assert.match(await textOf(page.getByRole("alert")), /The formula in E4 was saved without its value/);
  assert.equal(await page.getByRole("alert").getByLabel("Separator").count(), 0);
});
