// The ways into the writer, in the Lessons dialog.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { Part } from "../../parts/part.js";
import type { Lesson } from "../../scene/lesson.js";

@customElement("dp-writer-entry")
export class WriterEntry extends Part {
  /** Without a lesson, the writer opens on the draft that it has. */
  async #open(lesson?: Lesson): Promise<void> {
    const { store } = this;
    this.closest("dialog")?.close();
    try {
      const { writerFor } = await store.track(new AbortController(), import("./open.js"));
      if (lesson) writerFor(store).startFrom(lesson);
      else writerFor(store).setOpen(true);
    } catch (error) {
      store.fail(error);
    }
  }

  override render(): TemplateResult {
    const { lesson } = this.scene;
    return html`<div class="row">
      <button @click=${() => this.#open()}>Write a lesson or an exercise</button>
      ${lesson ? html`<button @click=${() => this.#open(lesson)}>Edit this lesson</button>` : nothing}
    </div>`;
  }
}
