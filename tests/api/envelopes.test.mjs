import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/engine.js";
import { changeLog, jsonLines, TOOLS, topic } from "./dumps.mjs";

const opened = (text) => open(new TextEncoder().encode(text), text.startsWith("CreateTime") ? { header: false } : {});
const offer = ({ offers }, name) => offers.find((offer) => offer.name === name).recipe;

async function removed(table, recipe) {
  const { rows, kept } = (await table.run(recipe)).summary;
  return rows - kept;
}

async function assertNoHazards(table, recipe) {
  const { findings } = await (await table.run(recipe)).check();
  const hazards = findings.filter(({ severity }) => severity !== "note");
  assert.deepEqual(
    hazards.map(({ title }) => title),
    [],
  );
  return findings;
}

for (const [tool, [payload]] of Object.entries(TOOLS)) {
  test(`${tool}: the payload's id is the event, and the partition and offset are the delivery`, async () => {
    const { text, replays } = topic({ tool });
    const table = await opened(text);
    const advice = await table.advise();
    const { anyRow, audit } = advice.firstSettings;
    const position = tool === "console" ? ["_c1", "_c2"] : ["partition", "offset"];
    assert.deepEqual(audit.identities, [position, [`${payload}.event_id`]]);
    assert.deepEqual([advice.keys[0].columns, advice.keys[0].duplicateRows], [[`${payload}.event_id`], replays]);
    assert.ok(
      advice.keys.slice(0, 4).some(({ columns, perDelivery }) => perDelivery && `${columns}` === `${position}`),
    );
    assert.equal(await removed(table, anyRow), replays);
    assert.equal(await removed(table, offer(advice, "One delivery")), 0);
    await assertNoHazards(table, anyRow);
  });

  if (tool === "rest") continue;
  test(`${tool}: a dump in partition chunks arrives by the broker's time`, async () => {
    const { text, replays } = topic({ tool, chunked: true });
    const table = await opened(text);
    const { stream, ...recipe } = (await table.advise()).firstSettings.stream;
    const run = async (batches) =>
      (await table.run({ ...recipe, stream: { ...stream, batches, delay: "1 minute" } })).summary;
    const { lostKeys, leakedRows, rows, kept, batches } = await run(stream.batches);
    assert.deepEqual([stream.eventTime, lostKeys, leakedRows, rows - kept], [`${payload}.event_time`, 0, 0, replays]);
    assert.ok(batches > 10 && batches < 60, `${batches} batches`);
    assert.ok((await run({ rows: 50 })).lostKeys > 400);
  });
}

test("a dump larger than the sample has its replays counted, under any name for its id", async () => {
  for (const id of ["event_id", "id", "click_id"]) {
    const table = await opened(topic({ events: 10_000, replays: 701, id, chunked: true }).text);
    assert.equal(await removed(table, (await table.advise({ sample: true })).firstSettings.anyRow), 701, id);
  }
});

test("tombstones are no copies of each other, and delete their keys from the compacted topic", async () => {
  const { text, replays } = topic({ tombstones: 9 });
  const table = await opened(
    `${text}${jsonLines([{ topic: "shop", partition: 0, offset: 9999, ts: 1714599600000, key: "gone", payload: null }])}`,
  );
  const advice = await table.advise();
  assert.equal(await removed(table, advice.firstSettings.anyRow), replays);
  assert.equal(advice.keys[0].differing, undefined);
  const keys = new Map(
    text
      .trim()
      .split("\n")
      .map(JSON.parse)
      .map(({ key, payload }) => [key, payload]),
  );
  const { kept, deleted } = (await table.run(offer(advice, "The compacted topic"))).summary;
  const live = [...keys.values()].filter(Boolean).length;
  assert.deepEqual([kept, deleted], [live, keys.size + 1 - live]);
});

