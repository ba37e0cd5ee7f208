// Each format, read back by our own readers. tests/spark/exports.test.mjs has pyarrow, openpyxl and Spark read them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { open, runCode } from "dedup-playground";
import { random } from "./realistic-tables.mjs";
import { csv, openAll, parquet } from "./typed-files.mjs";

const byId = { strategy: "dropDuplicates", keys: ["id"] };
const fixture = (name) => readFileSync(new URL(`files/${name}`, import.meta.url));
const run = async (data, recipe = byId) => (await open(Buffer.from(data))).run(recipe);
const textOf = async (result, format, options) => (await result.export({ format, ...options })).text();
const lines = (...objects) => objects.join("\n") + "\n";
const typesOf = (table) => table.columns.map(({ name, type }) => `${name} ${type}`).join(", ");

async function cellsOf(table) {
  const rows = await (await table.grid()).window([0, table.rowCount], [0, table.columns.length]);
  return rows.map(({ cells }) => cells);
}

test("seeded tables come back from every format with the same cells", async () => {
  const { pick, int } = random(14);
  const words = [
    "007",
    "7",
    "1.10",
    "=1+1",
    " x ",
    'q"r',
    "a;b,c",
    "two\nlines",
    "é😀",
    "\\",
    "null",
    "\u0001",
    "_x0041_",
  ];
  const makers = {
    string: () => pick(words),
    bigint: () => pick([0n, -7n, 2n ** 53n + 1n, -(2n ** 63n)]),
    int: () => pick([1, -5, 2 ** 31 - 1]),
    double: () => pick([0.1, -2.5, 1e-7]),
    boolean: () => pick([true, false]),
    date: () => new Date(pick(["2024-02-29", "1969-07-20"])),
  };
  for (let round = 0; round < 8; round++) {
    const ids = Array.from({ length: 12 }, () => `k${int(0, 7)}`);
    const column = (type) => [type, [type, ids.map((_, row) => (row > 0 && int(0, 4) === 0 ? null : makers[type]()))]];
    const table = await open(parquet({ id: ["string", ids], ...Object.fromEntries(Object.keys(makers).map(column)) }));
    const [result, cells] = [await table.run(byId), await cellsOf(table)];
    const kept = Array.from(await result.keptRows(), (row) => cells[row]);
    for (const format of ["csv", "jsonLines", "json", "parquet", "arrow", "xlsx"]) {
      const options = format === "xlsx" ? { sheet: "Kept" } : {};
      const again = await open(await result.export({ format }), options);
      assert.deepEqual(await cellsOf(again), kept, `${format}, round ${round}`);
      if (["parquet", "arrow"].includes(format)) assert.equal(typesOf(again), typesOf(table));
    }
  }
});

describe("JSON", () => {
  test("objects come back as they came", async () => {
    const kept = [
      '{"id":1,"big":12345678901234567890123,"price":1.10,"ok":true,"note":null}',
      '{"note":"\\u00e9\\ud83d","id":2,"user":{"z": 1, "a": [NaN]}}',
      '{"id":"3","price":1e3,"ok":"true"}',
    ];
    const result = await run(lines(...kept, '{"id":1}'));
    assert.equal(await textOf(result, "jsonLines"), lines(...kept));
    assert.equal(await textOf(result, "json"), `[\n${kept.join(",\n")}\n]\n`);
    assert.equal(await textOf(await run('{"id":1}'), "jsonLines", { rows: "dropped" }), "");
  });

  test("an object that spanned lines is on one", async () => {
    const result = await run(JSON.stringify([{ id: 1, user: { tags: [" a ", "b\nc"] } }], null, 2));
    assert.equal(await textOf(result, "jsonLines"), lines('{"id":1,"user":{"tags": [" a ","b\\nc"]}}'));
  });

  test("a filled gap keeps its place, and computed columns and verdicts follow", async () => {
    const recipe = { strategy: "fillGaps", keys: ["id"], orderBy: [{ column: "v", direction: "desc" }] };
    const data = lines('{"id":1,"v":1,"a":{"x":1},"b":7}', '{"a":null,"v":2,"id":1}');
    const result = await run(data, { ...recipe, computed: { m: "map('k', v * 1.5D)" } });
    assert.equal(await textOf(result, "jsonLines"), lines('{"a":{"x":1},"v":2,"id":1,"b":7}'));
    const [, last] = (await textOf(result, "jsonLines", { computed: true, rows: "all" })).split("\n");
    assert.match(last, /"b":7,"m":\{"k":3\.0\},"dedup_row":2,.*"dedup_related_row":null,"dedup_arbitrary":false\}$/);
  });

  test("typed values are valid JSON, and a CSV's text stays text", async () => {
    const at = ["micros", [new Date("2024-03-01T10:00:00Z"), null]];
    const typed = await run(parquet({ id: ["double", [NaN, -Infinity]], at, price: ["money", [10.5, 0]] }));
    assert.equal(
      await textOf(typed, "jsonLines"),
      lines('{"id":"NaN","at":"2024-03-01T10:00:00Z","price":10.50}', '{"id":"-Infinity","at":null,"price":0.00}'),
    );
    assert.equal(await textOf(await run("id,v\n007,\n"), "jsonLines"), lines('{"id":"007","v":null}'));
  });
});

