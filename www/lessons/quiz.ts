// Hides the verdicts until the learner has marked the survivors, then shows the mistakes.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { CallOptions, Explanation, GridRow, Recipe, Result } from "../engine/index.js";
import { inlineError, link } from "../parts/controls.js";
import "../parts/grid.js";
import type { Pinned } from "../parts/grid.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { columnList, count, counted, strategyName } from "../scene/words.js";
import { intervalsOf, notesOn, readsProcessed } from "../scene/strategies.js";
import css from "./lessons.css?inline";

const MISTAKES_LISTED = 8;
const IDS_LISTED = 12;

interface Marking {
  mistakes: { row: number; wasMarked: boolean; text: string }[];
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
  const listed = [...unfair, ...[...missed].slice(0, MISTAKES_LISTED)].sort((a, b) => a - b).slice(0, MISTAKES_LISTED);
  const mistakes = listed.map(async (row) => ({
    row,
    wasMarked: !missed.has(row),
    text: (await result.explain(row, options)).text,
  }));
  return {
    mistakes: await Promise.all(mistakes),
    mistakeCount: unfair.length + missed.size,
    swaps: reasons.filter(({ interchangeable }, at) => interchangeable && !unfair.includes(wrong[at] as number)).length,
  };
}

/** All that the learner needs to know of the job. */
function rules(recipe: Recipe): string {
  const { computed = {}, where, keys, nullKeys, orderBy = [], deleteWhen, stream } = recipe;
  const { column, rows, arrivalTime, every } = stream?.batches ?? {};
  const terms = orderBy.map(
    ({ column, completeness = [], direction }) =>
      `${column ?? `completeness of ${columnList(completeness)}`} ${direction}`,
  );
  const parts = [
    where && `only rows where ${where}`,
    ...Object.entries(computed).map(([name, expression]) => `${name} is ${expression}`),
    `key: ${columnList(keys)}`,
    nullKeys === "keep" && "null keys pass",
    terms.length > 0 && `order: ${terms.join(", ")}`,
    ...notesOn(recipe),
    ...intervalsOf(recipe),
    deleteWhen && `delete a survivor when ${deleteWhen}`,
    stream?.delay && `watermark: ${stream.eventTime} minus ${stream.delay}, ${stream.idleBatches ? "idle" : "busy"}`,
    stream && `batches: ${column ?? (rows ? counted(rows, "row") : `every ${every} of ${arrivalTime}`)}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

@customElement("dp-quiz")
export class QuizView extends Part {
  static override css = sheet(css);

  get #result(): Result | undefined {
    return this.store.shown?.results[0];
  }

  readonly #question = new Loader(this, {
    inputs: () =>
      this.store.shown && this.#result && !this.scene.quiz?.revealed ? [this.store.shown, this.#result] : undefined,
    load: async ([{ data, processed }, result], options) => {
      const ids = readsProcessed(result.recipe) ? await processed?.grid([], {}, options) : undefined;
      const idRows = await ids?.window([0, IDS_LISTED], [0, 3], options).finally(() => void ids.close());
      const known = idRows?.map(({ cells }) => cells.map((cell) => cell ?? "null").join(" ")).join(", ");
      const grid = await data.table.grid([result], { order: result.recipe.stream ? "arrival" : "file" }, options);
      return {
        data,
        grid,
        recipe: result.recipe,
        known: known && `${known}${(ids?.rowCount ?? 0) > IDS_LISTED ? ", …" : ""}`,
      };
    },
    dispose: ({ grid }) => grid.close(),
  });

  readonly #marking = new Loader(this, {
    inputs: () =>
      this.#result && this.scene.quiz?.revealed && !this.store.isStale
        ? [this.#result, this.scene.quiz.marked]
        : undefined,
    load: ([result, marked], options) =>
      mark(
        result,
        marked.filter((row) => row < result.summary.rows),
        options,
      ),
  });

  override render(): unknown {
    const error =
      this.#question.error ?? this.#marking.error ?? (this.#result ? undefined : this.store.shown?.outcomes[0]?.error);
    if (error) return inlineError(this.store, error);
    return this.scene.quiz?.revealed ? this.#verdict() : this.#ask();
  }

  #ask(): unknown {
    if (!this.#question.value) return nothing;
    const { store } = this;
    const { data, grid, recipe, known } = this.#question.value;
    const marked = this.scene.quiz?.marked ?? [];
    const toggle = (row: number): void =>
      store.update({
        quiz: {
          revealed: false,
          marked: marked.includes(row) ? marked.filter((other) => other !== row) : [...marked, row],
        },
      });
    const cell = ({ row }: GridRow): TemplateResult =>
      html`<span
        class="tick-box"
        role="checkbox"
        aria-checked=${marked.includes(row)}
        aria-label="Row ${row + 1} survives"
      ></span>`;
    const pinned: Pinned[] = [{ title: "Survives?", width: 84, narrow: ["Kept?", 48], cell }];
    return html`<section class="card stack" aria-busy=${this.#question.isLoading}>
      <h2>Which rows survive?</h2>
      <p>
        <code>${strategyName(recipe)}</code>
        <span class="note">${rules(recipe)}${known ? ` · already processed: ${known}` : ""}</span>
      </p>
      <dp-grid
        .store=${store}
        .data=${data}
        .grid=${grid}
        .pinned=${pinned}
        .activate=${toggle}
        .label=${"Mark the rows that survive"}
      ></dp-grid>
      <div class="row">
        <button
          class="primary"
          @click=${() => store.update({ quiz: { marked, revealed: true }, selectedRow: undefined })}
        >
          Show the answer
        </button>
        <span class="note"
          >${counted(marked.length, "row")} marked. Click a row, or use the arrow keys and the space bar.</span
        >
      </div>
    </section>`;
  }

  #verdict(): unknown {
    const { store } = this;
    if (!this.#marking.value || !this.scene.quiz?.marked.length) return nothing;
    const { mistakes, mistakeCount, swaps } = this.#marking.value;
    const item = ({ row, wasMarked, text }: Marking["mistakes"][number]): TemplateResult =>
      html`<li>
        <strong
          >${link(`Row ${count(row + 1)}`, () => store.update({ selectedRow: row }))}
          ${wasMarked ? "does not survive" : "survives"}.</strong
        >
        ${text}
      </li>`;
    return html`<section class="card stack marking" role="status">
      <div class="row spread">
        <p>
          <strong class=${mistakeCount === 0 ? "kept" : "lost"}
            >${mistakeCount === 0 ? "All correct." : `${counted(mistakeCount, "mistake")}.`}</strong
          >
          ${swaps > 0 ? `For ${counted(swaps, "key")} you marked another row than the one shown, and Spark may keep either.` : nothing}
        </p>
        <div class="row">
          <button @click=${() => store.update({ quiz: { marked: [], revealed: false } })}>Try again</button>
          <button @click=${() => store.update({ quiz: undefined })}>Close</button>
        </div>
      </div>
      ${
        mistakes.length > 0
          ? html`<ul>
              ${mistakes.map(item)}
            </ul>`
          : nothing
      }
    </section>`;
  }
}
