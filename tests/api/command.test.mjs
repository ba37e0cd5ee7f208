// `dedup-playground check`, run as users run it.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { parquetWriteBuffer } from "hyparquet-writer";
import { isWindows, root } from "../../scripts/programs.mjs";

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const main = join(root, manifest.bin["dedup-playground"]);
const posix = { skip: isWindows && "It needs bash or symbolic links" };

const ORDERS = "id,at,status\na,1,new\nb,2,new\na,3,paid\nb,2,new\n";
const LATEST = { strategy: "window", keys: ["id"], orderBy: [{ column: "at", direction: "desc" }] };

/** A folder with these files. An object is written as JSON. */
function folderOf(t, files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "dedup-command-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  const write = (name, content) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content.constructor === Object ? JSON.stringify(content) : content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const start = async (program, ...args) => {
    const { code = 0, stdout, stderr } = await promisify(execFile)(program, args, { cwd }).catch((error) => error);
    return { code, stdout, stderr };
  };
  const run = (...args) => start(process.execPath, main, ...args);
  const check = (line) => run("check", ...line.split(" "));
  const json = async (line) => JSON.parse((await check(`${line} --format json`)).stdout);
  const inBash = (line) => start("bash", "-c", `"$0" "$1" check ${line}`, process.execPath, main);
  return { cwd, write, run, check, json, inBash };
}

function assertEnds({ code, stdout, stderr }, status, pattern) {
  assert.equal(code, status, stdout + stderr);
  assert.match(status === 2 ? stderr : stdout, pattern);
  assert.equal(status === 2 ? stdout : stderr, "");
}

test("without a recipe it reports copies and likely keys", async (t) => {
  const { check, json } = folderOf(t, { "orders.csv": ORDERS });
  assertEnds(
    await check("orders.csv"),
    0,
    /^orders\.csv: 4 rows, 3 columns\.\n\nExact copies: 1 row \(25%\)[^]*- id would remove 2 rows/,
  );
  const { status, copies, likelyKeys } = await json("orders.csv");
  assert.deepEqual([status, copies], ["passed", 1]);
  assert.equal(likelyKeys.find(({ columns }) => columns.join() === "id").duplicateRows, 2);
});

test("it fails when the rate leaves its range, in all or in one period", async (t) => {
  const { check, write } = folderOf(t, { "orders.csv": ORDERS });
  for (const [expectedRate, status, pattern] of [
    [{ min: 0.01, max: 0.5 }, 0, /PASS 50% of 4 rows dropped, within the expected 1% to 50%/],
    [{ min: 0.01, max: 0.1 }, 1, /FAIL 50% of 4 rows dropped, above/],
    [{ min: 0.01, max: 0.9, per: { group: ["status"] } }, 1, /FAIL 1 of 2 groups outside.*\n {2}- paid: 0% of 1 row/],
  ]) {
    write("recipe.json", `\ufeff${JSON.stringify({ ...LATEST, expectedRate })}`);
    assertEnds(await check("orders.csv --recipe recipe.json"), status, pattern);
  }
});

test("it fails when there are no rows", async (t) => {
  const files = { "empty.csv": "", "header.csv": "id,at\n", "run/_SUCCESS": "", "orders.csv": ORDERS };
  const { cwd, check } = folderOf(t, { ...files, "none.json": { ...LATEST, where: "status = 'lost'" } });
  mkdirSync(join(cwd, "bare"));
  for (const path of ["empty.csv", "header.csv", "run", "bare"])
    assertEnds(await check(path), 1, /FAIL There are no rows/);
  assertEnds(await check("orders.csv --recipe none.json"), 1, /FAIL 0 of 4 rows pass/);
});

test("it compares a job's output", async (t) => {
  const { check, json } = folderOf(t, {
    "orders.csv": ORDERS,
    "latest.json": LATEST,
    "right/part-0.csv": "id,at,status\na,3,paid\nb,2,new\n",
    "right/_SUCCESS": "",
    "first.csv": "id,at,status\na,1,new\nb,2,new\n",
    "stamped.csv": "id,at,status\na,3,done\nb,2,done\n",
    "empty.csv": "",
  });
  const job = "orders.csv --recipe latest.json --output";
  assertEnds(await check(`${job} right`), 0, /PASS/);
  assertEnds(await check(`${job} stamped.csv --ignore status`), 0, /PASS/);
  assertEnds(await check(`${job} empty.csv`), 1, /FAIL The output is empty, and should have 2 rows/);
  assertEnds(await check("orders.csv --output first.csv"), 1, /give --key or --recipe/);
  const { status, checks } = await json(`${job} first.csv`);
  assert.deepEqual([status, checks.at(-1).figures.wrongSurvivors], ["failed", 1]);
});

