import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/engine.js";

const bytes = (text) => new TextEncoder().encode(text);
const csv = (text) => open(bytes(text));
const any = (keys, more) => ({ strategy: "dropDuplicates", keys, ...more });
const latest = (keys, more) => ({
  strategy: "window",
  keys,
  orderBy: [{ column: "version", direction: "desc" }],
  ...more,
});

/** Presses a finding's button, sees the finding go, and returns the rows that are then kept. */
async function fixed(table, recipe, kind, label, options) {
  const find = async (result) => (await result.check()).findings.find((finding) => finding.kind === kind);
  const { change } = (await find(await table.run(recipe, options))).fixes.find((fix) => label.test(fix.label));
  const result = await table.run({ ...recipe, ...change }, options);
  const left = await find(result);
  assert.ok(!left || (kind === "roundedIds" && left.severity === "warning"), left?.title);
  return [...(await result.keptRows())];
}

for (const name of [
  "id",
  "order id",
  "a.b",
  "it's `x`",
  "case",
  "null",
  "current_date",
  "not",
  "1st",
  "${x}",
  "名前",
]) {
  test(`buttons write expressions that hold for a column named ${name}`, async () => {
    const table = (cells) => csv(`${name},note\n${cells.map((cell, n) => `${cell},n${n}`).join("\n")}\n`);
    assert.deepEqual(
      await fixed(await table(["007", "7", "0", "00", "0a", "a"]), any([name]), "leadingZeros", /zeros/),
      [0, 2, 4, 5],
    );
    assert.deepEqual(
      await fixed(
        await table(["caf\u00e9", "cafe\u0301", "x\u00a0", "x", "cafe"]),
        any([name]),
        "unicodeForm",
        /spelling/,
      ),
      [0, 2, 4],
    );
    assert.deepEqual(
      await fixed(await table(["a", "a", "", "", "\\N", "\\N", "N/A", "N/A"]), any([name]), "nullKeys", /Keep every/),
      [0, 2, 3, 4, 5, 6, 7],
    );
    assert.deepEqual(
      await fixed(await table(["1.23457E+17", "1.23457E+17", "5", "5"]), any([name]), "roundedIds", /Keep every/),
      [0, 1, 2],
    );
  });
}

test("a button adds to the computed columns and the filter that are there", async () => {
  const table = await csv("code,code_unpadded,status\nx-007,1,ok\nx-7,2,ok\nx-07,3,void\nx-8,4,ok\n");
  const recipe = any(["n"], { computed: { n: "substring_index(code, '-', -1)" }, where: "status <> 'void'" });
  assert.deepEqual(await fixed(table, recipe, "leadingZeros", /zeros/), [0, 3]);
  assert.deepEqual(
    await fixed(await csv("code,code_unpadded\n 01,a\n1,b\n"), any(["code"]), "leadingZeros", /zeros/),
    [0],
  );

  const processed = await csv("id\nb\n");
  const join = { strategy: "antiJoin", keys: ["id"], where: "v = 'x' OR v = 'y' -- both" };
  assert.deepEqual(await fixed(await csv("id,v\na,x\n,x\nb,y\nc,z\n"), join, "nullKeys", /Filter/, { processed }), [0]);
});

test("a path is normalised like a column, and a file that lacks the key keeps its rows", async () => {
  const nested = await csv('{"user":{"the id":"01"},"n":1}\n{"user":{"the id":"1"},"n":2}\n');
  assert.deepEqual(await fixed(nested, any(["user.the id"]), "leadingZeros", /zeros/), [0]);
  const files = await open([
    { name: "a.csv", data: bytes("id,v\n1,a\n") },
    { name: "b.csv", data: bytes("v,w\nb,1\nc,2\n") },
  ]);
  assert.deepEqual(await fixed(files, any(["id"]), "lackedKeyColumns", /Keep every/), [0, 1, 2]);
});

