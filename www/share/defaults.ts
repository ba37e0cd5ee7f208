import type { Scene } from "../scene/scene.js";
import type { Store } from "../scene/store.js";

/** Recipes with their defaults spelled out, so that they keep their meaning. Not those that follow other settings. */
export function withDefaults({ scene, shown }: Store): Scene {
  const recipes = scene.recipes.map((recipe) => {
    const resolved = shown?.outcomes.find((outcome) => outcome.recipe === recipe)?.result?.recipe;
    return { ...resolved, businessKey: undefined, processedKeys: undefined, orderBy: undefined, ...recipe };
  });
  return { ...scene, recipes };
}