test("it says what a comparison could not see", async (t) => {
  const { check } = folderOf(t, {
    "orders.csv": ORDERS,
    "latest.json": LATEST,
    "renamed.csv": "id,version\na,1\nb,2\n",
    "joined.csv": "id,at,status\na,3,paid\nid,at,status\nb,2,new\n",
    "beside/status=paid/part-0.csv": "id,at\na,3\n",
    "beside/status=new/part-0.csv": "id,at\nb,2\n",
    "beside/old.csv": "id,at\na,1\n",
  });
  const job = "orders.csv --recipe latest.json --output";
  assertEnds(await check(`${job} renamed.csv`), 0, /ordered by at\. Without that, a wrong survivor may go unseen/);
  assertEnds(await check(`${job} joined.csv`), 0, /Set aside in the output: 1 line/);
  assertEnds(await check(`${job} beside`), 0, /should\.\n {2}- Not read in the output: \S*old\.csv\.\n$/);
});

test("the flags that a question prints answer it, for each table", posix, async (t) => {
  const bad = "id,n\na,1\nb,2,extra\nc,3\n";
  const { json, inBash } = folderOf(t, {
    "bad.csv": bad,
    "good.csv": "id,n\na,1\nc,3\n",
    "parts/it's.csv": bad,
    "parts/latin.csv": Buffer.from("id,n\nné,4\n", "latin1"),
    "new.json": { strategy: "antiJoin", keys: ["id"] },
  });
  for (const [line, flags] of [
    ["bad.csv", /^--bad-rows setAside$/],
    ["good.csv --output bad.csv", /^--output-bad-rows setAside$/],
    ["good.csv --recipe new.json --processed bad.csv", /^--processed-bad-rows setAside$/],
  ]) {
    const answer = (await json(line)).error.answers[0].flags;
    assert.match(answer, flags);
    assertEnds(await inBash(`${line} ${answer}`), 0, /PASS/);
  }
  let line = "parts";
  for (const question of [/it's\.csv/, /latin\.csv/]) {
    const asked = await inBash(line);
    assertEnds(asked, 2, question);
    line += ` ${/^ +(--files .*)/m.exec(asked.stderr)[1]}`;
  }
  assertEnds(await inBash(line), 0, /^parts: 3 rows/);
});

test("the fields that a question prints answer it", async (t) => {
  const { check, write } = folderOf(t, { "orders.csv": "id,at\na,01/02/2024\na,02/01/2024\n" });
  const perDay = { strategy: "dropDuplicates", keys: ["id"], expectedRate: { min: 0, max: 1, per: { day: "at" } } };
  for (const recipe of [LATEST, perDay]) {
    write("recipe.json", recipe);
    const asked = await check("orders.csv --recipe recipe.json");
    assertEnds(asked, 2, /To answer, set in the recipe/);
    write("recipe.json", { ...recipe, ...JSON.parse(`{${/^ +(".*dayFirst.*)/m.exec(asked.stderr)[1]}}`) });
    assertEnds(await check("orders.csv --recipe recipe.json"), 0, /keeps 1 row/);
  }
});

test("a folder is read as Spark reads it, however it is named", posix, async (t) => {
  const { cwd, json } = folderOf(t, {
    ".cache/_orders/dt=1/part-0.csv": "id\na\nb\n",
    ".cache/_orders/dt=1/.part-0.csv.crc": "\0\0",
    "elsewhere/part-0.csv": "id\na\n",
    "_loose.csv": "id\nz\n",
  });
  const table = ".cache/_orders";
  symlinkSync(join(cwd, "elsewhere"), join(cwd, table, "dt=2"));
  symlinkSync(join(cwd, table), join(cwd, table, "dt=1/loop"));
  for (const [paths, rows, columns] of [
    [`${table}/`, 3, "id,dt"],
    [`${table}/dt=1 ${table}/dt=2 ./${table}/dt=2`, 3, "id,dt"],
    [`${table}/dt=1/part-0.csv ${table}/dt=2/part-0.csv`, 3, "id,dt"],
    ["elsewhere/../_loose.csv elsewhere/part-0.csv", 2, "id"],
  ]) {
    const { input } = await json(paths);
    assert.deepEqual([input.rows, input.columns.join()], [rows, columns], paths);
  }
  symlinkSync("gone", join(cwd, table, "dt=3"));
  assert.match((await json(table)).error.message, /^Can't read .*dt=3: no such file/);
});

test("it says what happened to a folder", async (t) => {
  const day = (dt) => `id,n\n${Array.from({ length: 20 }, (_, n) => `k${dt}-${n},${n}\n`).join("")}`;
  const parts = { "t/dt=1/part-0.csv": day(1), "t/dt=2/part-0.csv": day(2), "t/dt=2/part-1.csv": day(2) };
  assertEnds(await folderOf(t, parts).check("t"), 0, /2 partitions by dt[^]*dt=2 was written twice/);
});

test("two folders of one name stay apart", async (t) => {
  const { json } = folderOf(t, { "shop=a/x/out/part-0.csv": "id\na\n", "shop=b/x/out/part-0.csv": "id\nb\n" });
  const { input } = await json("shop=a/x/out shop=b/x/out --path **");
  assert.deepEqual([input.rows, input.columns], [2, ["id", "shop"]]);
});

test("no part of a Delta table is read without its log", async (t) => {
  const data = new Uint8Array(parquetWriteBuffer({ columnData: [{ name: "id", data: ["a", "b"] }] }));
  const fields = ["id", "dt"].map((name) => ({ name, type: "string", nullable: true, metadata: {} }));
  const schemaString = JSON.stringify({ type: "struct", fields });
  const add = (dt, name) => ({ add: { path: `dt=${dt}/${name}`, partitionValues: { dt }, size: data.length } });
  const log = [
    { protocol: { minReaderVersion: 1, minWriterVersion: 2 } },
    {
      metaData: { id: "t", format: { provider: "parquet" }, schemaString, partitionColumns: ["dt"], configuration: {} },
    },
    add("1", "live.parquet"),
    add("2", "live.parquet"),
  ];
  const { check, json } = folderOf(t, {
    "t/_delta_log/00000000000000000000.json": log.map((action) => JSON.stringify(action)).join("\n"),
    "t/dt=1/live.parquet": data,
    "t/dt=1/removed.parquet": data,
    "t/dt=2/live.parquet": data,
  });
  assert.equal((await json("t/dt=1")).input.rows, 2);
  assert.equal((await json("t/_delta_log t/dt=1 t/dt=2")).input.rows, 4);
  assertEnds(await check("t/dt=1 t/dt=2"), 2, /is in the Delta table/);
});

test("it reads a pipe", posix, async (t) => {
  const { inBash } = folderOf(t, { "orders.csv": ORDERS });
  assertEnds(await inBash("<(cat orders.csv) - --key id < orders.csv"), 0, /: 8 rows[^]*by id keeps 2 rows/);
});

test("a column's name stays text in every form", async (t) => {
  const name = "\x1b[2J\u009b\u202e<b>*x*[a](http://h)\n::error::##[group]";
  const { run } = folderOf(t, { "odd.jsonl": JSON.stringify({ [name]: 1 }) });
  const report = async (format) => (await run("check", "odd.jsonl", "--key", name, "--format", format)).stdout;
  const [text, markdown, json] = await Promise.all(["text", "markdown", "json"].map(report));
  for (const form of [text, markdown, json]) assert.doesNotMatch(form, /[^\n -~]|^\s*::|##\[/m);
  assert.match(text, /by \\u001b\[2J/);
  assert.match(markdown, /\\<b\\>\\\*x\\\*\\\[a\\\]\(http\\:/);
  assert.deepEqual(JSON.parse(json).input.columns, [name]);
});

test("a wrong call says what is wrong, and exits with 2", async (t) => {
  const files = { "a.csv": ORDERS, "new.json": { strategy: "antiJoin", keys: ["id"] }, "other.json": { name: "x" } };
  const { run, check } = folderOf(t, files);
  assertEnds(await run("check", "--help"), 0, /--skip-lines N[^]*Exit status/);
  assert.equal((await run("--version")).stdout, `${manifest.version}\n`);
  assertEnds(await run("check"), 2, /Name a file or a folder/);
  assertEnds(await run("chekc", "a.csv"), 2, /Expected "check" or a port/);
  for (const [line, pattern] of [
    ["b.csv", /Can't read b\.csv: no such file/],
    ["a.csv --recipy x", /Unknown option '--recipy'/],
    ["a.csv --format xml", /one of text, json, markdown/],
    ["a.csv --skip-lines two", /--skip-lines takes a whole number/],
    ["a.csv --recipe a.csv", /a\.csv is not JSON/],
    ["a.csv --recipe other.json", /other\.json is not a recipe/],
    ["a.csv --recipe new.json", /--processed PATH/],
    ["a.csv --output x.csv y.csv", /--output takes one path/],
    ["a.csv --key nope", /"nope"/],
  ])
    assertEnds(await check(line), 2, pattern);
});
