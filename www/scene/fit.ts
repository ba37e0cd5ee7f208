// Settings meet other data: each one that fits stays, ours are made again, and the user is told of the rest.
import type { ExpectedRate, OrderTerm, Recipe, Table } from "../engine/index.js";
import { listed } from "./words.js";
import { followingChoice } from "./choices.js";
import { CONDITIONS, withExpressions } from "./expressions.js";
import { isStream, isSuggested, marking, type Scene, type Settings } from "./scene.js";
import { looseName, sharedBy, withRecipes, withView } from "./settings.js";
import type { Data } from "./sources.js";
import { readsProcessed, usesOrder } from "./strategies.js";
import { awaitsKey, safestKey, suggestAudit, suggestOrder, withFirstSettings } from "./suggest.js";

/** Old names, as `looseName` gives them, to new ones. */
type Renamed = Map<string, string>;

export function hasColumns(table: Table, names: string[]): boolean {
  return names.every((name) => table.column(name));
}

export const ownNames = ({ columns }: Table): string[] => columns.filter(({ added }) => !added).map(({ name }) => name);

/** An anti-join's pairs. One key column meets a file's only column, unless that is named for another of the table's. */
export function partnersIn(ids: Table, table: Table, { keys, processedKeys }: Recipe): string[] | undefined {
  const [theirs, ours] = [ownNames(ids), keys.length > 0 ? keys : ownNames(table)];
  return processedKeys ?? (theirs.length === 1 && ours.length === 1 && !hasColumns(table, theirs) ? theirs : undefined);
}

/** Between two readings of one file, as with and without a header, a column is known by its place. */
export function renaming(before: Table, after: Table): Renamed {
  const columns = before.columns.length === after.columns.length ? after.columns : [];
  return new Map(columns.map(({ name }, at) => [looseName(before.columns[at]?.name ?? ""), name]));
}

/** Finds names in a table, and keeps those that it lacks along with what that cost. */
class Finder {
  readonly #lacking = new Set<string>();
  readonly #effects = new Set<string>();

  constructor(
    private readonly table: Table,
    private readonly renamed: Renamed,
  ) {}

  /** All of them, or undefined. A loss without an `effect` isn't worth telling. */
  all(names: string[], effect?: string): string[] | undefined {
    const found = names.map((name) => (hasColumns(this.table, [name]) ? name : this.renamed.get(looseName(name))));
    if (found.every((name) => name !== undefined)) return found;
    if (effect) {
      for (const name of names.filter((_, at) => found[at] === undefined)) this.#lacking.add(`"${name}"`);
      this.#effects.add(effect);
    }
    return undefined;
  }

  one(name: string, effect?: string): string | undefined {
    return this.all([name], effect)?.[0];
  }

