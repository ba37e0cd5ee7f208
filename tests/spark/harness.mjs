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
export const isSpark3 = process.env.SPARK_VERSION.startsWith("3");
export const folder = mkdtempSync(join(tmpdir(), "dedup-spark-"));
export const environment = {
  ...process.env,
  // Spark takes its default zone from the machine.
  TZ: "Europe/Paris",
  SPARK_LOCAL_IP: "127.0.0.1",
  PYTHONDONTWRITEBYTECODE: "1",
  // These jobs are over before the optimising compiler pays for itself.
  JAVA_TOOL_OPTIONS: "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m",
};

/** A job must depend on none of a cluster's settings, so the tests give it awkward ones. */
const AWKWARD = { "spark.sql.ansi.enabled": "false" };

/** These only save time. */
const QUICK = {
  "spark.ui.enabled": "false",
  "spark.ui.showConsoleProgress": "false",
  "spark.sql.shuffle.partitions": "2",
  // The default starts a process for each rename.
  "spark.sql.streaming.checkpointFileManagerClass": `org.apache.spark.sql.execution.streaming.${isSpark3 ? "" : "checkpointing."}FileSystemBasedCheckpointFileManager`,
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

const running = new Map();
after(async () => {
  await Promise.all([...running.values()].map(({ stop }) => stop()));
  rmSync(folder, { recursive: true, force: true });
});

function launch(configuration) {
  const script = fileURLToPath(new URL("server.py", import.meta.url));
  const child = spawn(python, [script, configuration], {
    cwd: mkdtempSync(join(folder, "server-")),
    env: environment,
    stdio: ["pipe", "ignore", "pipe", "pipe"],
  });
  const closed = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => (log = (log + text).slice(-4000)));
  const replies = createInterface({ input: child.stdio[3] })[Symbol.asyncIterator]();
  return {
    async ask(request) {
      child.stdin.write(JSON.stringify(request) + "\n");
      const { value: line } = await replies.next();
      const { value, error } = JSON.parse(line ?? JSON.stringify({ error: `Python stopped:\n${log}` }));
      if (error) throw new Error(error);
      return value;
    },
    stop: () => (child.stdin.end(), closed),
  };
}

/** A function that calls server.py. It starts when first needed, and tests with the same settings share it. */
export function startServer(master = "local[1]", settings = {}) {
  const configuration = JSON.stringify([master, { ...AWKWARD, ...QUICK, ...settings }]);
  const server = (call, request = {}) => {
    if (!running.has(configuration)) running.set(configuration, launch(configuration));
    return running.get(configuration).ask({ call, ...request });
  };
  server.stop = async () => {
    await running.get(configuration)?.stop();
    running.delete(configuration);
  };
  return server;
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

/** Spark must keep the playground's rows, known by their column `n`, but where it may choose among ties. */
export async function assertSameRows(result, rows, message) {
  assert.deepEqual(await allowingTies(result, numbersOf(rows)), [...(await result.keptRows())], message);
}

/** Spark must emit the playground's rows in each batch, under the same batch ids. */
export async function assertSameBatches(server, result, output) {
  const rows = await server("rows", { path: output });
  const ids = (await result.batches()).map(({ id }) => id);
  const expected = await Promise.all(ids.map(async (id) => [...(await result.emittedRows(id))]));
  assert.deepEqual(
    ids.map((id) => numbersOf(rows.filter((row) => row.batch_id === id))),
    expected,
  );
  assert.equal(rows.length, expected.flat().length);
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
    return file;
  };
  return { path, deliver };
}

/** A repeatable choice among values. */
export function chooser(seed) {
  return (values) => values[((seed = (seed * 48271) % 2147483647) >> 8) % values.length];
}
