// The writer's text fields. Each key goes straight to the draft.
import { html, LitElement, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { valueOf } from "../../parts/controls.js";
import { markdown } from "../../parts/markdown.js";

type Change = (text: string) => void;

export const textArea = (label: string, text: string, change: Change, isCode = false): TemplateResult =>
  html`<textarea
    aria-label=${label}
    class=${isCode ? "source" : ""}
    rows="3"
    spellcheck=${!isCode}
    autocapitalize=${isCode ? "off" : "sentences"}
    .value=${live(text)}
    @input=${(event: Event) => change(valueOf(event))}
  ></textarea>`;

export const codeField = (label: string, text: string, change: Change): TemplateResult =>
  html`<div class="fields"><span class="note">${label}</span>${textArea(label, text, change, true)}</div>`;

export const proseField = (label: string, text: string, change: Change): TemplateResult =>
  html`<dp-prose-field class="fields" .label=${label} .text=${text} .change=${change}></dp-prose-field>`;

/** Markdown, with what it will look like below it on request. */
@customElement("dp-prose-field")
export class ProseField extends LitElement {
  @property({ attribute: false }) label = "";
  @property({ attribute: false }) text = "";
  @property({ attribute: false }) change!: Change;
  @state() private isFormatted = false;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override render(): TemplateResult {
    const { label, text, isFormatted } = this;
    return html`<div class="row spread note">
        <span>${label}</span>
        <button class="link" aria-expanded=${isFormatted} @click=${() => (this.isFormatted = !isFormatted)}>
          ${isFormatted ? "Hide the preview" : "Preview Markdown"}
        </button>
      </div>
      ${textArea(label, text, this.change)}
      ${isFormatted ? html`<div class="box">${markdown(text.trim() || "Write **bold**, `code`, lists, tables and links.")}</div>` : ""}`;
  }
}
