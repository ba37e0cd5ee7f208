// The writer's panel: beside the playground, or below it on a narrow screen.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { DedupError, hasCode } from "../../engine/error.js";
import { download, link, valueOf } from "../../parts/controls.js";
import { chooseFiles } from "../../parts/file-picker.js";
import { Loader } from "../../parts/loader.js";
import { sheet } from "../../parts/part.js";
import { asDedupError } from "../../scene/errors.js";
import { sourcesIn } from "../../scene/packed-sources.js";
import { contentOf, type Source } from "../../scene/scene.js";
import { isFolder } from "../../scene/table-names.js";
import { lessonFile, readLesson } from "../../share/lesson-files.js";
import { sourceOf } from "../../share/picked.js";
import { settingsIn } from "../../share/settings-files.js";
import { supply, wantedSources } from "../../share/supply.js";
import base from "../../styles/base.css?inline";
import theme from "../../styles/theme.css?inline";
import { BLANK, EMPTY, lessonOf, type LessonDraft } from "./draft.js";
import { withPage } from "./page-step.js";
import "./step-list.js";
import { missingIn, withRows, withRowsFrom } from "./tables.js";
import { WriterPart } from "./writer-part.js";
import css from "./writer.css?inline";

@customElement("dp-writer")
export class WriterPanel extends WriterPart {
  static override styles = [theme, base, css].map(sheet);

  /** On a narrow screen, where it covers the page. */
  @state() private isFolded = false;
  /** It is shown until the draft changes. */
  @state() private failure?: { message: string; draft: LessonDraft };

