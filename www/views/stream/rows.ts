// The current batch's rows, and the output so far.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Result, Snapshot } from "../../engine/index.js";
import { inlineError } from "../../parts/controls.js";
import { verdictColumns } from "../../parts/grid-cells.js";
import "../../parts/grid.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { count, counted, titlesOf } from "../../scene/words.js";
import type { Data } from "../../scene/sources.js";

const ROWS_IN_VIEW = 8;

@customElement("dp-stream-rows")
export class StreamRows extends Part {
  @property({ attribute: false }) data!: Data;
  @property({ attribute: false }) results: Result[] = [];
  @property({ attribute: false }) snapshots: Snapshot[] = [];

  // The whole stream in order, once. A step then only moves the part of it that is shown.
  readonly #grids = new Loader(this, {
    inputs: () => [this.data, this.results],
    load: async ([{ table }, results], options) => {
      const made = [
        table.grid(results, { order: "arrival" }, options),
        ...results.map((result) => table.grid([result], { order: "emission" }, options)),
      ];
      return Promise.all(made).catch((error: unknown) => {
        for (const grid of made) grid.then((grid) => grid.close()).catch(() => {});
        throw error;
      });
    },
    dispose: (grids) => grids.map((grid) => grid.close()),
  });

  override render(): unknown {
    const { store, data, results, snapshots } = this;
    if (this.#grids.error) return inlineError(store, this.#grids.error, () => this.#grids.retry());
    const [[arrivals, ...outputs] = [], [leader]] = [this.#grids.value, snapshots];
    if (!arrivals || !leader || outputs.length !== results.length) return nothing;
    const names = titlesOf(store.shown?.outcomes ?? []);
    const { batch, batchStart, arrivedRows } = leader;
    const output = ({ soFar }: Snapshot, at: number): TemplateResult =>
      html`<section class="card">
        <h2>
          Output so far: ${counted(soFar.emittedRows, "row")}
          ${results.length > 1 ? html`<code class="note">${names[at]}</code>` : nothing}
        </h2>
        <dp-grid
          .store=${store}
          .data=${data}
          .grid=${outputs[at]}
          .end=${soFar.emittedRows}
          .maxRows=${ROWS_IN_VIEW}
          .followsEnd=${true}
          .label=${`Output ${at + 1}`}
        ></dp-grid>
      </section>`;
    return html`<div class="stack" aria-busy=${this.#grids.isLoading}>
      <section class="card">
        <h2>Rows of batch ${count(batch.id)}</h2>
        ${
          batch.inputRows === 0
            ? html`<p class="note">
                None. The watermark moved while no data waited, so Spark runs an empty batch to evict state.
              </p>`
            : html`<dp-grid
                .store=${store}
                .data=${data}
                .grid=${arrivals}
                .start=${batchStart}
                .end=${arrivedRows}
                .maxRows=${ROWS_IN_VIEW}
                .followsEnd=${leader.step.rows !== undefined}
                .pinned=${verdictColumns(results.length > 1 ? names : ["Verdict"], store.shown?.ran && 0)}
                .label=${"Rows of this batch"}
              ></dp-grid>`
        }
      </section>
      <div class="operators">${snapshots.map(output)}</div>
    </div>`;
  }
}
