import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { receiveFiles } from "../share/sources.js";
import { chooseFiles } from "./controls.js";
import { dialog } from "./dialog.js";
import { Part } from "./part.js";

export const pastedFile = (text: string): File => new File([text], "pasted data");

@customElement("dp-header")
export class Header extends Part {
  @property({ attribute: false }) isPage = false;
  @state() private isPasting = false;
  @state() private sharing?: "Share" | "Embed";

  override render(): TemplateResult {
    const { store } = this;
    return html`<header role=${this.isPage ? nothing : "none"}>
      ${this.isPage ? html`<h1>Dedup Playground</h1>` : nothing}
      <button @click=${() => chooseFiles((files) => receiveFiles(store, files))}>Open a file</button>
      <button @click=${() => (this.isPasting = true)}>Paste</button>
      <span class="note promise">Your data stays in this browser</span>
      <button ?disabled=${!store.canUndo} @click=${() => store.undo()}>Undo</button>
      <button ?disabled=${!store.canRedo} @click=${() => store.redo()}>Redo</button>
      ${this.isPage ? [this.#shareButton("Embed"), this.#shareButton("Share")] : nothing}
      ${this.isPasting ? this.#pasteDialog() : nothing} ${this.sharing ? this.#shareDialog(this.sharing) : nothing}
    </header>`;
  }

  #shareButton(title: "Share" | "Embed"): TemplateResult {
    const open = (): unknown =>
      import("../share/dialogs.js").then(
        () => (this.sharing = title),
        (error: unknown) => this.store.fail(error),
      );
    const look = title === "Share" ? "primary" : "";
    return html`<button class=${look} ?disabled=${!this.store.shown} @click=${open}>${title}</button>`;
  }

  #shareDialog(title: "Share" | "Embed"): TemplateResult {
    const { store } = this;
    const content =
      title === "Share" ? html`<dp-share .store=${store}></dp-share>` : html`<dp-embed .store=${store}></dp-embed>`;
    return dialog(title, () => (this.sharing = undefined), content);
  }

  #pasteDialog(): TemplateResult {
    const use = (event: SubmitEvent): void =>
      receiveFiles(this.store, [pastedFile(new FormData(event.target as HTMLFormElement).get("rows") as string)]);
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
