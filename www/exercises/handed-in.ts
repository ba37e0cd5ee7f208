// Files that learners handed in. Each answer is marked again, and the reader's own progress is left alone.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { hasCode } from "../engine/error.js";
import type { CallOptions, DedupError, Marking } from "../engine/index.js";
import { readAnswers, type Answers, type HandedIn } from "../lessons/answers-file.js";
import { exercisesIn, titleOf } from "../lessons/hand-in.js";
import { keyOf, type Place } from "../lessons/progress.js";
import { inlineError, worded } from "../parts/controls.js";
import { dialog } from "../parts/dialog.js";
import { chooseFiles } from "../parts/file-picker.js";
import { Loader } from "../parts/loader.js";
import { listing, markdown } from "../parts/markdown.js";
import { Part, sheet } from "../parts/part.js";
import { asDedupError } from "../scene/errors.js";
import type { Lesson } from "../scene/lesson.js";
import { isAnswersFile } from "../share/answers.js";
import { builtInLessons, loadLesson, parseLesson } from "../share/lesson-files.js";
import { mistakeIn } from "./attempt.js";
import css from "./handed-in.css?inline";
import { mark } from "./tables.js";

/** It has neither a marking nor an error if its lesson is not at hand. */
type Marked = HandedIn & { marking?: Marking; error?: DedupError };
type MarkedFile = Omit<Answers, "answers"> & { file: File; answers: Marked[]; error?: DedupError };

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

async function markFiles(files: File[], open: Lesson | undefined, options: CallOptions): Promise<MarkedFile[]> {
  const areAnswers = await Promise.all(files.map(isAnswersFile));
  const lessonFiles = files.filter(({ name }, at) => !areAnswers[at] && /\.json$/i.test(name));
  const lessons = [
    ...(await Promise.all(lessonFiles.map(async (file) => parseLesson(JSON.parse(await file.text()))))),
    ...(open ? [open] : []),
  ];
  const places = lessons.flatMap(exercisesIn);
  const course = await builtInLessons().catch(() => []);
  const placeOf = async ({ key }: HandedIn): Promise<Place | undefined> => {
    const isMeant = (place: Place): boolean => keyOf(place) === key;
    const builtIn = !places.some(isMeant) && course.find(({ id }) => key.startsWith(`${id}/`));
    if (builtIn) places.push(...exercisesIn(await loadLesson(builtIn.id)));
    return places.find(isMeant);
  };

  const marked: MarkedFile[] = [];
  for (const file of files.filter((_, at) => areAnswers[at])) {
    const own: MarkedFile = { file, answers: [] };
    marked.push(own);
    await noting(own, async () => Object.assign(own, readAnswers(await file.text(), file.name)));
    for (const answer of own.answers)
      await noting(answer, async () => {
        const place = await placeOf(answer);
        // The file may claim any title.
        if (place)
          Object.assign(answer, { title: titleOf(place), marking: await mark(place, answer.code, true, options) });
      });
  }
  return marked;
}

/** One bad file or answer leaves the others to be marked. */
async function noting(subject: { error?: DedupError }, work: () => Promise<unknown>): Promise<void> {
  await work().catch((error: unknown) => {
    if (hasCode(error, "cancelled")) throw error;
    subject.error = asDedupError(error);
  });
}

function fileSection({ file, name, saved, answers, error }: MarkedFile): TemplateResult {
  const passed = new Set(answers.filter(({ marking }) => marking?.passed).map(({ key }) => key));
  const facts = [`${passed.size} of ${answers.length} passed`, saved && `saved ${saved}`];
  return html`<section>
    <h3>${name ?? file.name} <span class="note">${error ? nothing : facts.filter(Boolean).join(" · ")}</span></h3>
    ${error ? html`<p class="error">${error.message}</p>` : answers.map(answerLine)}
  </section>`;
}

function answerLine({ title, result, effort, code, marking, error }: Marked): TemplateResult {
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
      ${error ? html`<p class="error">${error.message}</p>` : nothing}
      <p class="note">The file says: ${result}; ${effort}.</p>
    </div>
  </details>`;
}
