// Seeded Kafka dumps and Debezium change logs, each with what is true of it.
const START = Date.UTC(2024, 4, 1, 8);

function random(seed) {
  return (below) => ((seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0) % 0x7fff_fff1) % below;
}

export const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n") + "\n";

/** Gives `{ key, value, at }` messages their partitions and offsets. With `chunked`, each partition comes whole. */
function published(messages, chunked) {
  const ends = [0, 0, 0];
  const records = messages.map((message) => {
    const partition = [...message.key].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % ends.length;
    return { ...message, partition, offset: ends[partition]++ };
  });
  return chunked ? records.toSorted((a, b) => a.partition - b.partition) : records;
}

const text = (value) => value && JSON.stringify(value);
const withSchema = (payload) =>
  payload && { schema: { type: "struct", fields: [{ field: "id" }], optional: false, version: 1 }, payload };

/** How each tool writes a record, and the name under which its payload is found. */
export const TOOLS = {
  kcat: [
    "payload",
    ({ partition, offset, at, key, value }) => ({
      topic: "shop",
      partition,
      offset,
      tstype: "create",
      ts: at,
      broker: 1 + (offset % 2),
      key,
      payload: text(value),
    }),
  ],
  connect: [
    "payload.payload",
    ({ partition, offset, at, key, value }) => ({
      topic: "shop",
      partition,
      offset,
      tstype: "create",
      ts: at,
      key,
      payload: text(withSchema(value)),
    }),
  ],
  rest: ["value", ({ partition, offset, key, value }) => ({ topic: "shop", key, value, partition, offset })],
  spark: [
    "value",
    ({ partition, offset, at, key, value }) => ({
      key,
      value: text(value),
      topic: "shop",
      partition,
      offset,
      timestamp: new Date(at).toISOString(),
      timestampType: 0,
    }),
  ],
  console: [
    "_c4",
    ({ partition, offset, at, key, value }) =>
      [`CreateTime:${at}`, `Partition:${partition}`, `Offset:${offset}`, key, JSON.stringify(value)].join("\t"),
  ],
};

function dump(tool, messages, chunked) {
  const rows = published(messages, chunked).map(TOOLS[tool][1]);
  return tool === "console" ? `${rows.join("\n")}\n` : jsonLines(rows);
}

/** Clicks keyed by user, of which `replays` are sent again within seconds, and `tombstones` forget a user. */
export function topic({
  tool = "kcat",
  events = 1000,
  replays = 70,
  tombstones = 0,
  id = "event_id",
  chunked = false,
} = {}) {
  const pick = random(events + replays);
  const messages = Array.from({ length: events }, (_, n) => {
    const [user, happened] = [`u${pick(events / 10)}`, START + n * 2000 + pick(1500)];
    const value = {
      [id]: `e-${(n * 7919).toString(16)}`,
      user: { id: user },
      page: `/p/${pick(9)}`,
      event_time: new Date(happened).toISOString(),
    };
    return { key: user, value, at: happened + 20 + pick(900) };
  });
  const again = Array.from({ length: replays }, (_, n) => messages[Math.floor((n * events) / replays)]);
  messages.push(...again.map((message) => ({ ...message, at: message.at + 1000 + pick(20_000) })));
  for (let n = 0; n < tombstones; n++) messages.push({ key: `u${n % 3}`, value: null, at: START + n * 60_000 + 5 });
  return {
    text: dump(
      tool,
      messages.toSorted((a, b) => a.at - b.at),
      chunked,
    ),
    rows: messages.length,
    replays,
  };
}

const lsn = (n) => `00000027:${n.toString(16).padStart(8, "0")}:0003`;
const POSITIONS = {
  postgresql: (n) => ({ schema: "public", txId: 500 + n, lsn: 9_999_000 + n * 8, sequence: `[null,"${n}"]` }),
  mysql: (n) => ({
    server_id: 1,
    file: `mysql-bin.${String(9 + Math.floor(n / 300)).padStart(6, "0")}`,
    pos: 4 + Math.floor((n % 300) / 2) * 90,
    row: n % 2,
  }),
  sqlserver: (n) => ({
    schema: "dbo",
    change_lsn: n > 0 ? lsn(n) : null,
    commit_lsn: lsn(n - (n % 2)),
    event_serial_no: n > 0 ? 1 : null,
  }),
  mongodb: (n) => ({ ts_ms: START + Math.floor(n / 4) * 1000, ord: (n % 4) + 1 }),
};

