// The frame around the views. The full page and the embed are both this element.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { ALL_CONTROLS, BESIDE_EXERCISE, type Control } from "./frame/regions.js";
import type { Experiment } from "./lessons/panel.js";
import { askedIn, asksSurvivors } from "./scene/lesson.js";
import { download, link } from "./parts/controls.js";
import { takeTransfer } from "./parts/file-picker.js";
import { Part, sheet } from "./parts/part.js";
import "./parts/status.js";
import { languageShown } from "./scene/code.js";
import { languageOf } from "./scene/languages.js";
import type { ViewName } from "./scene/scene.js";
import { withView } from "./scene/settings.js";
import type { AnswersOpened } from "./share/answers.js";
import { pastedFile } from "./share/picked.js";
import { receiveFiles, wantedSources } from "./share/supply.js";
import { isTyping, listenForUndo } from "./frame/undo-keys.js";
import { askForFiles } from "./frame/wanted.js";
import base from "./styles/base.css?inline";
import layout from "./styles/layout.css?inline";
import theme from "./styles/theme.css?inline";
import { views } from "./views/registry.js";

@customElement("dp-playground")
export class Playground extends Part {
  static override styles = [theme, base, layout].map(sheet);

  /** The page fills the window, and takes drops, pastes and shortcuts from all of it. */
  @property({ type: Boolean, reflect: true, attribute: "page" }) isPage = false;
  @property({ attribute: false }) controls = ALL_CONTROLS;
  /** An embed's link to the full page. */
  @property({ attribute: false }) fullPage?: { href: string; open: (event: Event) => void };
  @state() private isDropping = false;
  /** Whether a lesson shows the settings under its text. */
  @state() private isExperimenting = false;
  /** Files that learners handed in, while they are on show. */
  @state() private answers?: File[];
  readonly #code = new Map<string, "loading" | "loaded" | "failed">();

  /** Resolves once the view has its answers, or has none to wait for. */
  async drawn(): Promise<void> {
    // One answer leads a part to ask for the next, so it takes two quiet looks in a row.
    for (let quiet = 0; quiet < 2 && this.isConnected;) {
      await new Promise((resolve) => setTimeout(resolve, 4));
      const isLoading = [...this.#code.values()].includes("loading");
      quiet = this.store.isBusy || isLoading || this.renderRoot.querySelector('[aria-busy="true"]') ? 0 : quiet + 1;
    }
  }

  async figure(): Promise<Blob> {
    return (await import("./share/figure.js")).figureOf(this.renderRoot.querySelector(".main") as Element);
  }

  get #takesFiles(): boolean {
    const { store } = this;
    return (
      this.controls.includes("files") ||
      wantedSources(store).length > 0 ||
      store.shown?.ran?.error?.code === "missing-table"
    );
  }

