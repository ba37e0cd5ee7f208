// The files that a user picks. Each is a `File` whose name is its path from the folder that was picked.
import type { Language } from "../engine/index.js";
import { PASTED } from "../scene/packed-sources.js";
import type { Source } from "../scene/scene.js";
import { isFolder } from "../scene/table-names.js";

export type Picked = Source & { files: File[] };

const byName = new Intl.Collator("en", { numeric: true });

/** It points at the same bytes, so nothing is copied. */
export const withPath = (file: File, path = file.webkitRelativePath): File => (path ? new File([file], path) : file);

/** Code is known by its file's ending from here on. */
export function pastedFile(text: string, language?: Language): File {
  return new File([text], language ? `pasted.${language === "sql" ? "sql" : "py"}` : PASTED);
}

export const isLoose = ({ name }: { name: string }): boolean => !name.includes("/");

/** Each folder and each loose file among them, as a table of its own. */
export function itemsIn(files: File[]): Picked[] {
  const items = new Map<string | File, Picked>();
  for (const file of files) {
    const folder = file.name.slice(0, file.name.indexOf("/", 1) + 1);
    const item = items.get(folder || file) ?? { name: folder || file.name, files: [] };
    items.set(folder || file, item);
    item.files.push(file);
  }
  return [...items.values()];
}

/** All of them as one table. */
export function sourceOf(files: File[]): Picked {
  const items = itemsIn(files);
  const several = items.every(isFolder) ? `${items.length} folders` : `${files.length} files`;
  return {
    name: items.length === 1 ? (items[0] as Picked).name : several,
    // Numbered parts of one extract then arrive in their own order.
    files: files.toSorted((a, b) => byName.compare(a.name, b.name)),
  };
}

/** Whether `sourceOf` made up its name. */
export const isSeveral = ({ name }: { name: string }): boolean => /^\d+ (files|folders)$/.test(name);

/** To know the same files by. A folder has one size, however many files it holds. */
export function sizesOf(files: File[]): number[] {
  const sizes = files.map(({ size }) => size);
  return files.every(isLoose) ? sizes : [sizes.reduce((sum, size) => sum + size)];
}
