// The Spark code for a result, made again whenever a setting changes.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { CodeForm, DedupError, ExportRows, Language, Result, StreamSource, Table } from "../engine/index.js";
import { download, inlineError, link, select, type Option } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import { columnList } from "../scene/words.js";
import type { ExportSettings } from "../scene/scene.js";
import { withView } from "../scene/settings.js";
import { briefCaution } from "./export-cautions.js";
import "./export-copy.js";
import { saveExport } from "./export-files.js";
import { hasCsv } from "./export-formats.js";
import { highlighted } from "../parts/highlight.js";

type Task = NonNullable<ExportSettings["task"]>;

const LANGUAGES: Option<Language>[] = [
  ["pyspark", "PySpark"],
  ["sql", "Spark SQL"],
];
const FORMS: Option<CodeForm>[] = [
  ["snippet", "Snippet"],
  ["job", "Whole job"],
];
/** These are SQL, and only deduplicate. */
const SQL_FORMS: Option<CodeForm>[] = [
  ["dbt", "dbt model"],
  ["merge", "MERGE"],
];
const SOURCES: Option<StreamSource>[] = [
  ["file", "From files"],
  ["kafka", "From Kafka"],
];
const NOTES: Partial<Record<CodeForm, (table?: Table) => TemplateResult>> = {
  snippet: (table) =>
    html`The snippet takes <code>df</code> as read here${hasCsv(table) ? ", with CSV columns as text" : ""}. The whole
      job does the reading too.`,
  dbt: () => html`<code>QUALIFY</code> needs Databricks or a recent Spark: 4.3 has it, and 3.5 doesn't.`,
  merge: () => html`It takes <code>df</code> as read here, with CSV and JSON columns as text.`,
};

const isSqlForm = (form?: CodeForm): boolean => SQL_FORMS.some(([known]) => known === form);

@customElement("dp-export-code")
export class ExportCode extends Part {
  @property({ attribute: false }) result!: Result;
  @property({ attribute: false }) keyless = 0;

  readonly #code = new Loader(this, {
    inputs: () => {
      const { form = "rateAlert", source = "file" } = this.#choices;
      const [table, language, lacksRange] = [this.store.shown?.table, this.#language, this.#lacksRange];
      return table && !lacksRange
        ? [table, this.result, this.scene.audit, this.#task, language, form, source]
        : undefined;
    },
    load: ([table, result, { by, identities }, task, language, form, source], options) =>
      typeof task === "number"
        ? table.auditCodeReport({ by, keys: identities[task] }, language, { form, ...options })
        : result.codeReport(language, { form, source, ...options }),
  });

