// A recipe's expressions, and the table that has its computed columns.
import { hasCode } from "../engine/error.js";
import type { DedupError, Derivation, OrderTerm, Recipe, Table } from "../engine/index.js";
import type { Lease, Pool } from "./pool.js";
import { withGuesses, type Data } from "./sources.js";

export const CONDITIONS = ["where", "deleteWhen"] as const;
export type Condition = (typeof CONDITIONS)[number];
/** An expression's place in a recipe, as an error's position gives it. */
export type Setting = Condition | `computed.${string}`;

type Expressions = Pick<Recipe, "computed" | Condition>;

/** The computed columns in their order, then the conditions. */
export function expressionsIn(recipe: Expressions = {}): [Setting, string][] {
  return [
    ...Object.entries(recipe.computed ?? {}).map(([name, text]): [Setting, string] => [`computed.${name}`, text]),
    ...CONDITIONS.flatMap((setting): [Setting, string][] =>
      recipe[setting] === undefined ? [] : [[setting, recipe[setting]]],
    ),
  ];
}

/** Replaces each expression, or with undefined removes it. A recipe in which none changes stays the same object. */
export function withExpressions<T extends Expressions>(
  recipe: T,
  change: (text: string, setting: Setting) => string | undefined,
): T {
  const before = expressionsIn(recipe);
  const after = new Map(before.map(([setting, text]) => [setting, change(text, setting)]));
  if (before.every(([setting, text]) => after.get(setting) === text)) return recipe;
  const computed = Object.keys(recipe.computed ?? {}).flatMap((name) => {
    const text = after.get(`computed.${name}`);
    return text === undefined ? [] : [[name, text] as const];
  });
  return {
    ...recipe,
    computed: computed.length > 0 ? Object.fromEntries(computed) : undefined,
    where: after.get("where"),
    deleteWhen: after.get("deleteWhen"),
  };
}

/** What a recipe's table is derived by. As in its run, expressions read a column as its ordering or stream does. */
export function derivationOf({ computed, where, readAs, orderBy = [], stream }: Partial<Recipe> = {}): Derivation {
  const all = new Map(Object.entries(readAs ?? {}));
  const eventTime: OrderTerm = { ...stream, column: stream?.eventTime };
  for (const { column, type, format, unreadable } of [...orderBy, eventTime])
    if (column !== undefined && format && !all.has(column)) all.set(column, { type, format, unreadable });
  return { computed, where, readAs: all.size > 0 ? Object.fromEntries(all) : undefined };
}

/** Tries `use` again without each expression that it fails in, unless that is the `needed` one. */
export async function withoutFaulty<T>(
  settings: Derivation,
  use: (settings: Derivation) => Promise<T>,
  needed?: Setting,
): Promise<T> {
  try {
    return await use(settings);
  } catch (error) {
    const faulty = (error as Partial<DedupError>).position?.setting;
    const rest = withExpressions(settings, (text, setting) =>
      setting === faulty || faulty === "computed" ? undefined : text,
    );
    if (rest === settings || faulty === needed) throw error;
    return withoutFaulty({ ...settings, computed: rest.computed, where: rest.where }, use, needed);
  }
}

/** The data with those of the recipe's computed columns that work. The recipe's own run tells of the others. */
export function derive(data: Data, recipe: Recipe | undefined, pool: Pool, lease: Lease): Promise<Data> {
  return withoutFaulty(derivationOf(recipe), async (settings) =>
    Object.keys(settings.computed ?? {}).length === 0
      ? data
      : pool.get(lease, [data, "derived", JSON.stringify(settings)], async (options) =>
          withGuesses(await data.table.derive(settings, options), data.original, data.table),
        ),
  );
}

/** The expressions that read a column which the table lacks, or one that is computed from such a column. */
export async function lackingColumns(table: Table, recipes: Recipe[]): Promise<Set<string>> {
  const distinct = new Map(recipes.map((recipe) => [JSON.stringify(expressionsIn(recipe)), recipe]));
  const lacking = await Promise.all([...distinct.values()].map((recipe) => lackingIn(table, recipe)));
  return new Set(lacking.flat());
}

async function lackingIn(table: Table, recipe: Recipe): Promise<string[]> {
  const waiting = new Map(expressionsIn(recipe));
  const found = new Map<string, string>();
  for (let before; before !== waiting.size;) {
    before = waiting.size;
    for (const [setting, text] of waiting) {
      // Only the names count, so no row is let through, and another fault leaves a column that others can name.
      const standIn = await withoutFaulty({ computed: Object.fromEntries(found), where: "false" }, (settings) =>
        table.preview(text, settings),
      ).then(
        () => text,
        (error: unknown) => (hasCode(error, "unknown-column") ? undefined : "NULL"),
      );
      if (standIn === undefined) continue;
      waiting.delete(setting);
      if (setting.startsWith("computed.")) found.set(setting.slice("computed.".length), standIn);
    }
  }
  return [...waiting.values()];
}