  /** Tries the tables in a file, with the page's own, so that the author hears of the limit before they write more. */
  readonly #size = new Loader(this, {
    inputs: () => (this.writer.state.isOpen ? [...new Set(sourcesIn(this.#withPage).map(contentOf))] : undefined),
    load: async () => void (await lessonFile(lessonOf({ ...EMPTY, steps: this.#withPage }))),
    quiet: true,
  });

  get #withPage(): LessonDraft["steps"] {
    return [...this.writer.draft.steps, withPage(BLANK, this.store)];
  }

  /** Shows a failure here, where the author is looking. */
  async #try(action: () => Promise<unknown>): Promise<void> {
    this.failure = undefined;
    try {
      await action();
    } catch (error) {
      this.failure = { message: asDedupError(error).message, draft: this.writer.draft };
    }
  }

  async #save(): Promise<void> {
    const file = await this.writer.save();
    download(file.name, file);
  }

  async #preview(): Promise<void> {
    const { edited, draft } = this.writer;
    await this.writer.preview(edited && draft.steps.indexOf(edited));
  }

  /** The page's dialogs share what it shows, so it shows the lesson from its start. */
  async #share(dialog: "Share" | "Embed"): Promise<void> {
    await this.writer.preview();
    this.store.dispatchEvent(new CustomEvent("dialog", { detail: dialog }));
  }

  #choose(use: (files: File[], isLesson: boolean) => Promise<unknown>, folder = false): void {
    const take = async (files: File[]): Promise<unknown> =>
      use(files, (await settingsIn(files[0] as File))?.isLesson ?? false);
    chooseFiles(this.store, (files) => this.#try(() => take(files)), folder);
  }

  #openSaved(): void {
    this.#choose(async ([file], isLesson) => {
      if (!file || !isLesson) throw new DedupError("invalid-scene", `${file?.name} is not a lesson.`);
      this.writer.startFrom(await readLesson(file));
    });
  }

  /** The draft may have had the table from a lesson's file, so that will do too. */
  #supply(missing: Source): void {
    const { store, writer } = this;
    this.#choose(async (files, isLesson) => {
      const lesson = isLesson && (await readLesson(files[0] as File));
      if (lesson) return writer.mend(withRowsFrom(writer.draft, lesson));
      writer.mend(withRows(writer.draft, missing, sourceOf(files)));
      // After a reload, the page asks for its table too.
      const wanted = wantedSources(store).find(({ name }) => name === missing.name);
      if (wanted) supply(store, [], new Map([[wanted, files]]));
    }, isFolder(missing));
  }

  override updated(changed: Map<PropertyKey, unknown>): void {
    const opens = this.writer.state.isOpen && (this.hidden || changed.has("writer"));
    this.hidden = !this.writer.state.isOpen;
    if (opens) this.#focus();
  }

  #focus(): void {
    this.renderRoot.querySelector<HTMLElement>("section")?.focus({ preventScroll: true });
  }

  override render(): unknown {
    const { writer, isFolded } = this;
    if (!writer.state.isOpen) return nothing;
    return html`<section class="writer ${isFolded ? "folded" : ""}" aria-label="Lesson writer" tabindex="-1">
      <div class="row top">
        <h2>Your lesson</h2>
        <span class="note">${writer.hasUnsavedWork ? "Not saved" : nothing}</span>
        <button class="folds" aria-expanded=${!isFolded} @click=${() => (this.isFolded = !isFolded)}>
          ${isFolded ? "Show" : "Hide"}
        </button>
        <button class="icon" aria-label="Close the writer" @click=${() => writer.setOpen(false)}>×</button>
      </div>
      ${writer.waiting ? this.#question(writer.waiting) : writer.isPreviewing ? this.#previewing() : this.#form()}
      <div class="fields bottom">
        ${this.#warnings()} ${writer.hasPageChanges ? this.#pageChoice() : this.#actions()}
      </div>
    </section>`;
  }

  #form(): TemplateResult {
    const { store, writer } = this;
    const { title, steps } = writer.draft;
    const { lesson } = this.scene;
    const askFor = (source: Source): TemplateResult =>
      html`<div class="caution row">
        <p>The rows of ${source.name} are not stored, so its steps need them again.</p>
        <button @click=${() => this.#supply(source)}>Open ${source.name}</button>
      </div>`;
    return html`<div class="stack middle">
      ${missingIn(steps).map(askFor)}
      ${steps.length === 0 ? html`<p class="note">Set up the page, write what it shows, and add that as a step. For an exercise, have the learner write code.</p>` : nothing}
      <input
        aria-label="Title"
        placeholder="Title"
        .value=${live(title)}
        @input=${(event: Event) => writer.setTitle(valueOf(event))}
      />
      <dp-step-list class="stack" .store=${store} .writer=${writer}></dp-step-list>
      <p class="row note others">
        ${link("New lesson", () => writer.start(EMPTY))} ${link("Edit a saved lesson", () => this.#openSaved())}
        ${lesson ? link("Edit the lesson on the page", () => writer.startFrom(lesson)) : nothing}
      </p>
    </div>`;
  }

  #previewing(): TemplateResult {
    return html`<div class="middle">
      <p class="row spread">
        <span class="note">This is what a learner gets.</span>
        <button class="primary" @click=${() => this.writer.done()}>Back to writing</button>
      </p>
    </div>`;
  }

  #question(waiting: LessonDraft): TemplateResult {
    const { writer } = this;
    const saveFirst = async (): Promise<void> => {
      await this.#save();
      writer.start(waiting);
    };
    return html`<div class="middle">
      <div class="caution stack" role="alert">
        <p>"${writer.draft.title || "Your lesson"}" is not saved, and another would take its place.</p>
        <div class="row">
          <button class="primary" @click=${() => this.#try(saveFirst)}>Save it first</button>
          <button @click=${() => writer.start(waiting, { discards: true })}>Discard it</button>
          <button @click=${() => writer.stopWaiting()}>Cancel</button>
        </div>
      </div>
    </div>`;
  }

  #warnings(): unknown {
    const { writer, failure } = this;
    const warnings = [
      hasCode(this.#size.error, "too-large") && `With the data on the page: ${this.#size.error?.message}`,
      !writer.isKept && "This browser can't keep the draft, so save it before you reload.",
    ];
    return failure?.draft === writer.draft
      ? html`<p class="error" role="alert">${failure.message}</p>`
      : warnings.filter(Boolean).map((warning) => html`<p class="warning" role="status">${warning}</p>`);
  }

  /** It stands in place of the actions, which would each go on without the changes. */
  #pageChoice(): TemplateResult {
    const { writer } = this;
    const choose = (act: () => unknown): void => {
      this.#focus();
      act();
    };
    return html`<div class="caution fields" role="status">
      <p>You changed this step's page.</p>
      <div class="row actions">
        <button class="primary" @click=${() => choose(() => writer.takePage())}>Use this page</button>
        <button @click=${() => choose(() => writer.done())}>Keep the old one</button>
      </div>
    </div>`;
  }

  #actions(): TemplateResult {
    const action = (label: string, act: () => Promise<unknown>): TemplateResult =>
      html`<button @click=${() => this.#try(act)}>${label}</button>`;
    return html`<div class="row actions">
      ${action("Preview", () => this.#preview())} ${action("Save", () => this.#save())}
      ${action("Link", () => this.#share("Share"))} ${action("Embed", () => this.#share("Embed"))}
    </div>`;
  }
}
