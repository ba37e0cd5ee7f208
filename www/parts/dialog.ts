import { html, type TemplateResult } from "lit";
import { ref } from "lit/directives/ref.js";

const showModal = (element?: Element): void =>
  queueMicrotask(() => element?.isConnected && (element as HTMLDialogElement).showModal());

/** A modal dialog that is open for as long as it is rendered. */
export function dialog(title: string, close: () => void, content: TemplateResult): TemplateResult {
  const dismiss = (event: Event): void => (event.target as Element).closest("dialog")?.close();
  return html`<dialog aria-label=${title} ${ref(showModal)} @close=${close}>
    <div class="row spread">
      <h2>${title}</h2>
      <button class="icon" aria-label="Close" @click=${dismiss}>×</button>
    </div>
    ${content}
  </dialog>`;
}
