// Files that need a word from the user, and failures that must leave the page as it was.
import assert from "node:assert/strict";
import { appendFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { onDisk } from "./disk.mjs";
import { button, choose, file, press, rowsOf, setKeys, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const alertText = (page) => textOf(page.getByRole("alert").first());
const sidebar = (page) => textOf(page.locator("dp-sidebar"));

test("the page says how it read a file, and each choice can be changed", async (t) => {
  const page = await visit(t);
  await upload(page, file("export.csv", "Orders export\r\n\r\nid;v\r\nA;1\r\n;\r\nA;2\r\n"));
  assert.match(
    await sidebar(page),
    /2 rows · 2 columns · semicolon · UTF-8 Line 3 is the header. Make it a row Skipped lines 1–2, above the table. Skipped empty line 5./,
  );
  await page.getByText("Change how it is read").click();
  await page.getByLabel("The first line is a header").click();
  await settled(page);
  assert.match(await sidebar(page), /3 rows · 2 columns · semicolon · no header/);
});

test("a bad row names its line, and can be set aside and downloaded", async (t) => {
  const page = await visit(t);
  const before = await rowsOf(page);
  await upload(page, file("bad.csv", 'id,v\nA,1\nB,2,3\nC,"half\nD,4\n'));
  assert.match(await alertText(page), /bad.csv was not opened.*line 3/);
  assert.deepEqual(await rowsOf(page), before);
  await press(page, "Set such rows aside and go on");
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row[1]),
    ["A", "D"],
  );
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "download").click()]);
  assert.equal(await readFile(await saved.path(), "utf8"), 'B,2,3\nC,"half\n');
});

test("text that doesn't decode offers the encodings", async (t) => {
  const page = await visit(t);
  await upload(page, file("old.csv", Buffer.from("name,v\nn\xe9,1\n", "latin1")));
  await press(page, "Read as windows-1252: né");
  assert.equal((await rowsOf(page))[0][1], "né");
  await upload(page, file("other.csv", Buffer.from("name,v\nn\xe9,1\n", "latin1")));
  await choose(page, "Encoding", "Cyrillic (windows-1251)", page.getByRole("alert"));
  assert.equal((await rowsOf(page))[0][1], "nй");
});

test("dates that could be read two ways are asked about", async (t) => {
  const page = await visit(t);
  await upload(page, file("dates.csv", "id,shipped\nA,03/04/2024\nA,04/03/2024\n"));
  await setKeys(page, ["id"]);
  await choose(page, "Order by", "shipped");
  assert.match(await alertText(page), /"shipped" doesn't show whether the day or the month comes first/);
  await press(page, "Day first (31/12)");
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row.at(-1)),
    ["kept", "older than 1"],
  );
});

test("an answer about one file's dates is not applied to the next file", async (t) => {
  const page = await visit(t);
  await upload(page, file("first.csv", "id,shipped\nA,01/02/2024\nA,02/01/2024\n"));
  await setKeys(page, ["id"]);
  await choose(page, "Order by", "shipped");
  await press(page, "Day first (31/12)");
  await upload(page, file("second.csv", "id,shipped\nA,01/02/2024\nA,12/25/2024\n"));
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row.at(-1)),
    ["older than 2", "kept"],
  );
});

test("a recipe opens with its data, or before it, and Export follows the strategy chosen in Check", async (t) => {
  const recipe = file(
    "recipe.json",
    JSON.stringify({ strategy: "window", keys: ["sku"], orderBy: [{ column: "n", direction: "asc" }] }),
  );
  const data = file("stock.csv", "sku,n\nA,2\nA,1\n");
  const verdicts = async (page) => (await rowsOf(page)).map((row) => row.at(-1));
  const page = await visit(t);
  await upload(page, [data, recipe]);
  assert.deepEqual(await verdicts(page), ["ranks below 2", "kept"]);

  const other = await visit(t);
  await press(other, "Check");
  await choose(other, "Strategy to check", "row_number");
  await press(other, "Export");
  assert.equal(await button(other, "row_number").getAttribute("aria-pressed"), "true");
  await upload(other, recipe);
  assert.match(await alertText(other), /Any file with the columns "sku" and "n" will do/);
  await upload(other, data);
  assert.deepEqual(await verdicts(other), ["ranks below 2", "kept"]);
});

