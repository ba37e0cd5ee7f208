import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { openFiles } from "../scene/opening.js";
import { chooseFiles } from "./controls.js";
import { dialog } from "./dialog.js";
import { Part } from "./part.js";

export const pastedFile = (text: string): File => new File([text], "pasted data");

@customElement("dp-header")
export class Header extends Part {
  @state() private isPasting = false;

  override render(): TemplateResult {
    const { store } = this;
    return html`<header>
      <h1>Dedup Playground</h1>
      <button @click=${() => chooseFiles((files) => openFiles(store, files))}>Open a file</button>
      <button @click=${() => (this.isPasting = true)}>Paste</button>
      <span class="note promise">Your data stays in this browser</span>
      <button ?disabled=${!store.canUndo} @click=${() => store.undo()}>Undo</button>
      <button ?disabled=${!store.canRedo} @click=${() => store.redo()}>Redo</button>
      ${this.isPasting ? this.#pasteDialog() : nothing}
    </header>`;
  }

  #pasteDialog(): TemplateResult {
    const use = (event: SubmitEvent): void =>
      void openFiles(this.store, [pastedFile(new FormData(event.target as HTMLFormElement).get("rows") as string)]);
    const form = html`<form method="dialog" class="stack" @submit=${use}>
      <textarea
        name="rows"
        aria-label="Rows"
        rows="10"
        required
        autofocus
        spellcheck="false"
        placeholder="CSV, cells copied from a spreadsheet, or JSON Lines"
      ></textarea>
      <div class="row"><button class="primary">Use this data</button></div>
    </form>`;
    return dialog("Paste data", () => (this.isPasting = false), form);
  }
}
