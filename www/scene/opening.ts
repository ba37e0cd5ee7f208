// What happens to the Scene when the user brings a file.
import type { Recipe } from "../engine/index.js";
import { openLesson } from "../lessons/lesson.js";
import type { PackedSource } from "../share/sources.js";
import { example } from "./example.js";
import { isRecord, parseRecipe } from "./parse.js";
import { LAST_STEP, sceneOf, type Scene, type Source } from "./scene.js";
import { columnsNamed, streamOf, withOnlyRecipe, withoutValueOptions } from "./settings.js";
import type { Store } from "./store.js";
import { hasColumns, isAsSuggested } from "./suggest.js";

/** The name of data that any file may supply. */
export const ANY_DATA = "your data";
const WANTED: PackedSource = { name: ANY_DATA, missing: true };
const LARGEST_SETTINGS_FILE = 5 << 20;

export function sourceOf(files: File[]): Source {
  // Numbered parts of one extract then arrive in their own order.
  const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return { name: sorted.length === 1 ? (sorted[0] as File).name : `${sorted.length} files`, files: sorted };
}

/** Data files, a recipe, or both; or a lesson. */
export async function openFiles(store: Store, files: File[]): Promise<void> {
  const track = <T>(work: Promise<T>): Promise<T> => store.track(new AbortController(), work);
  try {
    const jsons = await track(Promise.all(files.map(settingsIn)));
    const lesson = jsons.find((json) => json && "steps" in json && "scene" in json);
    if (lesson) return await track(openLessonFile(store, lesson));
    const recipe = jsons.find((json) => json && "strategy" in json && "keys" in json);
    const dataFiles = files.filter((_, at) => !recipe || jsons[at] !== recipe);
    const scene = dataFiles.length > 0 ? withData(store.scene, sourceOf(dataFiles)) : store.scene;
    if (recipe) openRecipe(store, scene, parseRecipe(recipe));
    else store.show(scene, { fit: true });
  } catch (error) {
    store.fail(error);
  }
}

/** Keeps the settings, but for those that were about the old data's rows. */
function withData(scene: Scene, data: Source): Scene {
  // The example's processed ids say nothing about the user's data.
  const isExample = scene.processed !== undefined && !scene.processed.files && scene.data.text !== undefined;
  // What was only a guess at the old data would pass for the user's choice, and could hide the new data's duplicates.
  const chosen = isAsSuggested(scene) ? [] : scene.recipes;
  const recipes = chosen.filter(({ strategy }) => !isExample || strategy !== "antiJoin");
  return {
    ...scene,
    data,
    processed: isExample ? undefined : scene.processed,
    joined: scene.joined?.files && scene.joined,
    recipes: scene.data.files
      ? withoutValueOptions(recipes)
      : recipes.map((recipe) => withoutSampleBatches(recipe, scene)),
    audit: { ...scene.audit, format: undefined, unreadable: undefined },
    check: { section: scene.check?.section, recipe: scene.check?.recipe },
    rows: { ...scene.rows, filter: "all", search: "" },
    step: LAST_STEP,
    editing: undefined,
    lesson: undefined,
    quiz: undefined,
    selectedRow: undefined,
  };
}

/** A size that suits a sample's few rows would cut a real file into thousands of batches. */
function withoutSampleBatches(recipe: Recipe, { lesson }: Scene): Recipe {
  const { stream } = recipe;
  const isOfSample = lesson !== undefined || stream?.batches === streamOf(example)?.batches;
  return stream?.batches.rows && isOfSample ? { ...recipe, stream: { ...stream, batches: {} } } : recipe;
}

/** A recipe for other columns than those that are open waits for its data. */
function openRecipe(store: Store, scene: Scene, recipe: Recipe): void {
  const isNewData = scene.data !== store.scene.data;
  const fits = !isNewData && store.shown && hasColumns(store.shown.table, columnsNamed(recipe));
  const base = fits
    ? scene
    : {
        ...withData(scene, isNewData ? scene.data : WANTED),
        recipes: [],
        audit: sceneOf({ data: scene.data, recipes: [recipe] }).audit,
      };
  store.show({ ...base, ...withOnlyRecipe(base, recipe), check: { section: scene.check?.section } });
}

async function openLessonFile(store: Store, json: unknown): Promise<void> {
  const { parseLesson } = await import("../lessons/files.js");
  openLesson(store, parseLesson(json));
}

async function settingsIn(file: File): Promise<Record<string, unknown> | undefined> {
  if (file.size > LARGEST_SETTINGS_FILE) return undefined;
  try {
    const json: unknown = JSON.parse(await file.text());
    return isRecord(json) ? json : undefined;
  } catch {
    return undefined;
  }
}