test("a bare list of ids serves an anti-join", async (t) => {
  const page = await visit(t);
  await upload(page, file("ids.txt", "o-1001\no-1002\no-1003\n"), button(page, "change"));
  await press(page, "There is no header");
  assert.match(await textOf(page.locator(".tally").last()), /3 of 10 kept 3 of 3 processed ids matched/);
  await upload(page, file("words.txt", "apple\no-1001\n"), button(page, "change"));
  await press(page, "Read it without a header");
  assert.match(await textOf(page.locator(".tally").last()), /1 of 2 processed ids matched/);
});

test("several files become one table, whose source column can cut the batches", async (t) => {
  const page = await visit(t);
  await upload(page, [
    file("part-10.jsonl.gz", gzipSync('{"id":"A"}\n{"id":"C"}\n')),
    file("part-9.csv", "id\nA\nB\n"),
  ]);
  await press(page, "Stream");
  await setKeys(page, ["id"]);
  await choose(page, "Cut by", "A column's value");
  assert.deepEqual(await rowsOf(page, "Rows of this batch"), [
    ["3", "A", "part-10.jsonl.gz", "copy of 1"],
    ["4", "C", "part-10.jsonl.gz", "emitted"],
  ]);
});

test("pasted and dropped data open too", async (t) => {
  const page = await visit(t);
  await press(page, "Paste");
  await page.getByRole("textbox", { name: "Rows" }).fill("id\tv\nA\t1\nA\t2");
  await press(page, "Use this data");
  assert.match(await sidebar(page), /2 rows · 2 columns · tab/);
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["id|v\nA|1\n"], "dropped.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await settled(page);
  assert.match(await sidebar(page), /dropped.txt 1 row · 2 columns · pipe/);
});

test("a damaged file, a crashed worker and a cancel each leave the data and the settings", async (t) => {
  const page = await visit(t);
  // Lets the test hold back the engine's requests, or fail its worker.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, transfer) {
      if (message.name !== "open" || !globalThis.onOpen) return post.call(this, message, transfer);
      globalThis.onOpen(this);
      globalThis.onOpen = undefined;
    };
  });
  await page.reload();
  await settled(page);
  await choose(page, "Direction", "earliest first");
  const before = await rowsOf(page);
  const other = file("other.csv", "a,b\n1,2\n");
  const assertIntact = async () => {
    await press(page, "Repeated keys");
    await press(page, "All rows");
    assert.deepEqual(await rowsOf(page), before);
  };

  await upload(page, file("cut.csv.gz", gzipSync("a,b\n1,2\n").subarray(0, 15)));
  assert.match(await alertText(page), /damaged or truncated/);
  await assertIntact();

  await page.evaluate(
    () => (globalThis.onOpen = (worker) => worker.dispatchEvent(new ErrorEvent("error", { message: "killed" }))),
  );
  await upload(page, other);
  assert.match(await alertText(page), /worker failed: killed/);
  await assertIntact();

  await page.evaluate(() => (globalThis.onOpen = () => {}));
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Open a file").click()]);
  await chooser.setFiles(other);
  await press(page, "Cancel");
  await assertIntact();
});

const orders = (rows) => {
  const line = (_, n) => `ORD-${String(n % (rows - 7)).padStart(7, "0")},"née\nMÜLLER-WEM",2024-03-01 10:00:00\n`;
  return `order_id,name,updated_at\n${Array.from({ length: rows }, line).join("")}`;
};

