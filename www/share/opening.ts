// What happens to the Scene when the user brings a file.
import { ALL_INPUT, shelved, type Code } from "../scene/code.js";
import { openLesson } from "../scene/lesson.js";
import { AnswersOpened, isAnswersFile } from "./answers.js";
import { builtIn } from "./pack.js";
import { isLoose, sourceOf } from "./picked.js";
import { settingsIn } from "./settings-files.js";
import { WANTED, type PackedSource } from "../scene/packed-sources.js";
import { followingChoice } from "../scene/choices.js";
import { example } from "../scene/example.js";
import { lackingColumns } from "../scene/expressions.js";
import { hasColumns } from "../scene/fit.js";
import {
  LAST_STEP,
  marking,
  recipesOfKind,
  sceneOf,
  SUGGESTIONS,
  withoutUnused,
  UNFILTERED,
  type Scene,
  type Settings,
  type Source,
  type Suggestion,
} from "../scene/scene.js";
import * as schema from "../scene/schema.js";
import { columnsNamed, keysOf, ownSettings, streamOf, withOnlyRecipe, withoutValueOptions } from "../scene/settings.js";
import type { Store } from "../scene/store.js";
import { readsProcessed } from "../scene/strategies.js";

/**
 * Data files, code or a recipe, or both; or a lesson. `claim` gets the first look at files that are only data. New data takes
 * its settings `from` a Scene, by default the one on show.
 */
export async function openFiles(store: Store, files: File[], claim: () => boolean, from?: Scene): Promise<void> {
  const track = <T>(work: Promise<T>): Promise<T> => store.track(new AbortController(), work);
  try {
    if ((await track(Promise.all(files.map(isAnswersFile)))).includes(true))
      return void store.dispatchEvent(new AnswersOpened(files));
    const settings = await track(Promise.all(files.map(settingsIn)));
    const lesson = files.find((_, at) => settings[at]?.isLesson);
    if (lesson) return await track(openLessonFile(store, lesson));
    const scripts = files.filter(isCodeFile);
    if (scripts.length > 0)
      return await track(
        openCode(
          store,
          scripts,
          files.filter((file) => !isCodeFile(file)),
        ),
      );
    const recipe = settings.find((found) => found?.recipe)?.recipe;
    if (!recipe && claim()) return;
    const dataFiles = files.filter((_, at) => !recipe || settings[at]?.recipe !== recipe);
    const { code } = from ?? store.scene;
    if (code && !recipe) {
      const { withTables } = await track(import("./code-files.js"));
      const { error } = store.shown?.ran ?? {};
      const missing = error?.code === "missing-table" ? error.position.missing : undefined;
      return showWithFiles(store, withTables(from ?? store.scene, code, files, missing));
    }
    const scene = dataFiles.length > 0 ? withData(from ?? store.scene, sourceOf(dataFiles)) : store.scene;
    if (recipe) await track(openRecipe(store, scene, recipe));
    else store.show(scene, { fit: true });
  } catch (error) {
    store.fail(error);
  }
}

const isCodeFile = (file: File): boolean => isLoose(file) && /\.(py|sql|ipynb)$/i.test(file.name);

export const showWithFiles = (store: Store, scene: Scene): void =>
  store.show(scene, { fit: scene.data !== store.scene.data });

/** Of several files of code the first is the job, and the others are drafts. */
async function openCode(store: Store, scripts: File[], data: File[]): Promise<void> {
  const { readCode, withOpenedCode, withTables } = await import("./code-files.js");
  const codes = await Promise.all(scripts.map(readCode));
  const scene = codes.reduceRight(withOpenedCode, store.scene);
  showWithFiles(store, withTables(scene, codes[0] as Code, data));
}

