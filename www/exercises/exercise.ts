// An exercise: the problem beside the editor, and below that the feedback, hints and solution.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { withCodeChange } from "../code/changes.js";
import { hasCode } from "../engine/error.js";
import type { Counterexample } from "../engine/index.js";
import "../lessons/hand-in.js";
import { progressEvents, type Place } from "../lessons/progress.js";
import { link } from "../parts/controls.js";
import { Part, sheet } from "../parts/part.js";
import type { Code } from "../scene/code.js";
import { sceneAt } from "../scene/lesson.js";
import { Store } from "../scene/store.js";
import "./answer.js";
import type { Actions, Answer } from "./answer.js";
import { attempt, resultOf, type Attempt } from "./attempt.js";
import { answerIn, isSameCode, isWork, keep } from "./drafts.js";
import css from "./exercise.css?inline";
import { feedback } from "./feedback.js";
import { giveFirstHint, hints, solution } from "./help.js";
import "./problem.js";
import "./row-by-row.js";
import { exerciseAt } from "./tables.js";
import { sceneOfRows } from "./variant.js";

type Tab = "Result" | "Hints" | "Solution" | "Hand in";

/** In pixels: a heading, a sentence and a few rows. */
const LEAST_IN_VIEW = 240;

/** Each gets its saved answer once, so that Undo can go back past that. */
const resumed = new WeakSet<Place>();

@customElement("dp-exercise")
export class Workbench extends Part {
  static override css = sheet(css);

  /** It never changes: another step gets another element. */
  @property({ attribute: false }) place!: Place;
  @state() private tab: Tab = "Result";
  @state() private last?: Attempt;
  @state() private checking?: AbortController;
  @state() private showsRows = false;
  /** The rows that went wrong, while they stand in for the exercise's own. */
  @state() private variant?: Store;
  @query("dp-answer") private answer!: Answer;

  readonly #actions: Actions = {
    show: ({ language, text }, isTyped) => {
      this.store[isTyped ? "type" : "update"](withCodeChange(this.store, { ...this.#code, language, text }));
      this.#follow();
    },
    check: (isSubmitted) => void this.#check(isSubmitted),
  };
  readonly #redraw = (): void => this.requestUpdate();
  readonly #openHints = (): void => {
    giveFirstHint(this.place);
    this.tab = "Hints";
  };

  get #code(): Code {
    return this.scene.code ?? answerIn(this.place);
  }

  get #hasHints(): boolean {
    return Boolean(exerciseAt(this.place).hints?.length);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    progressEvents.addEventListener("change", this.#redraw);
    const { place } = this;
    const [{ code }, saved] = [this.scene, answerIn(place)];
    // An answer that came with a link or a reload stays.
    const resumes = !code || (!resumed.has(place) && !isWork(place, code.language, code.text));
    resumed.add(place);
    if (resumes && saved.text !== code?.text) this.#actions.show(saved);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    progressEvents.removeEventListener("change", this.#redraw);
    this.checking?.abort();
    this.#openRows(undefined);
  }

  override willUpdate(): void {
    this.#follow();
  }

  /** The rows that went wrong get the same code. */
  #follow(): void {
    const [{ variant }, { language, text }] = [this, this.#code];
    if (variant && !isSameCode(this.#code, variant.scene.code))
      variant.type(withCodeChange(variant, { language, text }));
  }

  #openRows(rows: Counterexample | undefined): void {
    this.variant?.close();
    this.variant = rows && new Store(sceneOfRows(this.scene, rows));
  }

  async #check(isSubmitted: boolean): Promise<void> {
    const { place, store } = this;
    const code = this.#code;
    if (isWork(place, code.language, code.text)) keep(place, code);
    // The picture's rows can be dragged, and the marking is of the rows as they were.
    const { data } = sceneAt(place, place.step);
    if (this.scene.data.changes !== data.changes) store.update({ data });
    this.checking?.abort();
    const abort = (this.checking = new AbortController());
    try {
      this.last = await store.track(abort, attempt(place, code, isSubmitted, { signal: abort.signal }));
      this.tab = "Result";
      this.showsRows ||= this.last.marking.actual !== undefined;
      this.#openRows(undefined);
      const detail = resultOf(place, this.last);
      this.dispatchEvent(new CustomEvent("dedup-exercise", { detail, bubbles: true, composed: true }));
      void this.#reveal(".feedback");
    } catch (error) {
      if (!hasCode(error, "cancelled")) store.fail(error);
    }
    if (this.checking === abort) this.checking = undefined;
  }

