// The Lessons dialog: take one, quiz yourself on what is open, or write one.
import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { field, inlineError, link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { withView } from "../scene/settings.js";
import { builtInLessons, loadLesson } from "../share/lesson-files.js";
import { openLesson } from "../scene/lesson.js";
import "./writer/entry.js";
import css from "./lessons.css?inline";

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
      <dp-writer-entry .store=${store}></dp-writer-entry>
    </div>`;
  }
}
