import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { badge, link, worded } from "./controls.js";
import { Dock } from "./dock.js";
import { jobName } from "./heading.js";
import { Loader } from "./loader.js";
import { Part } from "./part.js";
import { compared } from "../scene/outcomes.js";
import { count, detailOf, letter } from "../scene/words.js";

/** "Why this row?": each result's sentence about the selected row. */
@customElement("dp-why")
export class Why extends Part {
  @property({ attribute: false }) isOfCompare = false;

  readonly #answers = new Loader(this, {
    inputs: () => {
      const [shown, row] = [this.store.shown, this.scene.selectedRow];
      return shown && row !== undefined && row < shown.table.rowCount ? [shown, row] : undefined;
    },
    load: async ([shown, row], options) => ({
      row,
      reasons: await Promise.all(
        (this.isOfCompare ? compared(shown) : shown.outcomes).flatMap(
          (job) => job.result?.explain(row, options).then((reason) => ({ ...job, ...reason })) ?? [],
        ),
      ),
    }),
    quiet: true,
  });

  readonly #dock = new Dock(this);

  override render(): TemplateResult {
    const answers = this.#answers.value;
    if (!answers)
      return html`<section class="card">
        <h2>Why this row?</h2>
        <p class="note">Select a row to see the reason for its verdict.</p>
      </section>`;
    const follow = (row: number | null): unknown =>
      row !== null &&
      html` ${link(`Why row ${count(row + 1)}?`, () => this.store.update({ selectedRow: row, selectedLine: undefined }))}`;
    const { reasons } = answers;
    type Reason = (typeof reasons)[number];
    const name = (reason: Reason): TemplateResult =>
      html`<span class="job">
        ${reasons.length > 1 ? html`<b>${letter(reasons.indexOf(reason))}</b>` : nothing} ${jobName(reason)}
        <span class="note">${detailOf(reason, reasons)}</span>
      </span>`;
    // Strategies that give the same reason share it, so that the panel covers less.
    const entry = (reason: Reason): unknown => {
      const alike = reasons.filter(({ label, text }) => label === reason.label && text === reason.text);
      if (alike[0] !== reason) return nothing;
      return html`<div>
        <dt>${alike.map((job) => html`${name(job)} `)}<br />${badge(reason)}</dt>
        <dd>${reason.ran ? worded(reason.text) : reason.text}${follow(reason.relatedRow) || ""}</dd>
      </div>`;
    };
    return html`<section class="card docks" aria-live="polite" aria-busy=${this.#answers.isLoading}>
      <button class="icon" aria-label="Close the reason" @click=${() => this.#dock.close()}>×</button>
      <h2>Why row ${count(answers.row + 1)}?</h2>
      <dl class="reasons">${reasons.map(entry)}</dl>
    </section>`;
  }
}
