// First settings for a table, so that it shows a result as soon as it is open. They remove only copies.
import type { BatchCut, KeyAdvice, OrderTerm, Recipe, SafeDelay } from "../engine/index.js";
import { isTimeFormat } from "../parts/words.js";
import { activeRecipes, isStream, isSuggested, marking, recipesOfKind, type Scene } from "./scene.js";
import { sharedBy, withKeys, withOrder, withRecipes, type SharedSettings } from "./settings.js";
import type { Data } from "./sources.js";
import { usesWatermark } from "./strategies.js";

const BATCHES = 24;

export const safestKey = ({ keys }: KeyAdvice): string[] => keys[0]?.columns ?? [];

/** Takes one answer to "What is one record here?" as the user's choice. With `latest`, a key keeps its newest row. */
export function withAdvice(scene: Scene, { columns, latest }: { columns: string[]; latest?: string }): Partial<Scene> {
  const keyed = { ...scene, ...withKeys(scene, columns) };
  if (latest === undefined) return keyed;
  const orderBy: OrderTerm[] = [{ column: latest, direction: "desc" }];
  const ordered = { ...keyed, ...withOrder(keyed, orderBy) };
  const batch = recipesOfKind(ordered, false);
  let at = batch.findIndex((recipe) => recipe.strategy === "window" && recipe.function !== "rank");
  if (at < 0) {
    at = batch[0]?.strategy === "dropDuplicates" ? 1 : 0;
    batch.splice(at, 0, rowNumber(ordered.recipes[0] ? sharedBy(ordered.recipes[0]) : { keys: columns }, orderBy));
  }
  return {
    ...ordered,
    recipes: [...batch, ...recipesOfKind(ordered, true)],
    ...marking(scene, ["strategies"], false),
    // No stream can wait for a key's latest row.
    ...(scene.view !== "stream" && { streaming: false, job: "batch", check: { ...scene.check, recipe: at } }),
  };
}

/** The Scene with what it lacks in order to run. Recipes that are added start from `shared`. */
export function withFirstSettings(
  scene: Scene,
  data: Data,
  shared = scene.recipes[0] && sharedBy(scene.recipes[0]),
): Scene {
  let next = { ...scene, ...withBatchSizes(scene, data.table.rowCount) };
  if (activeRecipes(next).length > 0) return next;
  const start = shared ?? { keys: safestKey(data.advice) };
  if (!shared) next.keyIsGuessed = true;
  if (!shared && [scene.audit.by, scene.audit.identities].flat(2).length === 0)
    next = { ...next, audit: { ...scene.audit, ...suggestAudit(data, start.keys) }, ...marking(next, ["audit"], true) };
  const added: Recipe = scene.streaming
    ? withKnownFormat(suggestStream(data, start), next.recipes)
    : { strategy: "dropDuplicates", ...start, orderBy: suggestOrder(data.advice, start.keys) };
  next.recipes = [...next.recipes, added];
  next = { ...next, ...marking(next, scene.streaming ? ["stream", "delay"] : ["strategies"], true) };
  return scene.streaming ? next : { ...next, ...withComparison(next) };
}

/** Our strategies for the key in use. Rows that are equal in every column leave an ordering nothing to choose. */
export function withComparison(scene: Scene): Partial<Scene> {
  const [first] = recipesOfKind(scene, false);
  if (!first?.orderBy) return {};
  const ranked = first.keys.length > 0 ? [rowNumber(sharedBy(first), first.orderBy)] : [];
  return { recipes: [first, ...ranked, ...scene.recipes.filter(isStream)] };
}

const rowNumber = (shared: SharedSettings, orderBy: OrderTerm[]): Recipe => ({
  strategy: "window",
  function: "row_number",
  ...shared,
  orderBy,
});

export function suggestOrder(advice: KeyAdvice, keys: string[]): OrderTerm[] {
  const column = advice.orderBy.find(({ column }) => !keys.includes(column))?.column;
  return [column === undefined ? { completeness: [], direction: "desc" } : { column, direction: "desc" }];
}

const batchesFor = (rows: number): BatchCut => ({
  rows: Math.max(1, Number(Math.ceil(rows / BATCHES).toPrecision(1))),
});

function withBatchSizes(scene: Scene, rows: number): Partial<Scene> {
  const isUncut = ({ stream }: Recipe): boolean =>
    stream !== undefined && Object.values(stream.batches).every((part) => part === undefined);
  if (!scene.recipes.some(isUncut)) return {};
  return withRecipes(scene, (recipe) => isUncut(recipe) && { stream: { ...recipe.stream, batches: batchesFor(rows) } });
}

/** Its delay takes a pass over the rows, so the store adds that. */
function suggestStream({ table, advice }: Data, shared: SharedSettings): Recipe {
  const column = table.columns.find(({ name }) => /^(micro.?)?batch(.?id)?$/i.test(name))?.name;
  const batches = column === undefined ? batchesFor(table.rowCount) : { column };
  const eventTime = advice.eventTime[0]?.column;
  const strategy = eventTime === undefined ? "dropDuplicates" : "dropDuplicatesWithinWatermark";
  return { strategy, ...shared, stream: { batches, eventTime } };
}

export function lacksDelay(scene: Scene, recipe: Recipe): boolean {
  const { eventTime, delay } = recipe.stream ?? {};
  return isSuggested(scene, "delay") && eventTime !== undefined && delay === undefined && usesWatermark(recipe);
}

/** Where every delay loses rows, a stream of ours has no watermark. */
export function withDelay(scene: Scene, { delay, isEnough }: SafeDelay): Partial<Scene> {
  return withRecipes(scene, ({ stream }) => {
    if (!stream || stream.delay !== undefined) return false;
    if (isEnough || !isSuggested(scene, "stream")) return { stream: { ...stream, delay } };
    return { strategy: "dropDuplicates", stream: { batches: stream.batches } };
  });
}

/** The user may already have said how to read the event time, as an ordering. */
function withKnownFormat(recipe: Recipe, others: Recipe[]): Recipe {
  const term = others
    .flatMap(({ orderBy = [] }) => orderBy)
    .find(({ column, format }) => format && isTimeFormat(format) && column === recipe.stream?.eventTime);
  return term && recipe.stream ? { ...recipe, stream: { ...recipe.stream, format: term.format } } : recipe;
}

export function suggestAudit({ table, guesses, advice }: Data, keys: string[]): Scene["audit"] {
  const delivery = advice.keys.find(({ perDelivery }) => perDelivery)?.columns ?? [];
  const groups = table.columns.filter(
    ({ name }, at) => guesses[at]?.type === "text" && guesses[at].distinctShare <= 0.3 && !keys.includes(name),
  );
  // Any other column may vary within a key, and grouping by it would hide those duplicates.
  const group = groups.find(({ name }) => /consumer|topic|subscri/i.test(name));
  return { by: group ? [group.name] : [], identities: [delivery, keys] };
}
