// The files that are timed: a seeded event log, in several shapes and formats. Each is made once, in the cache.
import { createWriteStream, existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import * as flechette from "@uwdata/flechette";
import { parquetWriteBuffer } from "hyparquet-writer";
import { cache } from "../../scripts/toolchain.mjs";

const folder = join(cache, "bench");

/** About one row in five repeats a recent `event_id`, and event times arrive up to 10 minutes out of order. */
function* events(rows) {
  let state = 1;
  const below = (n) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
  const pick = (items) => items[below(items.length)];
  const hex = () =>
    below(2 ** 32)
      .toString(16)
      .padStart(8, "0");
  const recent = [];
  for (let row = 0; row < rows; row++) {
    const id = recent.length > 0 && below(5) === 0 ? pick(recent) : `evt_${hex()}${hex()}`;
    recent[row % 5000] = id;
    const time = new Date(Date.UTC(2024, 2, 1) + row * 100 - below(600_000));
    const type = pick(["view", "click", "purchase", "refund"]);
    const consumer = pick(["analytics", "warehouse", "fraud", "billing", ""]);
    const note = pick(["", "", "ok", "retried by client", "gift, wrapped"]);
    yield {
      msg_id: row,
      event_id: id,
      user_id: `user_${below(50_000)}`,
      event_type: type,
      amount: (below(100_000) / 100).toFixed(2),
      event_time: time.toISOString().slice(0, 19).replace("T", " "),
      consumer,
      note,
    };
  }
}

const MORE_COLUMNS = Array.from({ length: 192 }, (_, column) => `c${column}`);
const PROSE = 'They wrote "please hurry", twice.\nThe parcel left the depot, late as usual. '.repeat(12);

/** What each shape does to an event. */
const SHAPES = {
  events: (event) => event,
  // A third of the log's ids, as a table of processed ids.
  processed: ({ msg_id, event_id }) => msg_id % 3 === 0 && { event_id },
  wide: (event) => {
    MORE_COLUMNS.forEach((name, column) => (event[name] = (event.msg_id * column) % 997));
    return event;
  },
  quoted: (event) => ({ ...event, note: PROSE + event.event_id }),
  integers: (event) => ({ ...event, event_id: parseInt(event.event_id.slice(4, 14), 16) }),
  distinct: (event) => ({ ...event, event_id: `evt_${event.msg_id}` }),
  same: (event) => ({ ...event, event_id: "evt_0" }),
};

function* csv(events, shape) {
  const field = (cell) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  let chunk;
  for (const event of events) {
    const row = SHAPES[shape](event);
    if (!row) continue;
    chunk ??= `${Object.keys(row)}\n`;
    chunk += `${Object.values(row).map(field)}\n`;
    if (chunk.length < 1 << 20) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

const TYPED = {
  msg_id: { convert: Number, arrow: flechette.int32(), parquet: "INT32" },
  amount: { convert: Number, arrow: flechette.float64(), parquet: "DOUBLE" },
  event_time: { convert: (text) => new Date(`${text}Z`), arrow: flechette.timestamp(), parquet: "TIMESTAMP" },
};
const TEXT = { convert: (text) => text || null, arrow: flechette.utf8(), parquet: "STRING" };

function typedColumns(events) {
  const rows = [...events];
  return Object.keys(rows[0]).map((name) => {
    const type = TYPED[name] ?? TEXT;
    return { name, type, data: rows.map((row) => type.convert(row[name])) };
  });
}

function* arrow(events) {
  const column = ({ name, type, data }) => [name, flechette.columnFromArray(data, type.arrow, { maxBatchRows: 65536 })];
  yield flechette.tableToIPC(flechette.tableFromColumns(typedColumns(events).map(column)), { format: "stream" });
}

function* parquet(events) {
  const columnData = typedColumns(events).map((column) => ({ ...column, type: column.type.parquet }));
  yield new Uint8Array(parquetWriteBuffer({ columnData }));
}

/** The file's path. Only CSV comes in every shape. */
export async function benchFile(rows, shape = "events", format = "csv") {
  const path = join(folder, `${shape}-${rows}.${format}`);
  if (existsSync(path)) return path;
  console.error(`Writing ${path}`);
  mkdirSync(folder, { recursive: true });
  await pipeline({ csv, arrow, parquet }[format](events(rows), shape), createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
  return path;
}
