// Hides the verdicts until the learner has marked the survivors.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { CallOptions, Grid, GridRow, Recipe } from "../engine/index.js";
import { inlineError } from "../parts/controls.js";
import "../parts/grid.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { sceneAt } from "../scene/lesson.js";
import type { Shown } from "../scene/outcomes.js";
import type { Scene } from "../scene/scene.js";
import { withGuesses, type Data } from "../scene/sources.js";
import { intervalsOf, notesOn, readsProcessed } from "../scene/strategies.js";
import { tableName } from "../scene/table-names.js";
import { columnList, counted, strategyName } from "../scene/words.js";
import "./marking.js";
import css from "./quiz.css?inline";

/** Another table that the job reads. */
interface Aside {
  title: string;
  data: Data;
  grid: Grid;
}

async function asidesOf(
  scene: Scene,
  { data, ran, readable, processed, results }: Shown,
  options: CallOptions,
): Promise<Aside[]> {
  const named = readable.named.map((data, at) => ({ title: scene.tables?.[at]?.name ?? "", data }));
  const tables = ran ? [{ title: tableName(scene.data), data: readable.own }, ...named] : [];
  if (processed && (ran ?? (results[0] && readsProcessed(results[0].recipe))))
    tables.push({ title: "Already processed", data: await withGuesses(processed) });
  const others = tables.filter((table) => table.data !== data);
  return Promise.all(others.map(async (table) => ({ ...table, grid: await table.data.table.grid([], {}, options) })));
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

  readonly #question = new Loader(this, {
    inputs: () => (this.store.shown?.results[0] ? [this.store.shown, this.store.shown.results[0]] : undefined),
    load: async ([shown, result], options) => ({
      data: shown.data,
      grid: await shown.table.grid([result], { order: result.recipe.stream ? "arrival" : "file" }, options),
      // Code speaks for itself, and a built-in lesson says the rules in words that it has taught.
      recipe: shown.ran || this.scene.lesson?.id ? undefined : result.recipe,
      asides: await asidesOf(this.scene, shown, options),
    }),
    dispose: (question) => Promise.all([question, ...question.asides].map(({ grid }) => grid.close())),
  });

  override render(): unknown {
    const { store } = this;
    const error = this.#question.error ?? (store.shown?.results[0] ? undefined : store.shown?.outcomes[0]?.error);
    if (error) return inlineError(store, error);
    if (!this.#question.value) return nothing;
    const { data, grid, recipe, asides } = this.#question.value;
    const marked = this.scene.quiz?.marked ?? [];
    const toggle = (row: number): void =>
      store.update({
        quiz: {
          revealed: false,
          marked: marked.includes(row) ? marked.filter((other) => other !== row) : [...marked, row],
        },
      });
    const reveal = (marked: number[]): void => {
      const { lesson } = this.scene;
      const selectedRow = lesson && sceneAt(lesson, lesson.step).selectedRow;
      store.update({ quiz: { marked, revealed: true }, selectedRow });
    };
    const box = ({ row }: GridRow): TemplateResult =>
      html`<span
        class="tick-box"
        role="checkbox"
        aria-checked=${marked.includes(row)}
        aria-label="Row ${row + 1} survives"
      ></span>`;
    return html`<section class="card stack" aria-busy=${this.#question.isLoading}>
      <h2>Which rows survive?</h2>
      ${recipe && html`<p><code>${strategyName(recipe)}</code> <span class="note">${rules(recipe)}</span></p>`}
      ${asides.map((aside) => this.#aside(aside))}
      <dp-grid
        .store=${store}
        .data=${data}
        .grid=${grid}
        .leading=${box}
        .activate=${toggle}
        .label=${"Mark the rows that survive"}
      ></dp-grid>
      <div class="row">
        <button class="primary" ?disabled=${marked.length === 0} @click=${() => reveal(marked)}>Check my answer</button>
        <button @click=${() => reveal([])}>Show the answer</button>
        <span class="note" role="status"
          >${marked.length > 0 ? `${counted(marked.length, "row")} marked.` : "Mark each row that Spark keeps."}</span
        >
      </div>
    </section>`;
  }

  #aside({ title, data, grid }: Aside): TemplateResult {
    return html`<div class="box">
      <h3 class="note">${title}</h3>
      <dp-grid
        .store=${this.store}
        .data=${data}
        .grid=${grid}
        .keys=${[]}
        .maxRows=${6}
        .label=${title}
        .selection=${{ pick: () => {} }}
      ></dp-grid>
    </div>`;
  }
}
