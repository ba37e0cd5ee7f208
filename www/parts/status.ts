// Work in progress, and files that could not be opened.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { sourceAt } from "../scene/scene.js";
import type { Problem } from "../scene/store.js";
import { isFolder } from "../scene/table-names.js";
import { offerToReopen } from "./file-picker.js";
import { Part } from "./part.js";

@customElement("dp-status")
export class Status extends Part {
  protected override events = ["change", "progress"];
  #announced?: Problem;

  override render(): TemplateResult {
    const { problem, progress, isBusy } = this.store;
    // The style sheet shows this late, so quick work shows nothing.
    const working = html`<div class="working" role="status">
      <span>${progress?.stage ?? "Working"}…</span>
      <progress aria-label="Progress" value=${progress?.fraction ?? nothing}></progress>
      <button @click=${() => this.store.cancel()}>Cancel</button>
    </div>`;
    return html`${problem ? this.#problem(problem) : nothing}${isBusy ? working : nothing}`;
  }

  override updated(): void {
    const { problem, shown } = this.store;
    if (problem === this.#announced) return;
    this.#announced = problem;
    if (problem?.error.choices.length) import("./file-question.js").catch(() => {});
    // The last file's numbers are still there, and must not pass for this one's. A host page is not scrolled on load.
    if (problem?.attempt && shown) this.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  #problem(problem: Problem): TemplateResult {
    const { error, attempt } = problem;
    const source = attempt && sourceAt(attempt.scene, attempt.source);
    const asks = source && error.choices.length > 0;
    const dismiss = html`<button @click=${() => this.store.fail(undefined)}>Dismiss</button>`;
    return html`<div class="error banner ${asks ? "asks" : ""}" role="alert">
      <div class="row">
        <p>
          ${source ? html`<strong>${source.name} ${(source.files?.length ?? 1) > 1 && !isFolder(source) ? "were" : "was"} not ${source.changes ? "changed" : "opened"}${asks ? " yet" : ""}.</strong> ${this.store.shown ? "The data below is what was open before." : nothing}<br />` : nothing}
          ${asks ? error.summary : error.message}
        </p>
        ${attempt && offerToReopen(this.store, error, attempt.scene, source)} ${this.store.shown ? dismiss : nothing}
      </div>
      ${asks ? keyed(problem, html`<dp-file-question .store=${this.store} .problem=${problem}></dp-file-question>`) : nothing}
    </div>`;
  }
}
