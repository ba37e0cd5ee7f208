// A marking in words and rows.
import { html, nothing, type TemplateResult } from "lit";
import { errorCard } from "../code/cards.js";
import type { AnswerMistake, Counterexample, MarkedRows, Marking } from "../engine/index.js";
import { link, worded } from "../parts/controls.js";
import { markdown } from "../parts/markdown.js";
import { count, counted } from "../scene/words.js";
import type { Attempt } from "./attempt.js";
import { numbered, smallTable } from "./rows.js";

/** Puts the cursor at a place in the code. */
export type GoTo = (position: number) => void;

export function verdict({ isSubmitted, marking }: Attempt, goTo: GoTo): TemplateResult {
  const { passed, mistake, error, smallest } = marking;
  if (passed) return html`<div class="outcome passed">${isSubmitted ? passedAll(marking) : PASSED_GIVEN}</div>`;
  const isLucky = smallest !== undefined && smallest.kind !== "given";
  return html`${mistake ? html`<div class="outcome error">${named(mistake, isLucky, goTo)}</div>` : nothing}
  ${error ? errorCard(error, false, goTo) : nothing}`;
}

const PASSED_GIVEN = html`<strong>Right on these tables</strong>
  <p>Submit it, to see whether it holds on hidden variants of them too.</p>`;

function passedAll({ tried }: Marking): TemplateResult {
  const variants = tried.filter(({ kind }) => kind !== "given");
  const total = variants.reduce((sum, { count }) => sum + count, 0);
  return html`<strong>Passed</strong>
    <p>Your answer is right on these tables, and on ${counted(total, "hidden variant")} of them.</p>
    <p class="note">${variants.map((each) => `${each.label} (${count(each.count)})`).join(" · ")}</p>`;
}

function named({ kind, title, text, line, span }: AnswerMistake, isLucky: boolean, goTo: GoTo): TemplateResult {
  const place = line && span ? html` · ${link(`line ${line}`, () => goTo(span[0]))}` : nothing;
  return html`<strong>${isLucky ? "Fails on a hidden variant" : "Not yet"}: ${worded(title)}${place}</strong>
    ${kind === "usual" ? markdown(text) : html`<p>${worded(text)}</p>`}`;
}

export function comparison({ expected, actual }: { expected: MarkedRows; actual?: MarkedRows }): TemplateResult {
  const side = (title: string, rows: MarkedRows, word: string): TemplateResult => {
    const flagged = rows.unmatched;
    const label = (row: number): unknown => (flagged.includes(row) ? word : nothing);
    return smallTable(title, rows, flagged.length > 0 ? { flagged, label } : {});
  };
  return html`<div class="tables">
    ${actual ? side("Your output", actual, "extra") : nothing}${side("Expected output", expected, "missing")}
  </div>`;
}

export function counterexample(smallest: Counterexample): TemplateResult {
  const reasons = smallest.tables.flatMap(({ reasons }) =>
    reasons.flatMap((reason, row) => (reason ? html`<li><strong>Row ${row + 1}:</strong> ${worded(reason)}</li>` : [])),
  );
  return html`<h2>The fewest rows that go wrong <span class="note">· ${smallest.label}</span></h2>
    <div class="tables">${smallest.tables.map((table) => smallTable(table.name, table, numbered))}</div>
    ${comparison(smallest)}
    ${
      reasons.length > 0
        ? html`<ul class="row-reasons">
            ${reasons}
          </ul>`
        : nothing
    }`;
}
