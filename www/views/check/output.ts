// Is what some job wrote what these settings give?
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Difference, DifferenceKind, OutputReport, Report, Table } from "../../engine/index.js";
import { inlineError, link } from "../../parts/controls.js";
import { dropInto, filePicker } from "../../parts/file-picker.js";
import { Loader } from "../../parts/loader.js";
import { Part, sheet } from "../../parts/part.js";
import type { Data } from "../../scene/sources.js";
import { count, counted, listed } from "../../scene/words.js";
import { sourceOf } from "../../share/picked.js";
import { howItWasRead } from "../../sidebar/data.js";
import "./output-rows.js";
import css from "./output.css?inline";
import { checked, setCheck } from "./state.js";

const KINDS: Record<DifferenceKind, [name: string, meaning: string]> = {
  lostKeys: ["Lost keys", "Should have a row, and have none"],
  leakedRows: ["Leaked rows", "Beyond those that their key should have"],
  wrongSurvivors: ["Wrong survivors", "Keys with a row that should have lost"],
  foreignRows: ["Foreign rows", "Not in the input"],
  missingRows: ["Missing rows", "Of keys that should have several"],
};

/** The columns that the user left out of each output. They are its own, so they stay out of the Scene. */
const ignored = new WeakMap<Table, string[]>();

interface Compared {
  report: Report & OutputReport;
  input: Data;
  output: Data;
}

@customElement("dp-check-output")
export class Output extends Part {
  static override css = sheet(css);

  readonly #compared = new Loader(this, {
    inputs: () => {
      const [{ data, output } = {}, { result } = {}] = [this.store.shown, checked(this.store)];
      return result && data && output && [result, data, output, ignored.get(output.table)];
    },
    load: async ([result, input, output, ignore], options): Promise<Compared> => ({
      input,
      output,
      report: await result.compareOutput(output.table, { ignore, ...options }),
    }),
    dispose: ({ report }) => report.close(),
  });

  override render(): TemplateResult {
    const { store, scene } = this;
    const use = (files: File[]): void => {
      // Without an ordering any row of a key is right, so by default the strategy that has one is checked.
      const ordered = store.shown?.outcomes.findIndex(({ result }) => result?.recipe.orderBy?.length) ?? -1;
      const recipe = store.scene.check?.recipe ?? (ordered < 0 || store.scene.code ? undefined : ordered);
      store.update({ output: sourceOf(files), check: { ...store.scene.check, recipe, open: undefined } });
    };
    const output = store.shown?.output;
    const { value, error, isLoading } = this.#compared;
    const source =
      output && scene.output
        ? html`<p>
              <strong>${scene.output.name}</strong> ·
              ${filePicker(store, use, ["choose another file", "a folder"], "link")} ·
              ${link("remove", () => store.update({ output: undefined }))}
            </p>
            <div>${howItWasRead(store, "output", output.table)}</div>`
        : html`<p>
              Drop what your job wrote here, from Spark, dbt, Flink, pandas or anything else. It is compared with the
              rows that ${scene.code ? "your code keeps" : "these settings keep"}, allowing for ties and for other types
              and spellings. It stays in this browser.
            </p>
            <div class="row">
              ${filePicker(store, use, ["Choose the output file", "Choose its folder"], "primary")}
            </div>`;
    return html`<div class="stack">
      <section class="card source" data-drop @drop=${dropInto(store, use)}>
        <h2>Check a job's output</h2>
        ${source}
      </section>
      ${error ? inlineError(store, error, error.code === "cancelled" ? () => this.#compared.retry() : undefined) : nothing}
      ${value ? html`<div class="stack" aria-busy=${isLoading}>${this.#outcome(value)}</div>` : nothing}
      ${isLoading && !value ? html`<p class="note" role="status">Comparing…</p>` : nothing}
    </div>`;
  }

  #outcome({ report, input, output }: Compared): TemplateResult {
    const { matches, verdict, mistakes, notes, differences, differingColumns, comparedColumns } = report;
    const shown = differences.find(({ kind }) => kind === this.scene.check?.open) ?? differences[0];
    const ignore = (columns?: string[]): void => {
      if (columns) ignored.set(output.table, [...(ignored.get(output.table) ?? []), ...columns]);
      else ignored.delete(output.table);
      this.requestUpdate();
    };
    const { result, ran } = checked(this.store) ?? {};
    const takesAnyRow = result && !ran && !result.recipe.orderBy?.length && result.summary.arbitraryRows > 0;
    const actions = [
      differingColumns.length > 0 &&
        html`<button @click=${() => ignore(differingColumns)}>Compare without ${listed(differingColumns)}</button>`,
      ignored.has(output.table) && html`<button @click=${() => ignore()}>Compare every column again</button>`,
    ].filter(Boolean);
    const mistake = ({ text }: { text: string }, at: number): TemplateResult =>
      html`<p class="mistake"><span class="tag is-warning">${at === 0 ? "Likely mistake" : "Or"}</span> ${text}</p>`;
    const kinds = (Object.keys(KINDS) as DifferenceKind[]).filter((kind) => kind !== "missingRows" || report[kind] > 0);
    return html`<section class="card tally">
        <p class="headline ${matches ? "is-right" : ""}" role="status">${verdict}</p>
        ${mistakes.map(mistake)}
        ${takesAnyRow ? html`<p>This strategy has no ordering, so it may keep any of a key's rows.</p>` : nothing}
        <p class="note">
          ${counted(report.outputRows, "row")} against ${count(report.expectedRows)} expected, on
          ${counted(comparedColumns.length, "column")}. ${notes.join(" ")}
        </p>
        ${actions.length > 0 ? html`<div class="row">${actions}</div>` : nothing}
      </section>
      <div class="counts" role="group" aria-label="Differences">
        ${kinds.map((kind) => this.#count(kind, report[kind], shown))}
      </div>
      ${
        shown &&
        html`<dp-output-rows
          class="card"
          .store=${this.store}
          .report=${report}
          .difference=${shown}
          .data=${shown.isInInput ? input : output}
        ></dp-output-rows>`
      }`;
  }

  #count(kind: DifferenceKind, found: number, shown?: Difference): TemplateResult {
    const [name, meaning] = KINDS[kind];
    const content = html`<strong class="figure">${count(found)}</strong> <span>${name}</span>
      <span class="note">${meaning}</span>`;
    const open = (): void => setCheck(this.store, { open: kind });
    return found === 0
      ? html`<div>${content}</div>`
      : html`<button aria-pressed=${kind === shown?.kind} @click=${open}>${content}</button>`;
  }
}
