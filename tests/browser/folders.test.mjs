// Folders, zips and workbooks in the page and the element.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { drop, onDisk, zipOf } from "./disk.mjs";
import { assertAccessible, button, file, press, rowsOf, setKeys, settled, textOf, upload } from "./harness.mjs";
import { BY_ID, handedOut, heard, kept, until, useHosts, withRows } from "./hosts.mjs";

const hosts = useHosts();
const WORKBOOK = readFileSync(new URL("files/months.xlsx", import.meta.url));
const ORDERS = {
  "orders/_SUCCESS": "",
  "orders/.env": "TOKEN=zq-hidden",
  "orders/shop=zq-north/part-0.csv": "id,state\n1,new\n2,new\n\n",
  "orders/shop=zq-south/part-0.csv": "id,state\n1,paid\n\n3,new\n",
  "orders/shop=zq-south/part-1.csv": "id,state,note\n3,paid,x\n\n4,new,y\n",
};

const parquet = (data) => Buffer.from(parquetWriteBuffer({ columnData: [{ name: "id", data, type: "STRING" }] }));
const commit = (...actions) => actions.map((action) => JSON.stringify(action)).join("\n");
const added = (path) => ({ add: { path, partitionValues: {}, size: 1, modificationTime: 0, dataChange: true } });
const fields = [{ name: "id", type: "string", nullable: true, metadata: {} }];
const EVENTS = {
  "events/old.parquet": parquet(["a", "zq-removed"]),
  "events/new.parquet": parquet(["a", "b", "b"]),
  "events/_delta_log/00000000000000000000.json": commit(
    { protocol: { minReaderVersion: 1, minWriterVersion: 2 } },
    {
      metaData: {
        id: "events",
        format: { provider: "parquet" },
        schemaString: JSON.stringify({ type: "struct", fields }),
        partitionColumns: [],
        configuration: {},
      },
    },
    added("old.parquet"),
  ),
  "events/_delta_log/00000000000000000001.json": commit({ remove: { path: "old.parquet" } }, added("new.parquet")),
};

const sidebar = (page) => textOf(page.locator("dp-sidebar section").first());
const alertText = (page) => textOf(page.getByRole("alert").first());
const textIn = (link) => inflateSync(Buffer.from(/scene=1\.([\w-]+)/.exec(link)[1], "base64url")).toString();
const stateHas = (page, text) => page.waitForFunction((text) => JSON.stringify(history.state).includes(text), text);

async function open(t, url = hosts.site, options) {
  const page = await hosts.visit(t, url, options);
  await settled(page);
  return page;
}

test("a folder is chosen or dropped, and the sidebar sums it up", async (t) => {
  const parts = Array.from({ length: 130 }, (_, at) => [`many/part-${at}.csv`, `id,v\nk${at},1\n`]);
  const at = await onDisk(t, {
    ...ORDERS,
    ...EVENTS,
    ...Object.fromEntries(parts),
    "jobs/part-0.json": '{"strategy":"dropDuplicates","keys":["id"]}',
    "jobs/_run.py": "print(1)",
    "nothing/inside/": "",
  });
  const page = await open(t, hosts.site, { viewport: { width: 375, height: 700 } });
  const tops = await page.locator("header > button").evaluateAll((all) => all.map((it) => it.offsetTop));
  assert.equal(new Set(tops).size, 2, "a phone's header has two rows");

  await upload(page, at("orders"), button(page, "Open a folder"));
  assert.match(
    await sidebar(page),
    /orders\/ 6 rows · 5 columns · comma · UTF-8 3 CSV files in 2 partitions by shop Skipped 2 hidden or empty files\. Skipped \d empty lines in \d files\. 2 files lack note, read as null\./,
  );
  await assertAccessible(page);

  await drop(page, at("events"));
  assert.match(await sidebar(page), /events\/ 3 rows.* Delta table, version 1 · 1 Parquet file Left out 1 file/);
  assert.equal((await kept(page))[0], 2);
  await press(page, "Undo");
  assert.match(await sidebar(page), /orders\/ 6 rows/);

  await drop(page, at("many"));
  assert.match(await sidebar(page), /many\/ 130 rows.* 130 CSV files/);
  await drop(page, [at("orders/shop=zq-north"), at("orders/shop=zq-south")]);
  assert.match(await sidebar(page), /2 folders 6 rows.* in 2 partitions by shop/);
  await drop(page, at("jobs"));
  assert.match(await sidebar(page), /jobs\/ 1 row/, "nothing in a folder is a recipe or code");
  await drop(page, at("nothing"));
  assert.match(await alertText(page), /holds no files/);
  await upload(page, file("orders.zip", zipOf(ORDERS)));
  assert.match(await sidebar(page), /orders\.zip 6 rows.* in 2 partitions by shop/);
});

