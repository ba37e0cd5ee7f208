// The editor in step with a store: completion, the rows that each line leaves, and where the code stops.
import { html, nothing, type ReactiveController, type TemplateResult } from "lit";
import type { CodeRun, FunctionInfo, Language, LineCount, Result, Table } from "../engine/index.js";
import { inlineError } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import type { Part } from "../parts/part.js";
import type { Ran } from "../scene/code-runs.js";
import { languageShown } from "../scene/code.js";
import { tableName } from "../scene/table-names.js";
import { toggleRows } from "./cards.js";
import { codeShown } from "./changes.js";
import { CodeEditor, type Listener } from "./editor.js";
import { loadGrammar, type Grammar } from "./grammar.js";
import { dropsRows, type Marks } from "./marks.js";
import { isQuestion } from "./questions.js";

/** The verdicts come first. The engine has them drawn within this time. */
const VERDICTS_MS = 60;
export const afterVerdicts = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, VERDICTS_MS));

interface Settings extends Pick<Listener, "type" | "paste"> {
  /** What to underline as doubtful. */
  findings?: () => Marks["findings"];
}

export class LiveEditor implements ReactiveController {
  #editor?: CodeEditor;
  #revealed?: number;
  /** Those of the last code that ran to its end too, since code that is being typed stops early. */
  #columns: string[] = [];

  readonly #grammar: Loader<[Language], Grammar>;
  readonly #functions: Loader<[Table], FunctionInfo[]>;
  readonly #lines: Loader<[CodeRun], LineCount[]>;
  /** The line that dropped the selected row. */
  readonly #culprit: Loader<[Result, number], { row: number; line: number | undefined }>;

  constructor(
    private readonly host: Part,
    private readonly settings: Settings,
  ) {
    this.#grammar = new Loader(host, {
      inputs: () => [this.#language],
      load: ([language]) => loadGrammar(language),
      quiet: true,
    });
    this.#functions = new Loader(host, {
      inputs: () => host.store.shown && [host.store.shown.readable.own.table],
      load: ([table], options) => table.functions({ ...options, forCode: true }),
      quiet: true,
    });
    this.#lines = new Loader(host, {
      inputs: () => this.ran?.run && [this.ran.run],
      load: async ([run], options) => (await afterVerdicts(), run.lines(options)),
      quiet: true,
    });
    this.#culprit = new Loader(host, {
      inputs: () => {
        const [{ run, input } = {}, row] = [this.ran, host.scene.selectedRow];
        return run?.result && row !== undefined && row < (input?.table.rowCount ?? 0) ? [run.result, row] : undefined;
      },
      load: async ([result, row], options) => ({ row, line: (await result.explain(row, options)).line }),
      quiet: true,
    });
    host.addController(this);
  }

  get ran(): Ran | undefined {
    const { shown } = this.host.store;
    return shown?.ran ?? shown?.written;
  }

  /** Whether what the engine last said is about the text in the editor. */
  get isCurrent(): boolean {
    return this.ran?.code.text === codeShown(this.host.store)?.text;
  }

  get lines(): LineCount[] {
    return this.#lines.value ?? [];
  }

  get #language(): Language {
    return languageShown(this.host.scene) ?? "pyspark";
  }

  goTo(position: number): void {
    this.#editor?.goTo(position);
  }

  /** The host draws this once. */
  render(): TemplateResult {
    const { store } = this.host;
    const loaders = [this.#grammar, this.#lines, this.#culprit];
    const failed = loaders.find(({ error }) => error);
    const isWaiting = codeShown(store)?.language !== this.#language;
    return html`<div class="code-editor" ?inert=${isWaiting} aria-busy=${isWaiting}></div>
      ${failed?.error ? inlineError(store, failed.error, () => failed.retry()) : nothing}
      <span hidden aria-busy=${loaders.some(({ isLoading }) => isLoading)}></span>`;
  }

  hostDisconnected(): void {
    this.#editor?.destroy();
    this.#editor = undefined;
  }

  hostUpdated(): void {
    const { host, ran } = this;
    const { store, scene } = host;
    const [code, grammar, box] = [codeShown(store), this.#grammar.value, host.querySelector(".code-editor")];
    if (!code || code.language !== grammar?.language || !box?.isConnected) return;
    const editor = (this.#editor ??= new CodeEditor(box, this.#listener()));
    editor.show(code.text, grammar, !scene.code && store.shown?.written?.isReadOnly === true);
    if (!ran || !this.isCurrent) return;

    const own = (ran.input ?? store.shown?.readable.own)?.table.columns.map(({ name }) => name) ?? [];
    this.#columns = [...new Set([...(ran.run?.columns ?? []), ...(ran.error ? this.#columns : []), ...own])];
    // A line that waits for a table or an argument has no fault.
    const asking = ran.error && isQuestion(ran.error) ? ran.error.line : undefined;
    const span = code.text.trim() && !asking ? ran.error?.position.span : undefined;
    const culprit = this.#culprit.value;
    const line = scene.selectedLine ?? culprit?.line ?? asking;
    editor.mark({
      faults: span ? [span] : [],
      lines: this.#lines.isLoading ? undefined : this.lines,
      findings: this.settings.findings?.(),
      selected: line === undefined ? [] : [line],
    });
    if (culprit?.line && culprit.row !== this.#revealed) editor.reveal(culprit.line);
    this.#revealed = culprit?.row;
  }

  #listener(): Listener {
    const { host } = this;
    return {
      ...this.settings,
      names: () => ({
        columns: this.#columns,
        tables: [tableName(host.scene.data), ...(host.scene.tables ?? []).map(({ name }) => name)],
        functions: this.#functions.value ?? [],
      }),
      visit: (line) => {
        const selectedLine = this.lines.some((it) => it.line === line && dropsRows(it)) ? line : undefined;
        if (selectedLine !== host.scene.selectedLine) host.store.update({ selectedLine });
      },
      pickCount: (line) => toggleRows(host.store, { line }),
    };
  }
}
