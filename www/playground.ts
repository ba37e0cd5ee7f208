// The frame around the views. The full page and the embed are both this element.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { pastedFile } from "./parts/header.js";
import { Part, sheet } from "./parts/part.js";
import "./parts/status.js";
import { openFiles } from "./scene/opening.js";
import type { ViewName } from "./scene/scene.js";
import { withView } from "./scene/settings.js";
import "./sidebar/sidebar.js";
import base from "./styles/base.css?inline";
import layout from "./styles/layout.css?inline";
import theme from "./styles/theme.css?inline";
import { views } from "./views/registry.js";

const isTyping = (event: Event): boolean =>
  (event.composedPath()[0] as Element).matches("textarea, input:not([type=checkbox], [type=range])");

@customElement("dp-playground")
export class Playground extends Part {
  static override styles = [theme, base, layout].map(sheet);

  /** The page fills the window, and takes drops, pastes and shortcuts from all of it. */
  @property({ type: Boolean, reflect: true, attribute: "page" }) isPage = false;
  @state() private isDropping = false;
  readonly #loaded = new Set<ViewName>();

  protected override createRenderRoot(): ShadowRoot {
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = Playground.styles.flatMap(({ styleSheet }) => styleSheet ?? []);
    return root;
  }

  override firstUpdated(): void {
    const target = this.isPage ? document.documentElement : this;
    target.addEventListener("dragover", (event) => {
      this.isDropping = event.dataTransfer?.types.includes("Files") ?? false;
      if (this.isDropping) event.preventDefault();
    });
    target.addEventListener("dragleave", (event) => (this.isDropping &&= event.relatedTarget !== null));
    target.addEventListener("drop", (event) => {
      this.isDropping = false;
      this.#receive(event, event.dataTransfer);
    });
    target.addEventListener("paste", (event) => !isTyping(event) && this.#receive(event, event.clipboardData));
    target.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTyping(event)) return;
      event.preventDefault();
      if (event.shiftKey) this.store.redo();
      else this.store.undo();
    });
  }

  #receive(event: Event, transfer: DataTransfer | null): void {
    // A spreadsheet puts a picture of the cells on the clipboard too.
    const text = event.type === "paste" ? (transfer?.getData("text/plain") ?? "") : "";
    const files = text.trim().includes("\n") ? [pastedFile(text)] : [...(transfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    void openFiles(this.store, files);
  }

  override render(): TemplateResult {
    const { store } = this;
    return html`<div class="frame ${this.isDropping ? "dropping" : ""}">
      <dp-header .store=${store}></dp-header>
      <main>
        <dp-status .store=${store}></dp-status>
        <nav aria-label="Views">${views.map(({ name, title }) => this.#tab(name, title))}</nav>
        <div class="view" aria-busy=${store.isStale}>${store.shown ? this.#view() : nothing}</div>
      </main>
      <dp-sidebar .store=${store}></dp-sidebar>
    </div>`;
  }

  #tab(name: ViewName, title: string): TemplateResult {
    const open = (): void => this.store.update(withView(this.scene, name));
    return html`<button aria-current=${name === this.scene.view ? "page" : nothing} @click=${open}>${title}</button>`;
  }

  #view(): unknown {
    const view = views.find(({ name }) => name === this.scene.view);
    // Until the other kind of recipe has run, there is nothing that this view could draw.
    const outcome = this.store.shown?.outcomes[0];
    if (!view || (outcome && (outcome.recipe.stream !== undefined) !== this.scene.streaming)) return nothing;
    if (this.#loaded.has(view.name)) return view.render(this.store);
    const draw = (): void => {
      this.#loaded.add(view.name);
      this.requestUpdate();
    };
    if (!this.store.problem) view.load().then(draw, (error: unknown) => this.store.fail(error));
    return nothing;
  }
}
