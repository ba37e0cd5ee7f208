import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/engine.js";

const csv = (text) => open(new TextEncoder().encode(text.trim().replace(/^ +/gm, "") + "\n"));
const lines = (header, count, line) => csv([header, ...Array.from({ length: count }, (_, n) => line(n))].join("\n"));
const check = async (table, recipe, options) =>
  (await table.run({ strategy: "dropDuplicates", ...recipe }, options)).check();
const rowsOf = async (report, rows) => {
  const grid = await report.grid(rows);
  return (await grid.window([0, grid.rowCount], [0, 1])).map(({ row }) => row);
};
const minute = (n) => new Date(Date.UTC(2024, 2, 1, 10, n)).toISOString();

const ORDERS = `order_id,status,amount,updated_at
  o-1,new,100,2024-03-01 10:00:00
  o-2,paid,250,2024-03-01 10:01:00
  o-2,paid,250,2024-03-01 10:01:00
  o-1,paid,100,2024-03-01 10:02:00
  o-3,paid,75,2024-03-01 11:00:00
  o-3,void,75,2024-03-01 11:00:00`;
const DELIVERIES = `msg_id,event_id,kind,amount
  m1,e1,view,1
  m2,e2,buy,5
  m3,e2,buy,5
  m4,e3,view,1`;
const WEATHER = `station,year,month,day,hour,temp,observed_at
  A,2023,11,5,0,9,2023-11-05T04:00:00Z
  A,2023,11,5,1,8,2023-11-05T05:00:00Z
  A,2023,11,5,1,7,2023-11-05T06:00:00Z
  B,2023,11,5,0,9,2023-11-05T04:00:00Z
  B,2023,11,5,1,8,2023-11-05T05:00:00Z
  B,2023,11,5,1,6,2023-11-05T06:00:00Z`;
const orderLines = () => lines("OrderNo,ProductCode,qty", 60, (n) => `${100 + ((n / 4) | 0)},P${n % 7},${n % 3}`);

for (const [name, table, key, orderBy, eventTime] of [
  ["versions of an order", () => csv(ORDERS), [], "updated_at", "updated_at"],
  ["deliveries", () => csv(DELIVERIES), ["event_id"]],
  ["readings", () => csv(WEATHER), ["station", "observed_at"], undefined, "observed_at"],
  ["lines of orders", orderLines, ["OrderNo", "ProductCode"]],
  ["only measures", () => csv("x,y\n1.5,2\n1.5,2\n3.5,4"), []],
  [
    "readings that have only a time of arrival",
    () => lines("sensor_id,received_at,value", 60, (n) => `s${n % 3},${minute((n / 3) | 0)},${n % 2}`),
    ["sensor_id", "received_at"],
    undefined,
    "received_at",
  ],
  ["no rows", () => csv("a,b"), []],
  [
    "orders of few customers",
    () => lines("customer_id,order_id,total", 50, (n) => `c${n % 5},${n},${n}.5`),
    ["order_id"],
  ],
  [
    "a numbered list with a person twice",
    () => csv("id,email,name,city\n1,a@x.org,Al,Rome\n2,b@x.org,Bo,Oslo\n3,a@x.org,Al,Rome\n4,c@x.org,Cy,Oslo"),
    ["id"],
  ],
  [
    "a Kafka dump",
    () => lines("offset,key,ingested_at,event_ts", 30, (n) => `${n},k${n % 25},${minute(n)},${1709287200 + (n % 25)}`),
    ["key"],
    "event_ts",
    "event_ts",
  ],
  [
    "a large file sorted by sensor, whose times recur only far apart",
    () => lines("site,time,value", 90_000, (n) => `${"abc"[(n / 30_000) | 0]},${minute(n % 30_000)},${n % 97}.5`),
    ["site", "time"],
    undefined,
    "time",
  ],
]) {
  test(`key advice: ${name}`, async () => {
    const opened = await table();
    for (const advice of [await opened.advise(), await opened.advise({ sample: true })]) {
      const first = [advice.keys[0].columns, advice.orderBy[0]?.column, advice.eventTime[0]?.column];
      assert.deepEqual(first, [key, orderBy, eventTime]);
    }
  });
}

