// Which rows to download and in which format, with one button. The format is at first the one that came in.
import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { CodeRun, ExportFormat, ExportOptions, ExportRows, Result, Table } from "../engine/index.js";
import { checkbox, link, select, type Option } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import { readsProcessed } from "../scene/strategies.js";
import { count, counted } from "../scene/words.js";
import { cautions, setAsideCaution } from "./export-cautions.js";
import { saveExport, saveOutput } from "./export-files.js";
import { formatOf, FORMATS, hasCsv, type RowFormat } from "./export-formats.js";

type Rows = ExportRows | "output";

@customElement("dp-export-rows")
export class ExportRowsForm extends Part {
  @property({ attribute: false }) result!: Result;
  /** The user's code, if that is the job. */
  @property({ attribute: false }) run?: CodeRun;
  @property({ attribute: false }) keyless = 0;
  /** The choice holds for the table that it was made for. */
  @state() private chosen?: { format: RowFormat; table?: Table };
  @state() private wantsComputed = false;

  readonly #formulas = new Loader(this, {
    inputs: () => {
      const rows = this.#rows;
      const { format, computed, delimiter } = this.#file;
      return format === "csv" && rows !== "output" ? [this.result, rows, computed, delimiter] : undefined;
    },
    load: ([result, rows, computed, delimiter], options) =>
      result.formulaCells(rows, { computed, delimiter, ...options }),
  });

  get #table(): Table | undefined {
    return this.store.shown?.data.original;
  }

  get #rows(): Rows {
    const { rows } = this.scene.export ?? {};
    const isOffered = rows !== "ids" || readsProcessed(this.result.recipe);
    return (isOffered ? rows : undefined) ?? (this.run ? "output" : "kept");
  }

  get #offersComputed(): boolean {
    return !this.run && this.#rows !== "ids" && Object.keys(this.result.recipe.computed ?? {}).length > 0;
  }

  get #file(): ExportOptions & { format: RowFormat } {
    const { format, delimiter } = formatOf(this.#table);
    const chosen = this.chosen?.table === this.#table ? this.chosen?.format : undefined;
    return { format: chosen ?? format, delimiter, computed: this.#offersComputed && this.wantsComputed };
  }

  override render(): unknown {
    const [rows, { format }] = [this.#rows, this.#file];
    const formats = Object.entries(FORMATS).map(([format, { name }]) => [format as RowFormat, name] as const);
    const chooseRows = (rows: Rows): void =>
      this.store.update({ export: { ...this.scene.export, rows: rows === "output" ? undefined : rows } });
    return html`<div class="stack">
      ${rows === "all" ? nothing : cautions(this.store, this.result, this.keyless)} ${setAsideCaution(this.store)}
      <div class="row">
        ${select("Rows to export", this.#choices(), rows, chooseRows)}
        ${select("File format", formats, format, (format) => (this.chosen = { format, table: this.#table }))}
        <button class="primary" @click=${() => this.#download()}>Download ${FORMATS[format].name}</button>
      </div>
      ${this.#offersComputed ? checkbox("Include computed columns", this.wantsComputed, (wants) => (this.wantsComputed = wants)) : nothing}
      ${this.#remark()}
    </div>`;
  }

  #choices(): Option<Rows>[] {
    const { rows: total, kept } = this.result.summary;
    const noun = this.run ? "input rows" : "rows";
    const choices: Option<Rows>[] = [
      ["kept", `Kept ${noun} (${count(kept)})`],
      ["dropped", `Dropped ${noun} (${count(total - kept)})`],
      ["all", `All ${noun}, with verdicts (${count(total)})`],
    ];
    if (this.run) choices.unshift(["output", "Your code's output"]);
    if (readsProcessed(this.result.recipe)) choices.push(["ids", "Updated list of ids"]);
    return choices;
  }

  #remark(): unknown {
    const [rows, { format }, formulas] = [this.#rows, this.#file, this.#formulas.current];
    const exactCsv = html`For a program, ${link("download the exact CSV", () => this.#save("csv"))}.`;
    if (formulas)
      return html`<p class="warning">
        ${counted(formulas, "cell")} would run as ${formulas === 1 ? "a formula" : "formulas"} in a spreadsheet, so the
        CSV puts an apostrophe before ${formulas === 1 ? "it" : "each"}. ${exactCsv}
      </p>`;
    if (format === "csv" && rows === "output")
      return html`<p class="note">Text that a spreadsheet would run as a formula gets an apostrophe. ${exactCsv}</p>`;
    const hasTwoSheets = format === "xlsx" && rows === "kept";
    return html`<p class="note">
      ${hasTwoSheets ? "A second sheet has the dropped rows, with their reasons." : nothing} ${FORMATS[format].note}
      ${format === "parquet" && hasCsv(this.#table) ? "A CSV file's text stays text." : nothing}
    </p>`;
  }

  async #download(): Promise<void> {
    const { format } = this.#file;
    return this.#save(format === "csv" && (await this.#mayHaveFormulas()) ? "spreadsheetCsv" : format);
  }

  /** A click may come before the count is in. */
  async #mayHaveFormulas(): Promise<boolean> {
    const [rows, { computed, delimiter }] = [this.#rows, this.#file];
    if (rows === "output") return true;
    const count = (): Promise<number> => this.result.formulaCells(rows, { computed, delimiter }).catch(() => 1);
    return (this.#formulas.current ?? (await count())) > 0;
  }

  async #save(format: ExportFormat): Promise<void> {
    const [rows, file] = [this.#rows, { ...this.#file, format }];
    if (rows !== "output") await saveExport(this.store, this.result, { ...file, rows });
    else if (this.run) await saveOutput(this.store, this.run, file);
  }
}
