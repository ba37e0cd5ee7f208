// Play, step and seek. The first operator leads, and the others keep pace with it.
import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Result, Snapshot } from "../../engine/index.js";
import { valueOf } from "../../parts/controls.js";
import { Part } from "../../parts/part.js";
import { count } from "../../scene/words.js";
import { LAST_STEP, stepIn, type Scene } from "../../scene/scene.js";
import { StreamKeys } from "./keys.js";

/** Where to go from a snapshot. */
type Move = (at: Snapshot) => Partial<Scene> | Promise<Partial<Scene>>;

const FRAME_MS = 900;
/** A long stream plays faster, and skips batches, to end within about this time. */
const LONGEST_PLAY_MS = 20_000;
const FASTEST_FRAME_MS = 60;
const ROW_BY_ROW = 40;

@customElement("dp-transport")
export class Transport extends Part {
  @property({ attribute: false }) results: Result[] = [];
  @property({ attribute: false }) snapshot!: Snapshot;
  @state() private timer?: number;

  protected override events = ["change", "step"];
  /** Moves wait for each other, so that quick presses all count. */
  #moves = Promise.resolve();

  constructor() {
    super();
    new StreamKeys(this, {
      ArrowLeft: ({ shiftKey }) => this.#step(shiftKey ? this.#previousRow : this.#back),
      ArrowRight: ({ shiftKey }) => this.#step(shiftKey ? this.#nextRow : this.#nextBatch),
      Home: () => this.#step(() => ({ step: { batch: 0, rows: 0 } })),
      End: () => this.#step(() => ({ step: LAST_STEP })),
      n: () => this.#step(this.#nextProblem),
      " ": () => this.#togglePlay(),
    });
  }

  get #leader(): Result {
    return this.results[0] as Result;
  }

  get #last(): number {
    return (this.#leader.summary.batches ?? 1) - 1;
  }

  #isEnd({ step }: Snapshot): boolean {
    return step.batch === this.#last && step.rows === undefined;
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#pause();
  }

  readonly #back: Move = ({ step }) => ({ step: step.batch === 0 ? { batch: 0, rows: 0 } : { batch: step.batch - 1 } });
  readonly #nextBatch: Move = ({ step }) => ({ step: { batch: step.batch + (step.rows === undefined ? 1 : 0) } });

  readonly #nextRow: Move = (at) => {
    const { batch, rows } = at.step;
    return this.#isEnd(at)
      ? {}
      : this.#toRow(rows === undefined ? { batch: batch + 1, rows: 1 } : { batch, rows: rows + 1 });
  };

  readonly #previousRow: Move = (at) => {
    const rows = (at.step.rows ?? at.batch.inputRows) - 1;
    return rows > 0 ? this.#toRow({ batch: at.step.batch, rows }) : this.#back(at);
  };

  readonly #nextProblem: Move = async ({ arrivedRows }) => {
    const found = (await Promise.all(this.results.map((result) => result.nextProblem(arrivedRows)))).filter(
      (place) => place !== null,
    );
    const distance = ({ position }: { position: number }): number =>
      position + (position < arrivedRows ? this.#leader.summary.rows : 0);
    const [next] = found.toSorted((a, b) => distance(a) - distance(b));
    return next ? { step: (await this.#leader.place(next.row)).step, selectedRow: next.row } : {};
  };

  async #toRow(wanted: Scene["step"]): Promise<Partial<Scene>> {
    const { step, lastRow } = await this.#leader.snapshot(wanted, { listed: 0 });
    return { step, selectedRow: lastRow ?? this.scene.selectedRow };
  }

  #show({ step = this.scene.step, ...rest }: Partial<Scene>): void {
    this.store.update({ ...rest, step: stepIn(this.#last + 1, step) });
  }

  #go(move: Move): Promise<void> {
    const make = async (): Promise<void> =>
      this.#show(await move(await this.#leader.snapshot(this.scene.step, { listed: 0 })));
    // A move fails only when its result has just been replaced.
    return (this.#moves = this.#moves.then(make).catch(() => {}));
  }

  #step(move: Move): void {
    this.#pause();
    void this.#go(move);
  }

  #pause(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  #togglePlay(): void {
    if (this.timer !== undefined) return this.#pause();
    const wanted = LONGEST_PLAY_MS / (this.#last + 1);
    const frameMs = Math.min(FRAME_MS, Math.max(FASTEST_FRAME_MS, wanted));
    const stride = Math.ceil(frameMs / wanted);
    const advance: Move = (at) => {
      if (this.#isEnd(at)) this.#pause();
      return this.#leader.summary.rows <= ROW_BY_ROW
        ? this.#nextRow(at)
        : { step: { batch: Math.min(at.step.batch + stride, this.#last) } };
    };
    const frame = (move: Move, wait: number): void => {
      const timer = setTimeout(
        () => void this.#go(move).then(() => this.timer === timer && frame(advance, frameMs)),
        wait,
      );
      this.timer = timer;
    };
    frame((at) => (this.#isEnd(at) ? { step: { batch: 0, rows: 0 } } : advance(at)), 0);
  }

  override render(): TemplateResult {
    const { step, batch } = this.snapshot;
    const problems = this.results.some(({ summary }) => summary.lostKeys + summary.leakedRows > 0);
    const button = (label: string, keys: string, move: Move): TemplateResult =>
      html`<button title="Key: ${keys}" @click=${() => this.#step(move)}>${label}</button>`;
    const detail =
      step.rows !== undefined
        ? `, row ${count(step.rows)} of ${count(batch.inputRows)}`
        : batch.inputRows === 0
          ? ", empty"
          : "";
    const seek = (event: Event): void => {
      this.#pause();
      this.#show({ step: { batch: Number(valueOf(event)) } });
    };
    return html`<div class="row transport" role="group" aria-label="Step through the stream">
      ${button("Back", "←", this.#back)}
      <button class="primary play" title="Key: space" @click=${this.#togglePlay}>
        ${this.timer === undefined ? "Play" : "Pause"}
      </button>
      ${button("Next row", "Shift+→", this.#nextRow)} ${button("Next batch", "→", this.#nextBatch)}
      ${problems ? button("Next problem", "N", this.#nextProblem) : ""}
      <input
        type="range"
        aria-label="Batch"
        max=${this.#last}
        .value=${live(String(Math.min(this.scene.step.batch, this.#last)))}
        @input=${seek}
      />
      <p class="position" role="status">
        <strong>Batch ${count(step.batch)}</strong> <span class="note">of 0–${count(this.#last)}${detail}</span>
      </p>
    </div>`;
  }
}
