// The page can't wait for the worker to draw a menu, so it finds columns by the engine's rule here. A test holds the two together.

/** A name may be given in another case, with outer spaces or with backticks. */
export const looseName = (name: string): string => name.replaceAll("`", "").trim().toLowerCase();

/** Finds the column with exactly a name or, failing that, the only one that it fits loosely. */
export function finder<T extends { name: string }>(columns: T[]): (name: string) => T | undefined {
  const exact = new Map(columns.map((column) => [column.name, column]));
  const loose = new Map<string, T | undefined>();
  for (const column of columns) {
    const name = looseName(column.name);
    loose.set(name, loose.has(name) ? undefined : column);
  }
  return (name) => exact.get(name) ?? loose.get(looseName(name));
}
