// What other delays would do to the first operator with a watermark, and what to know before trusting that.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { lull } from "../../engine/handle.js";
import type {
  CallOptions,
  DelayAdvice,
  DelayOutcome,
  DelayRange,
  Diagnosis,
  Harm,
  Result,
  Table,
} from "../../engine/index.js";
import { inlineError, link } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { Width } from "../../parts/width.js";
import { count, counted, strategyName } from "../../scene/words.js";
import { withStream } from "../../scene/settings.js";
import { delayChart } from "./delay-chart.js";

/** Above this, some 200 simulations start only when asked for. */
const MOST_ROWS_UNASKED = 2_000_000;
const MOST_ROWS_AT_ONCE = 100_000;
const FIRST_PASS = 8;
/** Only a delay that the code spells out can be changed from here. */
const DELAY_IN_CODE = /(?<=\.withWatermark\([^,()]+,\s*(?:\w+\s*=\s*)?["'])[\w .]+(?=["'])/g;

interface Sweep extends DelayRange {
  tried: string[];
  points: DelayOutcome[];
  advice?: DelayAdvice;
}

@customElement("dp-what-if")
export class WhatIf extends Part {
  @property({ attribute: false }) table!: Table;
  @property({ attribute: false }) result!: Result;
  @property({ attribute: false }) delayMs = 0;
  @state() private sweep?: Sweep;
  @state() private isWanted?: boolean;

  readonly #width = new Width(this);

  /** The table and job that `sweep` is of. */
  #swept?: [Table, Result | string];

  readonly #sweeping = new Loader(this, {
    inputs: () => {
      const isWanted = this.isWanted ?? this.table.rowCount <= MOST_ROWS_UNASKED;
      return isWanted ? [this.table, this.result] : undefined;
    },
    load: ([table, result], options) => this.#fill(table, result, options),
    quiet: true,
  });

  readonly #diagnosis = new Loader(this, {
    inputs: () => [this.result],
    load: ([result], options) => result.diagnose(options),
    quiet: true,
  });

  get #isOfCode(): boolean {
    return this.store.shown?.outcomes.some(({ ran, result }) => ran && result === this.result) ?? false;
  }

  /** Coarse first, then the advice, then the rest. */
  async #fill(table: Table, result: Result, options: CallOptions): Promise<void> {
    // The chart is the same whatever the delay, so after the slider moves it goes on where it was.
    const { recipe } = result;
    const stream = { ...recipe.stream, delay: undefined, idleBatches: undefined };
    const job = this.#isOfCode ? result : JSON.stringify({ ...recipe, stream });
    if (this.#swept?.[0] !== table || this.#swept[1] !== job) [this.#swept, this.sweep] = [[table, job], undefined];
    // Each simulation needs memory, so these wait for the diagnosis's.
    if (!this.sweep && table.rowCount > MOST_ROWS_AT_ONCE) await lull();
    let sweep = this.sweep ?? { ...(await result.delayRange(options)), tried: [], points: [] };
    const { delays } = sweep;
    const tryEach = async (delays: string[]): Promise<void> => {
      for (const delay of delays.filter((delay) => !sweep.tried.includes(delay))) {
        const points = [...sweep.points, await result.tryDelay(delay, options)].sort((a, b) => a.delayMs - b.delayMs);
        this.sweep = sweep = { ...sweep, tried: [...sweep.tried, delay], points };
      }
    };
    await tryEach(delays.filter((_, at) => at % FIRST_PASS === 0));
    if (!sweep.advice) this.sweep = sweep = { ...sweep, advice: await result.adviseDelay(options) };
    if (sweep.advice?.delay) await tryEach([sweep.advice.delay]);
    for (let gap = FIRST_PASS; gap > 1; gap /= 2) await tryEach(delays.filter((_, at) => at % gap === gap / 2));
  }

  override render(): TemplateResult {
    const others = (this.store.shown?.results.length ?? 0) > 1;
    return html`<div class="stack">
      <h2>
        What if the delay were different?
        ${others && !this.#isOfCode ? html`<code class="note">${strategyName(this.result.recipe)}</code>` : nothing}
      </h2>
      ${this.#body()} ${this.#diagnosis.current ? this.#notices(this.#diagnosis.current) : nothing}
    </div>`;
  }

  #body(): unknown {
    const { error, isLoading } = this.#sweeping;
    if (error) return inlineError(this.store, error, () => this.#sweeping.retry());
    if (!(this.isWanted ?? this.table.rowCount <= MOST_ROWS_UNASKED))
      return html`<p><button @click=${() => (this.isWanted = true)}>Try other delays</button></p>`;
    const { points = [], longestMs = 60_000, delays = [], advice } = this.sweep ?? {};
    const mode = this.result.recipe.stream?.idleBatches ? "idle" : "busy";
    const { code } = this.scene;
    const canPick = !this.#isOfCode || code?.text.match(DELAY_IN_CODE)?.length === 1;
    const pick = (delay: string): void => {
      if (!code || !this.#isOfCode) this.store.update(withStream(this.scene, { delay }));
      else if (canPick) this.store.update({ code: { ...code, text: code.text.replace(DELAY_IN_CODE, delay) } });
    };
    const { delay = null, delayMs } = advice ?? {};
    return html`<div>
        ${delayChart({ points, longestMs, currentMs: this.delayMs, mode, width: Math.max(this.#width.value, 200), pick })}
        <p class="row legend">
          <span><i class="line lost"></i> records lost</span> <span><i class="line leaked"></i> duplicates leaked</span>
          <span><i class="line duplicate"></i> most keys in state</span>
          <span><i class="line dashed duplicate"></i> if the stream is ${mode === "idle" ? "busy" : "idle"}</span>
          <span><i class="swatch safe"></i> nothing lost or leaked</span>
        </p>
      </div>
      ${
        advice
          ? html`<p class="advice ${advice.needsArrivalColumn ? "warning" : ""}">
              ${advice.text}
              ${canPick && delay !== null && delayMs !== this.delayMs ? html`<button @click=${() => pick(delay)}>Use ${delay}</button>` : nothing}
            </p>`
          : nothing
      }
      ${isLoading ? html`<p class="note sweeping">Trying delays: ${count(points.length)} of ${count(delays.length)} · ${link("stop", () => (this.isWanted = false))}</p>` : nothing}`;
  }

  #notices({ arrival, idleness, farFuture }: Diagnosis): TemplateResult {
    const visit = async (row: number): Promise<void> =>
      this.store.update({ selectedRow: row, step: (await this.store.shown?.results[0]?.place(row))?.step });
    const rows = (rows: number[]): TemplateResult[] =>
      rows.map((row, at) => html`${at > 0 ? ", " : ""}${link(`row ${count(row + 1)}`, () => visit(row))}`);
    const harm = ({ lostKeys, leakedRows }: Harm): string => `${count(lostKeys)} lost and ${count(leakedRows)} leaked`;
    return html`${farFuture ? html`<p class="warning">${farFuture.text} See ${rows(farFuture.rows)}.</p>` : nothing}
    ${
      idleness
        ? html`<p class="warning">
            The outcome depends on whether the stream is idle (${harm(idleness.idle)}) or busy (${harm(idleness.busy)}).
            ${counted(idleness.rowCount, "row comes", "rows come")} out in one case only:
            ${rows(idleness.rows)}${idleness.rowCount > idleness.rows.length ? " and more" : ""}.
          </p>`
        : nothing
    }
    ${arrival.isTelling || !this.sweep?.advice ? html`<p class="note">${arrival.text}</p>` : nothing}`;
  }
}
