import { html, nothing, type TemplateResult } from "lit";
import type { Outcome, Shown } from "../scene/store.js";
import { distinction, letter, strategyName } from "../scene/words.js";

/** A strategy's name, with its letter and what sets it apart from the others shown. */
export function strategyHeading({ outcomes, results }: Shown, { recipe, result }: Outcome): TemplateResult {
  const recipes = outcomes.map((outcome) => outcome.recipe);
  return html`<h2 class="strategy">
    ${result && results.length > 1 ? html`<span class="letter">${letter(results.indexOf(result))}</span>` : nothing}
    <code>${strategyName(recipe)}</code> <span class="note">${distinction(recipe, recipes)}</span>
  </h2>`;
}