const TABLES = {
  customers: [["id"], (n, pick) => ({ id: n + 1, email: `c${n}@example.com`, tier: pick(4) })],
  orders: [["order_id"], (n, pick) => ({ customer_id: pick(9), order_id: `o${n}`, tier: pick(4) })],
  order_lines: [["order_id", "line_no"], (n, pick) => ({ order_id: `o${n >> 2}`, line_no: n % 4, tier: pick(4) })],
};

/**
 * A snapshot of `read` rows, then `created` more, with updates and `deleted` deletes. The connector restarts and sends
 * `replays` changes again. `state` is the rows that exist at the end, as JSON.
 */
export function changeLog({
  connector = "postgresql",
  tables = ["customers"],
  read = 40,
  created = 200,
  updates = 300,
  deleted = 32,
  replays = 28,
  truncate,
  wrap = "bare",
  tombstones = false,
} = {}) {
  const pick = random(created + updates);
  const [live, changes, made] = [[], [], Object.fromEntries(tables.map((table) => [table, 0]))];
  const emit = (op, table, before, after) => {
    const n = op === "r" ? 0 : changes.length + 1;
    const source = {
      version: "2.7.0.Final",
      connector,
      name: "shop",
      ts_ms: START + n * 500,
      snapshot: String(op === "r"),
      db: "shop",
      [connector === "mongodb" ? "collection" : "table"]: table,
      ...POSITIONS[connector](n),
    };
    const key = Object.fromEntries(TABLES[table][0].map((name) => [name, (after ?? before)?.[name]]));
    changes.push({ key, before: connector === "mongodb" ? null : before, after, source, op });
  };
  const ops = [..."c".repeat(created), ..."u".repeat(updates), ..."d".repeat(deleted)];
  const shuffled = ops.map((op) => [pick(1e6), op]).sort(([a], [b]) => a - b);
  for (const [at, op] of [..."r".repeat(read), ..."c".repeat(20), ...shuffled.map(([, op]) => op)].entries()) {
    if (at === truncate) {
      live.splice(0, live.length, ...live.filter(({ table }) => table !== tables[0]));
      emit("t", tables[0], null, null);
    }
    if ("rc".includes(op) || live.length === 0) {
      const table = tables[at % tables.length];
      live.push({ table, row: TABLES[table][1](made[table]++, pick) });
      emit(op === "r" ? op : "c", table, null, live.at(-1).row);
      continue;
    }
    const place = pick(live.length);
    const { table, row } = live[place];
    // By default PostgreSQL logs only the key of a row that was there.
    const isKey = (name) => connector !== "postgresql" || TABLES[table][0].includes(name);
    const before = Object.fromEntries(Object.entries(row).map(([name, value]) => [name, isKey(name) ? value : null]));
    if (op === "d") live.splice(place, 1);
    else live[place] = { table, row: { ...row, tier: pick(4) } };
    emit(op, table, op === "u" && connector === "postgresql" ? null : before, op === "d" ? null : live[place].row);
  }
  const restart = Math.floor(changes.length * 0.7);
  changes.splice(restart, 0, ...changes.slice(restart - replays, restart));

  const messages = changes.flatMap(({ key, ...change }, n) => {
    const at = START + n * 500 + 40_000;
    const { before, after, source, op } = change;
    const flat = {
      ...(after ?? before),
      __op: op,
      __lsn: source.lsn,
      __source_ts_ms: source.ts_ms,
      __ts_ms: at,
      __deleted: String(op === "d"),
    };
    const value =
      wrap === "flat" ? flat : { ...change, after: connector === "mongodb" ? text(after) : after, ts_ms: at };
    return [value, ...(tombstones && op === "d" ? [null] : [])].map((value) => ({ key: text(key), value, at }));
  });
  const values = messages.map(({ value }) => (wrap === "schema" ? withSchema(value) : value));
  return {
    text: wrap in TOOLS ? dump(wrap, messages, true) : jsonLines(values),
    rows: messages.length,
    replays,
    state: live.map(({ row }) => JSON.stringify(row)).sort(),
  };
}
