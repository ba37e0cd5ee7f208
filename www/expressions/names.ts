// Columns' names inside expressions.
import type { Table } from "../engine/index.js";
import { columnNamed, looseName } from "../scene/settings.js";
import { mapTokens } from "../scene/tokens.js";

export const KEYWORDS =
  "AND,OR,NOT,IN,LIKE,ILIKE,RLIKE,BETWEEN,IS NULL,IS NOT NULL,CASE,WHEN,THEN,ELSE,END,AS,NULL,TRUE,FALSE".split(",");

/** Words that would not be read as a column. */
const RESERVED = new Set([
  ...KEYWORDS.flatMap((words) => words.toLowerCase().split(" ")),
  ...["all", "any", "array", "cast", "distinct", "div", "exists", "from", "interval", "select", "some", "struct"],
  ...["current_date", "current_time", "current_timestamp", "current_user", "session_user", "user"],
]);

export function quoted(name: string, isPath = false): string {
  const parts = isPath ? name.split(".") : [name];
  const isPlain = parts.every((part) => /^[a-z_]\w*$/i.test(part)) && !RESERVED.has(name.toLowerCase());
  return isPlain ? name : `\`${name.replaceAll("`", "``")}\``;
}

/** How an expression writes one of the table's columns. */
export function spelling(table: Table, name: string): string {
  const own = columnNamed(table, name);
  return quoted(own, table.allColumns.find((column) => column.name === own)?.origin === "path");
}

/** A function, a member or a type of the same name stays as it is. */
export function renamedIn(expression: string, from: string, to: string): string {
  return mapTokens(expression, ({ kind, text, start }) => {
    const name = text.startsWith("`") ? text.slice(1, -1).replaceAll("``", "`") : text;
    if (kind !== "name" || looseName(name) !== looseName(from)) return text;
    const [before, after] = [expression.slice(0, start), expression.slice(start + text.length)];
    return /(\.|\bas)\s*$/i.test(before) || /^\s*[('"]/.test(after) ? text : to;
  });
}

export function freeName(table: Table, wanted: string): string {
  const taken = new Set(table.allColumns.map(({ name }) => looseName(name)));
  const stem = wanted.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_+/, "");
  let name = stem;
  for (let number = 2; taken.has(looseName(name)); number++) name = `${stem}_${number}`;
  return name;
}
