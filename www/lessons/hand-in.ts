// Saves a learner's answers and results as one file.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { download, valueOf } from "../parts/controls.js";
import { Part } from "../parts/part.js";
import { askedBy, type Lesson } from "../scene/lesson.js";
import { counted } from "../scene/words.js";
import { writeAnswers, type HandedIn } from "./answers-file.js";
import { keyOf, noteName, readProgress, workOn, type Place } from "./progress.js";

export const exercisesIn = (lesson: Lesson): Place[] =>
  lesson.steps.flatMap((each, step) => (askedBy(each).exercise ? { ...lesson, step } : []));

export const titleOf = ({ title, steps, step }: Place): string =>
  steps.length > 1 ? `${title}, step ${step + 1}` : title;

/** The answer that passed, or else the latest. */
function handedIn(place: Place): HandedIn[] {
  const { answers, language, passed, passedWith, attempts, hintsUsed, sawSolution } = workOn(place);
  const used = ([language, "pyspark", "sql"] as const).find((language) => language && answers[language]);
  const code = passedWith ?? (used && { language: used, text: answers[used] ?? "" });
  if (!code) return [];
  const effort = [counted(attempts, "submission"), counted(hintsUsed, "hint"), sawSolution && "saw the solution"];
  return [
    {
      title: titleOf(place),
      key: keyOf(place),
      result: passed ? "passed" : attempts > 0 ? "not passed" : "not submitted",
      effort: effort.filter(Boolean).join(", "),
      code,
    },
  ];
}

@customElement("dp-hand-in")
export class HandIn extends Part {
  /** Those whose exercises go in the file. */
  @property({ attribute: false }) lessons!: () => Lesson[] | Promise<Lesson[]>;
  @state() private told?: string;

  async #save(): Promise<void> {
    const answers = (await this.lessons()).flatMap(exercisesIn).flatMap(handedIn);
    this.told = answers.length > 0 ? `Saved ${counted(answers.length, "answer")}.` : "You have no answers to save yet.";
    if (answers.length === 0) return;
    const name = readProgress().name?.trim();
    const text = writeAnswers({
      name,
      saved: `${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC`,
      answers,
    });
    const fileName = ["answers", ...(name?.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])].join("-");
    download(`${fileName}.md`, new Blob([text], { type: "text/markdown" }));
  }

  override render(): TemplateResult {
    const save = (event: Event): void => {
      event.preventDefault();
      this.#save().catch((error: unknown) => this.store.fail(error));
    };
    return html`<form class="row" @submit=${save}>
      <input
        aria-label="Your name"
        placeholder="Your name (optional)"
        autocomplete="name"
        .value=${readProgress().name ?? ""}
        @input=${(event: Event) => noteName(valueOf(event))}
      />
      <button>Save my answers</button>
      <span class="note" role="status">${this.told ?? nothing}</span>
    </form>`;
  }
}
