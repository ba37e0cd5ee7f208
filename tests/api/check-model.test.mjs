// The checks' counts against plain models, on seeded random tables.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/engine.js";

const COLUMNS = ["id", "part", "amount", "time"];
const POOLS = [
  ["a", "b", "c", "d", "A", " a", "7", "07", ""],
  ["x", "y", ""],
  ["1.25", "-3", "10.5", ""],
  ["2024-03-01 10:00:00", "2024-03-01 23:59:59", "2024-03-02 00:00:00", "2024-03-05 08:00:00"],
];

let state = 1;
const below = (n) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
async function randomTable() {
  const sizes = POOLS.map((pool) => 1 + below(pool.length));
  // Now and then, enough rows for a key to span the engine's blocks.
  const rows = Array.from({ length: 1 + below(below(20) === 0 ? 1500 : 40) }, () =>
    POOLS.map((pool, column) => pool[below(sizes[column])]),
  );
  const table = await open(new TextEncoder().encode([COLUMNS, ...rows].join("\n")));
  return { rows, table, keys: COLUMNS.slice(0, 1 + below(2)) };
}
const property = (name, holds) =>
  test(name, async () => {
    for (let round = 0; round < 150; round++) await holds(await randomTable());
  });

const cells = (row, names) => (names.length ? names : COLUMNS).map((name) => row[COLUMNS.indexOf(name)]);
const distinct = (items) => new Set(items.map(String)).size;
function groups(items, keyOf) {
  const found = new Map();
  for (const item of items) found.set(String(keyOf(item)), [...(found.get(String(keyOf(item))) ?? []), item]);
  return [...found.values()];
}
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

property("advice counts each candidate's duplicates", async ({ rows, table }) => {
  const { keys, orderBy, eventTime } = await table.advise();
  const duplicates = (names) => rows.length - distinct(rows.map((row) => cells(row, names)));
  for (const key of keys) assert.equal(key.duplicateRows, duplicates(key.columns));
  for (const { column, duplicateRows } of [...orderBy, ...eventTime])
    assert.equal(duplicateRows, duplicates([...(keys[0].columns.length ? keys[0].columns : COLUMNS), column]));
});

property("the profile and the findings count what a plain grouping does", async ({ rows, table, keys }) => {
  const report = await (await table.run({ strategy: "dropDuplicates", keys })).check();
  const { profile } = report;
  const byKey = groups(rows, (row) => cells(row, keys));
  const count = (kind) => report.findings.find((finding) => finding.kind === kind)?.count ?? 0;
  assert.deepEqual([profile.exactCopies, count("exactCopies")], Array(2).fill(rows.length - distinct(rows)));
  assert.deepEqual([profile.versions, count("versions")], Array(2).fill(distinct(rows) - byKey.length));
  assert.equal(count("arbitrarySurvivors"), byKey.filter((group) => distinct(group) > 1).length);
  const unkeyed = byKey.filter(([row]) => cells(row, keys).includes(""));
  assert.equal(
    count("nullKeys"),
    sum(unkeyed, (group) => distinct(group) - 1),
  );
  for (const column of COLUMNS) {
    const varying = byKey.filter((group) => distinct(group.map((row) => cells(row, [column]))) > 1).length;
    assert.equal(profile.varying.find((it) => it.column === column)?.keys ?? 0, varying);
  }
  for (const { from, to, keys, rows } of profile.keySizes) {
    const sized = byKey.filter((group) => group.length >= from && group.length <= to);
    assert.deepEqual([keys, (await report.grid(rows)).rowCount], [sized.length, sized.flat().length]);
  }
  assert.equal(
    sum(profile.keySizes, (size) => size.keys),
    byKey.length,
  );
  const largest = byKey.map((group) => group.length).sort((a, b) => b - a);
  assert.deepEqual(
    profile.worstKeys.map((key) => key.count),
    largest.filter((size) => size > 1).slice(0, 8),
  );
  for (const stretches of [profile.byPosition, profile.byTime])
    assert.equal(
      sum(stretches, (stretch) => stretch.duplicates),
      rows.length - byKey.length,
    );

  let [spelled, before] = [rows.map((row) => cells(row, keys)), byKey.length];
  for (const [kind, respell] of [
    ["outerSpaces", (cell) => cell.trim()],
    ["letterCase", (cell) => cell.toLowerCase()],
    ["leadingZeros", (cell) => cell.replace(/^0+/, "")],
  ]) {
    spelled = spelled.map((key) => key.map(respell));
    assert.equal(count(kind), before - distinct(spelled), kind);
    before = distinct(spelled);
  }
});

