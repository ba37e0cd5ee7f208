// The rate alert flags the periods that the rate monitor flags.
import assert from "node:assert/strict";
import { test } from "node:test";
import { freshPath, inbox, play, runJob, saved, startServer } from "./harness.mjs";

const server = startServer();
const alertOf = async (result) => saved(await result.code("pyspark", { form: "rateAlert" }), ".py");

async function assertSamePeriods(result, args) {
  await runJob(server, await result.code("pyspark"), ...args);
  const { printed } = await server("job", { path: await alertOf(result), args });
  const shown = printed.match(/^\|.*/gm).slice(1);
  const flagged = (await result.rates()).periods.filter(({ outside }) => outside);
  assert.deepEqual(
    shown.map((line) => line.replaceAll(" ", "").split("|").slice(1, -2).join()).sort(),
    flagged.map(({ period, rowsIn, rowsOut }) => [period[0] ?? "NULL", rowsIn, rowsOut].join()).sort(),
  );
}

test("a bad timestamp is on no day", async () => {
  const input = saved(
    "id,at\n1,2024-03-01T23:30:00-02:00\n1,2024-03-02T10:00:00Z\n2,soon\n2,soon\n3,2024-03-01T10:00:00Z\n",
  );
  const expectedRate = { min: 0, max: 0.1, per: { day: "at" }, unreadable: "null" };
  const { result } = await play({ input, recipe: { strategy: "dropDuplicates", keys: ["id"], expectedRate } });
  await assertSamePeriods(result, [input, freshPath()]);
});

test("no rows are below any minimum", async () => {
  const empty = saved("id,at\n");
  for (const per of [undefined, { group: ["at"] }, "batch"]) {
    const stream = per === "batch" ? { batches: { rows: 1 } } : undefined;
    const recipe = { strategy: "dropDuplicates", keys: ["id"], stream, expectedRate: { min: 0.01, max: 1, per } };
    const { result } = await play({ input: saved("id,at\n1,a\n"), recipe });
    const args = [stream ? inbox().path : empty, freshPath()];
    if (!stream) await runJob(server, await result.code("pyspark"), ...args);
    const { status } = await server("job", { path: await alertOf(result), args });
    assert.match(status, /^No rows came in, so the removal rate is below 1%/);
  }
});

const BATCHES = [
  ["a,0", "b,0"],
  ["a,1", "c,1"],
  ["A,2", "b,2", "d,2"],
];
const lines = (rows) => ["id,batch", ...rows, ""].join("\n");
async function groupBy(expectedRate) {
  const stream = { batches: { column: "batch" } };
  const recipe = { strategy: "groupByFirst", keys: ["id"], match: { ignoreCase: true }, stream, expectedRate };
  return (await play({ input: saved(lines(BATCHES.flat())), recipe })).result;
}

test("a row that a streaming groupBy writes again counts once", async () => {
  const { path, deliver } = inbox();
  BATCHES.map(lines).forEach(deliver);
  await assertSamePeriods(await groupBy({ min: 0.9, max: 1, per: { group: ["batch"] } }), [path, freshPath()]);
});

test("so it does in each batch, after a restart too, and a rate is not rounded onto its limit", async () => {
  const job = await alertOf(await groupBy({ min: 0.66667, max: 1, per: "batch" }));
  const [{ path, deliver }, output] = [inbox(), freshPath()];
  const runOn = async (batches) => {
    batches.map(lines).forEach(deliver);
    const { printed, status } = await server("job", { path: job, args: [path, output] });
    assert.match(status, /outside 66\.667% to 100%/);
    return printed.match(/(?<=^Batch )\d+ removed [\d.]+%/gm);
  };
  assert.deepEqual(await runOn(BATCHES.slice(0, 2)), ["0 removed 0.00%", "1 removed 50.00%"]);
  assert.deepEqual(await runOn(BATCHES.slice(2)), ["2 removed 66.6667%"]);
});

const ORDERS = [
  ["a", "eu", "01", "paid"],
  ["a", "eu", "01", "paid"],
  ["b", "eu", "01", "test"],
  [null, "us", "02", "paid"],
  [null, "us", "02", "paid"],
  ["c", "us", "02", "gone"],
].map(([id, region, day, state]) => JSON.stringify({ id, state, meta: { region, at: `2024-03-${day}T23:30:00Z` } }));
const selective = { keys: ["id"], where: "state <> 'test'", deleteWhen: "state = 'gone'", nullKeys: "keep" };

for (const per of [{ day: "meta.at" }, { group: ["meta.region"] }, { group: ["area"] }]) {
  test(`the alert by ${JSON.stringify(per)} counts the rows that pass the filter`, async () => {
    const input = saved(ORDERS.join("\n"));
    const more = { computed: { area: "upper(meta.region)" }, expectedRate: { min: 0.9, max: 1, per } };
    const { result } = await play({ input, recipe: { strategy: "dropDuplicates", ...selective, ...more } });
    await assertSamePeriods(result, [input, freshPath()]);
  });
}

test("so does the alert by batch, and it counts a row with a null key once", async () => {
  const more = { stream: { batches: { rows: 3 } }, expectedRate: { min: 0.9, max: 1, per: "batch" } };
  const recipe = { strategy: "dropDuplicates", ...selective, ...more };
  const { result } = await play({ input: saved(ORDERS.join("\n")), recipe });
  const { path, deliver } = inbox();
  for (const start of [0, 3]) deliver(ORDERS.slice(start, start + 3).join("\n"));
  const { printed } = await server("job", { path: await alertOf(result), args: [path, freshPath()] });
  assert.deepEqual(printed.match(/(?<=^Batch )\d+ removed [\d.]+%/gm), ["0 removed 50.00%", "1 removed 33.33%"]);
});
