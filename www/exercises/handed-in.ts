// Files that learners handed in. Each answer is marked again, and the reader's own progress is left alone.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { inlineError, worded } from "../parts/controls.js";
import { dialog } from "../parts/dialog.js";
import { chooseFiles } from "../parts/file-picker.js";
import { Loader } from "../parts/loader.js";
import { listing, markdown } from "../parts/markdown.js";
import { Part, sheet } from "../parts/part.js";
import { mistakeIn } from "./attempt.js";
import css from "./handed-in.css?inline";
import { markFiles, type MarkedAnswer, type MarkedFile } from "./marking-again.js";
import { failingRows } from "./rows.js";

@customElement("dp-handed-in")
export class HandedInFiles extends Part {
  static override css = sheet(css);

  /** Answers, and the lessons that they are to. */
  @property({ attribute: false }) files: File[] = [];
  @property({ attribute: false }) close!: () => void;
  @state() private added: File[] = [];

  readonly #marked = new Loader(this, {
    inputs: () => [this.files, this.added, this.scene.lesson],
    load: ([files, added, open], options) => markFiles([...files, ...added], open, options),
    quiet: true,
  });

  override render(): TemplateResult {
    const { value = [], isLoading, error } = this.#marked;
    const lacksLesson = value.some(({ answers }) => answers.some(({ marking, error }) => !marking && !error));
    const add = (): void => chooseFiles(this.store, (files) => (this.added = [...this.added, ...files]));
    const ask = html`<div class="caution row spread">
      <p>Some answers are to a lesson that is not open, or whose problem has been reworded since.</p>
      <button @click=${add}>Open the lesson's file</button>
    </div>`;
    return dialog(
      "Answers, marked again",
      this.close,
      html`<div class="stack handed-in">
        ${error ? inlineError(this.store, error) : nothing} ${lacksLesson ? ask : nothing}
        ${isLoading ? html`<p class="note" aria-busy="true">Marking…</p>` : value.map(fileSection)}
      </div>`,
    );
  }
}

function fileSection({ file, name, saved, answers, error }: MarkedFile): TemplateResult {
  const passed = new Set(answers.filter(({ marking }) => marking?.passed).map(({ key }) => key));
  const facts = [`${passed.size} of ${answers.length} passed`, saved && `saved ${saved}`];
  return html`<section>
    <h3>${name ?? file.name} <span class="note">${error ? nothing : facts.filter(Boolean).join(" · ")}</span></h3>
    ${error ? html`<p class="error">${error.message}</p>` : answers.map(answerLine)}
  </section>`;
}

function answerLine({ title, result, effort, code, marking, error }: MarkedAnswer): TemplateResult {
  const isMarked = marking && marking.outcome !== "unsupported";
  const [word, look] = !isMarked ? ["Not marked", "note"] : marking.passed ? ["Passed", "kept"] : ["Failed", "lost"];
  const disagrees = isMarked && !marking.passed && result === "passed";
  const mistake = marking && mistakeIn(marking);
  return html`<details>
    <summary>
      <strong class=${look}>${word}</strong> ${title}
      ${disagrees ? html`<span class="warning">The file says that it passed.</span>` : nothing}
    </summary>
    <div class="stack">
      ${listing(code.text.trimEnd(), code.language)}
      ${mistake ? html`<div><strong>${worded(mistake.title)}</strong>${markdown(mistake.text)}</div>` : nothing}
      ${marking?.smallest ? failingRows(marking.smallest) : nothing}
      ${error ? html`<p class="error">${error.message}</p>` : nothing}
      <p class="note">The file says: ${result}; ${effort}.</p>
    </div>
  </details>`;
}