test("key advice flags an id of deliveries, and looks at a bounded part of a wide table", async () => {
  const { keys } = await (await csv(DELIVERIES)).advise();
  const flagged = keys.filter((key) => key.perDelivery);
  assert.deepEqual(flagged, [{ columns: ["msg_id"], duplicateRows: 0, duplicateRate: 0, perDelivery: true }]);
  const cells = (cell) => Array.from({ length: 999 }, (_, column) => cell(column)).join();
  const wide = await lines(`id,${cells((n) => `c${n}`)}`, 600, (row) => `${row % 500},${cells((n) => (row + n) % 9)}`);
  assert.ok((await wide.advise({ sample: true })).countedRows < 400);
  assert.equal((await wide.advise()).keys.find(({ columns }) => String(columns) === "id").duplicateRows, 100);
});

const LATE = `id,t\na,${minute(0)}\nb,${minute(30)}\nc,${minute(31)}\nd,${minute(12)}`;
const REPLAYED = `id,t\na,${minute(0)}\nb,${minute(20)}\nc,${minute(21)}\na,${minute(22)}`;
const stream = { batches: { rows: 1 }, eventTime: "t", delay: "5 minutes" };
const within = { strategy: "dropDuplicatesWithinWatermark", keys: ["id"], stream };
const latest = { strategy: "window", keys: ["order_id"], orderBy: [{ column: "updated_at", direction: "desc" }] };
const anti = { strategy: "antiJoin", keys: ["id"] };

// The first finding's kind, count, rows and number of fixes. Each fix must make it go away.
for (const [data, recipe, kind, count, rows, fixes, processed] of [
  [DELIVERIES, { keys: ["msg_id"] }, "deliveryId", 1, [1, 2], 1],
  [DELIVERIES, { keys: [] }, "deliveryId", 1, [1, 2], 1],
  [DELIVERIES, { keys: ["event_id", "kind"] }, "arbitrarySurvivors", 1, [1, 2], 1],
  [ORDERS, { keys: ["order_id", "status"], businessKey: ["order_id"] }, "wideKey", 2, [0, 3, 4, 5], 1],
  ["event_id,attempt,n\na,1,5\na,2,5\nb,1,5", { keys: ["event_id", "attempt"] }, "deliveryId", 1, [0, 1], 1],
  [ORDERS, latest, "arbitrarySurvivors", 1, [4, 5], 2],
  [ORDERS, { ...latest, function: "rank" }, "leakedRows", 2, [1, 2, 4, 5], 1],
  [WEATHER, { keys: ["station", "year", "month", "day", "hour"] }, "clockChange", 2, [1, 2, 4, 5], 1],
  [WEATHER, { keys: ["station", "observed_at"] }, "clockChange", 2, [1, 2, 4, 5], 0],
  [WEATHER, { keys: ["station"] }, "narrowKey", 4, [0, 1, 2, 3, 4, 5], 1],
  ["id,country\n1,SE\n2,SE\n3,NO", { keys: ["id", "country"] }, "idleKeyColumns", 1, [0, 1, 2], 1],
  ["id,name\n,Al\n1,Bo\n,Cy\n1,Bo\n,Di\n,Di", { keys: ["id"] }, "nullKeys", 2, [0, 2, 4, 5], 2],
  ["id,name\nNA,Al\n1,Bo\nNA,Cy", { keys: ["id"] }, "nullKeys", 1, [0, 2], 2],
  ["id,n\na,1\nb,2\na ,3", { keys: ["id"] }, "outerSpaces", 1, [0, 2], 1],
  ["id,n\na,1\nb,2\nA ,3", { keys: ["id"] }, "letterCase", 1, [0, 2], 1],
  ["id,n\né,1\nb,2\ne\u0301,3", { keys: ["id"] }, "unicodeForm", 1, [0, 2], 1],
  ["id,n\n007,1\n70,2\n7,3\n0,4\n00,5", { keys: ["id"] }, "leadingZeros", 2, [0, 2, 3, 4], 1],
  ["id,t\n1,12/30/2020\n2,2020-12-31T02:00:00Z\n3,01/02/2021", { keys: ["id"] }, "mixedTimes", 1, [1], 0],
  ["id,n\n1,a\n2,b\n2,b", anti, "leakedRows", 1, [1, 2], 1, "id\n1"],
  ["id,n\n1,a\n,b", anti, "nullKeys", 1, [1], 2, "id\n1"],
  ["id,n\nA,a\nb,b", anti, "nearMisses", 1, [0], 1, "id\na"],
  ["id,version\n1,2\n2,1", anti, "droppedUpdates", 1, [0], 2, "id,version\n1,1\n2,0\n2,1"],
  ["id,version\n1,1\n1,2\n2,1", anti, "droppedUpdates", 1, [0, 1], 1, "id\n1\n2"],
  [LATE, { keys: ["id"] }, undefined],
  [`${LATE}\ne,${minute(99)}`, { keys: ["id"] }, "outOfOrder", 1, [3], 0],
  [LATE, within, "lostKeys", 1, [3], 1],
  [REPLAYED, within, "leakedRows", 1, [0, 3], 1],
  [REPLAYED, { ...within, strategy: "mapGroupsWithState", timeout: "1 minute" }, "leakedRows", 1, [0, 3], 1],
  [REPLAYED, { ...within, strategy: "antiJoin", retention: "1 minute" }, "leakedRows", 1, [0, 3], 1],
  [REPLAYED, { ...within, strategy: "groupByFirst" }, "leakedRows", 1, [0, 3], 1],
]) {
  test(`first finding ${kind}: ${JSON.stringify(recipe)} on ${data.split("\n", 2).join(" / ")}`, async () => {
    const [table, options] = [await csv(data), { processed: processed && (await csv(processed)) }];
    const report = await check(table, recipe, options);
    const [first] = report.findings;
    if (!kind) return assert.equal(first, undefined);
    assert.deepEqual([first.kind, first.count, await rowsOf(report, first.rows)], [kind, count, rows]);
    assert.equal(first.fixes.length, fixes);
    for (const { label, change } of first.fixes) {
      const { findings } = await check(table, { ...recipe, ...change }, options);
      assert.ok(!findings.some((it) => it.kind === kind && it.severity === first.severity), label);
    }
  });
}

