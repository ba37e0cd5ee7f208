// Changes of settings, as functions from a Scene to the parts of it that change.
import type { ExpectedRate, OrderTerm, Recipe, StreamOptions, Table, ValueOptions } from "../engine/index.js";
import { looseName } from "../engine/names.js";
import { isTimeFormat } from "./words.js";
import { activeRecipes, isStream, isStreamJob, isSuggested, marking, type Scene, type ViewName } from "./scene.js";
import { carriesOrder } from "./strategies.js";
import { tokensIn } from "./tokens.js";

type Change = Partial<Scene>;

export { looseName };

/** The table's own spelling of a name that a recipe may give in another case. */
export const columnNamed = (table: Table, name: string): string => table.column(name)?.name ?? name;

export function withView(scene: Scene, view: ViewName): Change {
  const streams = isStreamJob(scene);
  const change = { view, streaming: view === "stream" || (view !== "compare" && streams) };
  return { ...change, ...withJob({ ...scene, ...change }, streams) };
}

export function withJob(scene: Scene, streams: boolean): Change {
  return isStreamJob({ ...scene, view: "compare" }) === streams ? {} : { job: streams ? "stream" : "batch" };
}

/** Changes every recipe for which `change` returns something. */
export function withRecipes(scene: Scene, change: (recipe: Recipe) => Partial<Recipe> | false | undefined): Change {
  return { recipes: scene.recipes.map((recipe) => ({ ...recipe, ...change(recipe) })) };
}

export function withRecipe(scene: Scene, target: Recipe, change: Partial<Recipe>): Change {
  return withRecipes(scene, (recipe) => recipe === target && change);
}

export function withoutRecipe(scene: Scene, target: Recipe): Change {
  return { recipes: scene.recipes.filter((recipe) => recipe !== target) };
}

export function withKeys(scene: Scene, keys: string[]): Change {
  // An anti-join's pairs belong to their columns, wherever those now stand in the key.
  const paired = ({ keys: old, processedKeys }: Recipe): string[] | undefined => {
    const partners = keys.map((key) => processedKeys?.[old.findIndex((own) => looseName(own) === looseName(key))]);
    return partners.some(Boolean) ? keys.map((key, at) => partners[at] ?? key) : undefined;
  };
  // The key may name a column that only some of the recipes compute.
  const { computed } = leadingRecipe(scene) ?? {};
  const change = (recipe: Recipe): Partial<Recipe> => ({
    keys,
    processedKeys: paired(recipe),
    ...(computed && { computed: { ...computed, ...recipe.computed } }),
  });
  return { ...withRecipes(scene, change), keyIsGuessed: undefined };
}

/** What the page sets for all strategies and operators at once, and so what a new one starts with. */
const SHARED = [
  "computed",
  "where",
  "readAs",
  "keys",
  "nullKeys",
  "match",
  "businessKey",
  "deleteWhen",
  "expectedRate",
] as const;
export type SharedSettings = Pick<Recipe, (typeof SHARED)[number]>;

export function sharedBy(recipe: Recipe): SharedSettings {
  return Object.fromEntries(SHARED.map((setting) => [setting, recipe[setting]])) as SharedSettings;
}

export function orderOf(scene: Scene): OrderTerm[] {
  return scene.recipes.find((recipe) => recipe.orderBy?.length)?.orderBy ?? [];
}

/** For a strategy that can't do without an ordering. */
export function usableOrder(scene: Scene): OrderTerm[] {
  return orderOf(scene).length > 0 ? orderOf(scene) : [{ completeness: [], direction: "desc" }];
}

/** A new recipe, with the settings that it shares with `other`. */
export function recipeFrom(scene: Scene, start: Omit<Recipe, "keys">, other = leadingRecipe(scene)): Recipe {
  const recipe = { ...start, ...(other ? sharedBy(other) : { keys: [] }) };
  return carriesOrder(recipe) ? { ...recipe, orderBy: usableOrder(scene) } : recipe;
}

export function withOrder(scene: Scene, orderBy: OrderTerm[]): Change {
  return withRecipes(scene, (recipe) => carriesOrder(recipe) && { orderBy });
}

/** The operators share one stream. */
export function streamOf(scene: Scene): StreamOptions | undefined {
  return scene.recipes.find(isStream)?.stream;
}

export function withStream(scene: Scene, change: Partial<StreamOptions>): Change {
  return withRecipes(scene, ({ stream }) => stream && { stream: { ...stream, ...change } });
}

/** A delay that the user didn't set is found again by the store, for this column. */
export function withEventTime(scene: Scene, eventTime?: string): Change {
  const delay = isSuggested(scene, "delay") ? undefined : streamOf(scene)?.delay;
  return {
    ...withStream(scene, { eventTime, delay: eventTime && delay, format: undefined, unreadable: undefined }),
    ...marking(scene, ["delay"], eventTime !== undefined && delay === undefined),
  };
}

/** Has the store find a delay that loses nothing. */
export function withSafeDelay(scene: Scene): Change {
  return { ...withStream(scene, { delay: undefined }), ...marking(scene, ["delay"], true) };
}

const isColumn = (name: string | undefined, column: string): boolean =>
  name !== undefined && looseName(name) === looseName(column);

