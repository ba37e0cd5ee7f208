// Marks an exercise's own solutions and wrong answers as a learner's would be, and says what is amiss.
import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { markAnswer, type Exercise, type Marking, type MarkOptions } from "../../engine/index.js";
import { worded } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { LANGUAGES } from "../../scene/code.js";
import { counted } from "../../scene/words.js";
import type { DraftStep } from "./draft.js";
import { tablesLoader } from "./tables-loader.js";
import { ALL_LANGUAGES, finished } from "./exercise.js";

const TYPING_PAUSE_MS = 400;

interface Verdict {
  faults: string[];
  variants: number;
}

const reasonIn = ({ error, mistake }: Marking): string =>
  error ? `${error.line ? `Line ${error.line}: ` : ""}${error.message}` : (mistake?.text ?? "");

async function verdictOn(exercise: Exercise, options: Pick<MarkOptions, "tables" | "signal">): Promise<Verdict> {
  const verdict: Verdict = { faults: [], variants: 0 };
  const submitted = { ...options, exercise, hidden: true };
  for (const language of ALL_LANGUAGES) {
    const solution = exercise.solution[language];
    if (!solution) continue;
    // Without the wrong answers, whose sentences are for learners.
    const marking = await markAnswer(solution, { ...submitted, language, exercise: { ...exercise, mistakes: [] } });
    verdict.variants = marking.tried.reduce((sum, { count }) => sum + count, 0);
    if (!marking.passed) verdict.faults.push(`The ${LANGUAGES[language]} solution fails. ${reasonIn(marking)}`);
  }
  for (const [at, { code, language }] of (exercise.mistakes ?? []).entries()) {
    const marking = await markAnswer(code, { ...submitted, language });
    if (marking.error) verdict.faults.push(`Wrong answer ${at + 1} doesn't run. ${reasonIn(marking)}`);
    if (marking.passed)
      verdict.faults.push(
        `Wrong answer ${at + 1} passes. Add rows that it gets wrong, or change what the data promises.`,
      );
  }
  return verdict;
}

@customElement("dp-exercise-check")
export class ExerciseCheck extends Part {
  @property({ attribute: false }) step!: DraftStep;
  @property({ attribute: false }) showsSuccess = false;

  readonly #tables = tablesLoader(this);

  readonly #verdict = new Loader(this, {
    inputs: () => {
      const { solution, mistakes = [], stream, data } = this.step.exercise;
      const marked = [solution, mistakes.map(({ code, language }) => [code, language]), stream, data];
      return this.#tables.current && [this.#tables.current.tables, JSON.stringify(marked)];
    },
    load: async ([tables], { signal }) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal?.throwIfAborted();
      return verdictOn(finished(this.step.exercise), { tables, signal });
    },
    quiet: true,
  });

  override render(): unknown {
    const { step, showsSuccess } = this;
    const isLoading = this.#tables.isLoading || this.#verdict.isLoading;
    const error = this.#tables.error ?? this.#verdict.error;
    const { faults = error ? [error.message] : [], variants = 0 } = this.#verdict.value ?? {};
    const problems = [
      ...(step.scene.code?.output === undefined ? [] : ["The solution's output must be the last frame that it shows."]),
      ...faults,
    ];
    const wrong = finished(step.exercise).mistakes ? ", and each wrong answer fails" : "";
    const success = this.#verdict.value
      ? html`<p class="kept">The solution passes on ${counted(variants, "variant")} of the data${wrong}.</p>`
      : html`<p class="note">Checking the solution…</p>`;
    return html`<div role="status" aria-busy=${isLoading}>
      ${
        problems.length > 0
          ? html`<div class="error">${problems.map((problem) => html`<p>${worded(problem)}</p>`)}</div>`
          : showsSuccess
            ? success
            : nothing
      }
    </div>`;
  }
}