test("where tombstones delete records, the offer that applies them leads, and the others say that they don't", async () => {
  const message = (n) => {
    const shipment = `ship-${(n * 7) % 30}`;
    const payload = n >= 145 ? null : JSON.stringify({ shipment, seq: n, status: ["packed", "sent"][n % 2] });
    return { topic: "t", partition: n % 3, offset: Math.floor(n / 3), ts: 1.767e12 + n * 2e4, key: shipment, payload };
  };
  const messages = Array.from({ length: 150 }, (_, n) => message(n));
  const table = await opened(jsonLines([...messages, ...messages.slice(5, 17)]));
  const { offers, firstSettings } = await table.advise();
  const [first, ...others] = offers.filter(({ recipe }) => recipe.orderBy);
  assert.deepEqual([first.name, ...others.map(({ name }) => name)], ["The compacted topic", "One record"]);
  assert.equal((await table.run(first.recipe)).summary.kept, 25);
  for (const { detail } of offers.filter((offer) => offer !== first)) assert.match(detail, /Tombstones stay/);
  assert.deepEqual(firstSettings.audit.identities, [["partition", "offset"], ["payload"]]);
  assert.equal((await table.auditReport({ keys: ["payload"] })).total.replays, 12);
});

test("a change log's deliveries all have an identity, and its stream can keep each row's latest change", async () => {
  const { text } = changeLog();
  const table = await opened(text);
  const advice = await table.advise();
  const { anyRow, audit, stream: keepsFirst, latestStream } = advice.firstSettings;
  const derived = await table.derive({ computed: anyRow.computed });
  assert.deepEqual(audit.identities[0], [...audit.identities[1], "ts_ms"]);
  assert.equal((await derived.auditReport({ keys: audit.identities[0] })).total.unkeyedRows, 0);

  const current = offer(advice, "Current state");
  const { computed, where, keys, deleteWhen } = current;
  const shared = { computed, where, keys, deleteWhen, stream: { ...latestStream.stream, delay: "30 days" } };
  // Either delivery of a change will do.
  const lines = text.split("\n");
  const keptBy = async (recipe) => Array.from(await (await table.run(recipe)).keptRows(), (row) => rowIn(lines[row]));
  const live = await keptBy(current);
  const missed = async (recipe) => {
    const emitted = new Set(await keptBy(recipe));
    return live.filter((row) => !emitted.has(row)).length;
  };
  const first = { ...keepsFirst, ...shared };
  assert.ok((await missed(first)) > 0);
  assert.equal(await missed({ ...latestStream, ...shared }), 0);
  const [best] = (await (await table.run(first)).check()).strategies;
  assert.equal(await missed({ ...first, ...best.change }), 0);
});

test("rows are copies if they differ in delivery fields inside a payload, but not in a member that no sample saw", async () => {
  const row = (n, more) => ({ event: { event_id: `e${n}`, kind: "ping", meta: { attempt: 1 }, ...more } });
  const rows = Array.from({ length: 30_000 }, (_, n) => (n % 50 === 9 ? row(n - 1, { meta: { attempt: 2 } }) : row(n)));
  const first = async () => (await (await opened(jsonLines(rows))).advise()).keys[0];
  assert.deepEqual(await first(), {
    columns: ["event.event_id"],
    duplicateRows: 600,
    duplicateRate: 0.02,
    perDelivery: false,
  });
  rows[20_059].event.refund = true;
  const { columns, duplicateRows } = await first();
  assert.deepEqual([columns, duplicateRows], [["event"], 0]);
});

test("a path is judged by its last members, and a parent is no key", async () => {
  const order = (n) => ({
    user: { id: `u${n % 40}` },
    order: { id: `o${n % 90}`, updated_at: new Date(1.7e12 + n * 9e4) },
  });
  const { keys, orderBy } = await (await opened(jsonLines(Array.from({ length: 120 }, (_, n) => order(n))))).advise();
  assert.ok(keys.every(({ columns }) => !columns.includes("user") && !columns.includes("order")));
  assert.deepEqual(keys.find(({ columns }) => `${columns}` === "order.id").keepLatest.orderBy, [
    { column: "order.updated_at", direction: "desc" },
  ]);
  assert.equal(orderBy[0].column, "order.updated_at");
});

