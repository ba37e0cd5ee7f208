// The answers to a question about a file: the engine's choices, and the file's own lines to pick from.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Excerpt, ReadOptions } from "../engine/index.js";
import { sourceAt, withSource, type Source } from "../scene/scene.js";
import type { Problem } from "../scene/store.js";
import { checkbox, select } from "./controls.js";
import css from "./file-question.css?inline";
import { Part, sheet } from "./part.js";
import { DELIMITERS, ENCODINGS, withReading } from "./reading.js";
import { count } from "../scene/words.js";

@customElement("dp-file-question")
export class FileQuestion extends Part {
  static override css = sheet(css);

  @property({ attribute: false }) problem!: Problem;
  /** The lines that the user has picked. */
  @state() private first?: number;
  @state() private last?: number;
  @state() private hasHeader = true;
  @state() private widens = false;
  @state() private isForAll = false;

  get #read(): ReadOptions | undefined {
    const { attempt } = this.problem;
    return attempt && sourceAt(attempt.scene, attempt.source)?.read;
  }

  get #isText(): boolean {
    return this.problem.error.position.sheet === undefined;
  }

  #open(read: ReadOptions): void {
    const { attempt } = this.problem;
    if (attempt)
      this.store.show(
        withSource(attempt.scene, attempt.source, { ...(sourceAt(attempt.scene, attempt.source) as Source), read }),
        { fit: true },
      );
  }

  #change(change: ReadOptions): void {
    this.#open(withReading(this.#read, change, this.isForAll ? undefined : this.problem.error.file));
  }

  #choose(options: ReadOptions): void {
    const { file = "" } = this.problem.error;
    if (!this.isForAll) return this.#open(options);
    const before = new Map(Object.entries(this.#read?.files?.[file] ?? {}));
    const added = Object.entries(options.files?.[file] ?? {}).filter(([option, value]) => before.get(option) !== value);
    this.#change(Object.fromEntries(added));
  }

  override render(): TemplateResult {
    const { code, choices, excerpt, file } = this.problem.error;
    const answers = choices.filter((choice) => choice.kind === "read");
    return html`<div class="row">
        ${answers.map(({ label, options }) => html`<button @click=${() => this.#choose(options)}>${label}</button>`)}
        ${code === "encoding" ? select("Encoding", [["", "Another encoding…"], ...ENCODINGS], "", (encoding) => this.#change({ encoding })) : nothing}
        ${excerpt && this.#isText ? select("Separator", [["", "Another separator…"], ...DELIMITERS], "", (delimiter) => this.#change({ delimiter })) : nothing}
        ${file !== undefined && code !== "encoding" ? checkbox("Answer for every file", this.isForAll, (on) => (this.isForAll = on)) : nothing}
      </div>
      ${excerpt ? this.#lines(excerpt) : nothing}`;
  }

  #lines({ line: inDoubt, lines }: Excerpt): TemplateResult {
    const end = lines.at(-1)?.[0] ?? 0;
    const { first, last, hasHeader, widens } = this;
    const pick = (name: "first" | "last", label: string, line: number, text: string): unknown =>
      text.trim() &&
      html`<label
        ><input
          type="radio"
          name=${name}
          aria-label="${label}: line ${line}"
          ?disabled=${name === "first" ? line > (last ?? end) : line < (first ?? 0)}
          @change=${() => (this[name] = line)}
      /></label>`;
    const row = ([line, text]: [number, string], at: number): TemplateResult => {
      const hidden = line - (lines[at - 1]?.[0] ?? 0) - 1;
      const isOut = line < (first ?? 0) || line > (last ?? end);
      return html`${
          hidden > 0
            ? html`<tr class="hidden">
                <td colspan="3"></td>
                <td>⋮ ${count(hidden)} more</td>
              </tr>`
            : nothing
        }
        <tr
          class="${line === inDoubt ? "doubt" : ""} ${isOut ? "out" : ""} ${line === first && hasHeader ? "names" : ""}"
        >
          <td>${pick("first", hasHeader ? "Header" : "First row", line, text)}</td>
          <td>${pick("last", "Last row", line, text)}</td>
          <th scope="row">${count(line)}</th>
          <td><code>${text}</code></td>
        </tr>`;
    };
    const picked: ReadOptions = {
      ...(first !== undefined && { skipLines: first - 1 }),
      ...((first !== undefined || !hasHeader) && { header: hasHeader }),
      ...(last !== undefined && { footerLines: end - last }),
      ...(widens && { widen: true }),
    };
    return html`<div class="excerpt" role="region" aria-label="The file's first and last lines" tabindex="0">
        <table>
          <thead>
            <tr>
              <th>${hasHeader ? "Header" : "First row"}</th>
              <th>Last row</th>
              <th>Line</th>
              <th>Or pick the table's lines yourself</th>
            </tr>
          </thead>
          <tbody>
            ${lines.map(row)}
          </tbody>
        </table>
      </div>
      <div class="row">
        <button class="primary" ?disabled=${Object.keys(picked).length === 0} @click=${() => this.#change(picked)}>
          Open as picked
        </button>
        ${checkbox("No header", !hasHeader, (on) => (this.hasHeader = !on))}
        ${this.#isText ? checkbox("Add columns for longer rows", widens, (on) => (this.widens = on)) : nothing}
      </div>`;
  }
}
