import type { Recipe } from "../engine/index.js";
import { expressionsIn } from "../scene/expressions.js";
import { sceneAt } from "../scene/lesson.js";
import { activeRecipes, type Scene } from "../scene/scene.js";

/**
 * Whether the rows or the job are no longer those of the lesson's step. Looking around doesn't count, and neither do
 * the defaults that a link adds to each recipe.
 */
export function strays(scene: Scene): boolean {
  if (!scene.lesson) return false;
  const step = sceneAt(scene.lesson, scene.lesson.step);
  const stated = activeRecipes(step);
  const asStated = activeRecipes({ ...scene, streaming: step.streaming }).map((recipe, at) =>
    Object.keys(stated[at] ?? {}).map((field) => recipe[field as keyof Recipe]),
  );
  const shared = ({ businessKey, recipes: [first] }: Scene): unknown[] => [
    businessKey,
    expressionsIn(first),
    first?.nullKeys === "keep",
  ];
  const input = ({ data, code }: Scene): unknown[] => [data.changes, data.read, code?.text];
  const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);
  // An embed holds a lesson's rows as a file.
  const hasOtherRows =
    scene.data.text !== undefined && step.data.text !== undefined && scene.data.text !== step.data.text;
  return (
    hasOtherRows ||
    differ(input(scene), input(step)) ||
    (stated.length > 0 && differ([asStated, shared(scene)], [stated.map(Object.values), shared(step)]))
  );
}
