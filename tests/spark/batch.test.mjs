import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "dedup-playground";
import {
  allowingTies,
  assertSameRows,
  cellsOf,
  freshPath,
  numbered,
  numbersOf,
  play,
  runBatch,
  runJob,
  saved,
  startServer,
} from "./harness.mjs";
import { orders, RECIPES } from "./strategies.mjs";

const server = startServer();
const files = orders(80);
const LANGUAGES = ["pyspark", "sql"];
const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
const byValue = (direction = "desc", more = {}) => ({
  strategy: "window",
  keys: ["id"],
  orderBy: [{ column: "v", direction, ...more }],
});

/** Spark must write the kept rows, cell for cell. */
async function sameCells(given, { languages = LANGUAGES, readsExport = [] } = {}) {
  const { table, result } = await play(given);
  const cells = (await cellsOf(table)).map((row) => JSON.stringify(row));
  for (const language of languages) {
    assert.equal((await result.codeReport(language)).readsExport !== null, readsExport.includes(language), language);
    const written = sorted(await runBatch(server, result, given, language));
    assert.deepEqual(
      written.filter((row) => !cells.includes(row)),
      [],
      language,
    );
    const rows = await allowingTies(
      result,
      written.map((row) => cells.indexOf(row)),
    );
    assert.deepEqual(
      rows.map((row) => cells[row]).sort(),
      [...(await result.keptRows())].map((row) => cells[row]).sort(),
      language,
    );
  }
  return result;
}

describe("strategies", () => {
  for (const [name, recipe] of Object.entries(RECIPES)) {
    test(name, async () => {
      const processed = recipe.strategy === "antiJoin" ? files.processed : undefined;
      const result = await sameCells({ input: files.input, processed, recipe });
      for (const language of LANGUAGES) {
        const [code, output] = [await result.code(language, { form: "snippet" }), freshPath()];
        await server("snippet", { code, language, frames: { df: files.input, processed }, output });
        await assertSameRows(result, await server("rows", { path: output }), language);
      }
    });
  }
  test("every column", () => sameCells({ input: files.unnumbered, recipe: { strategy: "dropDuplicates", keys: [] } }));
});

describe("awkward column names", () => {
  const inSql = ["a.b", "a`b", " order id ", "*", "select", "_rank", "row", "«keys»", "é{0}", "ID", "id"];
  const inPython = [...inSql, 'say """hi"""', "back\\", "two\nlines", "${env:HOME}", "x'; DROP TABLE t; --"];
  for (const [names, language] of [
    [inPython, "pyspark"],
    [inSql, "sql"],
  ]) {
    const header = names.map((name) => `"${name.replaceAll('"', '""')}"`).join();
    const line = (row) => names.map((_, column) => (column === 1 ? row : row % 2)).join();
    const input = saved(numbered([header, ...[0, 1, 2, 3, 4].map(line)]));
    const keys = names.filter((_, column) => column !== 1);
    for (const recipe of [
      { strategy: "dropDuplicates", keys },
      { strategy: "groupByFirst", keys, match: { trim: true } },
      { strategy: "window", keys, orderBy: [{ completeness: keys }, { column: names[1], direction: "desc" }] },
      { strategy: "antiJoin", keys, dedupeNew: true },
    ]) {
      const processed = recipe.strategy === "antiJoin" ? saved(`${header}\n${line(0)}\n`) : undefined;
      test(`${recipe.strategy} in ${language}`, () =>
        sameCells({ input, processed, recipe }, { languages: [language] }));
    }
  }
});

