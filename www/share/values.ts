// The values in a Scene's expressions. Any of them may be a cell, so they leave the page only with consent.
import { FORMS } from "../scene/normal-forms.js";
import { mapTokens, tokensIn, type Token } from "../scene/tokens.js";
import { expressionsIn, withExpressions } from "../scene/expressions.js";
import type { Scene } from "../scene/scene.js";

const ours = new Set(FORMS.flatMap((form) => tokensIn(form.write("column")).map(({ text }) => text)));

const mayBeCell = ({ kind, text }: Token): boolean => kind !== "name" && !ours.has(text);

/** With those of the settings that wait for a file which has their columns. */
export function valuesIn({ recipes, unfitted }: Scene): Set<string> {
  const expressions = [...recipes, ...(unfitted?.settings?.recipes ?? [])].flatMap((recipe) => expressionsIn(recipe));
  return new Set(
    expressions.flatMap(([, expression]) => tokensIn(expression).filter(mayBeCell)).map(({ text }) => text),
  );
}

/** A value gives way to `?`, which the engine refuses, so that the rest can't pass for the whole. */
export function withoutValues(scene: Scene, consent: (piece: string) => boolean): Scene {
  const stays = (token: Token): boolean => !mayBeCell(token) || consent(token.text);
  const shared = (token: Token): string => (stays(token) ? token.text : token.kind === "comment" ? " " : "?");
  if ([...valuesIn(scene)].every((value) => consent(value))) return scene;
  const recipes = scene.recipes.map((recipe) => withExpressions(recipe, (expression) => mapTokens(expression, shared)));
  return { ...scene, recipes, unfitted: undefined };
}
