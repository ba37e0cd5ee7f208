import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Store } from "../scene/store.js";
import { CONTENTS } from "../share/link.js";
import { receiveFiles } from "../share/supply.js";
import { chooseFiles, filePicker } from "../parts/file-picker.js";
import { dialog } from "../parts/dialog.js";
import { Part, sheet } from "../parts/part.js";
import css from "./header.css?inline";
import "./paste-dialog.js";
import { isOnExample, keepWelcomeClosed, wasWelcomeClosed, welcome } from "./welcome.js";

type DialogTitle = "Lessons" | "Embed" | "Share" | "Paste code or data" | "Paste code";

const DIALOGS: Record<DialogTitle, { load?(): Promise<unknown>; render(store: Store): TemplateResult }> = {
  Lessons: {
    load: () => import("../lessons/menu.js"),
    render: (store) => html`<dp-lesson-menu .store=${store}></dp-lesson-menu>`,
  },
  Embed: { load: () => import("./embed-dialog.js"), render: (store) => html`<dp-embed .store=${store}></dp-embed>` },
  Share: { load: () => import("./share-dialogs.js"), render: (store) => html`<dp-share .store=${store}></dp-share>` },
  "Paste code or data": { render: (store) => html`<dp-paste .store=${store}></dp-paste>` },
  "Paste code": { render: (store) => html`<dp-paste .store=${store} .expectsCode=${true}></dp-paste>` },
};

@customElement("dp-header")
export class Header extends Part {
  static override css = sheet(css);

  @property({ attribute: false }) isPage = false;
  @state() private isWelcomeClosed = wasWelcomeClosed();
  @state() private opened?: DialogTitle;

  override firstUpdated(): void {
    if (!this.isPage) return;
    const follow = (url: string): unknown => url.endsWith(CONTENTS) && this.#open("Lessons");
    addEventListener("hashchange", ({ newURL }) => follow(newURL));
    follow(location.href);
    // The lesson writer stands outside the playground, and asks for a dialog through the store.
    this.store.addEventListener("dialog", (event) => void this.#open((event as CustomEvent<DialogTitle>).detail));
  }

  #close(): void {
    this.opened = undefined;
    // Else a link to the contents would lead nowhere new.
    if (this.isPage && location.hash === CONTENTS)
      history.replaceState(history.state, "", location.pathname + location.search);
  }

  override render(): TemplateResult {
    const { store, isPage, opened } = this;
    const receive = (files: File[]): void => receiveFiles(store, files);
    const outward = html`<a class="outward" href="./manual/" target="_blank">Manual</a>
      <button class="outward" ?disabled=${!store.shown} @click=${() => this.#open("Embed")}>Embed</button>
      <button class="outward primary" ?disabled=${!store.shown} @click=${() => this.#open("Share")}>Share</button>`;
    const ways = {
      learn: () => this.#open("Lessons"),
      check: () => chooseFiles(store, receive),
      paste: () => this.#open("Paste code"),
      close: () => {
        this.isWelcomeClosed = true;
        keepWelcomeClosed();
      },
    };
    return html`<header role=${isPage ? nothing : "none"}>
        ${
          isPage
            ? html`<h1>Dedup Playground</h1>
                <button @click=${ways.learn}>Lessons</button>`
            : nothing
        }
        <span class="segments">${filePicker(store, receive, ["Open a file", "Open a folder"])}</span>
        <button @click=${() => this.#open("Paste code or data")}>Paste</button>
        <span class="note promise">Your data stays in this browser</span>
        <span class="segments history">
          <button class="undo" title="Undo" ?disabled=${!store.canUndo} @click=${() => store.undo()}>
            <span>Undo</span>
          </button>
          <button class="redo" title="Redo" ?disabled=${!store.canRedo} @click=${() => store.redo()}>
            <span>Redo</span>
          </button>
        </span>
        ${isPage ? outward : nothing}
        ${opened ? dialog(opened, () => this.#close(), DIALOGS[opened].render(store)) : nothing}
      </header>
      ${isPage && !this.isWelcomeClosed && isOnExample(this.scene) ? welcome(ways) : nothing}`;
  }

  async #open(title: DialogTitle): Promise<void> {
    try {
      const loading = DIALOGS[title].load?.();
      if (loading) await this.store.track(new AbortController(), loading);
      this.opened = title;
    } catch (error) {
      this.store.fail(error);
    }
  }
}
