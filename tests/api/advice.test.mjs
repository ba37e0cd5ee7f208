import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/engine.js";
import { realistic, TABLES } from "./realistic-tables.mjs";

const csv = (text) => open(new TextEncoder().encode(text));
const lines = (header, count, line) => csv([header, ...Array.from({ length: count }, (_, n) => line(n))].join("\n"));
const keptOn = async (table, keys) => (await table.run({ strategy: "dropDuplicates", keys })).summary.kept;
const minute = (n) => new Date(Date.UTC(2024, 2, 1, 10, n)).toISOString();
const KEY_FINDINGS = ["deliveryId", "wideKey", "narrowKey", "idleKeyColumns", "freshIds", "clockChange"];

for (const kind of TABLES) {
  test(`${kind[0]}: only copies go, the owner's key is offered, and Check lets it be`, async () => {
    for (const [seed, size] of [
      [1, 120],
      [2, 240],
      [3, 60],
      [5, 12_000],
    ]) {
      const { csv: text, key, records } = realistic(kind, seed, size);
      const table = await csv(text);
      const [advice, sampled] = [await table.advise(), await table.advise({ sample: true })];
      const offered = advice.keys.map(({ columns }) => columns);
      const about = `seed ${seed}: ${JSON.stringify(offered)}`;
      assert.deepEqual(
        sampled.keys.map(({ columns }) => columns),
        offered,
      );
      assert.equal(await keptOn(table, offered[0]), records, about);
      const answer = advice.keys.slice(0, 4).find(({ columns }) => String(columns) === String(key));
      assert.ok(answer, about);

      const column = answer.differing?.latest;
      const recipe = column
        ? { strategy: "window", orderBy: [{ column, direction: "desc" }] }
        : { strategy: "dropDuplicates" };
      const { findings } = await (await table.run({ ...recipe, keys: key })).check();
      const urging = findings.filter(
        ({ kind, severity, fixes }) => KEY_FINDINGS.includes(kind) && (severity !== "note" || fixes.length > 0),
      );
      assert.deepEqual(
        urging.map(({ title }) => title),
        [],
        about,
      );
      await table.close();
    }
  });
}

test("each answer counts the copies and the other rows that it would remove", async () => {
  const table = await csv(`order_id,status,total,updated_at
o1,new,5,${minute(0)}
o2,new,7,${minute(1)}
o2,new,7,${minute(1)}
o1,paid,5,${minute(2)}
o3,new,9,${minute(3)}`);
  const { keys } = await table.advise();
  assert.deepEqual([keys[0].duplicateRows, keys[0].differing], [1, undefined]);
  const { duplicateRows, differing } = keys.find(({ columns }) => String(columns) === "order_id");
  assert.deepEqual(
    [duplicateRows, differing],
    [2, { rows: 1, columns: ["status", "updated_at"], latest: "updated_at" }],
  );
});

test("one differing row anywhere in a large table keeps a key from being first", async () => {
  for (const odd of [30_011, 41_234, 49_999]) {
    const table = await lines("order_id,total", 50_000, (n) => `o${n === odd ? 20_003 : n},${n}.50`);
    const { keys } = await table.advise({ sample: true });
    assert.deepEqual([keys[0].columns, keys[1].columns], [[], ["order_id"]]);
  }
});

test("rows with no id of their own are not deliveries of one event", async () => {
  const id = (n) => (n % 10 === 0 ? "" : `e${n - Number(n % 10 === 2)}`);
  const table = await lines("event_id,kind,received_at", 50, (n) => `${id(n)},ping,${minute(n)}`);
  assert.equal(await keptOn(table, (await table.advise()).keys[0].columns), 50);
});

test("two rows under a placeholder or a rounded id are two events, wherever they are", async () => {
  for (const id of ["0", "-1", "Unknown", "00000000-0000-0000-0000-000000000000", "1.23001E+17"]) {
    for (const size of [40, 50_000]) {
      const idOf = (n) => (n === size - 9 || n === size - 7 ? id : `e${n - Number(n % 10 === 5)}`);
      const table = await lines("event_id,kind,received_at", size, (n) => `${idOf(n)},ping,${minute(n)}`);
      assert.equal(await keptOn(table, (await table.advise()).keys[0].columns), size, `${id} in ${size} rows`);
    }
  }
});

test("copies that are not exact say in which columns they differ", async () => {
  const row = (n) => `e${n - Number(n % 10 === 5)},ping,eu,${1 + Number(n % 10 === 5)},${minute(n)}`;
  const { keys, deliveryColumns } = await (await lines("event_id,kind,region,attempt,received_at", 50, row)).advise();
  assert.deepEqual([keys[0].duplicateRows, deliveryColumns], [5, ["attempt", "received_at"]]);
});

test("a few rows offer the thing that has versions, and never an amount", async () => {
  const offered = async (text) => (await (await csv(text)).advise()).keys.map(({ columns }) => String(columns));
  assert.deepEqual(await offered("package,version\na,3.9\na,3.11\nb,1.2\nb,1.10"), ["", "package"]);
  for (const amount of ["gross", "palkka"]) {
    const keys = await offered(`employee_id,name,${amount}\nE1,A,100\nE1,A,950\nE2,B,5`);
    assert.deepEqual([keys.includes("employee_id"), keys.includes(amount)], [true, false]);
  }
});

test("the name of a row's file is no part of a key, a copy or a tie, and can still be named", async () => {
  const data = new TextEncoder().encode("id,v\n1,a\n2,b\n2,c\n");
  const table = await open(["a.csv", "b.csv"].map((name) => ({ name, data })));
  const { keys } = await table.advise();
  assert.ok(keys.every(({ columns, differing }) => ![...columns, ...(differing?.columns ?? [])].includes("source")));
  assert.deepEqual([keys[0].duplicateRows, await keptOn(table, [])], [3, 3]);

  const check = async (keys) => (await table.run({ strategy: "dropDuplicates", keys })).check();
  assert.equal((await check([])).headline, "3 of 6 rows (50%) are duplicates on every column: all exact copies.");
  const { profile, findings } = await check(["id"]);
  assert.deepEqual([profile.exactCopies, profile.versions, profile.varying], [3, 1, [{ column: "v", keys: 1 }]]);
  assert.equal(findings.find(({ kind }) => kind === "arbitrarySurvivors").count, 1);

  const byFile = await check(["id", "v", "source"]);
  assert.deepEqual([byFile.profile.keys, byFile.profile.exactCopies, byFile.profile.versions], [6, 0, 0]);
  assert.equal(byFile.whatHappened, "b.csv is a copy of a.csv.");
  assert.deepEqual(
    byFile.findings.map(({ kind }) => kind),
    ["loadedAgain"],
  );
});
