// The values in a Scene's expressions. Any of them may be a cell, so they leave the page only with consent.
import { FORMS } from "../scene/normal-forms.js";
import { mapTokens, tokensIn, type Token } from "../scene/tokens.js";
import { expressionsIn, withExpressions } from "../scene/expressions.js";
import type { Scene } from "../scene/scene.js";

/** What we write whatever the data is. A number comes with the text before it, since alone it may well be a cell. */
const OURS = [
  ...FORMS.flatMap((form) => tokensIn(form.write("column")).map(({ text }) => text)),
  // An envelope's offers.
  ...["'c'", "'u'", "'d'", "'r'", "'t'", "'true'", "'false'", "':'", "':', -1", String.raw`'\u001F'`],
  // Check's buttons.
  ...["'^0+([0-9]+)$'", "'$1'", "'[1-9]'", String.raw`'^[\\s\\p{Z}]+|[\\s\\p{Z}]+$'`],
];

const mayBeCell = ({ kind, text, start }: Token, expression: string): boolean =>
  kind !== "name" && !OURS.some((ours) => ours.endsWith(text) && expression.endsWith(ours, start + text.length));

/** With those of the settings that wait for a file which has their columns. */
export function valuesIn({ recipes, unfitted }: Scene): Set<string> {
  const expressions = [...recipes, ...(unfitted?.settings?.recipes ?? [])].flatMap((recipe) => expressionsIn(recipe));
  const values = expressions.flatMap(([, text]) => tokensIn(text).filter((token) => mayBeCell(token, text)));
  return new Set(values.map(({ text }) => text));
}

/** A value gives way to `?`, which the engine refuses, so that the rest can't pass for the whole. */
export function withoutValues(scene: Scene, consent: (piece: string) => boolean): Scene {
  const shared = (expression: string): string =>
    mapTokens(expression, (token) =>
      !mayBeCell(token, expression) || consent(token.text) ? token.text : token.kind === "comment" ? " " : "?",
    );
  if ([...valuesIn(scene)].every((value) => consent(value))) return scene;
  const recipes = scene.recipes.map((recipe) => withExpressions(recipe, shared));
  return { ...scene, recipes, unfitted: undefined };
}