/** Keeps the settings, but for those that were about the old data's rows. */
export function withData(old: Scene, data: Source): Scene {
  const isSample = old.lesson?.id !== undefined || builtIn(old.data.text);
  const scene = withoutUnused(
    isSample ? leavingSample(old) : old,
    (source) => source === old.joined || source === old.output,
  );
  const chosen = scene.unfitted?.settings;
  return {
    ...scene,
    ...forOtherValues(scene),
    data,
    code: old.code,
    tables: old.tables,
    language: old.language,
    drafts: old.drafts,
    unfitted: chosen && { notes: [], settings: forOtherValues(chosen) },
    joined: scene.joined?.files && scene.joined,
    check: { section: scene.check?.section, recipe: scene.check?.recipe },
    rows: { ...scene.rows, ...UNFILTERED, ...ALL_INPUT, opensOnRepeats: true },
    step: LAST_STEP,
    editing: undefined,
    lesson: undefined,
    quiz: undefined,
    selectedRow: undefined,
  };
}

function forOtherValues({ recipes, audit, businessKey, keyIsGuessed, suggested }: Settings): Settings {
  return {
    recipes: withoutValueOptions(recipes),
    audit: { ...audit, format: undefined, unreadable: undefined },
    businessKey,
    keyIsGuessed,
    suggested,
  };
}

/** What came with the example or a lesson is no choice of the user's, even if their file has the same columns. */
function leavingSample(scene: Scene): Scene {
  if (scene.lesson || scene.data.text !== example.data.text) return sceneOf({ data: scene.data, view: scene.view });
  const traits: Record<Suggestion | "key", (scene: Scene) => unknown> = {
    key: (scene) => JSON.stringify(keysOf(scene)),
    strategies: (scene) => ownSettings(recipesOfKind(scene, false)),
    stream: (scene) => ownSettings(recipesOfKind(scene, true)),
    delay: (scene) => streamOf(scene)?.delay,
    audit: ({ audit }) => JSON.stringify(audit),
  };
  const isOurs = (part: Suggestion | "key"): boolean => traits[part](scene) === traits[part](example);
  // The example's processed ids say nothing about the user's data, and its batches would cut that into thousands.
  const processed = scene.processed?.files && scene.processed;
  const hasOurBatches = streamOf(scene)?.batches.rows === streamOf(example)?.batches.rows;
  const recipes = scene.recipes
    .filter((recipe) => processed || !readsProcessed(recipe))
    .map((recipe) =>
      recipe.stream && hasOurBatches ? { ...recipe, stream: { ...recipe.stream, batches: {} } } : recipe,
    );
  return followingChoice(scene, {
    ...scene,
    recipes,
    processed,
    keyIsGuessed: isOurs("key") || undefined,
    ...marking(scene, SUGGESTIONS.filter(isOurs), true),
  });
}

/** A recipe for other columns than those that are open waits for its data. */
async function openRecipe(store: Store, scene: Scene, recipe: unknown): Promise<void> {
  schema.check(schema.recipe, recipe, "recipe");
  const isNewData = scene.data !== store.scene.data;
  const table = isNewData ? undefined : store.shown?.data.stored;
  const fits = table && hasColumns(table, columnsNamed(recipe)) && (await lackingColumns(table, [recipe])).size === 0;
  const base = fits
    ? scene
    : {
        ...withData(scene, isNewData ? scene.data : WANTED),
        recipes: [],
        suggested: undefined,
        audit: sceneOf({ data: scene.data, recipes: [recipe] }).audit,
      };
  const withoutCode = { code: undefined, drafts: shelved(base, true) };
  store.show({ ...base, ...withOnlyRecipe(base, recipe), ...withoutCode, check: { section: scene.check?.section } });
}

async function openLessonFile(store: Store, file: File): Promise<void> {
  const { readLesson } = await import("./lesson-files.js");
  const wanted: PackedSource | undefined = store.problem?.attempt?.scene.data;
  openLesson(store, await readLesson(file), wanted?.name === file.name ? wanted.lessonStep : 0);
}
