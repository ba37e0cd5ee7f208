// What an exercise has besides its problem: solutions, hints, usual wrong answers, and promises about its data.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Exercise, Language, Table, TablePromises, UsualMistake } from "../../engine/index.js";
import { columnPicker } from "../../parts/column-picker.js";
import { checkbox, field, link, selectField, valueOf } from "../../parts/controls.js";
import { LANGUAGES } from "../../scene/code.js";
import { languagesOf } from "../../scene/exercise.js";
import { listed } from "../../scene/words.js";
import type { DraftStep } from "./draft.js";
import "./exercise-check.js";
import { tablesLoader } from "./tables-loader.js";
import { ALL_LANGUAGES, solutionOf } from "./exercise.js";
import { codeField, proseField } from "./fields.js";
import { WriterPart } from "./writer-part.js";

const fold = (title: string, count: number, content: unknown): TemplateResult =>
  html`<details>
    <summary>${title}${count > 0 ? ` (${count})` : ""}</summary>
    <div class="stack">${content}</div>
  </details>`;

/** Items that are added at the end, and removed from anywhere. */
function listOf<T>(
  kind: string,
  items: T[],
  blank: T,
  change: (items: T[]) => void,
  fields: (item: T, name: string, change: (item: T) => void) => unknown,
): TemplateResult {
  const box = (item: T, at: number): TemplateResult =>
    html`<div class="box fields">
      ${fields(item, `${kind} ${at + 1}`, (item) => change(items.with(at, item)))}
      <button
        class="icon"
        aria-label="Remove ${kind.toLowerCase()} ${at + 1}"
        @click=${() => change(items.toSpliced(at, 1))}
      >
        ×
      </button>
    </div>`;
  return html`${items.map(box)}
    <p>${link(`Add a ${kind.toLowerCase()}`, () => change([...items, blank]))}</p>`;
}

@customElement("dp-exercise-form")
export class ExerciseForm extends WriterPart {
  /** With the solution that is in the page's editor now. */
  @property({ attribute: false }) step!: DraftStep;

  readonly #tables = tablesLoader(this);

  /** The editor's solution is not among the form's fields. It is taken along with the page. */
  get #typed(): Exercise {
    return (this.writer.edited ?? this.writer.draft.next).exercise;
  }

  #set(change: Partial<Exercise>): void {
    this.writer.type({ exercise: { ...this.#typed, ...change } });
  }

  override render(): TemplateResult {
    const { store, step } = this;
    const language = solutionOf(step)?.language;
    const tables = Object.entries(this.#tables.value?.tables ?? {});
    const { hints = [], mistakes = [], data } = step.exercise;
    const write = (language: Language): TemplateResult =>
      html`<button @click=${() => store.update({ language })}>Write ${LANGUAGES[language]}</button>`;
    if (!language)
      return html`<div class="caution stack">
        <p>Open your data, and write or paste the solution in the page's editor.</p>
        <div class="row">${ALL_LANGUAGES.map(write)}</div>
      </div>`;
    const blankMistake = { code: "", language, says: "" };
    return html`<div class="exercise">
      <p class="note">
        The solution is the ${LANGUAGES[language]} in the page's editor. The learner starts without it, from
        ${listed(tables.map(([name]) => name))}.
      </p>
      <dp-exercise-check .store=${store} .step=${step} .showsSuccess=${true}></dp-exercise-check>
      ${fold(
        "Hints",
        hints.length,
        listOf(
          "Hint",
          hints,
          "",
          (hints) => this.#set({ hints }),
          (hint, name, change) => proseField(name, hint, change),
        ),
      )}
      ${fold(
        "Usual wrong answers",
        mistakes.length,
        listOf("Wrong answer", mistakes, blankMistake, (mistakes) => this.#set({ mistakes }), mistakeFields),
      )}
      ${fold("The other language, and code to start from", 0, this.#otherCode(language))}
      ${fold("What the data promises", 0, [
        html`<p class="note">
          Submit tries hidden variants of your tables, with other orders, ties, copies and nulls. What holds in your
          rows holds in them too, unless you say otherwise here.
        </p>`,
        tables.map(([name, table]) => this.#promises(name, table, data?.[name] ?? {})),
      ])}
    </div>`;
  }

  #otherCode(own: Language): unknown {
    const code = (label: string, part: "solution" | "starter", language: Language): TemplateResult =>
      codeField(`${label} in ${LANGUAGES[language]}`, this.step.exercise[part]?.[language] ?? "", (text) =>
        this.#set({ [part]: { ...this.#typed[part], [language]: text } }),
      );
    const languages = languagesOf(this.step.exercise);
    return [
      languages.filter((other) => other !== own).map((other) => code("The solution", "solution", other)),
      languages.map((language) => code("Starting code", "starter", language)),
    ];
  }

  #promises(name: string, table: Table, promises: TablePromises): TemplateResult {
    const { nullable = [], unique } = promises;
    const set = (change: TablePromises): void =>
      this.#set({ data: { ...this.#typed.data, [name]: { ...promises, ...change } } });
    const interval = (label: string, part: "lateness" | "copiesWithin"): TemplateResult =>
      field(
        label,
        html`<input
          placeholder="10 minutes"
          .value=${promises[part] ?? ""}
          @input=${(event: Event) => set({ [part]: valueOf(event) || undefined })}
        />`,
      );
    const key = (columns: string[], label: string, change: (columns: string[]) => void): TemplateResult =>
      html`<span class="note">No two rows agree in all of</span>${columnPicker(label, table, columns, change)}`;
    return html`<div class="fields" role="group" aria-label=${name}>
      <h3>${name}</h3>
      <span class="note">These columns may be null, too</span>
      ${columnPicker("May be null", table, nullable, (nullable) => set({ nullable }))}
      ${checkbox("Any rows may repeat or tie, but for the unique keys that I name", unique !== undefined, (on) =>
        set({ unique: on ? [] : undefined, dependencies: on ? [] : undefined }),
      )}
      ${unique && listOf("Unique key", unique, [], (unique) => set({ unique }), key)}
      ${
        this.step.exercise.stream
          ? [interval("Rows are late by at most", "lateness"), interval("Copies lie within", "copiesWithin")]
          : nothing
      }
    </div>`;
  }
}

function mistakeFields(mistake: UsualMistake, name: string, change: (mistake: UsualMistake) => void): unknown {
  const languages = ALL_LANGUAGES.map((language) => [language, LANGUAGES[language]] as const);
  return [
    codeField(name, mistake.code, (code) => change({ ...mistake, code })),
    selectField("Language", languages, mistake.language, (language) => change({ ...mistake, language })),
    proseField("The learner is told", mistake.says, (says) => change({ ...mistake, says })),
  ];
}