property("every fix gives a recipe that runs, and a tie-break leaves the ties it says", async ({ table, keys }) => {
  const { table: processed } = await randomTable();
  const stream = { batches: { rows: 3 }, eventTime: "time", delay: "1 minute" };
  for (const recipe of [
    { strategy: "dropDuplicates", keys, businessKey: ["id"] },
    { strategy: "window", keys, orderBy: [{ column: "amount" }] },
    { strategy: "antiJoin", keys },
    { strategy: "antiJoin", keys, stream, retention: "1 hour" },
    { strategy: "dropDuplicatesWithinWatermark", keys, stream },
  ]) {
    const { findings, strategies } = await (await table.run(recipe, { processed })).check();
    const summary = async (change) => (await table.run({ ...recipe, ...change }, { processed })).summary;
    for (const { change } of strategies) await summary(change);
    for (const { kind, count, text, fixes } of findings) {
      const fixed = await Promise.all(fixes.map((fix) => summary(fix.change)));
      const [first, ordered] = [fixed[0], fixed[fixes.findIndex((fix) => fix.change.orderBy)]];
      if (kind === "lostKeys") assert.equal(first.late, 0);
      if (kind !== "arbitrarySurvivors" || !ordered) continue;
      const settled = /settles (?:every tie|(\d+))/.exec(text)[1] ?? count;
      assert.equal(ordered.arbitraryRows, count - settled);
    }
  }
  await table.close();
});

property("a join is counted as a nested loop would build it", async ({ rows, table, keys }) => {
  const right = await randomTable();
  const key = (row) => cells(row, keys);
  const meets = (a, b) => !key(a).includes("") && String(key(a)) === String(key(b));
  const join = (left, right) => left.flatMap((a) => right.filter((b) => meets(a, b)).map((b) => [...a, ...b]));
  const firsts = (rows) => groups(rows, key).map(([first]) => first);
  const [report, joined] = [await table.checkJoin(right.table, { keys }), join(rows, right.rows)];
  const unmatched = rows.filter((row) => !right.rows.some((other) => meets(row, other))).length;
  assert.deepEqual([report.innerRows, report.leftJoinRows], [joined.length, joined.length + unmatched]);
  assert.deepEqual(report.deduplicated, {
    rightBefore: join(rows, firsts(right.rows)).length,
    leftBefore: join(firsts(rows), right.rows).length,
    wholeRowsAfter: distinct(joined),
    keyAfter: firsts(joined).length,
  });
  const many = (ours, theirs) => theirs.some((b) => ours.filter((a) => meets(a, b)).length > 1);
  const relation = ["1:1", "1:n", "n:1", "n:m"][2 * many(rows, right.rows) + many(right.rows, rows)];
  assert.equal(report.relation, relation);
  for (const { leftRows, leftCount, rightRows, rightCount } of report.worstKeys) {
    const grids = [await report.grid(leftRows), await report.grid(rightRows)];
    assert.deepEqual(
      grids.map((grid) => grid.rowCount),
      [leftCount, rightCount],
    );
  }
});

property("rates per batch, day and group are those of the kept rows", async ({ rows, table, keys }) => {
  for (const [per, periodOf] of [
    ["batch", (index) => Math.floor(index / 4)],
    [{ day: "time" }, (index) => rows[index][3].slice(0, 10)],
    [{ group: ["part"] }, (index) => rows[index][1]],
  ]) {
    const expectedRate = { min: 0.25, max: 0.5, per };
    const result = await table.run({
      strategy: "dropDuplicates",
      keys,
      stream: { batches: { rows: 4 } },
      expectedRate,
    });
    const kept = new Set(await result.keptRows());
    const model = groups([...rows.keys()], periodOf).map((members) => {
      const [rowsIn, rowsOut] = [members.length, members.filter((row) => kept.has(row)).length];
      const rate = (rowsIn - rowsOut) / rowsIn;
      return [String(periodOf(members[0])), rowsIn, rowsOut, rate < 0.25 ? "below" : rate > 0.5 ? "above" : null];
    });
    const { periods, overall } = await result.rates();
    assert.deepEqual(periods.map((it) => [String(it.period), it.rowsIn, it.rowsOut, it.outside]).sort(), model.sort());
    assert.equal(overall.rowsOut, kept.size);
  }
});

property("the audit's totals are the sums of each group's rows", async ({ rows, table, keys }) => {
  for (const { group, amount } of await table.audit({ by: ["time"], keys, amount: "amount" })) {
    const members = rows.filter((row) => row[3] === group[0]);
    const unreplayed = groups(members, (row) => cells(row, keys)).flatMap((copies) =>
      cells(copies[0], keys).includes("") ? copies : copies.slice(0, 1),
    );
    const totals = [members, unreplayed].map((rows) => sum(rows, (row) => Number(row[2])));
    assert.deepEqual([Number(amount.before), Number(amount.after)], totals);
  }
});
