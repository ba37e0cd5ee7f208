import {
  DedupError,
  open,
  type CallOptions,
  type ColumnGuess,
  type Input,
  type KeyAdvice,
  type ReadReport,
  type Table,
} from "../engine/index.js";
import type { Lease, Pool } from "./pool.js";
import type { Source } from "./scene.js";

/** An open table, with a first impression of its columns. */
export interface Data {
  table: Table;
  /** The table without its computed columns. */
  stored: Table;
  /** The table as it was read, before any changes or computed columns. */
  original: Table;
  guesses: ColumnGuess[];
  /** From a sample of the rows. */
  advice: KeyAdvice;
  close(): Promise<void>;
}

const filesRead = new WeakMap<File[], ReadReport[]>();

/** Of a folder, the files that make its table: none that was skipped, or that Delta has removed. */
export function filesInUse(files: File[]): File[] {
  const reports = filesRead.get(files);
  if (!reports) return files;
  const read = new Set(reports.map(({ name }) => name));
  return files.filter(({ name }) => read.has(name) || /(^|\/)(_delta_log\/|deletion_vector_)/.test(name));
}

export async function openSource(source: Source, pool: Pool, lease: Lease, needsPaths = true): Promise<Data> {
  const { changes = [] } = source;
  const key = [source.files ?? source.text ?? source.url, source.name, JSON.stringify(source.read ?? {})];
  const read = await pool.get(lease, key, async (options) =>
    withGuesses(await open(await inputOf(source, options), { ...source.read, ...options, needsPaths })),
  );
  if (source.files && read.table.folder && !read.table.folder.zip) filesRead.set(source.files, read.table.files);
  if (changes.length === 0) return read;
  return pool.get(lease, [read, changes], async (options) =>
    withGuesses(await read.table.edit(changes, options), read.table),
  );
}

export async function withGuesses(table: Table, original = table, stored = table): Promise<Data> {
  const [guesses, advice] = await Promise.all([table.guessColumns(), table.advise({ sample: true })]);
  return { table, stored, original, guesses, advice, close: () => table.close() };
}

async function inputOf({ name, files, text, url }: Source, { signal }: CallOptions): Promise<Input | Input[]> {
  if (files) return files;
  if (text !== undefined) return { name, data: new TextEncoder().encode(text) };
  if (url !== undefined) return { name, data: await (await fetchOk(url, signal)).blob() };
  throw new DedupError("unavailable", `These settings are for ${name}. Open that file to see the result.`);
}

export async function fetchOk(url: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal }).catch(() => undefined);
  if (response?.ok) return response;
  const cause = response
    ? `the server answered ${response.status}`
    : "it can't be reached, or this page may not read from there";
  throw new DedupError("unavailable", `${url} could not be loaded: ${cause}.`);
}