test("a stretch loaded twice is found, and steady duplicates are not taken for one", async () => {
  const twice = await check(await lines("id", 400, (n) => (n >= 200 && n < 240 ? n - 40 : n)), { keys: ["id"] });
  assert.equal(twice.findings[0].title, "40 duplicates lie together, in rows 201 to 240");
  const steady = await check(await lines("id", 400, (n) => (n % 10 === 9 ? n - 1 : n)), { keys: ["id"] });
  assert.deepEqual(
    steady.findings.map((finding) => finding.kind),
    ["exactCopies"],
  );
});

const find = (report, kind) => report.findings.find((finding) => finding.kind === kind);
// 2,000 payments, of which the 200 before row 1,201 are sent again.
const payments = (status = () => "paid") =>
  lines("offset,payment_id,status,event_time", 2200, (n) => {
    const id = n < 1200 ? n : n - 200;
    return `${n},p${id},${status(n)},${minute(id * 3)}`;
  });

test("a wider key comes before an ordering, unless that is by a time or a version", async () => {
  for (const [data, labels] of [
    ["id,qty\na,1\na,2\nb,1", ["Use every column as the key", "Keep the largest qty"]],
    ["id,city,n\na,Rome,1\na,Oslo,1\nb,Rome,1", ["Use id and city as the key", "Keep the largest city"]],
    ["id,version\na,1\na,2\nb,1", ["Keep the largest version"]],
    [`id,t\na,${minute(0)}\na,${minute(1)}\nb,${minute(1)}`, ["Keep the latest t"]],
  ]) {
    const { fixes } = find(await check(await csv(data), { keys: ["id"] }), "arbitrarySurvivors");
    assert.deepEqual(
      fixes.map((fix) => fix.label),
      labels,
    );
  }
});

test("a replay leads, with its exact rows, and updates aren't called one", async () => {
  const replay = await check(await payments(), { keys: ["payment_id"] });
  assert.equal(replay.findings[0].title, "200 duplicates lie together, in rows 1,201 to 1,400");
  assert.match(replay.findings[0].text, /9\.1% of the rows.*looks like a replay/);
  assert.equal(find(replay, "arbitrarySurvivors").severity, "note");
  assert.match(find(replay, "arbitrarySurvivors").text, /any of them will do/);
  const updates = await check(await payments((n) => (n < 1200 ? "new" : "paid")), { keys: ["payment_id"] });
  assert.doesNotMatch(find(updates, "cluster").text, /replay/);
  assert.equal(find(updates, "arbitrarySurvivors").severity, "problem");
});

