// Texts that Spark runs without complaint, but seldom as their writer meant.
import type { Preview, Table } from "../engine/index.js";
import { tokensIn } from "../scene/tokens.js";
import { spelling } from "./names.js";

/** A single backslash before a character that it would give a meaning in a regular expression. */
const LOST_BACKSLASH = /(?<!\\)(?:\\\\)*\\([dDsSwWp.+*?()[\]|^$])/;

export function hintFor(expression: string, { columns }: Preview, table: Table): string | undefined {
  for (const { text } of tokensIn(expression).filter(({ text }) => /^['"]/.test(text))) {
    const inside = text.slice(1, -1);
    // In `channel = 'email'` the text is meant.
    if ((text.startsWith('"') || columns.length === 0) && table.column(inside))
      return `${text} is a text, the same in every row. For the column, write ${spelling(table, inside)}.`;
    const [, escaped] = LOST_BACKSLASH.exec(inside) ?? [];
    if (escaped) return `Spark SQL reads \\${escaped} as ${escaped}. In a regular expression, write \\\\${escaped}.`;
  }
  return undefined;
}