test("a file of many chunks is read whole, and stays open once it has changed on disk", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "dedup-"));
  t.after(() => rm(folder, { recursive: true }));
  const [page, path] = [await visit(t), join(folder, "orders.csv")];
  await writeFile(path, orders(100_000));
  await upload(page, path);
  assert.match(await textOf(page.locator(".tally").first()), /99,993 of 100,000 kept/);

  await appendFile(path, "ORD-0000001,x,2024-03-01 10:00:00\n");
  await press(page, "Check");
  assert.match(await textOf(page.locator("dp-check")), /7 of 100,000 rows/);
  await press(page, "Make it a row");
  assert.match(await sidebar(page), /100,001 rows.*no header/);
  await upload(page, path);
  assert.match(await textOf(page.locator("dp-check")), /7 of 100,001 rows/);
});

test("many files that are streamed as one keep their own rows, and one that has changed is named", async (t) => {
  const counts = Array.from({ length: 130 }, (_, part) => (part % 50 === 3 ? 0 : 1400 + part));
  const parts = counts.map((rows, part) => [`part-${part}.csv`, rows > 0 ? orders(rows) : ""]);
  const [page, pathOf] = [await visit(t), await onDisk(t, Object.fromEntries(parts))];
  await page.setContent('<input type="file" multiple>');
  await page.setInputFiles(
    "input",
    parts.map(([name]) => pathOf(name)),
  );
  const rowsByFile = async () => {
    const { open } = await import(new URL("engine.js", location.href).href);
    const files = [...document.querySelector("input").files];
    // New ones each time, since the engine keeps a copy of each `File` that it has opened.
    const table = await open(files.map((file) => new File([file], file.name))).catch((error) => error);
    return table.message ?? table.files.map(({ rows }) => rows);
  };
  assert.deepEqual((await page.evaluate(rowsByFile)).filter(Boolean), counts.filter(Boolean));
  await rm(pathOf("part-117.csv"));
  assert.match(await page.evaluate(rowsByFile), /^part-117.csv can't be read/);
});

test("blobs open alike where the browser can't stream them into a buffer", async (t) => {
  const page = await visit(t);
  const rows = async (text) => {
    const { open } = await import(new URL("engine.js", location.href).href);
    return (await open([new Blob([text]), new Blob()])).rowCount;
  };
  assert.equal(await page.evaluate(rows, orders(100_000)), 100_000);
  await page.evaluate(() => (Blob.prototype.stream = () => new ReadableStream()));
  assert.equal(await page.evaluate(rows, orders(100_000)), 100_000);
});

test("a file with the example's columns shows its ids whole, and gets batches of its own size", async (t) => {
  const page = await visit(t);
  await upload(page, file("orders.csv", orders(2400)));
  const isCut = (cells) => cells.some((cell) => cell.scrollWidth > cell.clientWidth);
  assert.equal(await page.locator("[role=gridcell], [role=gridcell] > span").evaluateAll(isCut), false);
  await press(page, "Stream");
  assert.equal(await page.getByLabel("Rows in each").inputValue(), "100");
});

test("markup in cells, column names and file names stays text", async (t) => {
  const page = await visit(t);
  const markup = "<img src=x onerror=alert(1)>";
  page.on("dialog", () => assert.fail("markup ran"));
  await upload(
    page,
    file(`${markup}.csv`, `${markup},at\n${markup},2024-03-01 10:00\n${markup},2024-03-01 10:01\nb,2024-03-01 09:00\n`),
  );
  assert.equal(await page.locator("img").count(), 0);
  await press(page, "Line 1 is the header");
  await setKeys(page, [markup]);
  await page.getByRole("row").nth(2).click();
  assert.equal((await rowsOf(page))[0][1], markup);
  assert.ok((await sidebar(page)).includes(`${markup}.csv`));
  for (const tab of await page.getByRole("navigation").getByRole("button").allInnerTexts()) {
    await press(page, tab, page.getByRole("navigation"));

    assert.equal(await page.locator("img").count(), 0, tab);
  }
});
