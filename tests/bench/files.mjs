// The files that are timed. python/files.py writes each of them once, to the cache.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFor, ensurePython } from "../../scripts/python.mjs";
import { run } from "../../scripts/toolchain.mjs";

const [WRITER, REQUIREMENTS] = ["files.py", "requirements.txt"].map((name) =>
  join(import.meta.dirname, "python", name),
);
const cache = cacheFor("bench", WRITER, REQUIREMENTS);

export const python = () => ensurePython("peers", REQUIREMENTS);

/** The paths of files that are named `TABLE.FORMAT`. */
export function benchFiles(rows, ...names) {
  const folder = join(cache, String(rows));
  const missing = [...new Set(names)].filter((name) => !existsSync(join(folder, name)));
  if (missing.length > 0) {
    console.error(`Writing ${missing.join(", ")} to ${folder}`);
    mkdirSync(folder, { recursive: true });
    run(python(), WRITER, String(rows), folder, ...missing);
  }
  return names.map((name) => join(folder, name));
}

/** The files in a folder, or else the file itself. */
export function partsOf(path) {
  return path.endsWith(".parts") ? readdirSync(path).map((name) => join(path, name)) : [path];
}

/** The event log as one file and as a folder, a third of its ids, and the latest row of each id. */
export function tourFiles(rows) {
  const names = ["events.csv", "events.parts", "processed.csv", "latest.parquet"];
  const [events, folder, processed, output] = benchFiles(rows, ...names);
  return { events, folder, parts: partsOf(folder), processed, output };
}

/** The path of a file with this code or recipe in it. */
export function jobFile(name, job) {
  writeFileSync(join(cache, name), typeof job === "string" ? job : JSON.stringify(job));
  return join(cache, name);
}
