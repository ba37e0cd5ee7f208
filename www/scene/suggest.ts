// Places the engine's advice in a Scene, so that a table shows a result as soon as it is open.
import type { KeyAdvice, KeyCandidate, OrderTerm, Recipe, SafeDelay } from "../engine/index.js";
import { isTimeFormat } from "./words.js";
import { activeRecipes, isStream, isSuggested, marking, recipesOfKind, type Scene } from "./scene.js";
import { keysOf, sharedBy, withKeys, withOrder, withRecipes } from "./settings.js";
import type { Data } from "./sources.js";
import { strategyName, usesOrder, usesWatermark } from "./strategies.js";

export const safestKey = ({ firstSettings }: KeyAdvice): string[] => firstSettings.anyRow.keys;

/** A table too large for whole rows to be compared has no key that is safe to run unasked. */
export const awaitsKey = (scene: Scene, { asksForKey }: KeyAdvice): boolean =>
  asksForKey && (scene.keyIsGuessed === true || keysOf(scene).length === 0);

export type Answer = Pick<Recipe, "keys"> | Recipe;

export const answerOf = ({ columns, keepLatest }: KeyCandidate): Answer => keepLatest ?? { keys: columns };

/** The settings beside the key that an envelope's offer may have. */
const OFFERED = ["where", "nullKeys", "deleteWhen"] as const;

/** An answer's settings replace those of another answer, and are added to the user's own. */
function offeredSettings(recipe: Recipe, answer: Partial<Recipe>, { offers }: KeyAdvice): Partial<Recipe> {
  const own: Partial<Recipe> = Object.fromEntries(
    OFFERED.filter((part) => !offers.some((offer) => offer.recipe[part] === recipe[part])).map((part) => [
      part,
      recipe[part],
    ]),
  );
  const joined = (part: "where" | "deleteWhen", operator: string): string | undefined => {
    const [ours, theirs] = [answer[part], own[part]];
    return ours && theirs && !theirs.includes(ours) ? `(${ours}) ${operator} (${theirs}\n)` : (theirs ?? ours);
  };
  return {
    computed: answer.computed ? { ...recipe.computed, ...answer.computed } : recipe.computed,
    where: joined("where", "AND"),
    nullKeys: own.nullKeys ?? answer.nullKeys,
    deleteWhen: joined("deleteWhen", "OR"),
  };
}

/** Takes one answer to "What is one record here?" as the user's choice. With an ordering, it becomes the job. */
export function withAdvice(scene: Scene, answer: Answer, advice: KeyAdvice): Partial<Scene> {
  const offered = { ...scene, ...withRecipes(scene, (recipe) => offeredSettings(recipe, answer, advice)) };
  // An envelope's events stay the same events, whatever is kept of them.
  const pinsAudit = advice.offers.length > 0 && marking(scene, ["audit"], false);
  const keyed = { ...offered, ...withKeys(offered, answer.keys), ...pinsAudit };
  if (!("strategy" in answer && answer.orderBy)) return keyed;
  const ordered = { ...keyed, ...withOrder(keyed, answer.orderBy) };
  // Each strategy of ours beside it would cost a large table seconds, and its memory.
  const batch = advice.asksForKey && isSuggested(scene, "strategies") ? [] : recipesOfKind(ordered, false);
  let at = batch.findIndex((recipe) => strategyName(recipe) === strategyName(answer));
  if (at < 0) {
    at = Math.min(batch.length, 1);
    batch.splice(at, 0, { ...answer, ...(ordered.recipes[0] && sharedBy(ordered.recipes[0])) });
  }
  // A stream of ours is suggested again, to suit the new job.
  const streams = scene.view !== "stream" && isSuggested(scene, "stream") ? [] : recipesOfKind(ordered, true);
  return {
    ...ordered,
    recipes: [...batch, ...streams],
    ...marking(keyed, ["strategies"], false),
    // Only a batch job can follow any ordering.
    ...(scene.view !== "stream" && { streaming: false, job: "batch", check: { ...scene.check, recipe: at } }),
  };
}

