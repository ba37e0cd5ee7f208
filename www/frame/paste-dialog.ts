import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Language } from "../engine/index.js";
import { valueOf } from "../parts/controls.js";
import { Part } from "../parts/part.js";
import { LANGUAGES } from "../scene/code.js";
import { languageOf } from "../scene/languages.js";
import { pastedFile } from "../share/picked.js";
import { receiveFiles } from "../share/supply.js";

const HINTS = {
  code: "PySpark or Spark SQL: a few lines, a whole job, or a notebook's cells. If it reads a table, you are asked for a sample next.",
  any: "PySpark or SQL; or rows: CSV, cells copied from a spreadsheet, or JSON Lines.",
};

@customElement("dp-paste")
export class Paste extends Part {
  /** Text that doesn't begin as code does is then PySpark, unless the user says otherwise. */
  @property({ attribute: false }) expectsCode = false;
  @state() private found?: Language;

  /** The dialog has opened, and looked for a field to focus, before this is drawn. */
  override firstUpdated(): void {
    this.querySelector("textarea")?.focus();
  }

  override render(): TemplateResult {
    const language = this.found ?? (this.expectsCode ? "pyspark" : undefined);
    const use = ({ target, submitter }: SubmitEvent): void => {
      const text = new FormData(target as HTMLFormElement).get("text") as string;
      receiveFiles(this.store, [pastedFile(text, submitter?.dataset.code === undefined ? undefined : language)]);
    };
    return html`<form method="dialog" class="stack" @submit=${use}>
      <p>${HINTS[this.expectsCode ? "code" : "any"]} It stays in this browser.</p>
      <textarea
        name="text"
        aria-label="Code or rows"
        rows="10"
        required
        autofocus
        spellcheck="false"
        autocapitalize="off"
        placeholder=${this.expectsCode ? 'orders.dropDuplicates(["order_id"]).show()' : nothing}
        @input=${(event: Event) => (this.found = languageOf(valueOf(event)))}
      ></textarea>
      <div class="row">
        ${language ? html`<button class="primary" data-code>Run this ${LANGUAGES[language]}</button>` : nothing}
        <button class=${language ? "" : "primary"}>${language ? "Use it as data" : "Use this data"}</button>
      </div>
    </form>`;
  }
}
