import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";

const at = (minute) => new Date(Date.UTC(2024, 2, 1, 10, minute)).toISOString();
const tableOf = (rows) =>
  open(
    new Blob([`batch,id,event_time\n${rows.map(([batch, id, minute]) => `${batch},${id},${at(minute)}`).join("\n")}`]),
  );

function recipe(stream = {}, rest = {}) {
  const base = { batches: { column: "batch" }, eventTime: "event_time", delay: "10 minutes" };
  return { strategy: "dropDuplicatesWithinWatermark", keys: ["id"], ...rest, stream: { ...base, ...stream } };
}

async function isSafe(table, minutes, rest) {
  for (const idleBatches of [true, false]) {
    const { summary } = await table.run(recipe({ delay: `${minutes} minutes`, idleBatches }, rest));
    if (summary.lostKeys + summary.leakedRows > 0) return false;
  }
  return true;
}

test("the advice is the first safe delay that trying each one finds", async () => {
  let seed = 1;
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  const operators = [
    {},
    { strategy: "dropDuplicates", keys: ["id", "event_time"], businessKey: ["id"] },
    { strategy: "mapGroupsWithState", keep: "first", timeout: "3 minutes" },
    { strategy: "groupByFirst" },
  ];
  const seen = { none: 0, unsafeLater: 0 };
  for (let round = 0; round < 80; round++) {
    const table = await tableOf(
      Array.from({ length: 7 }, (_, row) => [row - below(2), "abcde"[below(5)], row * 3 + below(14)]),
    );
    const rest = operators[round % operators.length];
    const safe = await Promise.all(Array.from({ length: 36 }, (_, minutes) => isSafe(table, minutes, rest)));
    const { delayMs } = await (await table.run(recipe({}, rest))).adviseDelay({ resolution: "1 minute" });
    assert.equal(delayMs, safe.includes(true) ? safe.indexOf(true) * 60_000 : null, `round ${round}`);
    seen.none += !safe.includes(true);
    seen.unsafeLater += safe.includes(true) && safe.includes(false, safe.indexOf(true));
    await table.close();
  }
  assert.ok(seen.none > 0 && seen.unsafeLater > 0, "the cases include those that bisection gets wrong");
});

test("where no delay helps, the advice names the row and the cause", async () => {
  const table = await tableOf([
    [1, "a", 0],
    [1, "a", 1],
    [2, "b", 5],
  ]);
  const { delay, text } = await (
    await table.run(recipe({}, { strategy: "dropDuplicates", keys: ["id", "event_time"], businessKey: ["id"] }))
  ).adviseDelay();
  assert.equal(delay, null);
  assert.match(text, /1 duplicate through. At that delay, row 2: .* the key includes event_time/);
});

test("a file sorted by time or by key needs an arrival column", async () => {
  const byTime = [
    [2, "c", 0],
    [1, "a", 20],
    [3, "b", 30],
  ];
  for (const rows of [byTime, byTime.toReversed(), byTime.toSorted((a, b) => a[1].localeCompare(b[1]))]) {
    const { delay, needsArrivalColumn } = await (
      await (await tableOf(rows)).run(recipe({ batches: { rows: 1 } }))
    ).adviseDelay();
    assert.deepEqual({ delay, needsArrivalColumn }, { delay: null, needsArrivalColumn: true });
  }
  const table = await open(
    new Blob([
      `id,event_time,arrived\n${byTime.map(([order, id, minute]) => `${id},${at(minute)},${at(40 + order)}`).join("\n")}`,
    ]),
  );
  const result = await table.run(recipe({ batches: { arrivalTime: "arrived", every: "1 minute" } }));
  assert.equal((await result.adviseDelay()).delay, "21 minutes");
});

test("the diagnosis names the rows that idleness decides, and a fast clock with its cost", async () => {
  const diagnose = async (rows) => (await (await tableOf(rows)).run(recipe())).diagnose();
  const calm = await diagnose([
    [1, "a", 0],
    [2, "b", 21],
    [3, "a", 15],
    [3, "c", 8],
  ]);
  assert.deepEqual([calm.idleness.rows, calm.farFuture], [[2, 3], null]);
  const { farFuture } = await diagnose([
    [1, "a", 0],
    [1, "x", 1440],
    [2, "b", 1],
    [3, "c", 2],
    [3, "a", 2],
  ]);
  assert.deepEqual([farFuture.rows, farFuture.lateRows, farFuture.lostKeys], [[1], 3, 2]);
  const afterNight = await diagnose([0, 1, 2, 3, 4, 5, 600, 601, 602].map((minute, row) => [row, row, minute]));
  assert.equal(afterNight.farFuture, null);
  const twoRuns = await diagnose(Array.from({ length: 600 }, (_, row) => [row, row, (row % 270) * 60]));
  assert.equal(twoRuns.farFuture, null);
});