describe("Parquet", () => {
  const reopened = async (result, options) => open(await result.export({ format: "parquet", ...options }));

  test("JSON gets the types that Spark infers, unless one would lose something", async () => {
    const table = await reopened(
      await run(
        lines(
          '{"id":1,"x":1,"ok":true,"user":{"n":1},"mixed":1,"long":9007199254740993,"blank":"","hollow":{}}',
          '{"id":2,"x":2.5,"user":{"tags":["a"]},"mixed":"a","long":0.5,"blank":1}',
        ),
      ),
    );
    assert.equal(
      typesOf(table),
      "id integer, x float, ok boolean, user nested, mixed text, long text, blank text, hollow text",
    );
    const [first] = await cellsOf(table);
    assert.deepEqual(first, ["1", "1.0", "true", '{"n":1,"tags":null}', "1", "9007199254740993", "", "{}"]);
  });

  test("nested JSON stays text where Spark's type would lose a part of it", async () => {
    const data = lines('{"id":1,"a":{"n":[1,""]},"b":[0.5,9007199254740993],"c":[0.10000000000000001]}');
    assert.equal(typesOf(await reopened(await run(data))), "id integer, a text, b text, c nested");
  });

  test("computed columns come on request, in their types", async () => {
    const computed = { n: "cast(id as int)", day: "to_date('2024-03-01')", pair: "named_struct('a', array(id))" };
    const result = await run("id\n007\n", { ...byId, computed });
    assert.equal(typesOf(await reopened(result)), "id text");
    const table = await reopened(result, { computed: true });
    assert.equal(typesOf(table), "id text, n integer, day date, pair nested");
    assert.deepEqual(await cellsOf(table), [["007", "7", "2024-03-01", '{"a":["007"]}']]);
    assert.match(await textOf(result, "csv", { computed: true }), /^id,n,day,pair\n007,7,2024-03-01,/);
  });

  test("files of differing types meet in the type that holds them all", async () => {
    const day = new Date("2024-03-01");
    const files = {
      "a.parquet": parquet({ id: ["int", [1]], x: ["int", [7]], at: ["date", [day]], long: ["double", [0.5]] }),
      "b.parquet": parquet({
        id: ["bigint", [2n]],
        x: ["double", [0.5]],
        at: ["millis", [new Date("2024-03-01T10:00:00Z")]],
        long: ["bigint", [2n ** 53n + 1n]],
      }),
    };
    const table = await reopened(await (await openAll(files)).run(byId));
    assert.equal(typesOf(table), "id integer, x float, at timestamp, long text, source text");
    assert.deepEqual(await cellsOf(table), [
      ["1", "7.0", "2024-03-01 00:00:00", "0.5", "a.parquet"],
      ["2", "0.5", "2024-03-01 10:00:00", "9007199254740993", "b.parquet"],
    ]);
  });

  test("a folder gives its partition columns, and its files' names only beside the verdicts", async () => {
    const part = parquet({ id: ["int", [1]] });
    const folder = await openAll({ "t/dt=2024-03-01/n=1/a.parquet": part, "t/dt=2024-03-02/n=2/a.parquet": part });
    const result = await folder.run(byId);
    assert.equal(typesOf(await reopened(result)), "id integer, dt date, n integer");
    assert.match(await textOf(result, "csv", { rows: "all" }), /^id,dt,n,source,dedup_row/);
  });

  test("an edited table keeps the types of the columns that were not edited", async () => {
    const table = await open(parquet({ id: ["int", [1, 2]], at: ["nanos", [1n, 2n]], v: ["int", [1, 2]] }));
    const edited = await table.edit([
      { kind: "delete", row: 0 },
      { kind: "set", row: 0, column: "v", value: "x" },
    ]);
    const again = await reopened(await edited.run(byId));
    assert.equal(typesOf(again), "id integer, at timestamp, v text");
    assert.deepEqual(await cellsOf(again), [["2", "1970-01-01 00:00:00.000000002", "x"]]);
  });
});

