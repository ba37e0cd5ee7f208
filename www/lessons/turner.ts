// Previous and Next. On the full page they lead on through the course; an embed shows only what its author chose.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { Part } from "../parts/part.js";
import { askedIn, openLesson, type Lesson } from "../scene/lesson.js";
import { CONTENTS } from "../share/link.js";
import type { CourseEntry } from "../share/lesson-files.js";
import { doneOf, kindOf, openNamed } from "./course.js";
import { progressEvents, readProgress, workOn } from "./progress.js";

interface Turn {
  label: string;
  title?: string;
  go?: () => unknown;
}

@customElement("dp-turner")
export class Turner extends Part {
  @property({ attribute: false }) isPage = false;
  @property({ attribute: false }) course?: CourseEntry[];

  readonly #redraw = (): void => this.requestUpdate();

  override connectedCallback(): void {
    super.connectedCallback();
    progressEvents.addEventListener("change", this.#redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    progressEvents.removeEventListener("change", this.#redraw);
  }

  #turn(lesson: Lesson & { step: number }, word: string, by: number): Turn {
    const { store } = this;
    if (lesson.steps[lesson.step + by])
      return { label: `${word} step`, go: () => openLesson(store, lesson, lesson.step + by) };
    const entry = this.course?.find((_, at, all) => all[at - by]?.id === lesson.id);
    if (entry) return { label: `${word} ${kindOf(entry)}`, title: entry.title, go: () => openNamed(store, entry.id) };
    if (by < 0 || !this.isPage) return { label: `${word} step` };
    return { label: "Finish", go: () => store.update({ lesson: undefined, quiz: undefined }) };
  }

  override render(): unknown {
    const { lesson, quiz } = this.scene;
    if (!lesson || (lesson.steps.length === 1 && !this.isPage)) return nothing;
    const isAnswered = askedIn(this.scene).exercise ? workOn(lesson).passed : quiz?.revealed !== false;
    const [previous, next] = [this.#turn(lesson, "Previous", -1), this.#turn(lesson, "Next", 1)];
    const course = this.course ?? [];
    const isEnd = lesson.id && course.at(-1)?.id === lesson.id && lesson.step === lesson.steps.length - 1;
    const button = ({ label, title, go }: Turn, look = ""): TemplateResult =>
      html`<button class=${look} title=${title ?? nothing} ?disabled=${!go} @click=${go}>${label}</button>`;
    return html`${isEnd ? html`<p><strong>The course ends here.</strong> ${isAnswered ? whatIsLeft(course) : nothing}</p>` : nothing}
      <div class="row spread">${button(previous)} ${button(next, isAnswered && next.go ? "primary" : "")}</div>`;
  }
}

function whatIsLeft(course: CourseEntry[]): unknown {
  const done = doneOf(course, readProgress());
  if (done === course.length) return "You have done it all.";
  return html`You have done ${done} of ${course.length}: <a href=${CONTENTS}>see what is left</a>.`;
}
