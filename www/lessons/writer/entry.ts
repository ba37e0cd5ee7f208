// The way into the writer, in the Lessons dialog.
import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { download, field } from "../../parts/controls.js";
import { Part } from "../../parts/part.js";
import { openLesson, sceneAt, type Lesson, type LessonStep } from "../../scene/lesson.js";
import { partsChanged } from "../../scene/scene.js";
import type { Store } from "../../scene/store.js";
import { counted } from "../../scene/words.js";
import { accepted, withDefaults } from "../../share/defaults.js";
import { lessonFile } from "../../share/lesson-files.js";
import { onlyShown } from "../../share/pack.js";

/** The lesson in the Scene, or a new one, with the Scene as it is now for a last step. */
function withStep(store: Store, title: string, step: LessonStep): Lesson {
  const { lesson, ...scene } = accepted(onlyShown(withDefaults(store)));
  const now = { ...scene, quiz: undefined, editing: undefined };
  if (!lesson) return { title, scene: now, steps: [step] };
  const parts: string[] = partsChanged(store.scene, sceneAt(lesson, lesson.steps.length - 1));
  const changed = Object.entries(now).filter(([part, value]) => value !== undefined && parts.includes(part));
  return { title, scene: lesson.scene, steps: [...lesson.steps, { ...step, set: Object.fromEntries(changed) }] };
}

@customElement("dp-writer-entry")
export class WriterEntry extends Part {
  override render(): TemplateResult {
    const { store, scene } = this;
    const { lesson } = scene;
    const add = (event: SubmitEvent): void => {
      event.preventDefault();
      const form = new FormData(event.target as HTMLFormElement);
      const typed = (name: string): string => ((form.get(name) as string | null) ?? "").trim();
      const written = withStep(store, typed("title"), {
        text: typed("text"),
        ask: typed("ask") ? "survivors" : undefined,
        answer: typed("answer") || undefined,
      });
      this.closest("dialog")?.close();
      openLesson(store, written, written.steps.length - 1);
    };
    const save = (): unknown => {
      this.closest("dialog")?.close();
      return lessonFile(
        lesson ?? withStep(store, scene.data.name, { text: "Which rows survive?", ask: "survivors" }),
      ).then(
        (file) => download("lesson.json", file),
        (error: unknown) => store.fail(error),
      );
    };
    return html`<details ?open=${lesson !== undefined && lesson.id === undefined}>
      <summary>Write a lesson</summary>
      <form class="fields" @submit=${add}>
        <p class="note">Set up the page, add it as a step, and repeat. The file that you save holds the data's rows.</p>
        ${field("Title", html`<input name="title" required .value=${lesson?.title ?? ""} />`)}
        ${field("This step says", html`<textarea name="text" rows="2" required></textarea>`)}
        <label class="check"><input type="checkbox" name="ask" /><span>Ask which rows survive</span></label>
        ${field("And then says", html`<textarea name="answer" rows="2"></textarea>`)}
        <div class="row">
          <button>Add what is open as a step</button>
          <button type="button" @click=${save}>
            Save the lesson${lesson ? ` (${counted(lesson.steps.length, "step")})` : ""}
          </button>
        </div>
      </form>
    </details>`;
  }
}
