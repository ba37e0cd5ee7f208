// Where the learner writes: the language, the editor, Run and Submit.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { LiveEditor } from "../code/live-editor.js";
import type { Language } from "../engine/index.js";
import { noteWork, type Place } from "../lessons/progress.js";
import { link } from "../parts/controls.js";
import { Part } from "../parts/part.js";
import { LANGUAGES, type Code } from "../scene/code.js";
import { languagesOf } from "../scene/exercise.js";
import { languageOf } from "../scene/languages.js";
import { answerIn, earlierAnswer, keep, starterIn } from "./drafts.js";
import { MODIFIER } from "./feedback.js";
import { exerciseAt } from "./tables.js";

export interface Actions {
  show(code: Code, isTyped?: boolean): void;
  check(isSubmitted: boolean): void;
}

@customElement("dp-answer")
export class Answer extends Part {
  @property({ attribute: false }) place!: Place;
  @property({ attribute: false }) actions!: Actions;

  // It draws no findings, which would give the answer away.
  readonly #editor = new LiveEditor(this, {
    type: (text) => {
      const code = { ...this.#code, text };
      keep(this.place, code, this.#code.text);
      this.actions.show(code, true);
    },
    // A whole answer brings its language.
    paste: (text, isAll) => {
      const language = this.#languages.find((language) => isAll && language === languageOf(text));
      if (!language || language === this.#code.language) return false;
      this.#replace({ ...this.#code, language, text: text.replace(/\r\n?/g, "\n") });
      return true;
    },
  });

  get #code(): Code {
    return this.scene.code ?? answerIn(this.place);
  }

  get #languages(): Language[] {
    return languagesOf(exerciseAt(this.place));
  }

  goTo(position: number): void {
    this.#editor.goTo(position);
  }

  #replace(code: Code): void {
    keep(this.place, code);
    this.actions.show(code);
  }

  #choose(language: Language): void {
    noteWork(this.place, { language });
    if (language !== this.#code.language) this.actions.show(answerIn(this.place, language));
  }

  override render(): TemplateResult {
    const { place, actions } = this;
    const code = this.#code;
    const [starter, earlier] = [starterIn(place, code.language), earlierAnswer(place, code)];
    const choice = (language: Language): TemplateResult =>
      html`<button aria-pressed=${language === code.language} @click=${() => this.#choose(language)}>
        ${LANGUAGES[language]}
      </button>`;
    const languages =
      this.#languages.length > 1
        ? html`<div class="segments" role="group" aria-label="Language">${this.#languages.toSorted().map(choice)}</div>`
        : html`<strong>${LANGUAGES[code.language]}</strong>`;
    return html`<div class="row">
        ${languages}
        <span class="row note">
          ${code.text === starter.text ? nothing : link("Start over", () => this.#replace(starter))}
          ${earlier ? link("Bring back my earlier answer", () => this.#replace({ ...code, text: earlier })) : nothing}
        </span>
      </div>
      ${this.#editor.render()}
      <div class="row checks">
        <button title="On these tables (${MODIFIER}+Enter)" @click=${() => actions.check(false)}>Run</button>
        <button
          class="primary"
          title="On hidden variants too (${MODIFIER}+Shift+Enter)"
          @click=${() => actions.check(true)}
        >
          Submit
        </button>
      </div>`;
  }
}
