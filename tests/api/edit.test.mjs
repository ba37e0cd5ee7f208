import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";

async function rowsOf(table) {
  const grid = await table.grid();
  return (await grid.window([0, grid.rowCount], [0, table.columns.length])).map(({ cells }) => cells.join(" "));
}

test("edits apply in order, and leave the table itself alone", async () => {
  const table = await open(new Blob(["batch,id,at\n1,a,1709287200\n2,b,1709287260\n"]));
  const edited = await table.edit([
    { kind: "set", row: 0, column: "id", value: "x" },
    { kind: "add", row: 0 },
    { kind: "setTime", row: 1, column: "at", time: 1709287300000, format: "epochSeconds" },
    { kind: "move", row: 1, to: 2, carry: ["batch"] },
    { kind: "delete", row: 1 },
    { kind: "add" },
  ]);
  assert.deepEqual(await rowsOf(edited), ["1 x 1709287200", "2 x 1709287300", "  "]);
  assert.deepEqual(await rowsOf(table), ["1 a 1709287200", "2 b 1709287260"]);
  await assert.rejects(table.edit([{ kind: "delete", row: 2 }]), { code: "invalid-argument", message: /row 3/ });
});

const events = (rows) =>
  `id,at\n${Array.from({ length: rows }, (_, row) => `e${row},${1709287200 + row * 60}`).join("\n")}`;
const stream = { batches: { rows: 5 }, eventTime: "at", delay: "10 minutes" };
const inject = (table, fault, seed = 1) => table.edit([{ kind: "fault", fault, seed, key: "id", stream }]);

// On 120 distinct events: the rows, the distinct whole rows, the distinct ids, and whether a stream loses any.
const EFFECTS = {
  retries: [132, 120, 120, false],
  doubleLoad: [240, 120, 120, false],
  restart: [140, 120, 120, false],
  brokerReplay: [140, 140, 120, false],
  lateArrivals: [120, 120, 120, true],
  fastClock: [120, 120, 120, true],
  schemaChange: [140, 140, 140, true],
};

for (const [fault, effect] of Object.entries(EFFECTS)) {
  test(`the fault ${fault} has its effect, the same for the same seed`, async () => {
    const table = await open(new Blob([events(120)]));
    const faulty = await inject(table, fault);
    const distinct = async (keys) => (await faulty.run({ strategy: "dropDuplicates", keys })).summary.kept;
    const { lostKeys } = (await faulty.run({ strategy: "dropDuplicatesWithinWatermark", keys: ["id"], stream }))
      .summary;
    assert.deepEqual([faulty.rowCount, await distinct([]), await distinct(["id"]), lostKeys > 0], effect);
    assert.deepEqual(await rowsOf(await inject(table, fault)), await rowsOf(faulty));
    if (fault !== "doubleLoad") assert.notDeepEqual(await rowsOf(await inject(table, fault, 2)), await rowsOf(faulty));
    for (const rows of [1, 2, 3])
      assert.ok((await inject(await open(new Blob([events(rows)])), fault)).rowCount >= rows);
  });
}

test("a seed gives the rows that stored Scenes expect", async () => {
  const ids = async (fault) =>
    (await rowsOf(await inject(await open(new Blob([events(8)])), fault, 7))).map((row) => row.split(" ")[0]).join(" ");
  assert.deepEqual(
    [await ids("retries"), await ids("restart"), await ids("lateArrivals")],
    ["e0 e1 e2 e3 e4 e5 e6 e7 e7", "e0 e1 e2 e3 e4 e5 e4 e5 e6 e7", "e0 e1 e2 e4 e5 e3 e6 e7"],
  );
});
