// The steps so far, each with its buttons, and the form of the one that is being edited.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { link } from "../../parts/controls.js";
import type { DraftStep } from "./draft.js";
import "./exercise-check.js";
import "./step-form.js";
import { missingIn } from "./tables.js";
import { WriterPart } from "./writer-part.js";

const TAGS = { nothing: "", survivors: "Quiz", audit: "Audit", code: "Exercise" };

const openingOf = ({ text }: DraftStep): string =>
  text
    .trim()
    .slice(0, 120)
    .replace(/\[(.*?)\]\(\S*\)|[`*#]/g, "$1") || "No text yet";

/** These buttons go away once they are pressed, so the step's own takes the focus. */
function keepFocus({ target, currentTarget }: Event): void {
  if ((target as Element).matches(".edits, .ending button"))
    (currentTarget as Element).querySelector("button")?.focus();
}

@customElement("dp-step-list")
export class StepList extends WriterPart {
  override render(): TemplateResult {
    const { store, writer } = this;
    const { steps } = writer.draft;
    const removed = writer.removed.at(-1);
    const { hasPageChanges } = writer;
    return html`<ol class="steps" aria-label="Steps">
        ${repeat(
          steps,
          ({ key }) => key,
          (step, at) => this.#item(step, at, hasPageChanges),
        )}
      </ol>
      <p class="note" role="status">
        ${removed ? html`Step ${removed.at + 1} was removed. ${link("Bring it back", () => writer.undoRemoval())}` : nothing}
      </p>
      ${
        writer.edited
          ? nothing
          : html`<section class="stack" aria-label="New step">
              <h3>Step ${steps.length + 1}</h3>
              <dp-step-form .store=${store} .writer=${writer}></dp-step-form>
            </section>`
      }`;
  }

  /** Leaving the edited step takes the page away, so that waits while the page has changes. */
  #item(step: DraftStep, at: number, hasPageChanges: boolean): TemplateResult {
    const { store, writer } = this;
    const isEdited = step === writer.edited;
    const name = `step ${at + 1}`;
    const mover = (way: string, arrow: string, to: number): TemplateResult =>
      html`<button
        class="icon"
        aria-label="Move ${name} ${way}"
        ?disabled=${to < 0 || to === writer.draft.steps.length}
        @click=${(event: Event) => this.#move(at, to, event.currentTarget as HTMLButtonElement)}
      >
        ${arrow}
      </button>`;
    return html`<li class="box" @click=${keepFocus}>
      <div class="row">
        <button
          class="opening"
          title="Edit ${name}"
          aria-expanded=${isEdited}
          ?disabled=${hasPageChanges}
          @click=${() => (isEdited ? writer.done() : writer.edit(step.key))}
        >
          <strong>${at + 1}</strong> ${step.asks === "nothing" ? nothing : html`<em>${TAGS[step.asks]}</em>`}
          ${openingOf(step)}
        </button>
        <button
          class="icon edits"
          aria-label="Edit ${name}"
          ?hidden=${isEdited}
          ?disabled=${hasPageChanges}
          @click=${() => writer.edit(step.key)}
        >
          ✎
        </button>
        ${mover("up", "↑", at - 1)} ${mover("down", "↓", at + 1)}
        <button class="icon" aria-label="Remove ${name}" @click=${() => this.#remove(at)}>×</button>
      </div>
      ${isEdited ? html`<dp-step-form .store=${store} .writer=${writer}></dp-step-form>` : nothing}
      ${!isEdited && step.asks === "code" && missingIn(step).length === 0 ? html`<dp-exercise-check .store=${store} .step=${step}></dp-exercise-check>` : nothing}
    </li>`;
  }

  /** An element loses the focus when it is moved. */
  async #move(from: number, to: number, button: HTMLButtonElement): Promise<void> {
    this.writer.move(from, to);
    await this.updateComplete;
    (button.disabled ? button.closest("li")?.querySelector("button") : button)?.focus();
  }

  async #remove(at: number): Promise<void> {
    this.writer.remove(at);
    await this.updateComplete;
    this.querySelector<HTMLElement>(":scope > [role=status] button")?.focus();
  }
}
