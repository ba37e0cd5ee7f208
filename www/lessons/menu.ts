// The Lessons dialog: take one, quiz yourself on what is open, or write one.
import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { download, field, inlineError, link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { counted } from "../scene/words.js";
import { partsChanged } from "../scene/scene.js";
import { withView } from "../scene/settings.js";
import type { Store } from "../scene/store.js";
import { accepted, withDefaults } from "../share/defaults.js";
import { onlyShown } from "../share/pack.js";
import { builtInLessons, lessonFile, loadLesson } from "../share/lesson-files.js";
import { openLesson, sceneAt, type Lesson, type LessonStep } from "../scene/lesson.js";
import css from "./lessons.css?inline";

/** The lesson in the Scene, or a new one, with the Scene as it is now for a last step. */
function withStep(store: Store, title: string, step: LessonStep): Lesson {
  const { lesson, ...scene } = accepted(onlyShown(withDefaults(store)));
  const now = { ...scene, quiz: undefined, editing: undefined };
  if (!lesson) return { title, scene: now, steps: [step] };
  const parts: string[] = partsChanged(store.scene, sceneAt(lesson, lesson.steps.length - 1));
  const changed = Object.entries(now).filter(([part, value]) => value !== undefined && parts.includes(part));
  return { title, scene: lesson.scene, steps: [...lesson.steps, { ...step, set: Object.fromEntries(changed) }] };
}

@customElement("dp-lesson-menu")
export class LessonMenu extends Part {
  static override css = sheet(css);

  readonly #list = new Loader(this, { inputs: () => [], load: builtInLessons });

  /** Closes the dialog, so that the result or the error can be seen. */
  async #do(action: () => unknown): Promise<void> {
    const { store } = this;
    this.closest("dialog")?.close();
    try {
      await store.track(new AbortController(), Promise.resolve(action()));
    } catch (error) {
      store.fail(error);
    }
  }

  #open(idOrUrl: string): Promise<void> {
    return this.#do(async () => openLesson(this.store, await loadLesson(idOrUrl)));
  }

  #submit(event: SubmitEvent, use: (field: (name: string) => string) => unknown): void {
    event.preventDefault();
    const form = new FormData(event.target as HTMLFormElement);
    use((name) => ((form.get(name) as string | null) ?? "").trim());
  }

  override render(): TemplateResult {
    const { store, scene } = this;
    const { value: lessons = [], error } = this.#list;
    const quiz = (): void =>
      store.update({
        ...withView(scene, scene.streaming ? "stream" : "compare"),
        lesson: undefined,
        quiz: { marked: [], revealed: false },
      });
    return html`<div class="stack">
      ${
        error
          ? inlineError(store, error, () => this.#list.retry())
          : html`<ol class="lessons">
              ${lessons.map(({ id, title }) => html`<li>${link(title, () => this.#open(id))}</li>`)}
            </ol>`
      }
      <div class="row"><button @click=${() => this.#do(quiz)}>Quiz me on what is open</button></div>
      <details>
        <summary>Open your own lesson</summary>
        <form
          class="fields"
          @submit=${(event: SubmitEvent) => this.#submit(event, (field) => this.#open(field("url")))}
        >
          <p class="note">Choose its file under "Open a file", or give its address on this site.</p>
          ${field("Address", html`<input name="url" required spellcheck="false" placeholder="my-lessons/retries.json" />`)}
          <div class="row"><button>Open</button></div>
        </form>
      </details>
      ${this.#writer()}
    </div>`;
  }

  #writer(): TemplateResult {
    const { store, scene } = this;
    const { lesson } = scene;
    const add = (field: (name: string) => string): Promise<void> => {
      const written = withStep(store, field("title"), {
        text: field("text"),
        ask: field("ask") ? "survivors" : undefined,
        answer: field("answer") || undefined,
      });
      return this.#do(() => openLesson(store, written, written.steps.length - 1));
    };
    const save = async (): Promise<void> =>
      download(
        "lesson.json",
        await lessonFile(lesson ?? withStep(store, scene.data.name, { text: "Which rows survive?", ask: "survivors" })),
      );
    return html`<details ?open=${lesson !== undefined && lesson.id === undefined}>
      <summary>Write a lesson</summary>
      <form class="fields" @submit=${(event: SubmitEvent) => this.#submit(event, add)}>
        <p class="note">Set up the page, add it as a step, and repeat. The file that you save holds the data's rows.</p>
        ${field("Title", html`<input name="title" required .value=${lesson?.title ?? ""} />`)}
        ${field("This step says", html`<textarea name="text" rows="2" required></textarea>`)}
        <label class="check"><input type="checkbox" name="ask" /><span>Ask which rows survive</span></label>
        ${field("And then says", html`<textarea name="answer" rows="2"></textarea>`)}
        <div class="row">
          <button>Add what is open as a step</button>
          <button type="button" @click=${() => this.#do(save)}>
            Save the lesson${lesson ? ` (${counted(lesson.steps.length, "step")})` : ""}
          </button>
        </div>
      </form>
    </details>`;
  }
}
