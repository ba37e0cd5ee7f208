// One or more streaming operators on the same stream, stepping together.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Result, Snapshot } from "../engine/index.js";
import { inlineError } from "../parts/controls.js";
import { strategyHeading } from "../parts/heading.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import "../parts/why.js";
import { askedIn } from "../scene/lesson.js";
import type { Outcome, Shown } from "../scene/outcomes.js";
import "./stream/picture.js";
import "./stream/rows.js";
import "./stream/state.js";
import css from "./stream/stream.css?inline";
import "./stream/transport.js";
import "./stream/what-if.js";

/** How many state entries of each kind of change to list. Of many, a few tell as much, and are drawn within a frame. */
const listedOf = (rows: number): number => (rows <= 100 ? 30 : 5);

@customElement("dp-stream")
export class StreamView extends Part {
  static override css = sheet(css);

  protected override events = ["change", "step"];

  readonly #step = new Loader(this, {
    inputs: () => (this.store.shown && !this.#lacksStream ? [this.store.shown, this.scene.step] : undefined),
    load: async ([shown, step], options) => {
      const results = shown.table.rowCount > 0 ? shown.results : [];
      const snapshot = (result: Result, at: number): Promise<Snapshot> =>
        result.snapshot(step, {
          leader: at > 0 ? results[0] : undefined,
          listed: listedOf(shown.table.rowCount),
          ...options,
        });
      return { shown, snapshots: await Promise.all(results.map(snapshot)) };
    },
    quiet: true,
  });

  get #lacksStream(): boolean {
    const { ran, outcomes } = this.store.shown ?? {};
    return ran !== undefined && !outcomes?.[0]?.recipe.stream;
  }

  override render(): unknown {
    if (this.#lacksStream)
      return html`<p class="card note">
        ${this.store.shown?.ran?.error ? "The micro-batches appear here once your code runs as a stream." : html`Your code is a batch job, so it has no micro-batches. For a stream, write PySpark that reads with <code>spark.readStream</code>.`}
      </p>`;
    const { value, error, isLoading } = this.#step;
    if (error) return inlineError(this.store, error, () => this.#step.retry());
    if (!value) return html`<div aria-busy="true"></div>`;
    const { shown, snapshots } = value;
    const failed = shown.outcomes.map(
      (outcome) =>
        outcome.error &&
        html`<section class="card stack">
          ${strategyHeading(shown, outcome)}${inlineError(this.store, outcome.error)}
        </section>`,
    );
    const empty =
      shown.table.rowCount === 0 ? html`<p class="card note">The file has a header but no rows.</p>` : nothing;
    return html`<div class="stack" aria-busy=${isLoading}>
      ${failed}${snapshots.length > 0 ? this.#running(shown, snapshots) : empty}
    </div>`;
  }

  #running(shown: Shown, snapshots: Snapshot[]): TemplateResult {
    const { store } = this;
    const { results, data, table, outcomes } = shown;
    const isAlone = results.length === 1;
    const operator = (result: Result, at: number): TemplateResult =>
      html`<div class="operator ${isAlone ? "alone" : ""}">
        <section class="card stack" data-figure>
          ${isAlone ? nothing : strategyHeading(shown, outcomes.find((outcome) => outcome.result === result) as Outcome)}
          <dp-picture .store=${store} .result=${result} .snapshot=${snapshots[at]}></dp-picture>
          ${isAlone ? html`<dp-why .store=${store}></dp-why>` : nothing}
        </section>
        <dp-state data-control="details" .store=${store} .result=${result} .snapshot=${snapshots[at]}></dp-state>
      </div>`;
    const watermarked = snapshots.findIndex(({ delayMs }) => delayMs !== null);
    return html`<dp-transport
        data-control="steps"
        .store=${store}
        .results=${results}
        .snapshot=${snapshots[0]}
      ></dp-transport>
      <div class="operators">${results.map(operator)}</div>
      ${isAlone ? nothing : html`<dp-why .store=${store}></dp-why>`}
      ${
        watermarked < 0 || askedIn(this.scene).exercise
          ? nothing
          : html`<section class="card" data-control="details">
              <dp-what-if
                .store=${store}
                .table=${table}
                .result=${results[watermarked]}
                .delayMs=${snapshots[watermarked]?.delayMs}
              ></dp-what-if>
            </section>`
      }
      <dp-stream-rows
        data-control="details"
        .store=${store}
        .data=${data}
        .results=${results}
        .snapshots=${snapshots}
      ></dp-stream-rows>`;
  }
}