test("ids, a join's other side and code's tables may be folders", async (t) => {
  const at = await onDisk(t, { ...ORDERS, ...EVENTS, "done/part-0.csv": "order_id,n\no-1001,1\n" });
  const page = await open(t);
  await drop(page, at("done"), page.locator("dp-sidebar [data-drop]"));
  assert.match(await textOf(page.locator("dp-sidebar")), /Ids in done\//);

  await drop(page, at("orders"));
  await press(page, "Check");
  await press(page, "Join");
  await upload(page, at("events"), button(page, "Choose a folder"));
  assert.match(await textOf(page.locator("dp-check-join")), /Right events\/.* Delta table/i);

  await press(page, "Compare");
  await upload(page, file("job.sql", "SELECT * FROM orders LEFT ANTI JOIN events ON state = events.id"));
  await drop(page, at("events"), page.locator(".code-question"));
  assert.match(await textOf(page.locator("dp-code-bar")), /6 of 6 kept/);
});

test("a link holds no path, and with consent only the files that make the table", async (t) => {
  const at = await onDisk(t, { ...ORDERS, ...EVENTS });
  const page = await open(t);
  await drop(page, at("orders"));
  await setKeys(page, ["id"]);
  await page.getByText("Change how it is read").click();
  await page.getByRole("combobox", { name: "File", exact: true }).selectOption({ index: 1 });
  await page.getByLabel("Set bad rows aside").click();
  await settled(page);
  const counts = await kept(page);

  const link = await handedOut(page, "Share");
  assert.doesNotMatch(textIn(link), /zq-/);
  const snippet = await handedOut(page, "Embed");
  assert.match(snippet, /src="orders\.zip"/);
  assert.doesNotMatch(snippet, /zq-/);
  hosts.files.set("/orders.zip", { body: zipOf(ORDERS), type: "application/zip" });
  assert.deepEqual(await kept(await open(t, hosts.publish(snippet, { script: "" }))), counts);

  const whole = await handedOut(page, "Share", withRows);
  assert.doesNotMatch(textIn(whole), /zq-hidden/);
  assert.deepEqual(await kept(await open(t, whole)), counts);

  await stateHas(page, "setAside");
  await page.reload();
  await upload(page, at("orders"), button(page, "Choose orders/"));
  assert.deepEqual(await kept(page), counts);
  await page.getByText("Change how it is read").click();
  await page.getByRole("combobox", { name: "File", exact: true }).selectOption({ index: 1 });
  assert.ok(await page.getByLabel("Set bad rows aside").isChecked(), "Reload keeps a file's own options");

  await drop(page, at("orders/shop=zq-north"));
  assert.doesNotMatch(textIn(await handedOut(page, "Share")), /zq-/);
  await drop(page, at("events"));
  const { parts } = JSON.parse(textIn(await handedOut(page, "Share", withRows))).data;
  assert.deepEqual(parts.map(({ name }) => name).sort(), Object.keys(EVENTS).slice(1).sort());
});

test("a workbook's sheet is asked for once, and Reload keeps the answer", async (t) => {
  const page = await open(t);
  await upload(page, file("months.xlsx", WORKBOOK));
  await page.getByRole("alert").getByRole("button", { name: /April/ }).click();
  await settled(page);
  assert.match(await sidebar(page), /months\.xlsx 5 rows · 2 columns · Workbook · sheet "April"/);
  await stateHas(page, "April");
  await page.reload();
  await upload(page, file("months.xlsx", WORKBOOK), button(page, "Choose months.xlsx"));
  assert.equal((await rowsOf(page)).length, 5);
  await handedOut(page, "Share", async (dialog) => {
    await withRows(dialog);
    assert.match(await textOf(dialog), /every sheet of the workbook/);
  });
});

test("an element takes a workbook, or files with their paths", async (t) => {
  hosts.files.set("/months.xlsx", { body: WORKBOOK, type: "application/octet-stream" });
  const sheet = JSON.stringify({ data: { name: "months.xlsx", read: { sheet: "March" } } });
  const page = await open(
    t,
    hosts.publish(`<dedup-playground src="months.xlsx" scene='${sheet}' recipe='${BY_ID}'></dedup-playground>`),
  );
  assert.equal((await heard(page, "dedup-result"))[0].summary.kept, 2);
  await page.locator("dedup-playground").evaluate((element, files) => {
    element.scene = undefined;
    element.src = Object.entries(files).map(([name, text]) => ({ name, data: new Blob([text]) }));
  }, ORDERS);
  await until(async () => String(await kept(page)) === "4");
  assert.ok((await rowsOf(page))[0].includes("zq-north"));
});
