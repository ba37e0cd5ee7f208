// The form of the step that is being edited, or else of the next one.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { checkbox, selectField, type Option } from "../../parts/controls.js";
import { isTyped, type Wording } from "./draft.js";
import "./exercise-form.js";
import { proseField } from "./fields.js";
import { withPage } from "./page-step.js";
import { WriterPart } from "./writer-part.js";

const ASKS: Option<Wording["asks"]>[] = [
  ["nothing", "Only reads"],
  ["survivors", "Marks the survivors"],
  ["audit", "Matches an audit"],
  ["code", "Writes code"],
];

@customElement("dp-step-form")
export class StepForm extends WriterPart {
  override render(): TemplateResult {
    const { store, writer } = this;
    const { edited } = writer;
    const wording = edited ?? writer.draft.next;
    const { text, answer = "", asks, audit, showsCode = true } = wording;
    const isExercise = asks === "code";
    const step = withPage(wording, store);
    // The writer keeps a lesson's audit question, but doesn't make one.
    const options = ASKS.filter(([kind]) => kind !== "audit" || audit);
    return html`<div class="stack">
      ${selectField("The learner", options, asks, (asks) => writer.type({ asks }))}
      ${proseField(isExercise ? "The problem" : "This step says", text, (text) => writer.type({ text }))}
      ${isExercise ? html`<dp-exercise-form .store=${store} .writer=${writer} .step=${step}></dp-exercise-form>` : nothing}
      ${
        asks !== "nothing" || answer
          ? proseField(isExercise ? "The solution, explained" : "And then says", answer, (answer) =>
              writer.type({ answer }),
            )
          : nothing
      }
      ${isExercise ? nothing : checkbox("Show the Spark code", showsCode, (on) => writer.type({ showsCode: on && undefined }))}
      ${edited ? this.#ending() : this.#adding(wording)}
    </div>`;
  }

  #adding(next: Wording): TemplateResult {
    const add = (): unknown => (isTyped(next) ? this.writer.addStep() : this.querySelector("textarea")?.focus());
    return html`<div class="row">
      <button class="primary" @click=${add}>Add this step</button>
      <span class="note">${next.asks === "code" ? "With the page's tables." : "It shows the page as it is now."}</span>
    </div>`;
  }

  #ending(): TemplateResult {
    const { writer } = this;
    return html`<div class="row ending">
      <button class="primary" ?disabled=${writer.hasPageChanges} @click=${() => writer.done()}>Done</button>
      <span class="note">Change the page to change what it shows.</span>
    </div>`;
  }
}