  /** Where the parts are stacked, the one that changed may be below the screen's edge. */
  async #reveal(selector: string): Promise<void> {
    await this.updateComplete;
    const part = this.querySelector(selector);
    part?.querySelector(".pane")?.scrollTo(0, 0);
    if (part && part.getBoundingClientRect().top > innerHeight - LEAST_IN_VIEW) part.scrollIntoView();
  }

  /** Before the editor, which would add a line. */
  readonly #shortcut = {
    capture: true,
    handleEvent: (event: KeyboardEvent): void => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      event.stopPropagation();
      void this.#check(event.shiftKey);
    },
  };

  override render(): TemplateResult {
    const { store, place } = this;
    const tabs: Tab[] = ["Result", "Hints", "Solution", "Hand in"];
    const tab = (name: Tab): unknown =>
      name === "Hints" && !this.#hasHints
        ? nothing
        : html`<button aria-current=${name === this.tab || nothing} @click=${() => (this.tab = name)}>${name}</button>`;
    return html`<div class="workbench" @keydown=${this.#shortcut}>
      <dp-problem .store=${store} .place=${place}></dp-problem>
      <div class="card desk">
        <dp-answer .store=${this.variant ?? store} .place=${place} .actions=${this.#actions}></dp-answer>
        <div class="feedback">
          <nav aria-label="Feedback on ${place.title}">${tabs.map(tab)}</nav>
          <div
            class="pane stack scrolls"
            tabindex="0"
            role="group"
            aria-label=${this.tab}
            aria-busy=${this.checking !== undefined}
          >
            ${this.#pane()}
          </div>
        </div>
      </div>
      ${this.#rowByRow()}
    </div>`;
  }

  #rowByRow(): unknown {
    const store = this.variant ?? this.store;
    // A click in the editor's margin asks for the rows that a line drops.
    if (!this.showsRows && store.scene.rows.line === undefined) return nothing;
    const close = (): void => {
      this.showsRows = false;
      this.#openRows(undefined);
      this.store.update({ rows: { ...this.scene.rows, line: undefined } });
    };
    const back = link("back to the exercise's tables", () => this.#openRows(undefined));
    return html`<div class="card row-by-row">
      <div class="row spread">
        <h2>
          Row by row ${this.variant ? html`<span class="note">· the rows that go wrong · ${back}</span>` : nothing}
        </h2>
        <button class="icon" aria-label="Close Row by row" @click=${close}>×</button>
      </div>
      <dp-row-by-row class="pane scrolls" .store=${store}></dp-row-by-row>
    </div>`;
  }

  #pane(): TemplateResult {
    const { store, place } = this;
    switch (this.tab) {
      case "Result":
        return feedback(this.last, this.#code, {
          goTo: (position) => this.answer.goTo(position),
          follow: (rows) => {
            this.showsRows = true;
            this.#openRows(rows);
            void this.#reveal(".row-by-row");
          },
          openSolution: () => (this.tab = "Solution"),
          openHints: this.#hasHints ? this.#openHints : undefined,
        });
      case "Hints":
        return hints(place);
      case "Solution":
        return solution(place, this.#code.language);
      case "Hand in":
        return html`<p>
            Save your code and results for this lesson as one file. Whoever opens it in the playground sees them marked
            again.
          </p>
          <dp-hand-in .store=${store} .lessons=${() => [place]}></dp-hand-in>`;
    }
  }
}