test("rows without the narrower key don't repeat on it", async () => {
  const people = (more) =>
    lines("email,name,plan", 44, (n) =>
      n < 40 ? `u${n}@x.org,Name ${n % 9},free` : (more[n - 40] ?? `,Anon ${n},free`),
    );
  const table = await people([]);
  const { change } = find(await check(table, { keys: ["email"] }), "nullKeys").fixes[0];
  assert.deepEqual(change.keys, ["email", "name"]);
  assert.equal(find(await check(table, change), "wideKey"), undefined);
  const report = await check(await people(["u0@x.org,Other,free"]), change);
  const { count, rows } = find(report, "wideKey");
  assert.deepEqual([count, await rowsOf(report, rows)], [1, [0, 40]]);
});

test("the wider key that a finding offers draws no warning to go back, unless rows are versions", async () => {
  const orders = (day) => lines("order_id,qty,updated_at", 44, (n) => `o${n % 40},${1 + (n % 3)},${minute(day(n))}`);
  const lineItems = await orders((n) => (n % 40) >> 2);
  const { change } = find(await check(lineItems, { keys: ["order_id"] }), "arbitrarySurvivors").fixes[0];
  assert.deepEqual(change.keys, ["order_id", "qty"]);
  const { severity, fixes } = find(await check(lineItems, change), "wideKey");
  assert.deepEqual([severity, fixes], ["note", []]);
  const streamed = await check(lineItems, { keys: ["order_id"], stream: { batches: { rows: 44 } } });
  assert.deepEqual(
    find(streamed, "arbitrarySurvivors").fixes.map(({ change }) => change.keys),
    [["order_id", "qty"]],
  );
  assert.equal(find(await check(await orders((n) => n >> 2), change), "wideKey").severity, "warning");
});

test("dates that could be read two ways are still the ordering to offer", async () => {
  const table = await csv(`order_id,status,last_updated
    o-1,new,3/1/2024 9:00
    o-1,paid,3/2/2024 9:00
    o-2,new,3/2/2024 9:30`);
  const { fixes } = find(await check(table, { keys: ["order_id"] }), "arbitrarySurvivors");
  assert.deepEqual(
    fixes.map(({ label }) => label),
    ["Keep the latest last_updated"],
  );
});

test("in a stream, rows without a key are named, and don't stretch the advised delay", async () => {
  const ids = { 0: "", 1: "a", 12: "a", 300: "" };
  const table = await lines(
    "id,note,t",
    301,
    (n) => `${ids[n] ?? `id${n}`},note ${ids[n] === "a" ? 0 : n},${minute(n)}`,
  );
  const report = await check(table, within);
  const [nulls, leaks] = [find(report, "nullKeys"), find(report, "leakedRows")];
  assert.deepEqual([nulls.count, await rowsOf(report, nulls.rows)], [1, [0, 300]]);
  assert.deepEqual([leaks.count, leaks.fixes[0].label], [1, "Set the delay to 15 minutes"]);
});

test("a replay whose key lacks only a part is a leak, and its fix works", async () => {
  const table = await lines("id,variant,t", 200, (n) => `${n % 199 === 0 ? "o1," : `id${n},red`},${minute(n)}`);
  const keys = ["id", "variant"];
  for (const recipe of [
    { ...within, keys },
    { strategy: "antiJoin", keys, nullSafe: true, retention: "10 minutes", stream },
  ]) {
    const [{ change }] = find(await check(table, recipe), "leakedRows").fixes;
    assert.equal((await table.run({ ...recipe, ...change })).summary.leakedRows, 0);
  }
});

