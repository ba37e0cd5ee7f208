import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Language } from "../engine/index.js";
import type { Store } from "../scene/store.js";
import { LANGUAGES } from "../scene/code.js";
import { languageOf } from "../scene/languages.js";
import { CONTENTS } from "../share/link.js";
import { pastedFile } from "../share/picked.js";
import { receiveFiles } from "../share/supply.js";
import { valueOf } from "../parts/controls.js";
import { filePicker } from "../parts/file-picker.js";
import { dialog } from "../parts/dialog.js";
import { Part } from "../parts/part.js";

type DialogTitle = "Lessons" | "Embed" | "Share";

const DIALOGS: Record<DialogTitle, { load(): Promise<unknown>; render(store: Store): TemplateResult }> = {
  Lessons: {
    load: () => import("../lessons/menu.js"),
    render: (store) => html`<dp-lesson-menu .store=${store}></dp-lesson-menu>`,
  },
  Embed: { load: () => import("./share-dialogs.js"), render: (store) => html`<dp-embed .store=${store}></dp-embed>` },
  Share: { load: () => import("./share-dialogs.js"), render: (store) => html`<dp-share .store=${store}></dp-share>` },
};

@customElement("dp-header")
export class Header extends Part {
  @property({ attribute: false }) isPage = false;
  @state() private isPasting = false;
  @state() private pastedLanguage?: Language;
  @state() private opened?: DialogTitle;

  override firstUpdated(): void {
    if (!this.isPage) return;
    const follow = (url: string): unknown => url.endsWith(CONTENTS) && this.#open("Lessons");
    addEventListener("hashchange", ({ newURL }) => follow(newURL));
    follow(location.href);
  }

  #open(title: DialogTitle): Promise<unknown> {
    return this.store.track(new AbortController(), DIALOGS[title].load()).then(
      () => (this.opened = title),
      (error: unknown) => this.store.fail(error),
    );
  }

  #close(): void {
    this.opened = undefined;
    // Else a link to the contents would lead nowhere new.
    if (this.isPage && location.hash === CONTENTS)
      history.replaceState(history.state, "", location.pathname + location.search);
  }

  override render(): TemplateResult {
    const { store } = this;
    return html`<header role=${this.isPage ? nothing : "none"}>
      ${
        this.isPage
          ? html`<h1>Dedup Playground</h1>
              ${this.#opener("Lessons")}`
          : nothing
      }
      ${filePicker(store, (files) => receiveFiles(store, files), ["Open a file", "Open a folder"])}
      <button @click=${() => (this.isPasting = true)}>Paste</button>
      <span class="note promise">Your data stays in this browser</span>
      <button ?disabled=${!store.canUndo} @click=${() => store.undo()}>Undo</button>
      <button ?disabled=${!store.canRedo} @click=${() => store.redo()}>Redo</button>
      ${this.isPage ? [this.#opener("Embed"), this.#opener("Share")] : nothing}
      ${this.isPasting ? this.#pasteDialog() : nothing}
      ${this.opened ? dialog(this.opened, () => this.#close(), DIALOGS[this.opened].render(store)) : nothing}
    </header>`;
  }

  #opener(title: DialogTitle): TemplateResult {
    const isDisabled = title !== "Lessons" && !this.store.shown;
    return html`<button
      class=${{ Lessons: "", Embed: "shares", Share: "shares primary" }[title]}
      ?disabled=${isDisabled}
      @click=${() => this.#open(title)}
    >
      ${title}
    </button>`;
  }

  #pasteDialog(): TemplateResult {
    const language = this.pastedLanguage;
    const use = ({ target, submitter }: SubmitEvent): void => {
      const text = new FormData(target as HTMLFormElement).get("rows") as string;
      receiveFiles(this.store, [pastedFile(text, submitter?.dataset.code !== undefined)]);
    };
    const form = html`<form method="dialog" class="stack" @submit=${use}>
      <textarea
        name="rows"
        aria-label="Code or rows"
        rows="10"
        required
        autofocus
        spellcheck="false"
        placeholder="PySpark or SQL; or CSV, cells copied from a spreadsheet, or JSON Lines"
        @input=${(event: Event) => (this.pastedLanguage = languageOf(valueOf(event)))}
      ></textarea>
      <div class="row">
        ${language ? html`<button class="primary" data-code>Run this ${LANGUAGES[language]}</button>` : nothing}
        <button class=${language ? "" : "primary"}>${language ? "Use it as data" : "Use this data"}</button>
      </div>
    </form>`;
    return dialog("Paste code or data", () => ([this.isPasting, this.pastedLanguage] = [false, undefined]), form);
  }
}
