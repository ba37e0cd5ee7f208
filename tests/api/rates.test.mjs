import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";
import { csv } from "./typed-files.mjs";

const run = async (lines, recipe) =>
  (await open(csv(lines))).run({ strategy: "dropDuplicates", keys: ["id"], ...recipe });
const any = { min: 0, max: 1 };
const counts = ({ periods }) => periods.map(({ period, rowsIn, rowsOut }) => [...period, rowsIn, rowsOut]);

test("the median of an even count lies between the middle two", async () => {
  const lines = ["id,g", "1,a", "2,b", "2,b", "3,c", "3,c", "3,c", "3,c", "4,d"];
  const median = async (lines) => (await (await run(lines)).rates({ ...any, per: { group: ["g"] } })).medianRate;
  assert.deepEqual([await median(lines), await median(lines.slice(0, -1))], [0.25, 0.5]);
});

test("no rows are below any minimum", async () => {
  for (const per of [undefined, { group: ["g"] }]) {
    for (const [lines, where] of [[["id,g"]], [["id,g", "1,a"], "g = 'b'"]]) {
      const result = await run(lines, { where, expectedRate: { min: 0.01, max: 0.1, per } });
      assert.equal((await result.rates()).overall.outside, "below");
      assert.equal((await result.rates({ min: 0, max: 0.1 })).overall.outside, null);
      const { title } = (await result.check()).findings.find(({ kind }) => kind === "unexpectedRate");
      assert.equal(title, "No rows came in, so the rate is below the expected 1% to 10%");
    }
  }
});

test("groups that are numbers sort as numbers, after null and before words", async () => {
  const groups = ["10", "b", "9", "", "-1.5", "100", "a"];
  const result = await run(["id,g", ...groups.map((group, n) => `${n},${group}`)]);
  const { periods } = await result.rates({ ...any, per: { group: ["g"] } });
  assert.deepEqual(
    periods.map(({ period }) => period[0]),
    [null, "-1.5", "9", "10", "100", "a", "b"],
  );
});

test("a share is never rounded onto the limit that it passes", async () => {
  const lines = (copies) => ["id,n", ...Array.from({ length: 2500 }, (_, n) => `${Math.max(n, copies)},1`)];
  for (const [copies, expectedRate, shown] of [
    [251, { min: 0, max: 0.1 }, /0% to 10% .*\(10\.04%\)/],
    [249, { min: 0.1, max: 0.2 }, /10% to 20% .*\(9\.96%\)/],
    [3, { min: 0.00125, max: 1 }, /0\.125% to 100% .*\(0\.1%\)/],
    [300, { min: 0, max: 0.1 }, /\(12%\)/],
  ]) {
    const { findings } = await (await run(lines(copies), { expectedRate })).check();
    const { title, text } = findings.find(({ kind }) => kind === "unexpectedRate");
    assert.match(`${title} ${text}`, shown);
  }
});

const DAYS = ["id,at", "1,2024-03-01T23:30:00-02:00", "1,2024-03-02 10:00:00", "2,soon", "3,2024-03-01 10:00:00"];
const daily = { min: 0, max: 0.1, per: { day: "at" } };
const BY_DAY = [
  [null, 1, 1],
  ["2024-03-01", 1, 1],
  ["2024-03-02", 2, 1],
];

test("a bad timestamp raises a choice, which puts its row on no day", async () => {
  const result = await run(DAYS);
  const { code, choices } = await result.rates(daily).catch((error) => error);
  assert.equal(code, "unreadable-values");
  const expectedRate = { ...daily, ...choices.at(-1).options };
  assert.deepEqual(counts(await result.rates(expectedRate)), BY_DAY);
  assert.equal((await result.rates(expectedRate)).medianRate, 0.25);
  const judged = await run(DAYS, { expectedRate });
  assert.match(
    (await judged.check()).findings.find(({ kind }) => kind === "unexpectedRate").text,
    /UTC day 2024-03-02/,
  );
  assert.match(await judged.code("pyspark", { form: "rateAlert" }), /try_/);
});

