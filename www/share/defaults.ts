import type { Recipe } from "../engine/index.js";
import { isStreamJob, type Scene } from "../scene/scene.js";
import { withJob } from "../scene/settings.js";
import type { Store } from "../scene/store.js";

/** Recipes with their defaults spelled out, so that they keep their meaning. Not those that follow other settings. */
export function withDefaults({ scene, shown }: Pick<Store, "scene" | "shown">): Scene {
  const recipes = scene.recipes.map((recipe) => {
    const resolved = shown?.outcomes.find((outcome) => outcome.recipe === recipe)?.result?.recipe;
    const defaults = { ...resolved, businessKey: undefined, processedKeys: undefined, orderBy: undefined };
    const settings = [defaults, recipe].flatMap(Object.entries).filter(([, value]) => value !== undefined);
    return Object.fromEntries(settings) as Recipe;
  });
  return { ...scene, recipes };
}

/** What an author publishes is their choice, whoever suggested it. */
export function accepted(scene: Scene): Scene {
  const chosen = { ...scene, keyIsGuessed: undefined, suggested: undefined };
  return { ...chosen, ...withJob(chosen, isStreamJob(scene)) };
}
