// The Embed dialog: a snippet for another site, and a preview of it.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { ref } from "lit/directives/ref.js";
import { DedupError } from "../engine/index.js";
import { checkbox, download, selectField } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { tablesIn } from "../scene/outcomes.js";
import { sourcesIn, type PackedSource } from "../scene/packed-sources.js";
import { contentOf, type Scene } from "../scene/scene.js";
import { listed } from "../scene/words.js";
import { packWithFiles, withhold } from "../share/pack.js";
import { elementSnippet, iframeSnippet, publishedName, type Look } from "../share/snippet.js";
import { unsavedIn, withFileNames } from "../share/unsaved.js";
import { ALL_CONTROLS, CONTROLS, defaultControls, type Control } from "./regions.js";
import { Sharing, site } from "./share-dialogs.js";

const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

@customElement("dp-embed")
export class Embed extends Sharing {
  @state() private form: "element" | "iframe" = "element";
  @state() private theme?: string;
  @state() private chosen?: Control[];
  @state() private height = 600;
  /** The names of the files that were saved from here. */
  @state() private saved: string[] = [];

  readonly #snippet = new Loader(this, {
    inputs: () => [
      this.scene,
      this.withRows,
      this.withValues,
      this.withCode,
      this.form,
      this.theme,
      this.chosen,
      this.saved,
      this.form === "iframe" && this.height,
    ],
    load: async () => {
      if (this.#unsaved.length > 0) return "";
      return this.form === "element"
        ? elementSnippet(site, this.shared, this.#look)
        : iframeSnippet(site, this.shared, this.#look, this.height);
    },
    quiet: true,
  });

  readonly #preview = new Loader(this, {
    inputs: () => [this.scene, this.withRows, this.withValues, this.withCode, this.form],
    load: async () => {
      if (tablesIn(this.store.shown).some(({ isLarge }) => isLarge))
        throw new DedupError("too-large", "There is none, since it would read this large table a second time.");
      await import(/* @vite-ignore */ `${site}embed.js`);
      // The element will fetch the files that are left out, so they show here.
      const tables = new Set(sourcesIn(this.scene).map(contentOf));
      const { consented } = this;
      const withTables = withhold(this.offered, (piece) => consented(piece) || tables.has(piece));
      return packWithFiles(this.form === "element" ? withTables : this.shared);
    },
    quiet: true,
  });

  /** A frame can't size itself, so it gets the preview's height. */
  readonly #sizes = new ResizeObserver(([entry]) => (this.height = Math.ceil(entry?.contentRect.height ?? 0)));
  readonly #measure = (preview?: Element): void => (preview ? this.#sizes.observe(preview) : this.#sizes.disconnect());

  protected override get published(): Scene {
    return this.withRows ? super.published : withFileNames(super.published);
  }

  /** The files that the snippet would name, and that don't exist yet. */
  get #unsaved(): File[] {
    const wanted = this.#wanted.map(({ name }) => name);
    return unsavedIn(super.published).filter(({ name }) => wanted.includes(name) && !this.saved.includes(name));
  }

  /** The tables whose rows the snippet leaves out. */
  get #wanted(): PackedSource[] {
    return sourcesIn(this.shared).filter(({ missing }) => missing);
  }

  get #controls(): Control[] {
    return this.chosen ?? defaultControls(this.shared);
  }

  get #look(): Look {
    return { controls: this.chosen && (this.chosen.join(" ") || "none"), theme: this.theme };
  }

  override render(): TemplateResult {
    const forms = [
      ["element", "Script and element"],
      ["iframe", "Iframe, for sites without scripts"],
    ] as const;
    const themes = [
      [undefined, "Follow the page"],
      ["light", "Light"],
      ["dark", "Dark"],
    ] as const;
    const { controls, theme } = this.#look;
    return html`<div class="embedding">
      <div class="stack">
        <div class="fields">
          ${selectField("Form", forms, this.form, (form) => (this.form = form))}
          ${selectField<string | undefined>("Theme", themes, theme, (theme) => (this.theme = theme))}
        </div>
        ${this.codeConsent("snippet")} ${this.names("snippet")} ${this.valueConsent()} ${this.consent("snippet")}
        ${this.#advice()} ${this.copyable("Snippet", this.#snippet)}
        ${isLocal ? html`<p class="warning">It loads from this computer, which your readers can't reach. Host the playground, and copy the snippet from there.</p>` : nothing}
        <div role="group" aria-label="Controls">
          <h2>Beside the figure, show</h2>
          ${ALL_CONTROLS.map((control) => this.#toggle(control))}
        </div>
      </div>
      <section aria-label="Preview">
        <h2>Preview</h2>
        ${this.#preview.value ? html`<dedup-playground .scene=${this.#preview.value} controls=${controls ?? nothing} theme=${theme ?? "system"} site=${this.needsConsent && !this.withRows ? "" : nothing} ${ref(this.#measure)}></dedup-playground>` : this.#preview.error?.message}
      </section>
    </div>`;
  }

  #toggle(control: Control): TemplateResult {
    const set = (on: boolean): unknown =>
      (this.chosen = ALL_CONTROLS.filter((other) => (other === control ? on : this.#controls.includes(other))));
    return checkbox(CONTROLS[control], this.#controls.includes(control), set);
  }

  #advice(): unknown {
    const [wanted, unsaved] = [this.#wanted, this.#unsaved];
    if (wanted.length === 0) return nothing;
    const save = (file: File): void => {
      download(file.name, file);
      this.saved = [...this.saved, file.name];
    };
    if (unsaved.length > 0)
      return html`<div class="caution stack" role="status">
        <p>
          These rows are in no file that an embed could load. Tick the box to put them in the snippet, or save them
          first.
        </p>
        ${unsaved.map((file) => html`<button @click=${() => save(file)}>Save ${file.name}</button>`)}
      </div>`;
    if (this.form === "iframe")
      return html`<p class="note">
        Without the rows, the frame asks each reader for ${listed(wanted.map(({ name }) => name))}.
      </p>`;
    const files = wanted.map((source) =>
      publishedName(source) === source.name ? source.name : `a zip of ${source.name}, named ${publishedName(source)},`,
    );
    return html`<p class="note">Put ${listed(files)} beside your page: the snippet loads the rows from there.</p>`;
  }
}