  get #task(): Task {
    return this.scene.export?.task ?? "deduplicate";
  }

  #set(change: ExportSettings): void {
    this.store.update({ export: { ...this.scene.export, ...change } });
  }

  /** Only the choices that the task has. */
  get #choices(): { language?: Language; form?: CodeForm; source?: StreamSource } {
    const { task = "deduplicate", language = "pyspark", form = "snippet", source = "file" } = this.scene.export ?? {};
    const { stream, expectedRate } = this.result.recipe;
    if (task === "rateAlert") return expectedRate?.per === "batch" ? { source } : {};
    if (task !== "deduplicate") return { language, form: isSqlForm(form) ? "snippet" : form };
    if (isSqlForm(form)) return { form };
    if (!stream) return { language, form };
    return form === "job" ? { form, source } : { form };
  }

  get #language(): Language {
    const { language = "pyspark", form } = this.#choices;
    return isSqlForm(form) ? "sql" : language;
  }

  get #lacksRange(): boolean {
    return this.#task === "rateAlert" && !this.result.recipe.expectedRate;
  }

  override render(): TemplateResult {
    const { language, form, source } = this.#choices;
    const tasks: Option<Task>[] = [
      ["deduplicate", "Deduplicate"],
      ...([0, 1] as const).map((at): Option<Task> => [at, `Audit by ${columnList(this.scene.audit.identities[at])}`]),
      ["rateAlert", "Rate alert"],
    ];
    const forms = this.#task === "deduplicate" ? [...FORMS, ...SQL_FORMS] : FORMS;
    const { value: code, current, error } = this.#code;
    return html`<section class="card stack">
      <h2>Code</h2>
      ${this.#task === "deduplicate" ? briefCaution(this.result, this.keyless, "code") : nothing}
      <div class="row spread">
        <div class="row">
          ${select("Task", tasks, this.#task, (task) => this.#set({ task }))}
          ${form ? select("Form", forms, form, (form) => this.#set({ form })) : nothing}
          ${language ? select("Language", LANGUAGES, language, (language) => this.#set({ language })) : nothing}
          ${source ? select("Source", SOURCES, source, (source) => this.#set({ source })) : nothing}
        </div>
        ${this.#buttons(this.#fileName, current?.text)}
      </div>
      ${this.#lacksRange ? this.#askForRange() : nothing} ${error ? this.#whyNot(error) : nothing}
      ${
        code
          ? html`${this.#exportNotice("your file", code.readsExport, "input")}
            ${this.#exportNotice("the processed ids", code.readsProcessedExport, "processed")}
            ${source === "file" ? this.#batchFiles() : nothing} ${this.#listing("Code", code.text)}
            ${form && NOTES[form] ? html`<p class="note">${NOTES[form](this.store.shown?.data.original)}</p>` : nothing}
            ${code.test ? this.#test(code.test) : nothing}`
          : nothing
      }
    </section>`;
  }

  #buttons(fileName: string, text?: string): TemplateResult {
    return html`<div class="row">
      <dp-export-copy .store=${this.store} .text=${text}></dp-export-copy>
      <button ?disabled=${!text} @click=${() => text && download(fileName, new Blob([text]))}>
        Download ${fileName}
      </button>
    </div>`;
  }

  #listing(label: string, text: string): TemplateResult {
    return html`<pre
      class="listing scrolls"
      tabindex="0"
      role="region"
      aria-label=${label}
      aria-busy=${this.#code.isLoading}
    ><code>${highlighted(text, this.#language)}</code></pre>`;
  }

  #test(text: string): TemplateResult {
    return html`<div class="row spread">
        <h2>Uniqueness test</h2>
        ${this.#buttons("deduplicated_is_unique.sql", this.#code.current?.test ?? undefined)}
      </div>
      ${this.#listing("Uniqueness test", text)}`;
  }

  /** A form that doesn't apply to this job is no failure, and trying again won't change it. */
  #whyNot(error: DedupError): TemplateResult {
    return error.code === "invalid-argument" || error.code === "unsupported-format"
      ? html`<p class="warning" role="status">${error.message}</p>`
      : inlineError(this.store, error, () => this.#code.retry());
  }

  get #fileName(): string {
    const { language, form } = this.#choices;
    if (form === "dbt") return "deduplicated.sql";
    if (form === "merge") return "merge.sql";
    if (language === "sql") return "job.sql";
    if (form === "snippet") return "snippet.py";
    if (typeof this.#task === "number") return "audit.py";
    return this.#task === "rateAlert" && this.result.recipe.expectedRate?.per !== "batch" ? "rate_alert.py" : "job.py";
  }

  #askForRange(): TemplateResult {
    const openCheck = (): void => this.store.update(withView(this.scene, "check"));
    return html`<p class="note">
      The alert needs the removal rate that you expect. ${link("Set it in Check", openCheck)}.
    </p>`;
  }

  #batchFiles(): TemplateResult {
    const save = (): Promise<void> => saveExport(this.store, this.result, { format: "batchFiles" });
    return html`<p class="note">
      This job reads one file for each micro-batch. To try it on this data, ${link("download the batch files", save)},
      which come with a job that replays them.
    </p>`;
  }

  #exportNotice(what: string, reason: string | null, rows: ExportRows): unknown {
    const save = (): Promise<void> => saveExport(this.store, this.result, { format: "csv", rows });
    return reason
      ? html`<p class="warning">
          This job reads a CSV export of ${what}, because ${reason}. ${link("Download that CSV", save)}.
        </p>`
      : nothing;
  }
}
