// A lesson's current step: beside the picture, or above it where there is no room.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, query } from "lit/decorators.js";
import { link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { markdown } from "../parts/markdown.js";
import { Part, sheet } from "../parts/part.js";
import { askedBy, asksSurvivors, openLesson, type Lesson, type LessonStep } from "../scene/lesson.js";
import { builtInLessons } from "../share/lesson-files.js";
import "./audit-question.js";
import "./marking.js";
import css from "./panel.css?inline";
import { noteVisit } from "./progress.js";
import "./step-code.js";
import { strays } from "./strays.js";
import "./turner.js";

/** The settings or the code's editor, which the playground lends to a learner who wants to experiment. */
export interface Experiment {
  isOpen: boolean;
  toggle(): void;
  content: unknown;
}

@customElement("dp-lesson")
export class LessonPanel extends Part {
  static override css = sheet(css);

  @property({ attribute: false }) isPage = false;
  @property({ attribute: false }) experiment?: Experiment;
  @query("section") private section?: HTMLElement;

  readonly #course = new Loader(this, {
    inputs: () => (this.isPage && this.scene.lesson?.id ? [] : undefined),
    load: builtInLessons,
    quiet: true,
  });

  /** What was last brought into view. */
  #seen?: { step?: LessonStep; isRevealed?: boolean; isOpen?: boolean };

  readonly #follower = new ResizeObserver(([grown]) => grown?.target.scrollIntoView({ block: "nearest" }));

  override updated(): void {
    const { lesson, quiz } = this.scene;
    if (!lesson || !this.isConnected) return;
    const before = this.#seen;
    const now = { step: lesson.steps[lesson.step], isRevealed: quiz?.revealed, isOpen: this.experiment?.isOpen };
    const isMoved = now.step !== before?.step;
    this.#seen = now;
    if (this.isPage && (isMoved || now.isRevealed !== before?.isRevealed)) {
      const isSkipped = asksSurvivors(this.scene) && !quiz?.marked.length;
      const isAnswered = !askedBy(now.step).exercise && now.isRevealed !== false && !isSkipped;
      noteVisit(lesson, isAnswered && lesson.step === lesson.steps.length - 1);
    }
    // An embed moves its page only for a reader who is using it.
    if (!this.isPage && !(this.getRootNode() as ShadowRoot).host.matches(":hover, :focus-within")) return;
    if (isMoved) this.#showStep();
    else if (now.isRevealed && !before?.isRevealed) this.#keepInView(".outcome");
    else if (now.isOpen && !before?.isOpen) this.#keepInView(".experiment");
  }

  /** What it holds may still be loading, so it is followed as it grows, until the learner next does something. */
  #keepInView(selector: string): void {
    const element = this.querySelector(selector);
    if (element) this.#follower.observe(element);
    for (const event of ["pointerdown", "keydown", "wheel"])
      addEventListener(event, () => this.#follower.disconnect(), { once: true, capture: true, passive: true });
  }

  #showStep(): void {
    this.#follower.disconnect();
    const focused = (this.getRootNode() as ShadowRoot).activeElement;
    // An author may be typing this very step.
    if (focused?.matches("input, textarea, [contenteditable]")) return;
    if (this.isPage && !this.contains(focused)) this.section?.focus({ preventScroll: true });
    for (const pane of [this.querySelector(".reading"), this.closest(".frame")?.querySelector(".main")])
      pane?.scroll(0, 0);
    // On a phone, the page's header makes room for the picture.
    if (this.getBoundingClientRect().top < 0 || (this.isPage && this.closest(".learning"))) this.scrollIntoView();
  }

  override render(): unknown {
    const { store, scene } = this;
    const { lesson } = scene;
    const step = lesson?.steps[lesson.step];
    if (!lesson || !step) return nothing;
    // An exercise draws its own problem.
    const { exercise } = askedBy(step);
    const body = (): TemplateResult =>
      html`<div class="reading" tabindex="0">
          <div aria-live="polite">${markdown(step.text)}</div>
          ${this.#underText(step)}
        </div>
        ${strays(scene) ? html`<p class="warning">This text is about other settings than yours · ${link("restore them", () => openLesson(store, lesson, lesson.step))}</p>` : nothing}`;
    return html`<section class=${exercise ? "lesson-bar" : "lesson"} aria-label="Lesson" tabindex="-1">
      ${this.#heading(lesson)} ${exercise ? nothing : body()}
      <dp-turner
        .store=${store}
        .isPage=${this.isPage}
        .course=${this.#course.value}
        aria-busy=${this.#course.isLoading}
      ></dp-turner>
    </section>`;
  }

  #heading(lesson: Lesson & { step: number }): TemplateResult {
    const { store } = this;
    const level = this.#course.value?.find(({ id }) => id === lesson.id)?.level;
    const leave = (): void => store.update({ lesson: undefined, quiz: undefined });
    const stop = (_: LessonStep, at: number): TemplateResult =>
      html`<button
        aria-label="Go to step ${at + 1}"
        aria-current=${at === lesson.step ? "step" : nothing}
        @click=${() => openLesson(store, lesson, at)}
      ></button>`;
    return html`<div class="lesson-heading">
      <h2>${lesson.title}${level ? html` <span class="level">${level}</span>` : nothing}</h2>
      <button class="icon" data-control="files" aria-label="Leave the lesson" @click=${leave}>×</button>
      <div class="stops" ?hidden=${lesson.steps.length === 1}>
        <span class="note">step ${lesson.step + 1} of ${lesson.steps.length}</span>${lesson.steps.map(stop)}
      </div>
    </div>`;
  }

  #underText(step: LessonStep): TemplateResult {
    const { store, scene, experiment } = this;
    const isAsking = step.ask !== undefined && scene.quiz?.revealed === false;
    const isMarked = asksSurvivors(scene) && !isAsking;
    const isInEditor = experiment?.isOpen && (scene.code ?? scene.language);
    const showsCode = step.showsCode !== false && scene.view !== "audit" && !isInEditor;
    const answer = step.answer && !isAsking ? html`<div class="answer">${markdown(step.answer)}</div>` : undefined;
    return html`${showsCode ? html`<dp-step-code .store=${store} .mayWrite=${this.isPage}></dp-step-code>` : nothing}
    ${askedBy(step).audit && isAsking ? html`<dp-audit-question class="stack" .store=${store}></dp-audit-question>` : nothing}
    ${isMarked || answer ? html`<div class="outcome stack">${isMarked ? html`<dp-marking .store=${store}></dp-marking>` : nothing}${answer}</div>` : nothing}
    ${
      experiment &&
      html`<div class="experiment">
        <button class="link" aria-expanded=${experiment.isOpen} @click=${() => experiment.toggle()}>
          ${scene.code ? "Edit the code" : "Change the settings"}
        </button>
        ${experiment.isOpen ? html`<div class="lent">${experiment.content}</div>` : nothing}
      </div>`
    }`;
  }
}
