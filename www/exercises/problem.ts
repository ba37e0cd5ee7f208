// The problem, its tables, and the first rows that are expected.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Place } from "../lessons/progress.js";
import { inlineError } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { markdown } from "../parts/markdown.js";
import { Part } from "../parts/part.js";
import { starterIn } from "./drafts.js";
import { numbered, smallTable } from "./rows.js";
import { excerptsOf, mark } from "./tables.js";

const EXPECTED_ROWS = 3;

@customElement("dp-problem")
export class Problem extends Part {
  @property({ attribute: false }) place!: Place;

  readonly #tables = new Loader(this, {
    inputs: () => [this.place],
    load: ([place]) => excerptsOf(place),
    quiet: true,
  });

  readonly #expected = new Loader(this, {
    inputs: () => [this.place],
    load: async ([place], options) => {
      const { columns, rows } = (await mark(place, starterIn(place), false, options)).expected;
      return { columns, rows: rows.slice(0, EXPECTED_ROWS), rowCount: rows.length };
    },
    quiet: true,
  });

  override render(): TemplateResult {
    const { steps, step } = this.place;
    const { value: expected, error, isLoading } = this.#expected;
    return html`<section class="card problem scrolls" aria-label="Problem" tabindex="0">
      ${markdown(steps[step]?.text ?? "")}
      <div class="tables" aria-busy=${isLoading || this.#tables.isLoading}>
        ${this.#tables.value?.map(([name, rows]) => smallTable(name, rows, numbered))}
      </div>
      ${expected ? smallTable("Expected", expected) : nothing} ${error ? inlineError(this.store, error) : nothing}
    </section>`;
  }
}