describe("numbers and times", () => {
  // Each list ascends, after any missing values. Every pair of neighbours shares a key, so one misread value shows.
  const COLUMNS = {
    "day first": [["n/a", "4/3/2024", "03/04/2024", "25/04/2024 9:05", "25/04/2024 10:00:30"]],
    "month first": [["1975-02-23T02:58:41.000Z", "12/31/2023 11:59 PM", "1/2/2024 12:30 AM", "1/2/2024 1:00 am"]],
    "month names": [["9 Sep 2024", "Sept 10, 2024", "10-Oct-24", "October 22nd, 2024 at 2:30 p.m.", "Nov 2024"]],
    zones: [
      [
        "2024-03-25T15:30+02:00",
        "25/Mar/2024:14:30:00 +0000",
        "Mon, 25 Mar 2024 10:31:00 EDT",
        "Mon Mar 25 14:32:00 UTC 2024",
        "20240325T143300Z",
        "25.03.2024 14:33:00,5",
        "2024-03-25T15:34:00.690+0100",
      ],
    ],
    "zones that are named twice": [["Mon Mar 25 2024 15:30:00 GMT+0100 (CET)", "2024-03-25 15:31:00 +0100 CET"]],
    "dotted clocks": [
      ["25.3.2024 14.30", "2024-03-25-14.31.00.000000", "25-MAR-24 02.32.00.5 PM", "14:33, 25 March 2024"],
    ],
    "compact dates": [["20240229", "202402290900", "20240229100000", "20240301"], { type: "time" }],
    "epoch seconds": [["999999999.5", "1700000000", "1700000000.25"], { type: "time" }],
    "epoch milliseconds": [["NA", "999999999999", "1700000000000"], { type: "time" }],
    "epoch nanoseconds": [["999999999999999999", "1700000000000000000", "1700000000000001000"], { type: "time" }],
    "decimal commas": [["−3,5 €", "9,5", "12,25 €", "1.234,5", "1 234,75"]],
    money: [[" NA ", "($12.50)", "-3", " $9", "$1,234.50"]],
    "long numbers": [["9", "12345678901234567890123", "12345678901234567890124"]],
    "infinities and exponents": [["NaN", "-inf", "1e-30", "9", "1E30", "Infinity"]],
    "unreadable numbers": [["1,5", "2", "10", "1,000.5"], { unreadable: "null", format: "decimalPoint" }],
    "unreadable times": [["2030", "2024-03-01", "2024-03-02", "3 Mar 2024"], { unreadable: "null", type: "time" }],
  };
  for (const [name, [values, more]] of Object.entries(COLUMNS)) {
    const pairs = values.slice(1).flatMap((value, id) => [`${id},"${values[id]}"`, `${id},"${value}"`]);
    test(name, async () => {
      const result = await sameCells({ input: saved(numbered(["id,v", ...pairs])), recipe: byValue("desc", more) });
      assert.equal(result.summary.superseded, values.length - 1);
    });
  }

  test("a value that tomorrow's file garbles fails the job", async () => {
    const { result } = await play({ input: saved("id,v\na,1\n"), recipe: byValue() });
    await assert.rejects(runBatch(server, result, { input: saved("id,v\na,1\na,oops\n") }), /CAST_INVALID_INPUT/);
    await assert.rejects(
      runBatch(server, result, { input: saved('id,v\n"a\nb",1\n') }),
      /FAILED_READ_FILE|MALFORMED_RECORD/,
    );
  });
});