/** The Scene with what it lacks in order to run. Recipes that are added start from `shared`. */
export function withFirstSettings(
  scene: Scene,
  { advice }: Data,
  shared = scene.recipes[0] && sharedBy(scene.recipes[0]),
): Scene {
  const { anyRow, stream, audit } = advice.firstSettings;
  let next = { ...scene, ...withBatches(scene, stream) };
  if (activeRecipes(next).length > 0) return next;
  if (!shared) next.keyIsGuessed = true;
  if (!shared && [scene.audit.by, scene.audit.identities].flat(2).length === 0)
    next = { ...next, audit: { ...scene.audit, ...audit }, ...marking(next, ["audit"], true) };
  const added: Recipe = scene.streaming
    ? withKnownFormat({ ...(latestStream(scene, advice) ?? stream), ...shared }, next.recipes)
    : { ...anyRow, ...shared, orderBy: suggestOrder(advice, (shared ?? anyRow).keys) };
  next.recipes = [...next.recipes, added];
  next = { ...next, ...marking(next, scene.streaming ? ["stream", "delay"] : ["strategies"], true) };
  return scene.streaming ? next : { ...next, ...withComparison(next, advice) };
}

/** Where the user's batch job keeps a key's latest row, a stream that kept its first would drop every update. */
function latestStream(scene: Scene, { firstSettings, eventTime }: KeyAdvice): Recipe | undefined {
  const job = recipesOfKind(scene, false)[scene.check?.recipe ?? 0];
  const { column, direction } = (job && usesOrder(job) && job.orderBy?.[0]) || {};
  const recipe = firstSettings.latestStream;
  if (!recipe?.stream || scene.keyIsGuessed || column === undefined || direction !== "desc") return undefined;
  const isTime = eventTime.some((time) => time.column === column);
  return isTime ? { ...recipe, stream: { ...recipe.stream, eventTime: column } } : recipe;
}

/** Our strategies for the key in use. Rows that are equal in every column leave an ordering nothing to choose. */
export function withComparison(scene: Scene, { firstSettings, asksForKey }: KeyAdvice): Partial<Scene> {
  const [first] = recipesOfKind(scene, false);
  if (!first?.orderBy || asksForKey) return {};
  const ranked = { ...firstSettings.bestRow, ...sharedBy(first), orderBy: first.orderBy };
  return { recipes: [first, ...(first.keys.length > 0 ? [ranked] : []), ...scene.recipes.filter(isStream)] };
}

export function suggestOrder({ firstSettings }: KeyAdvice, keys: string[]): OrderTerm[] {
  return firstSettings.orderings.filter(({ column }) => column === undefined || !keys.includes(column)).slice(0, 1);
}

function withBatches(scene: Scene, advised: Recipe): Partial<Scene> {
  const isUncut = ({ stream }: Recipe): boolean =>
    stream !== undefined && Object.values(stream.batches).every((part) => part === undefined);
  const batches = advised.stream?.batches;
  if (!batches || !scene.recipes.some(isUncut)) return {};
  return withRecipes(scene, (recipe) => isUncut(recipe) && { stream: { ...recipe.stream, batches } });
}

/** A delay takes a pass over the rows, so the store adds it. */
export function lacksDelay(scene: Scene, recipe: Recipe): boolean {
  const { eventTime, delay } = recipe.stream ?? {};
  return isSuggested(scene, "delay") && eventTime !== undefined && delay === undefined && usesWatermark(recipe);
}

/** Where every delay loses rows, a stream of ours has no watermark, unless it needs one to keep updates. */
export function withDelay(scene: Scene, { delay, isEnough }: SafeDelay, { firstSettings }: KeyAdvice): Partial<Scene> {
  return withRecipes(scene, ({ stream, keep }) => {
    if (!stream || stream.delay !== undefined) return false;
    if (isEnough || keep === "latest" || !isSuggested(scene, "stream")) return { stream: { ...stream, delay } };
    return { strategy: firstSettings.withoutWatermark.strategy, stream: { batches: stream.batches } };
  });
}

/** The user may already have said how to read the event time, as an ordering. */
function withKnownFormat(recipe: Recipe, others: Recipe[]): Recipe {
  const term = others
    .flatMap(({ orderBy = [] }) => orderBy)
    .find(({ column, format }) => format && isTimeFormat(format) && column === recipe.stream?.eventTime);
  return term && recipe.stream ? { ...recipe, stream: { ...recipe.stream, format: term.format } } : recipe;
}

/** The advised audit, with the user's key as the event where they chose one. */
export function suggestAudit({ advice, table }: Data, keys: string[]): Scene["audit"] {
  const { by, identities } = advice.firstSettings.audit;
  if (String(keys) === String(safestKey(advice))) return { by, identities };
  // A change log's delivery may name a column that only the advised key computes.
  const delivery = identities[0].every((name) => table.column(name)) ? identities[0] : [];
  return { by: by.filter((name) => !keys.includes(name)), identities: [delivery, keys] };
}
