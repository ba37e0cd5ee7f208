import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { DedupError } from "../engine/error.js";
import { Part } from "../parts/part.js";

/** A button that copies a text, and says so until the text changes. */
@customElement("dp-export-copy")
export class ExportCopy extends Part {
  @property({ attribute: false }) text?: string;
  @property() label = "Copy";
  @state() private copied?: string;

  override render(): TemplateResult {
    const { text } = this;
    return html`<button ?disabled=${!text} @click=${() => text && this.#copy(text)}>
      <span aria-live="polite">${text && this.copied === text ? "Copied" : this.label}</span>
    </button>`;
  }

  async #copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.copied = text;
    } catch {
      this.store.fail(
        new DedupError("unavailable", "The browser doesn't let this page copy. Select the code, or download it."),
      );
    }
  }
}