describe("Excel", () => {
  const sheetOf = async (result, sheet) => open(await result.export({ format: "xlsx" }), { sheet });

  test("a CSV's column is typed only if nothing in it is lost", async () => {
    const result = await run(
      csv(
        "id,code,long,price,version,day,at,fine",
        "1,007,1234567890123456,1.50,1.1,2024-03-01,2024-03-01T10:00:00Z,2024-03-01 10:00:00.000001",
        "2,12,1,-2.25,1.10,2024-03-02,2024-03-01T10:00:00.250Z,2024-03-01 10:00:00",
      ),
    );
    assert.equal(
      typesOf(await sheetOf(result, "Kept")),
      "id integer, code text, long text, price float, version text, day date, at timestamp, fine text",
    );
  });

  test("the second sheet says why each row was dropped", async () => {
    const [row] = await cellsOf(await sheetOf(await run("id,v\na,x\na,x\n"), "Dropped"));
    assert.deepEqual(row.slice(0, 5), ["a", "x", "2", "duplicate", "copy of 1"]);
    assert.match(row[5], /row 1/i);
  });

  test("rows past a sheet's end go on in the next", async () => {
    const result = await run(
      csv(
        "id",
        Array.from({ length: 2 ** 20 + 1 }, (_, row) => row),
      ),
    );
    assert.deepEqual(await cellsOf(await sheetOf(result, "Kept 2")), [["1048575"], ["1048576"]]);
  });

  test("a cell that Excel can't hold is refused by its place", async () => {
    const result = await run(csv("id,note", "a,short", `b,${"😀".repeat(16_384)}`));
    const message = /row 2, the column "note" has 32,768 characters/;
    await assert.rejects(result.export({ format: "xlsx" }), { code: "too-large", message });
  });
});

test("CSV takes the separator that came in", async () => {
  const text = 'id;v\n1;1,50\n2;"a;b"\n';
  const result = await run(text);
  assert.equal(await textOf(result, "csv", { delimiter: ";" }), text);
  await assert.rejects(textOf(result, "csv", { delimiter: '"' }), { code: "invalid-argument" });
});

test("code's output has the code's types", async () => {
  const source = "SELECT a.id, b.id, count(*) AS n, array(1.5) AS l FROM t a JOIN t b ON a.id = b.id GROUP BY 1, 2";
  const code = await runCode(source, { language: "sql", tables: { t: await open(csv("id", "a", "a")) } });
  const table = await open(await code.exportOutput({ format: "parquet" }));
  assert.equal(typesOf(table), "id0 text, id1 text, n integer, l nested");
  assert.equal(
    await (await code.exportOutput({ format: "jsonLines" })).text(),
    lines('{"id0":"a","id1":"a","n":4,"l":[1.5]}'),
  );
  assert.deepEqual(await cellsOf(await open(await code.exportOutput({ format: "xlsx" }))), [["a", "a", "4", "[1.5]"]]);
  await assert.rejects(code.exportOutput({ format: "policy" }), { code: "invalid-argument" });
});

test("a file of many parts arrives whole, with progress, and can be cancelled", async () => {
  const text = lines("id,v", ...Array.from({ length: 4000 }, (_, row) => `${row},${"x".repeat(10_000)}`));
  const result = await run(text);
  assert.ok((await textOf(result, "csv")) === text);
  const abort = new AbortController();
  const stopped = result.export({ format: "xlsx", signal: abort.signal, onProgress: () => abort.abort() });
  await assert.rejects(stopped, { code: "cancelled" });
});

test("a tiny file whose dictionary spells out to gigabytes is refused", async () => {
  const result = await run(fixture("spelled-out.parquet"));
  for (const format of ["csv", "jsonLines", "parquet", "arrow", "xlsx"])
    await assert.rejects(result.export({ format }), { code: "too-large", message: /about \d+ GiB/ });
});
