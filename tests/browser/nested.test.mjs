import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  button,
  file,
  press,
  rowsOf,
  setKeys,
  settled,
  textOf,
  upload,
  useSite,
} from "./harness.mjs";
import { heard, useHosts } from "./hosts.mjs";

const visit = useSite();
const hosts = useHosts();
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

test("an embed of a CSV file with JSON in it fetches the full engine only for a path", async (t) => {
  const csv = 'n,v\n1,"{""id"":7}"\n2,"{""id"":7}"\n';
  const embed = async (key) => {
    const recipe = JSON.stringify({ strategy: "dropDuplicates", keys: [key] });
    const element = `<dedup-playground recipe='${recipe}'><script type="text/csv">${csv}</script></dedup-playground>`;
    const page = await hosts.visit(t, hosts.publish(element));
    const [{ summary }] = await heard(page, "dedup-result");
    await settled(page);
    return [summary.kept, (await rowsOf(page))[0][2], hosts.requests.some(({ url }) => /full_bg/.test(url))];
  };
  assert.deepEqual(await embed("n"), [2, '{"id":7}', false]);
  assert.deepEqual(await embed("v.id"), [1, "7", true]);
});
