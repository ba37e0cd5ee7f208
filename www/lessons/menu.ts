// The Lessons dialog: the course's contents, with what is done, and the ways to lessons of one's own.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { field, inlineError } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import type { Lesson } from "../scene/lesson.js";
import { withView } from "../scene/settings.js";
import { builtInLessons, loadCourse, loadLesson, type CourseEntry, type CoursePart } from "../share/lesson-files.js";
import { doneOf, nextToDo, openNamed } from "./course.js";
import "./hand-in.js";
import css from "./menu.css?inline";
import { isDone, readProgress, resetProgress, type Progress } from "./progress.js";
import "./writer/entry.js";

@customElement("dp-lesson-menu")
export class LessonMenu extends Part {
  static override css = sheet(css);

  @state() private asksToReset = false;

  readonly #course = new Loader(this, { inputs: () => [], load: loadCourse });

  /** Comes first, so that the result or the error can be seen. */
  #close(): void {
    this.closest("dialog")?.close();
  }

  /** A lesson that was left halfway goes on from there. */
  #open(idOrUrl: string): void {
    const visit = readProgress().lessons[idOrUrl];
    this.#close();
    void openNamed(this.store, idOrUrl, visit?.isDone ? 0 : visit?.step);
  }

  override render(): TemplateResult {
    const { value: parts, error } = this.#course;
    const progress = readProgress();
    return html`<div class="stack">
      ${error ? inlineError(this.store, error, () => this.#course.retry()) : nothing}
      ${
        parts
          ? this.#start(
              parts.flatMap(({ lessons }) => lessons),
              progress,
            )
          : nothing
      }
      <div class="course">
        ${parts?.map((part) => this.#part(part, progress))}
        <div class="course-extras">${this.#yourProgress(progress)} ${this.#ownLessons()}</div>
      </div>
    </div>`;
  }

  #start(entries: CourseEntry[], progress: Progress): TemplateResult {
    const [next, done] = [nextToDo(entries, progress), doneOf(entries, progress)];
    const isNew = done === 0 && progress.latest === undefined;
    return html`<div class="row course-start">
      ${
        next
          ? html`<button class="primary" @click=${() => this.#open(next.id)}>${isNew ? "Start" : "Continue"}</button>
              <p>${next.title}</p>`
          : html`<p>You have finished the course.</p>`
      }
      <span class="note">${done} of ${entries.length} done</span>
    </div>`;
  }

  #part({ title, about, lessons }: CoursePart, progress: Progress): TemplateResult {
    return html`<section class="course-part">
      <h3>${title} <span class="note">${doneOf(lessons, progress)} of ${lessons.length} done</span></h3>
      <p class="note">${about}</p>
      <ol>
        ${lessons.map((entry) => this.#entry(entry, progress))}
      </ol>
    </section>`;
  }

  #entry({ id, title, level }: CourseEntry, progress: Progress): TemplateResult {
    const done = isDone(progress, id);
    return html`<li aria-current=${id === this.scene.lesson?.id}>
      <span class="tick ${done ? "is-done" : ""}" role="img" aria-label=${done ? "Done" : "To do"}></span>
      <button @click=${() => this.#open(id)}>${title}</button>
      ${level ? html`<span class="level">${level} exercise</span>` : nothing}
    </li>`;
  }

  #yourProgress({ lessons, exercises }: Progress): TemplateResult {
    const isEmpty = Object.keys({ ...lessons, ...exercises }).length === 0;
    const answer = (resets: boolean): void => {
      if (resets) resetProgress();
      this.asksToReset = false;
    };
    return html`<section class="fields">
      <h3>Your progress</h3>
      <p class="note">What you have done, and your answers, stay in this browser.</p>
      ${Object.keys(exercises).length > 0 ? html`<dp-hand-in .store=${this.store} .lessons=${() => this.#answered()}></dp-hand-in>` : nothing}
      <div class="row">
        <button ?disabled=${isEmpty} @click=${() => (this.asksToReset = true)}>Reset my progress</button>
      </div>
      ${
        this.asksToReset
          ? html`<div class="caution row" role="alert">
              <p>This erases your answers too.</p>
              <button @click=${() => answer(true)}>Erase it all</button>
              <button @click=${() => answer(false)}>Keep it</button>
            </div>`
          : nothing
      }
    </section>`;
  }

  /** The course's lessons that have answers, and the one that is open, if that is a teacher's. */
  async #answered(): Promise<Lesson[]> {
    const { lesson } = this.scene;
    const keys = Object.keys(readProgress().exercises);
    const entries = (await builtInLessons()).filter(({ id }) => keys.some((key) => key.startsWith(`${id}/`)));
    return [...(await Promise.all(entries.map(({ id }) => loadLesson(id)))), ...(lesson && !lesson.id ? [lesson] : [])];
  }

  #ownLessons(): TemplateResult {
    const { store, scene } = this;
    const quiz = (): void => {
      this.#close();
      store.update({
        ...withView(scene, scene.streaming ? "stream" : "compare"),
        lesson: undefined,
        quiz: { marked: [], revealed: false },
      });
    };
    const open = (event: SubmitEvent): void => {
      event.preventDefault();
      this.#open((new FormData(event.target as HTMLFormElement).get("url") as string).trim());
    };
    return html`<section class="fields">
      <h3>With your own data</h3>
      <div class="row">
        <button @click=${quiz}>Quiz me on what is open</button>
        <dp-writer-entry .store=${store}></dp-writer-entry>
      </div>
      <details>
        <summary>Open your own lesson</summary>
        <form class="fields" @submit=${open}>
          <p class="note">Choose its file under "Open a file", or give its address on this site.</p>
          ${field("Address", html`<input name="url" required spellcheck="false" placeholder="my-lessons/retries.json" />`)}
          <div class="row"><button>Open</button></div>
        </form>
      </details>
    </section>`;
  }
}
