// The tables in a draft: safe from changes on disk, left out of storage, and given back after a reload.
import { mapSources, PASTED, sourcesIn, type PackedSource } from "../../scene/packed-sources.js";
import { contentOf, type Source } from "../../scene/scene.js";
import { filesInUse } from "../../scene/sources.js";
import { LARGEST_LESSON } from "../../share/lesson-files.js";
import { bytesIn } from "../../share/pack.js";
import { sizesOf } from "../../share/picked.js";

/** A copy is its own copy. Null for files that could no longer be read. */
const copies = new WeakMap<File[], File[] | null>();

const copyOf = async (file: File): Promise<File> => new File([await file.arrayBuffer()], file.name);

/** A file can't be read once it has changed on disk, and a teacher may well change it for the next step. */
export async function copyFiles(value: unknown): Promise<void> {
  for (const source of sourcesIn(value)) {
    const { name, files } = source;
    if (!files || name === PASTED || copies.has(files) || bytesIn(source) > LARGEST_LESSON) continue;
    const copy = await Promise.all(filesInUse(files).map(copyOf)).catch(() => null);
    if (!copies.has(files)) copies.set(files, copy).set(copy ?? files, copy);
  }
}

/** A file that changed before it was copied is missing, and so is asked for again. */
export function withCopies<T>(value: T): T {
  return mapSources(value, (source) => {
    const files = source.files && copies.get(source.files);
    if (files === null) return withoutRows(source);
    return files && files !== source.files ? { ...source, files } : source;
  });
}

const sizesIn = ({ files, text, sizes }: PackedSource): number[] | undefined =>
  files ? sizesOf(filesInUse(files)) : text === undefined ? sizes : [text.length];

/** What a table is known by, with or without its rows. */
const labelOf = (source: Source): string => JSON.stringify([source.name, sizesIn(source)]);

export function withoutRows({ name, read, changes, ...content }: PackedSource): PackedSource {
  return { name, read, changes, missing: true, sizes: sizesIn({ name, ...content }) };
}

/** One Source for each table whose rows were left out. */
export function missingIn(value: unknown): Source[] {
  const missing = sourcesIn(value).filter((source) => source.missing);
  return [...new Map(missing.map((source) => [labelOf(source), source])).values()];
}

/** Each step that has the `missing` table gets these rows, and keeps its own reading options and edits. */
export function withRows<T>(value: T, missing: Source, { files, text }: Source): T {
  return mapSources(value, (source) => {
    const { name, read, changes } = source;
    return source.missing && labelOf(source) === labelOf(missing) ? { name, read, changes, files, text } : source;
  });
}

/** With the missing tables that are `elsewhere` under the same name and size. */
export function withRowsFrom<T>(value: T, elsewhere: unknown): T {
  const whole = sourcesIn(elsewhere).filter((source) => contentOf(source) !== undefined);
  return missingIn(value).reduce((value, missing) => {
    const found = whole.find((source) => labelOf(source) === labelOf(missing));
    return found ? withRows(value, missing, found) : value;
  }, value);
}