describe("dialects", () => {
  const FILES = {
    "semicolons, a BOM and CRLF": ['\ufeffid;v;w\r\na;1;"x;y"\r\na;2;"q""r"\r\nb;1;c:\\\r\n'],
    "line breaks in cells": ['id,v,w\na,1,x\na,2,"two\nlines"\n'],
    "Excel's line break in a header cell": ['"order\nno",v,id\r\n1,1,a\r\n"2\r\n3",2,a\r\n4,3,a'],
    "a carriage return in a header cell": ['"order\r\nno",v,id\n1,1,a\n2,2,a\n'],
    "carriage returns as line ends": ['"order\nno",v,id\r1,1,a\r2,2,a\r'],
    "mixed line ends": ["id,v\r\na,1\na,2\r\nb,1\n\n"],
    "blank lines and short rows": ["id,v,w\na,1,x\n\n,,\n ,\t\na,2\n#b,1,y\n"],
    "a quoted null row among blank lines": ['id,v\na,1\n,\n"",\n'],
    "trailing separators": ["id,v\na,1,\na,2,\n"],
    "a space after each separator": ['id, v, w\na, 1, x\na, 2, "y, z"\n'],
    "backslash escapes": ['id,v,w\na,2,"say \\"hi\\", ok"\na,1,x\n', { options: { backslashEscapes: true } }],
    "blank and repeated names": [",id,v,w,w\n0,a,1,x,y\n1,a,2,x,z\n"],
    "windows-1252": [
      Buffer.from("id,v\n\xe9\x80,1\n\xe9\x80,2\n", "latin1"),
      { options: { encoding: "windows-1252" } },
    ],
    "UTF-16": [Buffer.from("\ufeffid\tv\r\né\t1\r\né\t2\r\n", "utf16le")],
    gzip: [gzipSync("id,v\na,1\na,2\n"), { ending: ".csv.gz" }],
    "JSON Lines": ['{"id":7,"v":15,"w":{"x":1}}\n\n{"id":"7","v":10,"w":[1]}\n{"id":"","v":1}\n{"v":1}\n'],
    "JSON numbers as they were written": [
      '{"id":1.10,"v":1e1,"w":{"x":[-0.50,"2.0\\""]}}\n\n{"id":1.1,"v":1}\n{"id":"1.1","v":2.50}\n',
    ],
    "the same in an array": ['\ufeff[\n {"id":1.10,"v":1},\n {"id":1.1,"v":2.0}\n]'],
    "JSON Lines with a tombstone": ['{"id":"a","v":1}\nnull\n{"id":"a","v":2}\n'],
    "a JSON array": ['[\n {"id":"a","v":1},\n {"id":"a","v":2}\n]'],
    "indented JSON": ['{\n "id":"a",\n "v":1\n}\n{\n "id":"a",\n "v":2\n}', { readsExport: LANGUAGES }],
    titles: ["Orders export\nMarch\n\nid,v,w\na,1,x\n,,\na,2,y\n", { readsExport: ["sql"] }],
    "Excel's separator line": ["sep=;\r\nid;v\r\na;1\r\na;2\r\n", { readsExport: ["sql"] }],
    "rows set aside": ["id,v\na,1\na,3,x\na,2\n", { options: { badRows: "setAside" }, readsExport: LANGUAGES }],
    "mixed line ends, some in cells": ['id,v\r\n"a\r\nb",1\n"a\nb",2\r\n', { readsExport: LANGUAGES }],
  };
  for (const [name, [content, { options, ending, readsExport } = {}]] of Object.entries(FILES))
    test(name, () => sameCells({ input: saved(content, ending), options, recipe: byValue() }, { readsExport }));

  test("1,000 columns", async () => {
    const line = (prefix) => Array.from({ length: 1000 }, (_, column) => prefix + (column + 1)).join();
    const recipe = { strategy: "window", keys: ["c1"], orderBy: [{ completeness: [], direction: "desc" }] };
    await sameCells(
      {
        input: saved([line("c"), line("x").replace("x2,", ","), line("x")].join("\n")),
        options: { header: true },
        recipe,
      },
      { languages: ["pyspark"] },
    );
  });

  test("no header", () =>
    sameCells({ input: saved("1,2\n1,3\n2,2\n"), recipe: { strategy: "dropDuplicates", keys: ["_c0"] } }));
});

