// The rows of one kind of difference, and the reason for the one that is selected.
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Difference, Report } from "../../engine/index.js";
import { inlineError } from "../../parts/controls.js";
import "../../parts/grid.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import type { Data } from "../../scene/sources.js";

@customElement("dp-output-rows")
export class OutputRows extends Part {
  @property({ attribute: false }) report!: Report;
  @property({ attribute: false }) difference!: Difference;
  /** The table that the rows are in. */
  @property({ attribute: false }) data!: Data;
  @state() private picked?: { difference: Difference; row?: number };

  readonly #grid = new Loader(this, {
    inputs: () => [this.report, this.difference, this.data],
    load: async ([report, difference, data], options) => ({
      difference,
      data,
      grid: await report.grid(difference.rows, options),
    }),
    dispose: ({ grid }) => grid.close(),
  });

  readonly #reason = new Loader(this, {
    inputs: () => [this.report, this.difference, this.#row],
    load: async ([report, { rows, examples }, row], options) =>
      examples.find((example) => example.row === row)?.reason ?? report.reason(rows, row, options),
  });

  get #row(): number {
    const { picked, difference } = this;
    return (picked?.difference === difference ? picked.row : undefined) ?? difference.examples[0]?.row ?? 0;
  }

  override render(): unknown {
    const { value, error } = this.#grid;
    if (error) return inlineError(this.store, error, () => this.#grid.retry());
    if (!value) return nothing;
    const { grid, data, difference } = value;
    const title = `${difference.title}, in the ${difference.isInInput ? "input" : "output"}`;
    const selection = { row: this.#row, pick: (row?: number): unknown => (this.picked = { difference, row }) };
    const { value: reason, error: failure, isLoading } = this.#reason;
    return html`<h2>${title}</h2>
      <p class="reason" role="status" aria-busy=${isLoading}>${failure?.message ?? reason}</p>
      <dp-grid
        .store=${this.store}
        .grid=${grid}
        .data=${data}
        .selection=${selection}
        .maxRows=${8}
        .label=${title}
      ></dp-grid>
      ${grid.rowCount > 1 ? html`<p class="note">Select a row for its reason.</p>` : nothing}`;
  }
}
