// Runs generated code on Spark, and compares its output with the playground's.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "dedup-playground";

export const python = process.env.PYSPARK_PYTHON;
export const folder = mkdtempSync(join(tmpdir(), "dedup-spark-"));
export const environment = {
  ...process.env,
  SPARK_LOCAL_IP: "127.0.0.1",
  PYTHONDONTWRITEBYTECODE: "1",
  // These jobs are over before the optimising compiler pays for itself.
  JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m",
};

/** On one partition with a stable sort, Spark's arbitrary row is the first, as ours is. */
const ONE_PARTITION = {
  "spark.sql.shuffle.partitions": "1",
  "spark.sql.sort.enableRadixSort": "false",
  // The default starts a process for each rename.
  "spark.sql.streaming.checkpointFileManagerClass":
    "org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager",
};

let paths = 0;
export const freshPath = (ending = "") => join(folder, `${paths++}${ending}`);

export function saved(content, ending = "") {
  const path = freshPath(ending);
  writeFileSync(path, content);
  return path;
}

export const savedExport = async (result, options, ending = "") =>
  saved(Buffer.from(await (await result.export(options)).arrayBuffer()), ending);

/** Starts server.py for this test file, and returns a function that calls it. Spark starts when first needed. */
export function startServer(master = "local[1]", settings = ONE_PARTITION) {
  const quiet = { "spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false" };
  const script = fileURLToPath(new URL("server.py", import.meta.url));
  const child = spawn(python, [script, JSON.stringify([master, { ...quiet, ...settings }])], {
    cwd: folder,
    env: environment,
    stdio: ["pipe", "ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
  const replies = createInterface({ input: child.stdio[3] })[Symbol.asyncIterator]();
  after(async () => {
    child.stdin.end();
    await once(child, "close");
    rmSync(folder, { recursive: true, force: true });
  });
  return async (call, request = {}) => {
    child.stdin.write(JSON.stringify({ call, ...request }) + "\n");
    const { value: line } = await replies.next();
    const { value, error } = JSON.parse(line ?? JSON.stringify({ error: `Python stopped:\n${log}` }));
    if (error) throw new Error(error);
    return value;
  };
}

/** Gives a CSV text's rows a last column `n` with their numbers, by which Spark's output is recognised. */
export const numbered = (lines, separator = ",") =>
  lines.map((line, index) => `${line}${separator}${index ? index - 1 : "n"}\n`).join("");

/** Runs a case in the playground. `input` and `processed` are paths. */
export async function play({ input, processed, options, recipe }) {
  const table = await open(readFileSync(input), options);
  return { table, result: await table.run(recipe, { processed: processed && (await open(readFileSync(processed))) }) };
}

export async function runJob(server, code, ...args) {
  const { status, printed } = await server("job", { path: saved(code, ".py"), args });
  assert.equal(status, null, printed);
}

/** Runs a batch case's job, on the original files or, if it says so, on their exports. Returns the rows it wrote. */
export async function runBatch(server, result, { input, processed }, language = "pyspark") {
  const { text, readsExport, readsProcessedExport } = await result.codeReport(language);
  if (readsExport) input = await savedExport(result, { format: "csv", rows: "input" });
  if (readsProcessedExport) processed = await savedExport(result, { format: "csv", rows: "processed" });
  const output = freshPath();
  if (language === "sql") await server("sql", { script: text, variables: { input, output, processed } });
  else await runJob(server, text, input, output, ...(processed ? ["--processed", processed] : []));
  return server("rows", { path: output });
}

export const numbersOf = (rows) => rows.map(({ n }) => Number(n)).sort((a, b) => a - b);

/** Spark's rows, with each one that tied with a row marked arbitrary replaced by that row. */
export async function allowingTies(result, rows) {
  const settle = async (row) => {
    const { verdict, relatedRow, batch } = await result.explain(row);
    if (verdict !== "duplicate") return row;
    const winner = await result.explain(relatedRow);
    return winner.arbitrary && winner.batch === batch ? relatedRow : row;
  };
  return (await Promise.all(rows.map(settle))).sort((a, b) => a - b);
}

/** Every cell of a table of text, as objects. */
export async function cellsOf(table) {
  const rows = await (await table.grid()).window([0, table.rowCount], [0, table.columns.length]);
  return rows.map(({ cells }) => Object.fromEntries(table.columns.map(({ name }, column) => [name, cells[column]])));
}

/** A folder, and a function that adds a file to it as the newest. */
export function inbox() {
  const path = freshPath();
  mkdirSync(path);
  let files = 0;
  const deliver = (content) => {
    const file = join(path, `${files++}`);
    writeFileSync(file, content);
    utimesSync(file, 1e9 + files, 1e9 + files);
  };
  return { path, deliver };
}

/** A repeatable choice among values. */
export function chooser(seed) {
  return (values) => values[((seed = (seed * 48271) % 2147483647) >> 8) % values.length];
}