  notes(file: string): string[] {
    const { size } = this.#lacking;
    const lacks = `${file} lacks the ${size > 1 ? "columns" : "column"} ${listed([...this.#lacking])}.`;
    return size > 0 ? [lacks, ...this.#effects] : [];
  }
}

/** What an earlier file had no columns for comes back with a file that has them. */
export function chosenSettings(scene: Scene): Settings {
  const { recipes, audit, businessKey, keyIsGuessed, suggested } = { ...scene, ...scene.unfitted?.settings };
  return { recipes, audit, businessKey, keyIsGuessed, suggested };
}

/** The chosen settings, without the expressions that are `lacking` a column. */
export function withFittingExpressions(scene: Scene, lacking: Set<string>): Scene {
  const chosen = chosenSettings(scene);
  const fitting = (recipe: Recipe): Recipe => withExpressions(recipe, (text) => (lacking.has(text) ? undefined : text));
  return { ...scene, ...chosen, recipes: chosen.recipes.map(fitting) };
}

export function fitToData(scene: Scene, data: Data, renamed: Renamed, lacking: Set<string>): Scene {
  const chosen = chosenSettings(scene);
  const next = withFittingExpressions(scene, lacking);
  const { recipes, audit, businessKey, keyIsGuessed } = next;
  const find = new Finder(data.table, renamed);
  // The expressions that came with our guess of a key are no loss to the user.
  const guessed = keyIsGuessed
    ? chosen.recipes.flatMap(({ keys, computed }) => keys.flatMap((key) => computed?.[key] ?? []))
    : [];

  // Conditions were chosen along with a key. On a guess in its place, they would remove rows that nobody chose to.
  const losesKey = !keyIsGuessed && recipes.some(({ keys }) => !find.all(keys));
  const conditions = [...new Set(recipes.flatMap((recipe) => CONDITIONS.flatMap((part) => recipe[part] ?? [])))];
  const goToo =
    conditions.length > 0 ? `, so ${cited(conditions)} ${conditions.length > 1 ? "are" : "is"} set aside` : "";
  const keyEffect = `The key is now a suggested one, which removes only copies${goToo}.`;

  const fitShared = (recipe: Recipe): Recipe => {
    const keys = keyIsGuessed ? undefined : find.all(recipe.keys, keyEffect);
    if (!keys) next.keyIsGuessed = true;
    const used = keys ?? safestKey(data.advice);
    // The whole row's pairs go by position, which holds only within one file.
    const keepsPairs =
      used.length > 0 ? keys || used.join() === recipe.keys.join() : recipe.keys.length === 0 && renamed.size > 0;
    const { computed, nullKeys } = data.advice.firstSettings.anyRow;
    return {
      ...recipe,
      ...(!keys && guessed.length > 0 && { nullKeys: undefined }),
      ...(!keys && nullKeys && { nullKeys }),
      ...(!keys && computed && { computed: { ...recipe.computed, ...computed } }),
      ...(losesKey && { where: undefined, deleteWhen: undefined }),
      keys: used,
      processedKeys: keepsPairs ? recipe.processedKeys : undefined,
      businessKey: fitBusinessKey(recipe.businessKey, find),
      expectedRate: recipe.expectedRate && fitRate(recipe.expectedRate, find),
    };
  };
  const fitted = recipes.map(fitShared);
  const isOurs = (recipe: Recipe): boolean =>
    isStream(recipe) ? isSuggested(chosen, "stream") : isSuggested(chosen, "strategies") && next.keyIsGuessed === true;
  next.recipes = fitted
    .filter((recipe) => !isOurs(recipe))
    .map((recipe) => fitStream(fitOrder(recipe, data, find), data, find, isSuggested(chosen, "delay")));
  if (next.recipes.some(({ stream }) => stream?.eventTime !== undefined && stream.delay === undefined))
    Object.assign(next, marking(next, ["delay"], true));
  next.businessKey = fitBusinessKey(businessKey, find);

  const ownAudit = isSuggested(chosen, "audit") ? undefined : fitAudit(audit, find);
  next.audit = ownAudit ?? suggestAudit(data, fitted[0]?.keys ?? safestKey(data.advice));
  Object.assign(next, marking(next, ["audit"], !ownAudit));

  if ((next.selectedRow ?? 0) >= data.table.rowCount) next.selectedRow = undefined;

  // The question stands in Compare.
  if (!scene.code && awaitsKey({ ...next, recipes: fitted }, data.advice))
    Object.assign(next, withView(next, "compare"));

  const { name } = scene.data;
  const setAside = [...lacking].filter((text) => !guessed.includes(text));
  const lost = [
    ...(setAside.length > 0
      ? [
          `${name} lacks a column for ${cited(setAside)}, so ${setAside.length > 1 ? "those are" : "that is"} set aside.`,
        ]
      : []),
    ...find.notes(name),
  ];
  // Notes that came with settings were about an earlier fit.
  const notes = [...(scene.unfitted?.settings ? [] : (scene.unfitted?.notes ?? [])), ...lost];
  next.unfitted = notes.length > 0 ? { notes, settings: lost.length > 0 ? chosen : undefined } : undefined;
  return followingChoice(scene, withFirstSettings(next, data, fitted[0] && sharedBy(fitted[0])));
}

const cited = (expressions: string[]): string => listed(expressions.map((text) => `“${text}”`));

function fitBusinessKey(names: string[] | undefined, find: Finder): string[] | undefined {
  return names && find.all(names, "Lost and leaked records are counted by the key.");
}

function fitRate(rate: ExpectedRate, find: Finder): ExpectedRate {
  if (typeof rate.per !== "object") return rate;
  const effect = "The expected rate is for the whole file.";
  const day = "day" in rate.per ? find.one(rate.per.day, effect) : undefined;
  const group = "group" in rate.per ? find.all(rate.per.group, effect) : undefined;
  return { ...rate, per: day === undefined ? group && { group } : { day } };
}

function fitOrder(recipe: Recipe, { advice }: Data, find: Finder): Recipe {
  if (!recipe.orderBy?.length) return recipe;
  const namesOf = ({ column, completeness = [] }: OrderTerm): string[] =>
    column === undefined ? completeness : [column];
  const terms = recipe.orderBy.flatMap((term): OrderTerm[] => {
    const names = find.all(namesOf(term));
    if (!names) return [];
    return [term.column === undefined ? { ...term, completeness: names } : { ...term, column: names[0] }];
  });
  const orderBy = terms.length > 0 ? terms : suggestOrder(advice, recipe.keys);
  // A recipe may only carry the ordering for the others.
  if (usesOrder(recipe))
    find.all(recipe.orderBy.flatMap(namesOf), `The ordering now prefers ${orderBy.map(preference).join(", then ")}.`);
  return { ...recipe, orderBy };
}

function preference({ column, direction }: OrderTerm): string {
  if (column === undefined) return `the ${direction === "desc" ? "most" : "least"} complete row`;
  return `the ${direction === "desc" ? "highest" : "lowest"} "${column}"`;
}

function fitStream(recipe: Recipe, { advice }: Data, find: Finder, isOurDelay: boolean): Recipe {
  if (!recipe.stream) return recipe;
  let { stream } = recipe;
  for (const part of ["column", "arrivalTime"] as const) {
    const name = stream.batches[part];
    if (name === undefined) continue;
    const found = find.one(name, "Micro-batches are cut by a count of rows.");
    stream = { ...stream, batches: found === undefined ? {} : { ...stream.batches, [part]: found } };
  }
  if (stream.eventTime === undefined) return { ...recipe, stream };
  const other = advice.eventTime[0]?.column;
  const effect =
    other === undefined ? "The stream is dropDuplicates, with no watermark." : `The stream's event time is "${other}".`;
  const eventTime = find.one(stream.eventTime, effect);
  if (eventTime !== undefined)
    return { ...recipe, stream: { ...stream, eventTime, delay: isOurDelay ? undefined : stream.delay } };
  const { batches, idleBatches } = stream;
  if (other !== undefined) return { ...recipe, stream: { batches, idleBatches, eventTime: other } };
  return { strategy: advice.firstSettings.withoutWatermark.strategy, ...sharedBy(recipe), stream: { batches } };
}

function fitAudit(audit: Scene["audit"], find: Finder): Scene["audit"] | undefined {
  const [by, first, second] = [audit.by, ...audit.identities].map((names) =>
    find.all(names, "The audit starts afresh."),
  );
  if (!by || !first || !second) return undefined;
  const amount = audit.amount && find.one(audit.amount, "The audit totals no amount.");
  return { ...audit, by, identities: [first, second], amount };
}

/** An anti-join's pairs, for another table of ids. A key column that has lost its partner looks for its own name. */
export function fitPairing(scene: Scene, ids: Table, renamed: Renamed): Scene {
  const find = new Finder(ids, renamed);
  const partners = ({ keys, processedKeys = [] }: Recipe): string[] | undefined => {
    const found = processedKeys.map((name, at) =>
      find.one(name, name === keys[at] ? undefined : "The anti-join's columns are paired afresh."),
    );
    if (found.every((name, at) => name === processedKeys[at])) return processedKeys;
    return found.some(Boolean) ? found.map((name, at) => name ?? keys[at] ?? "") : undefined;
  };
  if (!scene.recipes.some((recipe) => recipe.processedKeys && partners(recipe) !== recipe.processedKeys)) return scene;
  const change = withRecipes(
    scene,
    (recipe) => readsProcessed(recipe) && recipe.processedKeys && { processedKeys: partners(recipe) },
  );
  const notes = [...(scene.unfitted?.notes ?? []), ...find.notes(scene.processed?.name ?? "")];
  return { ...scene, ...change, unfitted: { ...scene.unfitted, notes } };
}
