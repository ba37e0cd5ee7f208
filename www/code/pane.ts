// The sidebar while it shows code: the user's own, or the Settings'.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { CodeFinding, CodeRun } from "../engine/index.js";
import { inlineError } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { languageOf } from "../scene/languages.js";
import { withOpenedCode } from "../share/code-files.js";
import { errorCard, findingCard, lineList, noteLine } from "./cards.js";
import { codeShown, fixed, withCodeChange } from "./changes.js";
import { afterVerdicts, LiveEditor } from "./live-editor.js";
import { codeOptions, origin } from "./options.js";
import css from "./pane.css?inline";
import { isQuestion, standIn } from "./questions.js";

@customElement("dp-code")
export class CodePane extends Part {
  static override css = sheet(css);

  readonly #editor = new LiveEditor(this, {
    type: (text) => this.store.type(withCodeChange(this.store, { text })),
    // A whole job takes the place of the Settings' code, and brings its language.
    paste: (text, isAll) => {
      const language = languageOf(text);
      const isJob =
        isAll || (!this.scene.code && (text.trim().includes("\n") || this.store.shown?.written?.isReadOnly));
      if (language && isJob)
        this.store.show(withOpenedCode(this.scene, { language, text: text.replace(/\r\n?/g, "\n") }));
      return Boolean(language && isJob);
    },
    findings: () => (this.#findings.isLoading ? undefined : (this.#findings.value ?? []).map(({ span }) => span)),
  });

  readonly #findings: Loader<[CodeRun], CodeFinding[]> = new Loader(this, {
    inputs: () => {
      const { run, error } = this.#editor.ran ?? {};
      return run?.result && !error ? [run] : undefined;
    },
    load: async ([run], options) => (await afterVerdicts(), run.findings(options)),
    quiet: true,
  });

  #fix({ fix }: CodeFinding): void {
    const code = codeShown(this.store);
    if (!fix || !code || !this.#editor.isCurrent || this.#findings.isLoading) return;
    this.store.update(withCodeChange(this.store, { text: fixed(code.text, fix) }));
    // The button goes with its finding.
    this.#editor.goTo(fix.edits[0]?.span[0] ?? 0);
  }

  override render(): TemplateResult {
    const { store } = this;
    const { ran, lines } = this.#editor;
    const { value: findings = [], error, isLoading } = this.#findings;
    return html`<aside class="code-pane" aria-label="Code">
      ${origin(store)} ${this.#editor.render()}
      <div role="status">${this.#error()}</div>
      ${error ? inlineError(store, error, () => this.#findings.retry()) : nothing}
      ${
        findings.length > 0
          ? html`<h2 class="unseen">Findings</h2>
              <ol class="boxes">
                ${findings.map((finding, at) => findingCard(store, finding, at, () => this.#fix(finding)))}
              </ol>`
          : nothing
      }
      ${ran?.run?.notes.map(noteLine)} ${lineList(store, lines)} ${codeOptions(store)}
      <span hidden aria-busy=${isLoading}></span>
    </aside>`;
  }

  #error(): unknown {
    const { ran } = this.#editor;
    if (!ran?.error || isQuestion(ran.error)) return nothing;
    const { code, error } = ran;
    // An empty editor is no mistake. Without code of the user's, this is why the Settings have none.
    if (!code.text.trim()) return this.scene.code ? nothing : html`<p class="caution">${error.message}</p>`;
    return errorCard(error, standIn(this.scene, ran) !== undefined, (position) => this.#editor.goTo(position));
  }
}
