import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  button,
  choose,
  file,
  press,
  rowsOf,
  setKeys,
  settled,
  textOf,
  upload,
  useSite,
} from "./harness.mjs";

const visit = useSite();

const lines = (...rows) => ["order_id,shop,status,updated_at", ...rows].join("\n");
const ORDERS = lines(
  "o1,north,new,2024-03-01 10:00:00",
  "o1,south,paid,2024-03-02 09:00:00",
  "o2,north,new,2024-03-01 10:05:00",
  "o2,south,void,2024-03-02 09:30:00",
);
const WRITTEN = lines("o1,south,paid,2024-03-02T09:00:00.000Z", "o2,south,void,2024-03-02T09:30:00.000Z");

test("a job's output is checked against the settings as they change, and goes into no link", async (t) => {
  const page = await visit(t);
  await upload(page, file("orders.csv", ORDERS));
  await setKeys(page, ["order_id", "shop"]);
  await press(page, "Check");
  await press(page, "Output");
  await upload(page, file("written.csv", WRITTEN), button(page, "Choose the output file"));
  const [headline, reason] = [".headline", ".reason"].map((name) => page.locator(`dp-check-output ${name}`));
  assert.equal(await textOf(headline), "The output differs: 2 lost keys.");
  assert.match(await textOf(page.locator(".mistake").first()), /leaves shop out of the key/);
  assert.equal((await rowsOf(page, "2 lost keys, in the input")).length, 2);
  await page.getByRole("gridcell", { name: "o2" }).click();
  await settled(page);
  assert.equal(await textOf(reason), 'No output row has order_id "o2" and shop "north". Input row 3 should be there.');
  await assertAccessible(page);

  await setKeys(page, ["order_id"]);
  assert.equal(await textOf(headline), "The output is right: it has the 2 rows that it should.");

  await choose(page, "Strategy to check", "dropDuplicates");
  assert.match(await textOf(page.locator("dp-check-output")), /it may keep any of a key's rows/);

  await upload(page, file("shouted.csv", WRITTEN.replace(/paid|void/g, "DONE")), button(page, "choose another file"));
  assert.equal(await textOf(headline), "The output differs: 2 foreign rows.");
  await press(page, "Compare without status");
  assert.match(await textOf(headline), /^The output is right in the 3 columns compared/);

  await press(page, "Share");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("checkbox", { name: /my rows \(orders\.csv\) in/ }).check();
  await settled(page);
  const opened = await visit(t, new URL(await dialog.getByRole("textbox").inputValue()).hash);
  assert.equal(await button(opened, "Choose the output file").count(), 1);
});
