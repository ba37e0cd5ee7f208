import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, button, file, press, rowsOf, setKeys, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const payloads = ['{"id":"a","user":{"plan":"pro"}}', '{"id":"a","user":{"plan":"free"}}', '{"id":', null];
const dump = [...payloads.map((payload, offset) => JSON.stringify({ offset, payload })), "null"].join("\n");

async function openDump(t, text = dump) {
  const page = await visit(t);
  await upload(page, file("topic.jsonl", text));
  return page;
}

test("the grid shows a column's members in its place, and the whole cell on request", async (t) => {
  const page = await openDump(t);
  await setKeys(page, ["payload.id"]);
  const grid = page.getByRole("grid", { name: "Rows", exact: true });
  const cells = async (row) => (await rowsOf(page)).find(([number]) => number === row).slice(1, -1);
  assert.deepEqual((await cells("2")).slice(0, 3), ["1", "a", "free"]);
  await assertAccessible(page);
  await press(page, "payload", grid);
  assert.ok((await cells("3")).includes('{"id":'));
  assert.match(await textOf(page.getByText("Each tombstone")), /tombstone.*line 5/);
});

test("a picker finds a member among many", async (t) => {
  const after = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`field${at}`, at]));
  const page = await openDump(t, `${JSON.stringify({ op: "c", after })}\n`.repeat(3));
  const picker = page.getByRole("group", { name: "Key columns" });
  assert.equal(await button(picker, "after.field39").count(), 0);
  await picker.getByRole("searchbox").fill("d39");
  await press(page, "after.field39", picker);
  assert.equal(await textOf(picker.getByRole("button", { pressed: true }).last()), "field39");
});

test("a member's name stays out of the address, and is shown before a link with it is copied", async (t) => {
  const page = await openDump(t);
  await setKeys(page, ["payload.user.plan"]);
  assert.equal(new URL(page.url()).hash, "");
  await press(page, "Share");
  assert.match(await textOf(page.getByRole("dialog")), /holds these names from your files:.*"payload.user.plan"/);
});
