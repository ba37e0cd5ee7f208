// One operator at the current step: its output so far, its state store, and Spark's progress figures.
import { html, nothing, svg, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Result, Snapshot, StateRow } from "../../engine/index.js";
import { link, marked } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { columnList, count, counted, keyText } from "../../scene/words.js";
import { usesWatermark } from "../../scene/strategies.js";
import { timeText } from "./time.js";

const CHART_POINTS = 240;
const SHORT_STREAM = 600;
const CHANGES: Record<StateRow["change"], string> = {
  added: "+ new",
  renewed: "renewed",
  evicted: "evicted",
  kept: "",
};

@customElement("dp-state")
export class State extends Part {
  @property({ attribute: false }) result!: Result;
  @property({ attribute: false }) snapshot!: Snapshot;

  readonly #sizes = new Loader(this, {
    inputs: () => [this.result],
    load: ([result], options) => result.stateSizes(CHART_POINTS, options),
    quiet: true,
  });

  override render(): TemplateResult {
    const { soFar, removedRows, step, stateRows } = this.snapshot;
    const { summary } = this.result;
    const total = (look: string, value: number, noun: string, fate: string): TemplateResult =>
      html`<div>
        <dt class="note">${noun}${value === 1 ? "" : "s"} <br />${fate}</dt>
        <dd class="figure ${value > 0 ? look : "duplicate"}">${count(value)}</dd>
      </div>`;
    return html`<section class="card stack">
      <div>
        <h2>So far</h2>
        <dl class="totals">
          ${total("kept", soFar.emittedRows, "row", "emitted")} ${total("duplicate", removedRows, "row", "dropped")}
          ${total("lost", soFar.lostKeys, "record", "lost")} ${total("leaked", soFar.leakedRows, "duplicate", "leaked")}
        </dl>
        <p class="row note">
          ${summary.filtered > 0 ? marked("filtered", `${count(soFar.filteredRows)} filtered out`) : nothing}
          ${summary.deleted > 0 ? marked("deleted", `${count(soFar.deletedRows)} deleted`) : nothing}
        </p>
      </div>
      <div>
        <h2>State ${step.rows === undefined ? "after this batch" : "now"}: ${counted(stateRows, "key")}</h2>
        ${this.#chart()} ${this.#entries()}
      </div>
      ${this.#cutoff()} ${this.#progress()}
    </section>`;
  }

  /** Times on this day show no date. A short stream keeps its first day, so that a fast clock stands out. */
  get #today(): number | undefined {
    const { cutoff, startTime } = this.snapshot;
    return (this.result.summary.rows > SHORT_STREAM ? cutoff?.rowTime : undefined) ?? startTime ?? undefined;
  }

  #select(row: number, label: unknown): TemplateResult {
    return link(label, () => this.store.update({ selectedRow: row }));
  }

  #chart(): unknown {
    const [sizes = [], { peakStateRows = 0, batches = 1 }] = [this.#sizes.value, this.result.summary];
    const steps = sizes.map((size, at) => `V${100 - (96 * size) / (peakStateRows || 1)}H${at + 1}`).join("");
    const now = ((this.snapshot.step.batch + 0.5) / batches) * sizes.length;
    return html`<figure class="sizes">
      <svg
        viewBox="0 0 ${sizes.length || 1} 100"
        preserveAspectRatio="none"
        role="img"
        aria-label="State size over the run"
      >
        ${svg`<path class="area" d="M0 100${steps}V100z" /><path class="now" d="M${now} 0V100" />`}
      </svg>
      <figcaption class="note">peak ${count(peakStateRows)}</figcaption>
    </figure>`;
  }

  #entries(): unknown {
    const { state, stateRows, evictedRows } = this.snapshot;
    const { recipe, summary } = this.result;
    const near = this.#today;
    const hasTime = recipe.stream?.eventTime !== undefined;
    const unlisted = stateRows + evictedRows - state.length - (summary.processedIds ?? 0);
    const line = ({ key, row, time, expires, change }: StateRow): TemplateResult =>
      html`<tr class=${change}>
        <th scope="row">
          ${this.#select(row, keyText(key))}
          <span class="change">${CHANGES[change]}</span>
        </th>
        ${hasTime ? html`<td>${time === null ? "null" : timeText(time, near)}</td>` : nothing}
        <td>${expires === null ? "never" : timeText(expires, near)}</td>
      </tr>`;
    const table = html`<div class="scrolls entries">
      <table>
        <thead>
          <tr>
            <th>${columnList(recipe.keys)}</th>
            ${hasTime ? html`<th>${recipe.timeout ? "newest" : "first seen"}</th>` : nothing}
            <th>expires</th>
          </tr>
        </thead>
        <tbody>
          ${state.map(line)}
        </tbody>
      </table>
    </div>`;
    return html`${state.length > 0 ? table : nothing}
    ${unlisted > 0 ? html`<p class="note">And ${count(unlisted)} more.</p>` : nothing}
    ${summary.processedIds ? html`<p class="note">${counted(summary.processedIds, "preloaded id")} will never expire.</p>` : nothing}`;
  }

  #cutoff(): unknown {
    const { cutoff } = this.snapshot;
    const { retention, stream } = this.result.recipe;
    if (!cutoff) return stream?.delay ? html`<p class="note">The watermark is still at its start, 1970.</p>` : nothing;
    const { time, row, rowTime } = cutoff;
    const near = this.#today;
    return html`<p class="note">
      The ${retention ? "store's cut-off" : "watermark"}, ${timeText(time, near)}, comes from
      ${this.#select(row, `row ${count(row + 1)}`)}: ${timeText(rowTime, this.snapshot.startTime ?? undefined)} minus
      ${retention ?? stream?.delay}.
    </p>`;
  }

  #progress(): unknown {
    const { batch } = this.snapshot;
    const figures = [
      ["Rows in", "numInputRows", count(batch.inputRows)],
      ["Late rows", "numRowsDroppedByWatermark", count(batch.lateRows)],
      ["Keys written", "numRowsUpdated", count(batch.updatedRows)],
      ["Keys evicted", "numRowsRemoved", count(batch.evictedRows)],
      ["Keys in state", "numRowsTotal", count(batch.stateRows)],
      ["", "watermark", batch.watermark ?? "none"],
    ];
    // An operator with no use for a watermark is a foreachBatch, for which Spark reports no state.
    if (!usesWatermark(this.result.recipe)) return nothing;
    return html`<div>
      <h2>Spark's progress for batch ${count(batch.id)}</h2>
      <dl class="progress">
        ${figures.map(
          ([meaning, name, value]) =>
            html`<div>
              <dt>${meaning} <code>${name}</code></dt>
              <dd>${value}</dd>
            </div>`,
        )}
      </dl>
    </div>`;
  }
}
