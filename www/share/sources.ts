// Finds the Sources in a Scene by their shape, so that one which a view adds is treated like the others.
import { ANY_DATA, openFiles, sourceOf } from "../scene/opening.js";
import { isRecord } from "../scene/parse.js";
import type { Scene, Source } from "../scene/scene.js";
import type { Store } from "../scene/store.js";

/** A Source in a link, or one that still waits for its file. */
export interface PackedSource extends Source {
  /** The content of `files`. */
  parts?: (File | { name: string; text?: string; base64?: string })[];
  /** Its rows were left out. */
  missing?: true;
}

const isSource = (value: Record<string, unknown>): boolean =>
  typeof value.name === "string" &&
  ["files", "text", "url", "parts", "missing"].some((field) => value[field] !== undefined);

/** `value` with each Source in it replaced. What holds no changed Source stays the same object. */
export function mapSources<T>(value: T, change: (source: PackedSource) => PackedSource): T {
  if (isRecord(value) && isSource(value)) return change(value as unknown as PackedSource) as T;
  if (typeof value !== "object" || value === null) return value;
  const before = Object.entries(value) as [string, unknown][];
  const after = before.map(([key, part]) => [key, mapSources(part, change)] as const);
  if (after.every(([, part], at) => part === before[at]?.[1])) return value;
  return (Array.isArray(value) ? after.map(([, part]) => part) : Object.fromEntries(after)) as T;
}

export function sourcesIn(value: unknown): PackedSource[] {
  const found = new Set<PackedSource>();
  mapSources(value, (source) => (found.add(source), source));
  return [...found];
}

export const contentOf = ({ files, text, url }: Source): unknown => files ?? text ?? url;

/** The Sources whose files a link asks for, while they keep its Scene from opening. */
export function wantedSources({ problem }: Store): PackedSource[] {
  const { scene, source } = problem?.attempt ?? {};
  const isWaiting = source && scene?.[source] && contentOf(scene[source]) === undefined;
  return isWaiting ? [...new Set([scene[source] as Source, ...sourcesIn(scene).filter(({ missing }) => missing)])] : [];
}

/** Opens the Scene that waited for this file, with its settings as they are. */
export function supply(store: Store, wanted: PackedSource, files: File[]): void {
  const scene = store.problem?.attempt?.scene as Scene;
  const supplied = { ...wanted, ...sourceOf(files), missing: undefined };
  store.show(mapSources(scene, (source) => (source === wanted ? supplied : source)));
}

/** Files that the user opened, dropped or pasted: those that a link asked for, or else new data. */
export function receiveFiles(store: Store, files: File[]): void {
  const wanted = wantedSources(store).find(({ name }) => name === ANY_DATA || name === sourceOf(files).name);
  if (wanted) supply(store, wanted, files);
  else void openFiles(store, files);
}