  override firstUpdated(): void {
    const target = this.isPage ? document.documentElement : this;
    this.store.addEventListener("answers", (event) => (this.answers = (event as AnswersOpened).files));
    this.renderRoot.addEventListener("click", (event) => (event as MouseEvent).detail === 0 && void this.#keepFocus());
    target.addEventListener("dragover", (event) => {
      this.isDropping = this.#takesFiles && (event.dataTransfer?.types.includes("Files") ?? false);
      if (this.isDropping) event.preventDefault();
    });
    target.addEventListener("dragleave", (event) => (this.isDropping &&= event.relatedTarget !== null));
    // A place that takes a second table keeps its drop to itself.
    target.addEventListener("drop", () => (this.isDropping = false), { capture: true });
    target.addEventListener("drop", (event) => this.#receive(event, event.dataTransfer));
    target.addEventListener("paste", (event) => !isTyping(event) && this.#receive(event, event.clipboardData));
    listenForUndo(this.renderRoot as ShadowRoot, target, () => this.store);
  }

  /** A button that was pressed by keyboard may remove itself, which would send the focus back to the page's top. */
  async #keepFocus(): Promise<void> {
    await this.drawn();
    if (document.activeElement === document.body)
      this.renderRoot.querySelector<HTMLElement>(".view")?.focus({ preventScroll: true });
  }

  #receive(event: Event, transfer: DataTransfer | null): void {
    // A spreadsheet puts a picture of the cells on the clipboard too.
    const text = event.type === "paste" ? (transfer?.getData("text/plain") ?? "") : "";
    const isCode = this.controls.includes("code") && languageOf(text) !== undefined;
    const isText = isCode || text.trim().includes("\n");
    if (!(isText || transfer?.types.includes("Files")) || !(isCode || this.#takesFiles)) return;
    event.preventDefault();
    if (isText) receiveFiles(this.store, [pastedFile(text, languageOf(text))]);
    else takeTransfer(this.store, transfer, (files) => receiveFiles(this.store, files));
  }

  override render(): TemplateResult {
    const { store } = this;
    const { exercise } = askedIn(this.scene);
    const shows = (control: Control): boolean =>
      this.controls.includes(control) && (!exercise || BESIDE_EXERCISE.includes(control));
    const wanted = wantedSources(store);
    // The view's code loads while the engine works.
    for (const view of views) if (view.name === this.scene.view) this.#has(view.name, view.load);
    const hasCode = !exercise && languageShown(this.scene) !== undefined;
    // A lesson's text takes the sidebar's place, and holds what would be there.
    const isLearning = this.scene.lesson !== undefined && shows("lesson") && !exercise;
    const offersCode = hasCode && (shows("code") || shows("settings"));
    const offersSidebar = offersCode || shows("settings");
    const isOpen = offersSidebar && (!isLearning || this.isExperimenting);
    const showsCode = offersCode && isOpen;
    const sidebar = isOpen && (store.shown || store.isBusy) ? this.#sidebar(showsCode) : undefined;
    const experiment = { isOpen, toggle: () => (this.isExperimenting = !isOpen), content: sidebar };
    // The page has loaded it already, and must not start without it.
    const hasHeader = this.isPage || (shows("files") && this.#has("header", () => import("./frame/header.js")));
    const main = html`${wanted.length > 0 ? askForFiles(store, wanted) : html`<dp-status .store=${store}></dp-status>`}
      ${this.#unfitted()} ${isLearning ? nothing : this.#lesson()}
      ${hasCode && this.#has("result", () => import("./code/result.js")) ? html`<dp-code-status .store=${store}></dp-code-status>` : nothing}
      ${sidebar && !showsCode && !isLearning ? this.#wayToSettings() : nothing}
      ${shows("tabs") ? html`<nav aria-label="Views">${views.map(({ name, title }) => this.#tab(name, title))}</nav>` : nothing}
      <div tabindex="-1" class="view" aria-busy=${store.isStale || [...this.#code.values()].includes("loading")}>
        ${store.shown ? [this.#editor(), this.#quiz(), this.#view()] : nothing}
      </div>
      ${shows("links") && store.shown ? this.#links() : nothing} ${this.#handedIn()}`;
    // A host page has a banner and a main region of its own.
    return html`<div
      class="frame ${this.isDropping ? "dropping" : ""} ${showsCode ? "coding" : ""} ${isLearning ? "learning" : ""}"
      data-shows=${this.controls.join(" ")}
    >
      ${hasHeader ? html`<dp-header .store=${store} .isPage=${this.isPage}></dp-header>` : nothing}
      ${isLearning ? this.#lesson(offersSidebar ? experiment : undefined) : nothing}
      ${this.isPage ? html`<main class="main">${main}</main>` : html`<div class="main">${main}</div>`}
      ${sidebar && !isLearning ? html`<div class="sidebar">${sidebar}</div>` : nothing}
    </div>`;
  }

  #sidebar(showsCode: boolean): TemplateResult | undefined {
    const { store, controls } = this;
    const pane = showsCode
      ? this.#has("code", () => import("./code/pane.js")) && html`<dp-code .store=${store}></dp-code>`
      : this.#has("sidebar", () => import("./sidebar/sidebar.js")) && html`<dp-sidebar .store=${store}></dp-sidebar>`;
    const hasSwitch =
      controls.includes("settings") &&
      (controls.includes("code") || showsCode) &&
      this.#has("switch", () => import("./code/switch.js"));
    if (!pane && !showsCode) return undefined;
    return html`${hasSwitch ? html`<dp-switch .store=${store}></dp-switch>` : nothing}${pane || nothing}`;
  }

  /** Where the screen is narrow, the Settings are below the whole view. */
  #wayToSettings(): TemplateResult {
    const go = (): void => this.renderRoot.querySelector(".sidebar")?.scrollIntoView();
    return html`<p class="row spread to-settings" data-name=${this.scene.data.name}>
      ${link("Key and settings ↓", go)}
    </p>`;
  }

  #unfitted(): unknown {
    const { unfitted } = this.scene;
    if (!unfitted?.notes.length || this.store.problem || this.scene.code) return nothing;
    const dismiss = (): void => this.store.update({ unfitted: { ...unfitted, notes: [] } });
    return html`<div class="caution banner row spread" role="status">
      <p>${unfitted.notes.join(" ")}</p>
      <button @click=${dismiss}>Got it</button>
    </div>`;
  }

  #links(): TemplateResult {
    const { fullPage } = this;
    const save = (): unknown =>
      this.figure().then(
        (svg) => download(`dedup-${this.scene.view}.svg`, svg),
        (error: unknown) => this.store.fail(error),
      );
    return html`<div class="row note links">
      <span class="save">${link("Download the figure as SVG", save)}</span>
      ${fullPage && html`<a href=${fullPage.href} target="_blank" @click=${fullPage.open}>Open in the full playground</a>`}
    </div>`;
  }

  #tab(name: ViewName, title: string): TemplateResult {
    const open = (): void => this.store.update(withView(this.scene, name));
    return html`<button aria-current=${name === this.scene.view ? "page" : nothing} @click=${open}>${title}</button>`;
  }

  #lesson(experiment?: Experiment): unknown {
    const isShown =
      this.scene.lesson && this.controls.includes("lesson") && this.#has("lesson", () => import("./lessons/panel.js"));
    return isShown
      ? html`<dp-lesson .store=${this.store} .isPage=${this.isPage} .experiment=${experiment}></dp-lesson>`
      : nothing;
  }

  #editor(): unknown {
    const isShown = this.scene.editing && this.#has("editor", () => import("./parts/editor.js"));
    return isShown ? html`<dp-editor .store=${this.store}></dp-editor>` : nothing;
  }

  #quiz(): unknown {
    const { store, scene } = this;
    if (!asksSurvivors(scene) || !this.#has("quiz", () => import("./lessons/quiz.js"))) return nothing;
    if (!scene.quiz?.revealed) return html`<dp-quiz .store=${store}></dp-quiz>`;
    // A lesson has the marking with its answer.
    return scene.lesson && this.controls.includes("lesson")
      ? nothing
      : html`<dp-marking class="card" .store=${store}></dp-marking>`;
  }

  #exercise(): unknown {
    const { store, scene } = this;
    if (!this.#has("exercise", () => import("./exercises/exercise.js"))) return nothing;
    return keyed(scene.lesson, html`<dp-exercise .store=${store} .place=${scene.lesson}></dp-exercise>`);
  }

  #handedIn(): unknown {
    if (!this.answers || !this.#has("answers", () => import("./exercises/handed-in.js"))) return nothing;
    const close = (): void => (this.answers = undefined);
    return html`<dp-handed-in .store=${this.store} .files=${this.answers} .close=${close}></dp-handed-in>`;
  }

  #view(): unknown {
    if (askedIn(this.scene).exercise) return this.#exercise();
    if (asksSurvivors(this.scene) && !this.scene.quiz?.revealed) return nothing;
    const view = views.find(({ name }) => name === this.scene.view);
    // Until the other kind of recipe has run, there is nothing that this view could draw.
    const outcome = this.store.shown?.outcomes[0];
    const isOtherKind = outcome && !outcome.ran && (outcome.recipe.stream !== undefined) !== this.scene.streaming;
    if (!view || isOtherKind) return nothing;
    return this.#has(view.name, view.load) ? view.render(this.store) : nothing;
  }

  /** Whether a part's code is in. A failed download is tried again once its error is dismissed. */
  #has(name: string, load: () => Promise<unknown>): boolean {
    const state = this.#code.get(name);
    if (state === undefined || (state === "failed" && !this.store.problem)) {
      this.#code.set(name, "loading");
      queueMicrotask(() => this.requestUpdate());
      load().then(
        () => (this.#code.set(name, "loaded"), this.requestUpdate()),
        (error: unknown) => (this.#code.set(name, "failed"), this.store.fail(error)),
      );
    }
    return state === "loaded";
  }
}