test("a rate outside the recipe's range is a finding", async () => {
  const table = await payments();
  const within = (max, per) => check(table, { keys: ["payment_id"], expectedRate: { min: 0, max, per } });
  const report = await within(0.1, { day: "event_time" });
  const [{ title, text, rows }] = report.findings;
  assert.equal(title, "1 of 5 days is outside the expected 0% to 10% of rows dropped");
  assert.match(text, /day 2024-03-03, with 200 of 680 rows dropped \(29\.4%\)/);
  assert.equal((await report.grid(rows)).rowCount, 680);
  assert.equal(find(await within(0.09), "unexpectedRate").count, 200);
  assert.equal(find(await within(0.1), "unexpectedRate"), undefined);
  assert.equal(find(await within(0.5, { day: "event_time" }), "unexpectedRate"), undefined);
  assert.match(find(await within(0.5, { day: "status" }), "unexpectedRate").title, /can't be compared/);
});

test("rows with a trimmed key aren't said to share it and differ in it", async () => {
  const text = async (data) =>
    find(await check(await csv(data), { keys: ["id"], match: { trim: true } }), "versions").text;
  assert.match(await text("id,n\na,1\na ,2"), /share id "a" but differ in n:/);
  assert.match(await text("id,n\na,1\na ,1"), /have one key, with two spellings of id: "a" and "a "/);
});

test("copies call for dropDuplicates, and versions for a window on their time", async () => {
  assert.equal((await check(await csv(DELIVERIES), { keys: ["event_id"] })).strategies[0].strategy, "dropDuplicates");
  const report = await check(await csv(ORDERS), { keys: ["order_id"] });
  assert.equal(report.headline, "3 of 6 rows (50%) are duplicates on order_id: 1 exact copy and 2 rows that differ.");
  assert.deepEqual(report.strategies[0].change, {
    strategy: "window",
    function: "row_number",
    orderBy: latest.orderBy,
  });
});

test("amounts are summed exactly, however long or written", async () => {
  const total = async (data, more) =>
    (await (await csv(data)).auditReport({ by: [], keys: ["id"], amount: "x", ...more })).total.amount;
  assert.deepEqual(await total("id,x\na,0.1\nb,0.2\nb,0.2\nc,NA"), { before: "0.5", after: "0.3", replayed: "0.2" });
  assert.equal((await total("id;x\na;1.234,56\nb;-1.300,00")).before, "-65.44");
  assert.equal((await total("id,x\na,99999999999999999999.01\na,1e-2")).before, "99999999999999999999.02");
  await assert.rejects(total("id,x\na,1e60\nb,1"), /38 digits/);
  await assert.rejects(total("id,x\na,1\nb,2\nc,oops"), { code: "unreadable-values" });
  assert.equal((await total("id,x\na,1\nb,2\nc,oops", { unreadable: "null" })).before, "3");
});

test("bad ranges and joins are refused, and a report closes with its result", async () => {
  const table = await csv(ORDERS);
  const result = await table.run({ strategy: "dropDuplicates", keys: [] });
  for (const range of [
    { min: 0, max: 5 },
    { min: 0.5, max: 0.1 },
    { min: 0, max: 1, per: { group: [] } },
  ]) {
    await assert.rejects(result.rates(range), { code: "invalid-recipe" });
    await assert.rejects(table.run({ ...result.recipe, expectedRate: range }), { code: "invalid-recipe" });
  }
  await assert.rejects(table.checkJoin(table, { keys: [] }), { code: "invalid-argument" });
  await assert.rejects(table.checkJoin(table, { keys: ["status"], rightKeys: ["x"] }), /In the right table/);
  const report = await result.check();
  await result.close();
  await assert.rejects(report.grid(report.findings[0].rows), { code: "closed" });
});

test("a join of ten billion rows is counted", async () => {
  const table = await lines("k,n", 100_000, (n) => `x,${n}`);
  const { relation, innerRows } = await table.checkJoin(table, { keys: ["k"] });
  assert.deepEqual([relation, innerRows], ["n:m", 1e10]);
});

test("of very many periods, those outside the range are listed", async () => {
  const table = await lines("id,g", 3001, (n) => `${Math.min(n, 2999)},g${Math.min(n, 2999)}`);
  const result = await table.run({ strategy: "dropDuplicates", keys: ["id"] });
  const { periods, periodCount, outsideCount } = await result.rates({ min: 0, max: 0.1, per: { group: ["g"] } });
  assert.deepEqual([periods.length, periodCount, outsideCount], [1000, 3000, 1]);
  assert.deepEqual(periods.find((period) => period.outside).period, ["g2999"]);
});