test("a computed column is advised like any other", async () => {
  const rows = Array.from({ length: 60 }, (_, n) => `order ${n} of May,${n % 3}`);
  const table = await (
    await opened(`note,size\n${rows.join("\n")}`)
  ).derive({ computed: { order_id: "regexp_extract(note, '([0-9]+)', 1)" } });
  assert.deepEqual((await table.advise()).keys[0].columns, ["order_id"]);
});

const LOGS = {
  "PostgreSQL, after a snapshot": {},
  "PostgreSQL, with no snapshot": { read: 0 },
  "null lines for tombstones": { tombstones: true },
  "inside schema and payload": { wrap: "schema", tombstones: true },
  "inside a kcat dump": { wrap: "kcat", tombstones: true },
  "inside a kcat dump, with schemas": { wrap: "connect", tables: ["order_lines"] },
  flattened: { wrap: "flat" },
  "MySQL, across binlog files": { connector: "mysql" },
  "SQL Server": { connector: "sqlserver" },
  MongoDB: { connector: "mongodb", wrap: "kcat" },
  "a key that is not the first column": { connector: "mysql", tables: ["orders"] },
  "a key of two columns": { connector: "mysql", tables: ["order_lines"] },
  "several tables": { tables: ["customers", "orders", "order_lines"] },
  "a truncate": { connector: "mysql", truncate: 250 },
  "a truncate of one of several tables": { tables: ["customers", "orders"], truncate: 250 },
  "larger than the sample": { read: 3000, created: 2000, updates: 6000, deleted: 324, replays: 281 },
};

/** The source's row in a line of any of these logs. */
function rowIn(line) {
  let value = JSON.parse(line);
  while (value.payload) value = typeof value.payload === "string" ? JSON.parse(value.payload) : value.payload;
  if (value.__op) return JSON.stringify(value, (name, member) => (name.startsWith("__") ? undefined : member));
  return typeof value.after === "string" ? value.after : JSON.stringify(value.after);
}

for (const [name, options] of Object.entries(LOGS)) {
  test(`a change log has its replays counted and its current state offered: ${name}`, async () => {
    const { text, replays, state } = changeLog(options);
    const table = await opened(text);
    const advice = await table.advise({ sample: true });
    const { anyRow, audit } = advice.firstSettings;
    assert.equal(await removed(table, anyRow), replays);
    const derived = await table.derive({ computed: anyRow.computed });
    assert.equal((await derived.auditReport({ keys: audit.identities[1] })).total.replays, replays);
    await assertNoHazards(table, anyRow);

    const [lines, recipe] = [text.split("\n"), offer(advice, "Current state")];
    const kept = [...(await (await table.run(recipe)).keptRows())];
    assert.deepEqual(kept.map((row) => rowIn(lines[row])).sort(), state);
    const findings = await assertNoHazards(table, recipe);
    assert.equal(findings.find(({ kind }) => kind === "replays").count, replays);
  });
}

test("the current state is a recipe that a person would write", async () => {
  const advice = await (await opened(changeLog().text)).advise();
  assert.deepEqual(offer(advice, "Current state"), {
    strategy: "window",
    computed: { id: "coalesce(after.id, before.id)" },
    where: "op IN ('r', 'c', 'u', 'd')",
    keys: ["id"],
    function: "row_number",
    orderBy: ["source.lsn", "ts_ms"].map((column) => ({ column, direction: "desc" })),
    deleteWhen: "op = 'd'",
  });
});

test("a flattened log in a CSV file is known too, and a column that is only named op is not", async () => {
  const flat =
    "id,v,__deleted,__source_ts_ms\n1,a,false,1714550400000\n2,b,false,1714550401000\n1,a,true,1714550402000\n";
  const table = await opened(flat);
  assert.deepEqual([...(await (await table.run(offer(await table.advise(), "Current state"))).keptRows())], [1]);
  const sums = jsonLines([1, 2, 3].map((n) => ({ op: "add", after: { id: n } })));
  assert.deepEqual((await (await opened(sums)).advise()).offers, []);
});
