// What the last Run or Submit gave, in words and rows.
import { html, nothing, type TemplateResult } from "lit";
import { errorCard } from "../code/cards.js";
import type { AnswerMistake, Counterexample, Marking } from "../engine/index.js";
import { link, worded } from "../parts/controls.js";
import { markdown } from "../parts/markdown.js";
import type { Code } from "../scene/code.js";
import { count, counted } from "../scene/words.js";
import type { Attempt } from "./attempt.js";
import { isSameCode } from "./drafts.js";
import { comparison, failingRows } from "./rows.js";

export interface Actions {
  /** Puts the cursor at a place in the code. */
  goTo: (position: number) => void;
  follow: (rows: Counterexample) => void;
  openSolution: () => void;
  /** Left out if the exercise has none. */
  openHints?: () => void;
}

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

const BEFORE_RUN = html`<p class="note">
  <strong>Run</strong> (${MODIFIER}+Enter) compares your output with the expected rows, and shows which line dropped
  each row. <strong>Submit</strong> also tries hidden variants of the tables, with ties, nulls and other row orders.
</p>`;

const WHAT_IS_MARKED = html`<p class="note">
  Your output is the last frame that you show, write or end on, or else the last that you assign.
</p>`;

/** `code` is what the editor holds now. */
export function feedback(attempt: Attempt | undefined, code: Code, actions: Actions): TemplateResult {
  const isStale = attempt && !isSameCode(attempt.code, code);
  return html`<div class="stack marking-words ${isStale ? "stale" : ""}" role="status">
      ${isStale ? html`<p class="warning">This result is about your code as it was. Run it again.</p>` : nothing}
      ${attempt ? verdict(attempt, actions) : [BEFORE_RUN, code.language === "pyspark" ? WHAT_IS_MARKED : nothing]}
    </div>
    ${attempt ? evidence(attempt, actions) : nothing}`;
}

function verdict({ isSubmitted, marking }: Attempt, { goTo }: Actions): TemplateResult {
  const { passed, mistake, error, smallest } = marking;
  if (passed) return html`<div class="mark-card passed">${isSubmitted ? passedAll(marking) : PASSED_GIVEN}</div>`;
  const lead = smallest && smallest.kind !== "given" ? "Fails on a hidden variant" : "Not yet";
  const heading = ({ title, line, span }: AnswerMistake): unknown => {
    if (!line || !span) return worded(title);
    const [go, place] = [() => goTo(span[0]), `Line ${line}`];
    return title.startsWith(`${place} `)
      ? [link(place, go), worded(title.slice(place.length))]
      : [worded(title), " · ", link(place.toLowerCase(), go)];
  };
  const named = (mistake: AnswerMistake): TemplateResult =>
    html`<div class="mark-card error">
      <strong>${lead}: ${heading(mistake)}</strong>
      ${mistake.kind === "usual" ? markdown(mistake.text) : html`<p>${worded(mistake.text)}</p>`}
      ${smallest && citesRows(mistake) ? html`<p class="note">Rows are numbered as in the small table below.</p>` : nothing}
    </div>`;
  return html`${mistake ? named(mistake) : nothing} ${error ? errorCard(error, false, goTo) : nothing}`;
}

/** The engine's sentences number the fewest rows that go wrong, and not those of the problem. */
const citesRows = (mistake?: AnswerMistake): boolean => /\brows? \d/i.test(mistake?.text ?? "");

const PASSED_GIVEN = html`<strong>Right on these tables</strong>
  <p>Submit it, to see whether it holds on hidden variants of them too.</p>`;

function passedAll({ tried }: Marking): TemplateResult {
  const variants = tried.filter(({ kind }) => kind !== "given");
  const total = variants.reduce((sum, { count }) => sum + count, 0);
  return html`<strong>Passed</strong>
    <p>Your answer is right on these tables, and on ${counted(total, "hidden variant")} of them.</p>
    <p class="note">${variants.map((each) => `${each.label} (${count(each.count)})`).join(" · ")}</p>`;
}

function evidence({ isSubmitted, marking }: Attempt, actions: Actions): TemplateResult {
  const { passed, mistake, smallest, actual } = marking;
  if (passed && isSubmitted)
    return html`<p><button @click=${actions.openSolution}>Compare with the worked solution</button></p>`;
  const whole =
    actual && !(isSubmitted && smallest)
      ? html`<h2>On the problem's tables</h2>
          ${comparison(marking)}`
      : nothing;
  const fewest = smallest ? counterexample(smallest, actions) : nothing;
  // Run is about the tables on show, so their whole output comes first, unless the sentence needs its rows beside it.
  return html`${citesRows(mistake) ? [fewest, whole] : [whole, fewest]}
  ${!passed && actions.openHints ? html`<p><button @click=${actions.openHints}>Get a hint</button></p>` : nothing}`;
}

function counterexample(smallest: Counterexample, { follow }: Actions): TemplateResult {
  return html`<div class="stack smallest">
    <div class="row spread">
      <h2>
        The fewest rows that go wrong
        ${smallest.kind === "given" ? nothing : html`<span class="note">· ${smallest.label}</span>`}
      </h2>
      ${link("Follow them through my code", () => follow(smallest))}
    </div>
    ${failingRows(smallest)}
  </div>`;
}
