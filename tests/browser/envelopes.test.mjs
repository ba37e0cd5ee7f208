import assert from "node:assert/strict";
import { test } from "node:test";
import { changeLog, topic } from "../api/dumps.mjs";
import { assertAccessible, file, press, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();

const card = (page) => page.getByRole("region", { name: "What is one record here?" });
const view = (page) => textOf(page.locator(".view"));
const tally = (page) => textOf(page.locator(".tally").last());

async function pick(page, name) {
  await card(page).getByRole("button", { name }).click();
  await settled(page);
}

test("a topic dump in partition chunks shows its replays, and loses nothing as a stream", async (t) => {
  const page = await visit(t);
  await upload(page, file("shop.jsonl", topic({ events: 10_000, replays: 701, chunked: true }).text));
  assert.match(await textOf(card(page)), /^701 of 10,701 rows are events delivered again/);
  assert.match(await tally(page), /10,000 of 10,701 kept/);
  await press(page, "Audit");
  assert.match(await view(page), /\b701\b/);
  await press(page, "Stream");
  const { late, lostKeys, kept } = await page
    .locator("dp-stream")
    .evaluate(({ store }) => store.shown.results[0].summary);
  assert.deepEqual([late, lostKeys, kept], [0, 0, 10_000]);
});

test("a change log shows its replays, and its current state after one click", async (t) => {
  const log = changeLog({ read: 500, created: 900, updates: 2000, deleted: 324, replays: 281, tombstones: true });
  const page = await visit(t);
  await upload(page, file("customers.jsonl", log.text));
  assert.match(await textOf(card(page)), /^281 of [\d,]+ rows are events delivered again/);
  await assertAccessible(page);

  await pick(page, /^Current state.*Keeps 1,096 rows, and deletes 324 more/);
  assert.match(await tally(page), /row_number.* 1,096 of /);
  await pick(page, /^One change/);
  assert.match(await tally(page), new RegExp(` ${(log.rows - 281).toLocaleString("en")} of `));
  await pick(page, /^Current state/);
  await press(page, "Audit");
  assert.match(await view(page), /\b281\b/);
  await press(page, "Check");
  assert.match(await view(page), /324 rows are deleted.*281 rows are replays/);
});

test("the stream follows a batch job that keeps each row's latest change", async (t) => {
  const page = await visit(t);
  const keep = async () => {
    await press(page, "Stream");
    return page.locator("dp-stream").evaluate(({ store }) => store.shown.results[0].recipe.keep);
  };
  await upload(page, file("customers.jsonl", changeLog().text));
  assert.equal(await keep(), undefined);
  await press(page, "Compare");
  await pick(page, /^Current state/);
  assert.equal(await keep(), "latest");
});

test("a finding's button computes a key for every strategy", async (t) => {
  const page = await visit(t);
  await upload(page, file("ids.csv", "order_id,total\n007,5\n7,5\n8,6\n9,7\n"));
  await pick(page, /^One order_id/);
  await press(page, "Check");
  await press(page, "Drop leading zeros from the keys");
  assert.match(await view(page), /1 of 4 rows \(25%\) is a duplicate on order_id_unpadded/);
  await press(page, "Compare");
  assert.match(await tally(page), /3 of 4 kept/);
});
