// Seeded jobs that mix formats, dialects, spellings and every setting of a recipe.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { chooser, freshPath, saved } from "./harness.mjs";

const COLUMNS = ["batch", "id", "region", "amount", "at", "op", "note", "doc", "n"];
const START = Date.UTC(2024, 2, 30, 23, 58);
const two = (number) => String(number).padStart(2, "0");

const TIMES = [
  (time) => time.toISOString(),
  (time) => time.toISOString().slice(0, 19).replace("T", " "),
  (time) => new Date(+time + 7_200_000).toISOString().replace(".000Z", "+02:00"),
  (time) => `${time.getUTCDate()}/${two(time.getUTCMonth() + 1)}/2024 ${time.toISOString().slice(11, 19)}`,
  (time) => String(+time),
];
const AMOUNTS = [
  (amount) => String(amount),
  (amount) => amount.toLocaleString("en-US", { minimumFractionDigits: 2 }),
  (amount) => amount.toLocaleString("de-DE", { minimumFractionDigits: 2 }),
];

function rowsOf(choose, count) {
  const row = (_, n) => {
    const batch = Math.floor((3 * n) / count);
    const seconds = choose([0, 10, 20, 50, -70, 10, null]);
    return {
      batch,
      id: choose(["7", "007", "a", "A", " a", "é", "b", null]),
      region: choose(["eu", "eu", "us", null]),
      amount: choose([9, 10, 999, 1200.5, -3, null]),
      at: seconds === null ? null : new Date(START + (batch * 60 + seconds) * 1000),
      op: choose(["c", "u", "u", "d", null]),
      note: choose(["plain", 'a "quote"', "a, b; c|d", "two\nlines", null, null]),
      doc: choose([1, 1, 1, 0]) ? { user: { id: choose([1, 2, 10, null]) }, tag: choose(["x", "X", "y"]) } : null,
      n,
    };
  };
  return Array.from({ length: count }, row);
}

/** Each gives a function from rows to a file's content. */
const FORMATS = {
  csv(choose) {
    const [separator, end, quotesAll] = [choose([",", ";", "\t", "|"]), choose(["\n", "\r\n"]), choose([true, false])];
    const [time, amount, hasBreaks] = [choose(TIMES), choose(AMOUNTS), choose([true, false])];
    const spell = {
      at: time,
      amount,
      doc: JSON.stringify,
      note: (note) => (hasBreaks ? note : note.replace("\n", " ")),
    };
    const field = (text) =>
      quotesAll || /["\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
    const line = (row) => COLUMNS.map((name) => (row[name] === null ? "" : field((spell[name] ?? String)(row[name]))));
    return (rows) => [COLUMNS, ...rows.map(line)].map((cells) => cells.join(separator) + end).join("");
  },
  json(choose) {
    const [time, isText, isArray] = [choose(TIMES), choose([true, false]), choose([true, false, false])];
    const object = (row) =>
      JSON.stringify({
        ...row,
        at: row.at && time(row.at),
        doc: row.doc && isText ? JSON.stringify(row.doc) : row.doc,
      });
    return (rows) => (isArray ? `[${rows.map(object).join(",\n")}]` : rows.map(object).join("\n"));
  },
  parquet(choose, server) {
    const types = {
      amount: choose(["double", "decimal"]),
      at: choose(["instant", "local", "millis"]),
      doc: choose(["struct", "text"]),
    };
    return async (rows) => {
      const path = freshPath(".parquet");
      await server("write_mixed", { path, rows, types });
      return readFileSync(path);
    };
  },
};

const ENCODINGS = [
  { encode: (content) => content },
  { encode: (text) => `\ufeff${text}` },
  { encode: (text) => Buffer.from(text, "latin1"), options: { encoding: "windows-1252" } },
];

const COMPUTED = [
  "lower(trim(id))",
  "concat_ws('|', id, region)",
  "coalesce(doc.tag, region)",
  "cast(doc.user.id AS int) % 2",
];
const CONDITIONS = [
  "op <> 'd'",
  "op = 'd'",
  "region IN ('eu', NULL)",
  "amount > 9.5",
  "doc.user.id >= 2",
  "note LIKE '%\"%'",
  "k IS NOT NULL",
  "at >= timestamp '2024-03-30 23:59:00'",
];

function recipeOf(choose, strategy, isStream) {
  const sometimes = (setting) => choose([setting, {}]);
  const keys = choose([["id"], ["id", "region"], ["k"], ["doc.user.id"], ["doc.tag", "k"], ["id", "at"], ["amount"]]);
  const term = () => ({
    ...choose([
      { column: "at" },
      { column: "amount" },
      { column: "doc.user.id" },
      { completeness: ["note", "doc.tag"] },
    ]),
    direction: choose(["asc", "desc"]),
  });
  const withNulls = (term) => (term.column ? { ...term, ...sometimes({ nulls: choose(["first", "last"]) }) } : term);
  const orderBy = [withNulls(term()), withNulls(term()), { column: "n" }];
  const own = {
    window: choose([{ orderBy }, { function: "rank", orderBy: orderBy.slice(0, 1) }]),
    fillGaps: { orderBy },
    antiJoin: {
      nullSafe: choose([true, false]),
      ...choose([{}, { dedupeNew: true }, { dedupeNew: true, orderBy }]),
      ...sometimes({ retention: "30 seconds" }),
    },
    mapGroupsWithState: { keep: choose(["first", "latest"]), timeout: "20 seconds" },
  };
  return {
    strategy,
    computed: { k: choose(COMPUTED) },
    keys,
    ...own[strategy],
    ...sometimes({ match: choose([{ trim: true }, { trim: true, ignoreCase: true }]) }),
    ...sometimes({ where: choose(CONDITIONS) }),
    ...sometimes({ deleteWhen: choose(CONDITIONS) }),
    ...sometimes({ nullKeys: "keep" }),
    ...(isStream && {
      stream: { batches: { column: "batch" }, eventTime: "at", delay: "15 seconds", idleBatches: false },
    }),
  };
}

const BATCH = ["dropDuplicates", "window", "fillGaps", "groupByFirst", "antiJoin"];
const STREAM = ["dropDuplicates", "dropDuplicatesWithinWatermark", "groupByFirst", "mapGroupsWithState", "antiJoin"];

/** Any ten seeds in a row have every strategy, in a batch and in a stream. */
export function mixedJob(seed, server) {
  // Seeds that are close would start with the same choices.
  const choose = chooser(createHash("sha256").update(`${seed}`).digest().readUInt32BE() >>> 2);
  const [isStream, strategy] = [seed % 10 >= BATCH.length, [...BATCH, ...STREAM][seed % 10]];
  const format = Object.keys(FORMATS)[seed % 3];
  const [write, rows, recipe] = [
    FORMATS[format](choose, server),
    rowsOf(choose, 36),
    recipeOf(choose, strategy, isStream),
  ];
  const { encode, options } = format === "csv" ? choose(ENCODINGS) : ENCODINGS[0];
  const hasProcessed = strategy === "antiJoin" && (!isStream || choose([true, false]));
  if (hasProcessed) recipe.processedKeys = recipe.keys.map((name) => (name === "k" ? "id" : name));
  async function files() {
    const batches = [];
    for (const batch of isStream ? [0, 1, 2] : [])
      batches.push(encode(await write(rows.filter((row) => row.batch === batch))));
    const processed = hasProcessed ? saved(await write(rows.slice(0, 4))) : undefined;
    return { input: saved(encode(await write(rows))), options, batches, processed };
  }
  return { name: `${format}, ${strategy}${isStream ? " in a stream" : ""}`, recipe, files };
}
