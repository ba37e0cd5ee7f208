// One strategy's result, to take away: its rows, its policy and its code.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Result } from "../engine/index.js";
import { inlineError, link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { modePicker } from "../parts/mode.js";
import { Part, sheet } from "../parts/part.js";
import { fullNameOf } from "../scene/words.js";
import type { Outcome } from "../scene/outcomes.js";
import { briefCaution, keylessRows, mayDropKeyless } from "./export-cautions.js";
import "./export-code.js";
import "./export-command.js";
import { codeCard } from "./export-own-code.js";
import "./export-rows.js";
import css from "./export.css?inline";
import { saveExport } from "./export-files.js";

@customElement("dp-export")
export class Export extends Part {
  static override css = sheet(css);

  /** The result of a large table that the user asked to have checked. */
  @state() private asked?: Result;

  readonly #keyless = new Loader(this, {
    inputs: () => (this.#toCheck && !this.#waitsToCheck ? [this.#toCheck] : undefined),
    load: ([result], options) => keylessRows(result, options),
  });

  /** The one chosen here or in Check. Until then, the first. */
  get #outcome(): Outcome | undefined {
    const outcomes = this.store.shown?.outcomes ?? [];
    return outcomes[this.scene.check?.recipe ?? 0] ?? outcomes[0];
  }

  /** The findings beside code say of it whether it drops rows that have no key. */
  get #toCheck(): Result | undefined {
    const { result, ran } = this.#outcome ?? {};
    return result && !ran && mayDropKeyless(result) ? result : undefined;
  }

  get #waitsToCheck(): boolean {
    return this.#toCheck !== undefined && this.#toCheck !== this.asked && this.store.shown?.table.isLarge === true;
  }

  override render(): unknown {
    const outcome = this.#outcome;
    // The rows after an earlier line must not pass for the job's.
    const { ran } = this.store.shown ?? {};
    if (ran && (ran.error || ran.code.text !== this.scene.code?.text))
      return html`<p class="card note">The downloads appear here once your code runs to its end.</p>`;
    if (!outcome) return html`<p class="card note">Choose a strategy, and its rows and code appear here.</p>`;
    const { result, error } = outcome;
    const keyless = this.#keyless.current ?? 0;
    return html`<div class="stack">
      ${this.#strategies(outcome)} ${error ? inlineError(this.store, error) : nothing}
      ${
        result
          ? html`<div class="downloads">
                <section class="card stack">
                  <h2>Rows</h2>
                  <dp-export-rows
                    .store=${this.store}
                    .result=${result}
                    .run=${outcome.ran?.run}
                    .keyless=${keyless}
                  ></dp-export-rows>
                  ${this.#unchecked()}
                </section>
                ${outcome.ran ? codeCard(outcome.ran) : this.#policyCard(result, keyless)}
              </div>
              ${outcome.ran ? nothing : html`<dp-export-code .store=${this.store} .result=${result} .keyless=${keyless}></dp-export-code>`}
              ${outcome.ran ? nothing : html`<dp-export-command .store=${this.store} .result=${result}></dp-export-command>`}`
          : nothing
      }
    </div>`;
  }

  #strategies(current: Outcome): unknown {
    const outcomes = this.store.shown?.outcomes ?? [];
    if (current.ran && outcomes.length === 1) return nothing;
    const choice = (outcome: Outcome, at: number): TemplateResult =>
      html`<button
        aria-pressed=${outcome === current}
        @click=${() => this.store.update({ check: { ...this.scene.check, recipe: at } })}
      >
        ${fullNameOf(outcome, outcomes)}
      </button>`;
    return html`<div class="row spread">
      <div class="row" role="group" aria-label="Strategy to export">
        <span class="note">Export the result of</span> ${outcomes.map(choice)}
      </div>
      ${modePicker(this.store)}
    </div>`;
  }

  /** No caution must not read as no loss. */
  #unchecked(): unknown {
    const { isLoading, error } = this.#keyless;
    if (this.#waitsToCheck)
      return html`<p class="note">
        Not checked for rows that have no key, which can take minutes on a table this large.
        ${link("Check now", () => (this.asked = this.#toCheck))}
      </p>`;
    if (isLoading) return html`<p class="note" aria-busy="true">Looking for rows that have no key…</p>`;
    return error
      ? html`<p class="warning">
          Not checked for rows that have no key. ${link("Check again", () => this.#keyless.retry())}
        </p>`
      : nothing;
  }

  #policyCard(result: Result, keyless: number): TemplateResult {
    return html`<section class="card stack">
      <h2>The rules, as a file</h2>
      ${briefCaution(result, keyless, "recipe")}
      <div class="row">
        <button @click=${() => saveExport(this.store, result, { format: "policy" })}>Download policy</button>
        <button @click=${() => saveExport(this.store, result, { format: "recipe" })}>Download recipe</button>
      </div>
      <p class="note">
        The policy explains the rules to your team, in Markdown. The recipe holds these settings: open it with
        tomorrow's file.
      </p>
    </section>`;
  }
}
