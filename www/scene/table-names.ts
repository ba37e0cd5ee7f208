// The names by which code knows files. The engine matches them, and the page only decides which to offer it.

/** A folder's name ends in a slash. */
export const isFolder = ({ name }: { name: string }): boolean => name.endsWith("/");

/** A file is known by its name without the ending. A folder may have a format's ending too. */
export const tableName = ({ name }: { name: string }): string =>
  name.replace(/(?<=.)(\.\w+(\.gz)?|(\.(parquet|delta|csv|json))?\/)$/, "");

/** Where a text first has a name as a whole word, or -1. */
export function placeOf(name: string, text: string): number {
  const escaped = name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return text.search(new RegExp(`(?<![\\p{L}\\p{N}_])${escaped}(?![\\p{L}\\p{N}_])`, "iu"));
}

/** Whether code has a name in it. */
export const mentions = ({ text }: { text: string }, name: string): boolean => placeOf(name, text) >= 0;