for (const [column, alive, gone] of [
  ["op", "U", "D"],
  ["_change_type", "insert", "delete"],
  ["is_deleted", "false", "true"],
  ["deleted_at", "", "2024-03-01"],
]) {
  test(`keep-latest is told of the deletes that ${column} marks`, async () => {
    const table = await csv(
      `id,version,${column}\na,1,${alive}\na,2,${gone}\nb,1,${gone}\nb,2,${alive}\nc,1,${alive}\n`,
    );
    assert.deepEqual(await fixed(table, latest(["id"]), "keptDeletes", /Apply/), [3, 4]);
    const { findings } = await (await table.run(any(["id", "version"]))).check();
    assert.ok(findings.every(({ kind }) => kind !== "keptDeletes"));
  });
}

test("a tie-break leaves fillGaps in place, which suits keys with gaps", async () => {
  const table = await csv("id,version,updated_at,mail\na,1,2024-03-01,x\na,1,2024-03-02,\nb,1,2024-03-01,y\n");
  const { findings, strategies } = await (await table.run(latest(["id"], { strategy: "fillGaps" }))).check();
  const { change } = findings.find(({ kind }) => kind === "arbitrarySurvivors").fixes[0];
  assert.deepEqual([change.strategy, change.orderBy.length], [undefined, 2]);
  assert.match(strategies.find(({ strategy }) => strategy === "fillGaps").why, /^1 key has a value in one row/);
});

test("rows that are filtered or have no key are reported on as if the file lacked them", async () => {
  const ids = ["a", "A", "b", "007", "7", "", "c ", "c", "1.23457E+17", "d", "e", "1.0", "1"];
  let seed = 1;
  const pick = (from) => from[(seed = (seed * 48_271) % 0x7fff_ffff) % from.length];
  for (let round = 0; round < 30; round++) {
    const rows = Array.from({ length: 30 }, () => [
      pick(ids),
      pick([1, 2, 3]),
      `2024-03-0${pick([1, 2, 3])} 10:00:00`,
      pick(["in", "in", "out"]),
    ]);
    const table = (rows) => csv(`id,version,at,side\n${rows.join("\n")}\n`);
    const keepsNulls = round % 2 === 0;
    const base = round % 3 === 0 ? any(["id"]) : latest(["id"]);
    const scoped = await (
      await table(rows)
    ).run({ ...base, where: "side = 'in'", nullKeys: keepsNulls ? "keep" : "group" });
    const plain = await (await table(rows.filter(([id, , , side]) => side === "in" && (id || !keepsNulls)))).run(base);
    const facts = async (result) => {
      const report = await result.check();
      const { rows, keys, exactCopies, versions, varying, keySizes } = report.profile;
      const counts = async ({ kind, count, rows }) => [kind, count, (await report.grid(rows)).rowCount];
      // Spark infers a column's type from all of the file.
      const findings = report.findings.filter(({ kind }) => !["inferredTypes", "cluster"].includes(kind));
      const fits = report.strategies.map(({ strategy, fit, why }) => [strategy, fit, why]);
      return [
        rows,
        keys,
        exactCopies,
        versions,
        varying,
        keySizes.map(({ keys }) => keys),
        fits,
        await Promise.all(findings.map(counts)),
      ];
    };
    assert.deepEqual(await facts(scoped), await facts(plain), `round ${round}`);
  }
});

test("a rate is of the rows that pass the filter, and the headline accounts for the rest", async () => {
  const table = await csv("id,day,op\na,2024-03-01,u\na,2024-03-01,u\n,2024-03-01,u\nb,2024-03-02,d\nc,soon,skip\n");
  const result = await table.run(any(["id"], { where: "op <> 'skip'", nullKeys: "keep", deleteWhen: "op = 'd'" }));
  const { overall, periods } = await result.rates({ min: 0, max: 1, per: { day: "day" } });
  const counts = [overall, ...periods].map(({ rowsIn, rowsOut }) => [rowsIn, rowsOut]);
  assert.deepEqual(counts, [
    [4, 2],
    [3, 2],
    [1, 0],
  ]);
  assert.equal(
    (await result.check()).headline,
    "1 of 3 rows (33.3%) is a duplicate on id: an exact copy. 1 row is deleted. 1 other row is filtered out. 1 other row has no key, and passes.",
  );
});