describe("typed files", () => {
  const names = ["big", "unsigned", "score", "price", "flag", "day", "at", "local", "nanos", "label"];
  const by = (...columns) => columns.map((column) => ({ column, direction: "desc" }));
  for (const [ending, extra, readsExport] of [
    [".parquet", "tags", false],
    [".parquet", "fine", true],
    [".arrow", "fine", true],
  ]) {
    test(`${ending} with ${extra}`, async () => {
      const input = freshPath(ending);
      await server("write_typed", { path: input, names: [...names, extra], count: 90 });
      const processed = saved("big,score,price,at\n7,7,1.1,2024-03-01T10:00:00Z\n007,1.5,7.00,\n");
      for (const [index, recipe] of [
        { strategy: "window", keys: ["score", "label"], orderBy: by("nanos", "price", "big") },
        { strategy: "window", keys: ["big", "flag"], orderBy: by(extra, "score", "day", "unsigned", "local") },
        ...["big", "score", "price", "at"].map((key) => ({ strategy: "antiJoin", keys: [key] })),
      ].entries()) {
        const given = { input, recipe, processed: recipe.strategy === "antiJoin" ? processed : undefined };
        const { result } = await play(given);
        assert.equal((await result.codeReport("pyspark")).readsExport !== null, readsExport);
        assert.ok(result.summary.kept < 90);
        const rows = await runBatch(server, result, given, LANGUAGES[(index + Number(readsExport)) % 2]);
        await assertSameRows(result, rows, JSON.stringify(recipe));
      }
    });
  }
});

test("an edited table's job reads its export", async () => {
  const input = freshPath(".parquet");
  await server("write_typed", { path: input, names: ["big", "price", "at"], count: 30 });
  const changes = [
    { kind: "delete", row: 0 },
    { kind: "set", row: 3, column: "price", value: "100" },
  ];
  const table = await (await open(readFileSync(input))).edit(changes);
  const orderBy = ["price", "at"].map((column) => ({ column, direction: "desc" }));
  const result = await table.run({ strategy: "window", keys: ["big"], orderBy });
  assert.match(await result.code("pyspark"), /because the data was changed in the playground/);
  const kept = [...(await result.keptRows())].map((row) => row + 1);
  assert.deepEqual(numbersOf(await runBatch(server, result, {})), kept);
});

describe("the audit", () => {
  for (const audit of [
    { by: ["region", "status"], keys: ["id", "amount"] },
    { by: [], keys: ["id"] },
  ]) {
    test(`by ${audit.by.join() || "nothing"}`, async () => {
      const table = await open(readFileSync(files.input));
      const expected = (await table.audit(audit)).map((row) => [
        ...row.group,
        ...[row.deliveries, row.uniqueEvents, row.replays, row.unkeyedRows],
      ]);
      for (const language of LANGUAGES) {
        const [code, output] = [await table.auditCode(audit, language), freshPath()];
        if (language === "sql") await server("sql", { script: code, variables: { input: files.input, output } });
        else await runJob(server, code, files.input, output);
        assert.deepEqual(sorted((await server("rows", { path: output })).map(Object.values)), sorted(expected));
      }
    });
  }
});

describe("the rate alert", () => {
  // 25 March loses 1 row of 4, and 26 March 2 of 3.
  const lines = ["a,25/03/2024", "a,25/03/2024", "b,25/03/2024", "c,25/03/2024", ...Array(3).fill("d,26/03/2024")];
  const input = saved(numbered(["id,day", ...lines]));
  for (const [name, expectedRate, flagged] of [
    ["passes inside the range", { min: 0.4, max: 0.5 }, []],
    ["fails outside it", { min: 0, max: 0.4 }, ["7,4"]],
    ["names the day", { min: 0, max: 0.25, per: { day: "day" } }, ["2024-03-26,3,1"]],
    ["names the groups", { min: 0.1, max: 1, per: { group: ["id"] } }, ["b,1,1", "c,1,1"]],
  ]) {
    test(name, async () => {
      const { result } = await play({ input, recipe: { strategy: "dropDuplicates", keys: ["id"], expectedRate } });
      const args = [input, freshPath()];
      await runJob(server, await result.code("pyspark"), ...args);
      const path = saved(await result.code("pyspark", { form: "rateAlert" }), ".py");
      const { status, printed } = await server("job", { path, args });
      const shown = printed.match(/^\|.*/gm)?.slice(1) ?? [];
      assert.deepEqual(shown.map((line) => line.replaceAll(" ", "").split("|").slice(1, -2).join()).sort(), flagged);
      assert.equal(status !== null, flagged.length > 0);
    });
  }
});