test("the days of a stream's event time are read as the stream reads them", async () => {
  const stream = { batches: { rows: 9 }, eventTime: "at", delay: "1 hour", unreadable: "null" };
  assert.deepEqual(counts(await (await run(DAYS, { stream })).rates(daily)), BY_DAY);
});

test("a streaming groupBy removes the rows that its export and policy say", async () => {
  const stream = { batches: { column: "batch" } };
  const result = await run(["id,batch", "a,0", "b,0", "a,1", "a,1", "c,1"], { strategy: "groupByFirst", stream });
  const report = await result.rates({ ...any, per: "batch" });
  assert.deepEqual([report.overall.rowsOut, report.emittedAgain], [result.summary.kept, 1]);
  assert.deepEqual(counts(report), [
    ["0", 2, 2],
    ["1", 3, 1],
  ]);
  assert.equal(report.overall.rate, 0.4);
  assert.match(await (await result.export({ format: "policy" })).text(), /\| Dropped \| 2 \| 40% \|/);
});

test("an audit with a limit lists the groups with the most replays, under either identity", async () => {
  const quiet = Array.from({ length: 300 }, (_, n) => `${n},m${n},e${n}`);
  const table = await open(csv("g,msg,event", quiet, "y,m,e-a", "y,m,e-b", "z,m-a,e", "z,m-b,e", "z,m-c,e"));
  const worst = async (audit) =>
    (await table.auditReport({ by: ["g"], ...audit }, { limit: 5 })).groups.map(({ group }) => group[0]);
  assert.deepEqual(await worst({ keys: ["msg"] }), ["y", "0", "1", "2", "3"]);
  assert.deepEqual(await worst({ keys: ["msg"], otherKeys: ["event"] }), ["z", "y", "0", "1", "2"]);
  assert.deepEqual(await worst({ keys: ["event"], otherKeys: ["msg"] }), ["z", "y", "0", "1", "2"]);
});

test("long lists are read in any order to their end, and each entry opens its rows", async () => {
  const lines = Array.from({ length: 1200 }, (_, n) => Array(2 + (n === 1100)).fill(`${n},g${n},${n}`));
  const table = await open(csv("id,g,amount", lines.flat()));
  const result = await table.run({ strategy: "dropDuplicates", keys: ["id"] });
  const reports = [
    [await result.rates({ ...any, per: { group: ["id"] } }), "rate", "period", "rows"],
    [await result.check(), "count", "values", "rows"],
    [await table.checkJoin(table, { keys: ["id"] }), "joinedCount", "values", "rightRows"],
  ];
  for (const [report, sortBy, name, rows] of reports) {
    const { entries, count } = await report.list({ sortBy: "name", start: 1198, limit: 10 });
    assert.deepEqual([count, entries.map((entry) => entry[name][0])], [1200, ["1198", "1199"]]);
    const [worst] = (await report.list({ sortBy, descending: true, limit: 1 })).entries;
    assert.deepEqual([worst[name], (await report.grid(worst[rows])).rowCount], [["1100"], 3]);
    await assert.rejects(report.list({ sortBy: "size" }), { code: "invalid-argument", message: /no figure "size"/ });
  }
  const audit = { by: ["g"], keys: ["g"], otherKeys: ["id"], amount: "amount" };
  const { groups } = await table.auditReport(audit, { sortBy: "other.amount.replayed", start: 1199 });
  assert.deepEqual([groups.length, groups[0].group, groups[0].other.amount.replayed], [1, ["g1100"], "2200"]);
});

test("the policy's share of dropped rows is the rate's, which leaves out filtered rows", async () => {
  const result = await run(["id", "a", "a", "b", "b"], { where: "id = 'a'" });
  assert.equal((await result.rates()).overall.rate, 0.5);
  const policy = await (await result.export({ format: "policy" })).text();
  assert.match(policy, /The filter leaves out 2 rows[^]*\| Dropped \| 1 \| 50% \|/);
});
