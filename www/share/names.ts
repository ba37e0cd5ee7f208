// The names from a user's files that a link or a snippet would carry.
import { expressionsIn } from "../scene/expressions.js";
import { isRecord } from "../scene/schema.js";
import type { Scene } from "../scene/scene.js";
import { columnsNamed, looseName } from "../scene/settings.js";
import type { Shown } from "../scene/outcomes.js";
import { sourcesIn } from "../scene/packed-sources.js";

/** Every text in a value, with the name of its field, so that a setting which is added later is not missed. */
function textsIn(value: unknown, field = ""): [field: string, text: string][] {
  if (typeof value === "string") return [[field, value]];
  if (!Array.isArray(value) && !isRecord(value)) return [];
  // Each file of a drop has its reading options under its name.
  const names = field === "files" ? Object.keys(value).map((name): [string, string] => [field, name]) : [];
  return [...names, ...Object.entries(value).flatMap(([field, part]) => textsIn(part, field))];
}

/** Fields that quote a file without naming a column: a path into its JSON, a sheet, or the words in its times. */
const QUOTING = ["files", "records", "sheet", "pattern"];

/** Of files first, then of columns, and the expressions that name them. */
export function namesIn(scene: Scene, shown?: Shown): string[] {
  const own = sourcesIn(scene).filter(({ missing }) => missing);
  const tables = [shown?.table, shown?.readable.own.table, shown?.processed, shown?.joined?.table];
  const columns = new Set(tables.flatMap((table) => table?.allColumns.map(({ name }) => looseName(name)) ?? []));
  // A path may be one that only late rows have, which the table doesn't list.
  const isColumn = (name: string): boolean => [...columns].some((column) => `${name}.`.startsWith(`${column}.`));
  const { recipes, businessKey, audit, check } = scene;
  const settings = [
    recipes,
    scene.code?.arrival,
    businessKey,
    audit,
    check?.join,
    own.map(({ changes, read }) => [changes, read]),
  ];
  return [
    ...new Set([
      ...own.map(({ name }) => name),
      ...recipes.flatMap((recipe) => [...columnsNamed(recipe), ...(recipe.processedKeys ?? [])]),
      ...recipes.flatMap((recipe) => [
        ...Object.keys(recipe.computed ?? {}),
        ...expressionsIn(recipe).map(([, text]) => text),
      ]),
      ...textsIn(settings)
        .filter(([field, text]) => text && (QUOTING.includes(field) || isColumn(looseName(text))))
        .map(([, text]) => text),
    ]),
  ];
}
