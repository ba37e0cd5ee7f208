import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";

const table = await open(new Blob(["email,version\n Kim@x ,1\nlee@x,n/a\n,10\n"]));

test("a preview has the type, and the first values beside the cells that they come from", async () => {
  assert.deepEqual(await table.preview("lower(trim(email))"), {
    type: "STRING",
    columns: ["email"],
    rows: [
      { row: 0, cells: [" Kim@x "], value: "kim@x" },
      { row: 1, cells: ["lee@x"], value: "lee@x" },
      { row: 2, cells: [null], value: null },
    ],
  });
});

test("a condition's preview counts the rows that pass, and may use computed columns", async () => {
  const where = "version <> 'n/a' AND n > 5";
  const preview = await table.preview(where, { computed: { n: "cast(version AS int)" }, where, condition: true });
  assert.deepEqual([preview.passingRows, preview.rows.map((row) => row.value)], [1, ["false", "false", "true"]]);
  await assert.rejects(table.preview("email", { condition: true }), /must be true or false/);
});

test("a preview fails where a run would, unless the filter drops that row", async () => {
  await assert.rejects(table.preview("cast(version AS int)"), { position: { row: 1 } });
  await assert.rejects(table.preview("1 + lowr(email)"), { position: { span: [4, 8] } });
  await assert.rejects(table.preview("mail"), { code: "unknown-column" });
  const { rows } = await table.preview("cast(version AS int)", { where: "version <> 'n/a'" });
  assert.deepEqual(
    rows.map((row) => row.value),
    ["1", "10"],
  );
});

test("the functions are listed under each of their names", async () => {
  const signatures = (await table.functions()).map((entry) => entry.signature);
  assert.ok(signatures.includes("lower(text)") && signatures.includes("lcase(text)"));
});

test("the deepest expressions that are allowed fit the stack, and deeper ones are refused", async () => {
  const nested = (levels) => `${"lower(".repeat(levels)}version${")".repeat(levels)}`;
  assert.equal((await table.preview(nested(38))).rows[0].value, "1");
  assert.equal((await table.preview(`1${" + 1".repeat(98)}`)).rows[0].value, "99");
  for (const text of [nested(500), `1${"+1".repeat(1990)}`, `1${"+1".repeat(9000)}`])
    await assert.rejects(table.preview(text), /may have at most/);
});
