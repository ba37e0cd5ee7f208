// The Spark code of the job in a lesson's picture.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Language } from "../engine/index.js";
import { link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { listing } from "../parts/markdown.js";
import { Part } from "../parts/part.js";
import { LANGUAGES } from "../scene/code.js";
import { sceneAt } from "../scene/lesson.js";
import { letter } from "../scene/words.js";
import { loadListings, type Listings } from "../share/lesson-files.js";
import { listingsOf } from "./listings.js";
import { preferLanguage, readProgress } from "./progress.js";
import { strays } from "./strays.js";

@customElement("dp-step-code")
export class StepCode extends Part {
  /** Writing code takes the full engine, which an embed downloads only when its reader asks. */
  @property({ attribute: false }) mayWrite = false;
  @state() private isAskedFor = false;

  /** A built-in lesson's code was written with the site. */
  readonly #prepared = new Loader(this, {
    inputs: () => (this.scene.lesson?.id && !this.scene.code ? [this.scene.lesson.id] : undefined),
    load: ([id]) => loadListings(id),
    quiet: true,
  });

  readonly #written = new Loader(this, {
    inputs: () => {
      const { shown, isStale } = this.store;
      const isWanted = (this.mayWrite || this.isAskedFor) && !this.#prepared.isLoading && !this.#asPrepared;
      return isWanted && shown && !isStale && !this.scene.code ? [shown] : undefined;
    },
    load: ([{ results }]) => Promise.all(results.map(listingsOf)),
    quiet: true,
  });

  get #asPrepared(): Listings[] | undefined {
    const { lesson, streaming } = this.scene;
    if (!lesson || strays(this.scene) || streaming !== sceneAt(lesson, lesson.step).streaming) return undefined;
    const listings = this.#prepared.current?.[lesson.step];
    return listings?.length ? listings : undefined;
  }

  override render(): unknown {
    const { code } = this.scene;
    if (code) return html`<div class="numbered">${listing(code.text.trimEnd(), code.language)}</div>`;
    const all = this.#asPrepared ?? this.#written.value;
    if (all) return this.#generated(all);
    if (this.#prepared.isLoading || this.#written.isLoading) return html`<div aria-busy="true"></div>`;
    if (this.#written.error) return html`<p class="note">${this.#written.error.message}</p>`;
    return this.mayWrite ? nothing : link("Show the Spark code", () => (this.isAskedFor = true));
  }

  #generated(all: Listings[]): unknown {
    const languages = (Object.keys(LANGUAGES) as Language[]).filter((language) => all[0]?.[language]);
    const language = languages.find((language) => language === readProgress().language) ?? "pyspark";
    const choice = (choice: Language): TemplateResult =>
      html`<button aria-pressed=${choice === language} @click=${() => (preferLanguage(choice), this.requestUpdate())}>
        ${LANGUAGES[choice]}
      </button>`;
    const texts = all.map((listings) => listings[language] ?? "");
    const differs = (line: string): boolean => texts.some((text) => !text.split("\n").includes(line));
    const lettered = (text: string, at: number): TemplateResult =>
      html`<div class="lettered"><span class="letter">${letter(at)}</span>${listing(text, language, differs)}</div>`;
    return html`<div class="choices" role="group" aria-label="The code's language">${languages.map(choice)}</div>
      ${new Set(texts).size === 1 ? listing(texts[0] as string, language) : texts.map(lettered)}`;
  }
}
