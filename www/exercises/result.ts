// What the last Run or Submit gave, and below it the usual view of which line dropped which row.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Counterexample } from "../engine/index.js";
import type { Place } from "../lessons/progress.js";
import { inlineError, link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import { views } from "../views/registry.js";
import type { Attempt } from "./attempt.js";
import { comparison, counterexample, verdict, type GoTo } from "./feedback.js";
import { exerciseAt } from "./tables.js";

interface Actions {
  goTo: GoTo;
  /** Without rows, it goes back to the exercise's own. */
  openRows(rows?: Counterexample): void;
  openTab(tab: "Hints" | "Solution"): void;
}

const BEFORE_RUN = html`<p class="note">
  <strong>Run</strong> compares your output with the expected one, and shows which line dropped each row.
  <strong>Submit</strong> also tries hidden variants of the tables, with ties, nulls and other row orders.
</p>`;

@customElement("dp-result")
export class ResultView extends Part {
  @property({ attribute: false }) place!: Place;
  @property({ attribute: false }) attempt?: Attempt;
  @property({ attribute: false }) actions!: Actions;
  /** Whether the store has the rows that went wrong. */
  @property({ attribute: false }) showsVariant = false;

  readonly #view = new Loader(this, {
    inputs: () => {
      const isStream = this.store.shown?.outcomes[0]?.recipe.stream && this.scene.rows.line === undefined;
      return this.#showsRows ? [isStream ? "stream" : "compare"] : undefined;
    },
    load: async ([name]) => {
      const view = views.find((view) => view.name === name);
      await view?.load();
      return view;
    },
    quiet: true,
  });

  /** A click in the editor's margin asks for the rows that a line drops. */
  get #showsRows(): boolean {
    return Boolean((this.attempt ?? this.scene.rows.line) && this.store.shown?.results.length);
  }

  override render(): TemplateResult {
    const { attempt, actions } = this;
    const { language, text } = this.scene.code ?? {};
    const isStale = attempt && (attempt.code.text !== text || attempt.code.language !== language);
    return html`<div class="stack marked ${isStale ? "stale" : ""}">
        <div class="stack" role="status">
          ${isStale ? html`<p class="caution">This result is about your code as it was. Run it again.</p>` : nothing}
          ${attempt ? verdict(attempt, actions.goTo) : BEFORE_RUN}
        </div>
        ${attempt ? this.#rows(attempt) : nothing}
      </div>
      ${this.#showsRows ? this.#rowByRow() : nothing}`;
  }

  #rows({ isSubmitted, marking }: Attempt): TemplateResult {
    const { actions } = this;
    const { passed, smallest, actual } = marking;
    if (passed && isSubmitted)
      return html`<p><button @click=${() => actions.openTab("Solution")}>Compare with the worked solution</button></p>`;
    const open = async (rows: Counterexample): Promise<void> => {
      actions.openRows(rows);
      await this.updateComplete;
      this.store.addEventListener("shown", () => void this.#revealRows(), { once: true });
    };
    const hasHints = !passed && exerciseAt(this.place).hints?.length;
    // Run is about the tables on show, so their output comes first.
    return html`${actual && !(isSubmitted && smallest) ? comparison(marking) : nothing}
      ${isSubmitted && smallest ? counterexample(smallest) : nothing}
      <div class="row">
        ${isSubmitted && smallest ? html`<button @click=${() => open(smallest)}>Follow these rows through my code</button>` : nothing}
        ${hasHints ? html`<button @click=${() => actions.openTab("Hints")}>Get a hint</button>` : nothing}
      </div>`;
  }

  async #revealRows(): Promise<void> {
    await this.updateComplete;
    this.querySelector(".row-by-row")?.scrollIntoView({ block: "nearest" });
  }

  #rowByRow(): TemplateResult {
    const { store } = this;
    const { value: view, error, isLoading } = this.#view;
    const back = html`· the rows that go wrong · ${link("back to the exercise's tables", () => this.actions.openRows())}`;
    return html`<div class="stack row-by-row" aria-busy=${isLoading || store.isStale}>
      <h2>Row by row <span class="note">${this.showsVariant ? back : nothing}</span></h2>
      ${error ? inlineError(store, error, () => this.#view.retry()) : view?.render(store)}
    </div>`;
  }
}
