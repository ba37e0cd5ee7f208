// Paths on disk, as the files that `open()` takes. They are named as if dropped on the page, and read only on demand.
import { existsSync, openAsBlob, statSync } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, parse, relative, resolve, sep } from "node:path";
import { blob } from "node:stream/consumers";
import { Problem } from "./problem.js";

export interface NamedFile {
  name: string;
  data: Blob;
}

export interface Listing {
  files: NamedFile[];
  /** The part of a Delta table that the user named. */
  path?: string;
}

const DELTA_LOG = "_delta_log";
const STDIN = "-";

const isPartition = (path: string): boolean => /^[^=]+=/.test(basename(path));

/** The nearest folder above a path that is no `key=value` partition. */
function tableAbove(path: string): string {
  return isPartition(dirname(path)) ? tableAbove(dirname(path)) : dirname(path);
}

const isInDelta = (path: string): boolean =>
  existsSync(join(tableAbove(path), DELTA_LOG)) && !existsSync(join(path, DELTA_LOG));

/** Where a path's name starts: with its table's folder if it is part of one, or else with its own last part. */
const topOf = (path: string): string =>
  isPartition(path) || isPartition(dirname(path)) || isInDelta(path) ? tableAbove(path) : path;

const nameOf = (path: string, below = dirname(topOf(path))): string => relative(below, path).replaceAll(sep, "/");

export async function filesAt(paths: string[]): Promise<Listing> {
  // Shells pass a file twice if two patterns match it, and each of its rows would then be a copy.
  const named = new Map(paths.map((path) => [resolve(path), path]));
  const [first = "."] = paths;
  if (named.size === 1 && first !== STDIN && (await stat(first)).isDirectory()) {
    const folder = await realpath(first);
    const table = tableAbove(folder);
    if (isInDelta(folder)) return { files: await walk(table, basename(table)), path: nameOf(folder) };
  }

  // `jan/out` and `feb/out` must not become one folder.
  const folders = [...new Set(named.keys().map(topOf))].filter((top) =>
    statSync(top, { throwIfNoEntry: false })?.isDirectory(),
  );
  const hasNamesakes = new Set(folders.map((folder) => basename(folder))).size < folders.length;
  const files: NamedFile[][] = [];
  for (const [path, given] of named) {
    if (given === STDIN) {
      files.push([{ name: "stdin", data: (await blob(process.stdin)) as Blob }]);
      continue;
    }
    const table = tableAbove(path);
    if (named.size > 1 && isInDelta(path) && !named.has(join(table, DELTA_LOG))) {
      const repair = "Only its log says which files are live, so name the table or one of its partitions.";
      throw new Problem("usage", `${given} is in the Delta table ${table}. ${repair}`);
    }
    const [name, kind] = [hasNamesakes ? nameOf(path, parse(path).root) : nameOf(path), await stat(given)];
    if (kind.isDirectory()) files.push(await walk(given, name));
    // A pipe has no size, and can be read only once.
    else files.push([{ name, data: kind.isFile() ? await openAsBlob(given) : new Blob([await readFile(given)]) }]);
  }
  return { files: files.flat() };
}

/** Every file below a folder, through links too, unless they lead back up. The engine decides which of them to read. */
async function walk(folder: string, name: string, ancestors: string[] = []): Promise<NamedFile[]> {
  const real = join(await realpath(folder), sep);
  if (ancestors.some((ancestor) => ancestor.startsWith(real))) return [];
  const files: NamedFile[][] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const [path, inner] = [join(folder, entry.name), `${name}/${entry.name}`];
    // Editors leave such links as locks. Any other broken link may stand for rows.
    if (entry.isSymbolicLink() && entry.name.startsWith(".") && !existsSync(path)) continue;
    const kind = entry.isSymbolicLink() ? await stat(path) : entry;
    if (kind.isDirectory()) files.push(await walk(path, inner, [...ancestors, real]));
    else if (kind.isFile()) files.push([{ name: inner, data: await openAsBlob(path) }]);
  }
  return files.flat();
}
