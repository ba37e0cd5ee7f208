// Tells a learner which of the rows that they marked in a quiz are wrong, and why.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { join } from "lit/directives/join.js";
import type { CallOptions, Explanation, Result } from "../engine/index.js";
import { inlineError, link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { count, counted } from "../scene/words.js";
import css from "./quiz.css?inline";

/** More would push a lesson's own answer out of view. */
const MISTAKES_EXPLAINED = 3;
const MISTAKES_NAMED = 12;

interface Marking {
  mistakes: { row: number; wasMarked: boolean; text: string }[];
  /** The first few of the other rows that are wrong. */
  others: number[];
  mistakeCount: number;
  /** Rows marked in place of an equally good one. */
  swaps: number;
}

async function mark(result: Result, marked: number[], options: CallOptions): Promise<Marking> {
  const missed = new Set(await result.keptRows(options));
  const wrong = marked.filter((row) => !missed.delete(row));
  const reasons = await Promise.all(wrong.map((row) => result.explain(row, options)));
  // A row that makes an aggregation emit its key again may count as surviving, or not.
  const isFair = ({ interchangeable, relatedRow, mark }: Explanation): boolean =>
    mark === "leaked" || (interchangeable && missed.delete(relatedRow as number));
  const unfair = wrong.filter((_, at) => !isFair(reasons[at] as Explanation));
  const named = [...unfair, ...missed].slice(0, MISTAKES_NAMED);
  const mistakes = named.slice(0, MISTAKES_EXPLAINED).map(async (row) => ({
    row,
    wasMarked: !missed.has(row),
    text: (await result.explain(row, options)).text,
  }));
  return {
    mistakes: await Promise.all(mistakes),
    others: named.slice(MISTAKES_EXPLAINED),
    mistakeCount: unfair.length + missed.size,
    swaps: reasons.filter(({ interchangeable }, at) => interchangeable && !unfair.includes(wrong[at] as number)).length,
  };
}

@customElement("dp-marking")
export class MarkingView extends Part {
  static override css = sheet(css);

  readonly #marking = new Loader(this, {
    inputs: () => {
      const [result, { quiz }] = [this.store.shown?.results[0], this.scene];
      return result && quiz?.marked.length && !this.store.isStale ? [result, quiz.marked] : undefined;
    },
    load: ([result, marked], options) =>
      mark(
        result,
        marked.filter((row) => row < result.summary.rows),
        options,
      ),
  });

  override render(): unknown {
    const { store, scene } = this;
    const { value, error } = this.#marking;
    if (error) return inlineError(store, error);
    const rowLink = (row: number): TemplateResult =>
      link(`Row ${count(row + 1)}`, () => store.update({ selectedRow: row }));
    const item = ({ row, wasMarked, text }: Marking["mistakes"][number]): TemplateResult =>
      html`<li><strong>${rowLink(row)} ${wasMarked ? "does not survive" : "survives"}.</strong> ${text}</li>`;
    const rest = ({ others, mistakeCount }: Marking): unknown =>
      others.length > 0
        ? html`<li>
            Also wrong: ${join(others.map(rowLink), ", ")}${mistakeCount > MISTAKES_NAMED ? " and more" : ""}.
          </li>`
        : nothing;
    return html`<section class="stack marking" role="status">
      <div class="row">
        <p>
          ${scene.quiz?.marked.length ? value && score(value) : html`<span class="note">You skipped the question.</span>`}
        </p>
        <button @click=${() => store.update({ quiz: { marked: [], revealed: false } })}>Try again</button>
        ${scene.lesson ? nothing : html`<button @click=${() => store.update({ quiz: undefined })}>Close</button>`}
      </div>
      ${
        value?.mistakes.length
          ? html`<ul>
              ${value.mistakes.map(item)}${rest(value)}
            </ul>`
          : nothing
      }
    </section>`;
  }
}

function score({ mistakeCount, swaps }: Marking): TemplateResult {
  return html`<strong class=${mistakeCount === 0 ? "kept" : "lost"}
      >${mistakeCount === 0 ? "All correct." : `${counted(mistakeCount, "mistake")}.`}</strong
    >
    ${swaps > 0 ? `For ${counted(swaps, "key")} you marked another row than the one shown. That is right too: Spark may keep either.` : nothing}`;
}
