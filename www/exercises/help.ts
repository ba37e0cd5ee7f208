// Hints, one at a time, and the worked solution. What the learner asks for is noted.
import { html, nothing, type TemplateResult } from "lit";
import type { Language } from "../engine/index.js";
import { noteWork, workOn, type Place } from "../lessons/progress.js";
import { listing, markdown } from "../parts/markdown.js";
import { LANGUAGES } from "../scene/code.js";
import { exerciseAt } from "./tables.js";

export const giveFirstHint = (place: Place): void => noteWork(place, { hintsUsed: workOn(place).hintsUsed || 1 });

export function hints(place: Place): TemplateResult {
  const [all = [], { hintsUsed }] = [exerciseAt(place).hints, workOn(place)];
  const next = html`<p>
    <button @click=${() => noteWork(place, { hintsUsed: hintsUsed + 1 })}>
      Show hint ${hintsUsed + 1} of ${all.length}
    </button>
  </p>`;
  return html`<ol class="hints" aria-live="polite">
      ${all.slice(0, hintsUsed).map((hint) => html`<li>${markdown(hint)}</li>`)}
    </ol>
    ${hintsUsed < all.length ? next : nothing}`;
}

/** The learner's own `language` comes first. */
export function solution(place: Place, language: Language): TemplateResult {
  const { passed, sawSolution } = workOn(place);
  if (!passed && !sawSolution)
    return html`<p>The solution opens once you pass. If you look before that, your result says so.</p>
      <p><button @click=${() => noteWork(place, { sawSolution: true })}>Show the solution</button></p>`;
  const { answer } = place.steps[place.step] ?? {};
  const written = (language: Language): unknown => {
    const code = exerciseAt(place).solution[language];
    return code ? [html`<h3>${LANGUAGES[language]}</h3>`, listing(code.trimEnd(), language)] : nothing;
  };
  return html`${answer ? markdown(answer) : nothing}${written(language)}${written(language === "sql" ? "pyspark" : "sql")}`;
}