/** Says how to read a column, wherever a recipe orders by it, takes it as a time or computes with it. */
export function valueSettings(recipe: Recipe, column: string, options: ValueOptions): Partial<Recipe> {
  const { computed, where, deleteWhen, readAs, orderBy, stream, expectedRate } = recipe;
  const { format, unreadable } = options;
  const fitsTimes = format ? isTimeFormat(format) : (options.type ?? "time") === "time";
  const inTerm = (term: OrderTerm): OrderTerm =>
    isColumn(term.column, column) ? { ...term, type: undefined, format: undefined, ...options } : term;
  const inStream = (stream: StreamOptions): StreamOptions => ({
    ...stream,
    ...(isColumn(stream.eventTime, column) && { format, unreadable }),
    batches: { ...stream.batches, ...(isColumn(stream.batches.arrivalTime, column) && { format }) },
  });
  const inRate = (rate?: ExpectedRate): ExpectedRate | undefined =>
    rate && isColumn(periodColumns(rate)[0], column) && fitsTimes ? { ...rate, format, unreadable } : rate;
  return {
    readAs: (computed ?? where ?? deleteWhen) ? { ...readAs, [column]: options } : readAs,
    expectedRate: inRate(expectedRate),
    orderBy: orderBy?.map(inTerm),
    stream: stream && (fitsTimes ? inStream(stream) : stream),
  };
}

/** The same for every recipe, and for the audit's amount. */
export function withValueOptions(scene: Scene, column: string, options: ValueOptions): Change {
  const { format, unreadable } = options;
  const recipes = withRecipes(scene, (recipe) => valueSettings(recipe, column, options));
  const fitsAmounts = !format || format === "decimalPoint" || format === "decimalComma";
  return isColumn(scene.audit.amount, column) && fitsAmounts
    ? { ...recipes, audit: { ...scene.audit, format, unreadable } }
    : recipes;
}

/** What was settled about one file's numbers and dates may be wrong for the next. */
export function withoutValueOptions(recipes: Recipe[]): Recipe[] {
  const unset = { format: undefined, unreadable: undefined };
  return recipes.map((recipe) => ({
    ...recipe,
    readAs: undefined,
    orderBy: recipe.orderBy?.map((term) => ({ ...term, ...unset, type: undefined })),
    expectedRate: recipe.expectedRate && { ...recipe.expectedRate, ...unset },
    stream: recipe.stream && { ...recipe.stream, ...unset, batches: { ...recipe.stream.batches, format: undefined } },
  }));
}

/** A recipe takes the place of the others of its kind, batch or stream, and of those that were only our guess. */
export function withOnlyRecipe(scene: Scene, recipe: Recipe): Change {
  const streaming = isStream(recipe);
  const keepsOthers = !scene.keyIsGuessed && !isSuggested(scene, streaming ? "strategies" : "stream");
  return {
    recipes: [recipe, ...scene.recipes.filter((other) => keepsOthers && isStream(other) !== streaming)],
    businessKey: undefined,
    keyIsGuessed: undefined,
    unfitted: undefined,
    ...marking(scene, streaming ? ["strategies", "stream", "delay"] : ["strategies", "stream"], false),
    view: streaming ? "stream" : "compare",
    streaming,
    job: streaming ? "stream" : "batch",
  };
}

/** What sets the recipes apart from others with the same shared settings and ways of reading values, as text. */
export function ownSettings(recipes: Recipe[]): string {
  const unshared = { ...Object.fromEntries(SHARED.map((setting) => [setting, undefined])), processedKeys: undefined };
  return JSON.stringify(withoutValueOptions(recipes).map((recipe) => ({ ...recipe, ...unshared })));
}

/** The recipe whose shared settings the sidebar shows. */
export const leadingRecipe = (scene: Scene): Recipe | undefined => activeRecipes(scene)[0] ?? scene.recipes[0];

export const keysOf = (scene: Scene): string[] => leadingRecipe(scene)?.keys ?? [];

/** The columns that a verdict is read from: the key, the ordering or the times, and what conditions may name. */
export function decidingColumns(scene: Scene): string[] {
  const ranking = activeRecipes(scene).flatMap(({ orderBy = [], stream }) => [
    ...orderBy.flatMap((term) => term.column ?? term.completeness),
    stream?.eventTime,
    stream?.batches.arrivalTime,
  ]);
  const { where = "", deleteWhen = "" } = leadingRecipe(scene) ?? {};
  const tested = [where, deleteWhen].flatMap(tokensIn).flatMap(({ kind, text }) => (kind === "name" ? text : []));
  return [...keysOf(scene), ...ranking, ...tested].filter((name) => name !== undefined);
}

function periodColumns({ per }: Partial<ExpectedRate> = {}): string[] {
  return typeof per !== "object" ? [] : "day" in per ? [per.day] : per.group;
}

/** Those that its settings want of a file, which doesn't have to hold the computed ones. */
export function columnsNamed({
  computed = {},
  keys,
  businessKey,
  orderBy = [],
  stream,
  expectedRate,
}: Recipe): string[] {
  const isComputed = (name: string): boolean => Object.keys(computed).some((own) => looseName(own) === looseName(name));
  const ordering = orderBy.flatMap((term) => term.column ?? term.completeness);
  const times = [stream?.eventTime, stream?.batches.column, stream?.batches.arrivalTime];
  const names = [keys, businessKey, ordering, times, periodColumns(expectedRate)].flat();
  return names.filter((name) => name !== undefined).filter((name) => !isComputed(name));
}
