// What happens to the Scene when the user brings a file.
import type { Recipe } from "../engine/index.js";
import { openLesson } from "../lessons/lesson.js";
import { isRecord, parseRecipe } from "./parse.js";
import { LAST_STEP, type Source } from "./scene.js";
import { withOnlyRecipe, withoutValueOptions } from "./settings.js";
import type { Store } from "./store.js";

const LARGEST_SETTINGS_FILE = 5 << 20;

export function sourceOf(files: File[]): Source {
  // Numbered parts of one extract then arrive in their own order.
  const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  return { name: sorted.length === 1 ? (sorted[0] as File).name : `${sorted.length} files`, files: sorted };
}

/** Data files, or one recipe or lesson. */
export async function openFiles(store: Store, files: File[]): Promise<void> {
  try {
    const json =
      files.length === 1 ? await store.track(new AbortController(), settingsIn(files[0] as File)) : undefined;
    if (json && "strategy" in json && "keys" in json) openRecipe(store, parseRecipe(json));
    else if (json && "steps" in json && "scene" in json)
      await store.track(new AbortController(), openLessonFile(store, json));
    else if (files.length > 0) openData(store, sourceOf(files));
  } catch (error) {
    store.fail(error);
  }
}

export function openData(store: Store, data: Source): void {
  const { scene } = store;
  const rows = { ...scene.rows, filter: "all" as const, search: "" };
  // The example's processed ids say nothing about the user's data.
  const isExample = scene.processed !== undefined && !scene.processed.files && scene.data.text !== undefined;
  const without = isExample && {
    processed: undefined,
    recipes: scene.recipes.filter(({ strategy }) => strategy !== "antiJoin"),
  };
  const joined = scene.joined?.files && scene.joined;
  const check = { section: scene.check?.section };
  store.show(
    {
      ...scene,
      ...without,
      ...(scene.data.files && {
        recipes: withoutValueOptions(scene.recipes),
        audit: { ...scene.audit, format: undefined, unreadable: undefined },
      }),
      joined,
      check,
      data,
      rows,
      step: LAST_STEP,
      editing: undefined,
      lesson: undefined,
      quiz: undefined,
      selectedRow: undefined,
    },
    { fit: true },
  );
}

function openRecipe(store: Store, recipe: Recipe): void {
  store.update(withOnlyRecipe(store.scene, recipe));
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
