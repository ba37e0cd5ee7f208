// Finds the Sources in a Scene by their shape, so that one which a view adds is treated like the others.
import { isRecord } from "./schema.js";
import type { Source } from "./scene.js";

/** A Source in a link, or one that still waits for its file. */
export interface PackedSource extends Source {
  /** The content of `files`. */
  parts?: (File | { name: string; text?: string; base64?: string })[];
  /** Its rows were left out. */
  missing?: true;
  /** In bytes, of the files that were left out, to know them by. `read` is about those files only. */
  sizes?: number[];
  /** It stands for a lesson's file, which was at this step before a reload. */
  lessonStep?: number;
  /** In a lesson, a table is written once, with a `tableId`. Wherever else it is used, it has that as `sameAs`. */
  tableId?: number;
  sameAs?: number;
}

/** Data that any file may supply. */
export const WANTED: PackedSource = { name: "your data", missing: true };
export const PASTED = "pasted data";

/** Their computed columns and arguments could be called `name` and `url`. */
const WITHOUT_SOURCES = ["recipes", "code", "drafts"];

const isSource = (value: Record<string, unknown>): boolean =>
  typeof value.name === "string" &&
  ["files", "text", "url", "parts", "missing", "sameAs"].some((field) => value[field] !== undefined);

/** `value` with each Source in it replaced. What holds no changed Source stays the same object. */
export function mapSources<T>(value: T, change: (source: PackedSource) => PackedSource): T {
  if (isRecord(value) && isSource(value)) return change(value as unknown as PackedSource) as T;
  if (typeof value !== "object" || value === null) return value;
  const before = Object.entries(value) as [string, unknown][];
  const after = before.map(
    ([key, part]) => [key, WITHOUT_SOURCES.includes(key) ? part : mapSources(part, change)] as const,
  );
  if (after.every(([, part], at) => part === before[at]?.[1])) return value;
  return (Array.isArray(value) ? after.map(([, part]) => part) : Object.fromEntries(after)) as T;
}

export function sourcesIn(value: unknown): PackedSource[] {
  const found = new Set<PackedSource>();
  mapSources(value, (source) => (found.add(source), source));
  return [...found];
}
