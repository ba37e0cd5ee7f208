// The ways to read an open file otherwise. Each file of a drop has its own.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { CsvReport, ReadOptions, ReadReport, WorkbookReport } from "../engine/index.js";
import { checkbox, link, numberField, selectField, type Option } from "../parts/controls.js";
import { Part } from "../parts/part.js";
import { DELIMITERS, ENCODINGS, withReading } from "../parts/reading.js";
import { sourceAt, withSource, type SourceName } from "../scene/scene.js";
import type { Store } from "../scene/store.js";
import { count, counted } from "../scene/words.js";
import { isLoose } from "../share/picked.js";

type Change = (change: ReadOptions) => void;

/** Of more, a file is listed only once a question has given it options of its own. */
const FILES_LISTED = 100;

/** What was said of one sheet doesn't hold for another. */
const NEW_SHEET: ReadOptions = {
  skipLines: undefined,
  header: undefined,
  headerLines: undefined,
  footerLines: undefined,
  keepNotes: undefined,
  emptyFormulas: undefined,
};

/** Without a `change`, everything is detected afresh. */
export function readAgain(store: Store, which: SourceName, change?: ReadOptions, file?: string): void {
  const source = sourceAt(store.scene, which);
  const read = change && withReading(source?.read, change, file);
  if (source) store.show(withSource(store.scene, which, { ...source, read, changes: undefined }), { fit: true });
}

@customElement("dp-read-options")
export class ReadOptionsForm extends Part {
  @property({ attribute: false }) which: SourceName = "data";
  /** Those of text, and workbooks. */
  @property({ attribute: false }) files: ReadReport[] = [];
  @property({ type: Boolean }) isOneOfMany = false;
  /** A file's name, or null for them all. */
  @state() private picked?: string | null;

  override render(): unknown {
    const { store, which, files } = this;
    const source = sourceAt(store.scene, which);
    const listed = files.filter(({ name }, at) => at < FILES_LISTED || source?.read?.files?.[name]);
    const picked = listed.find(({ name }) => name === this.picked);
    const report = picked ?? files[0];
    if (!source || !report) return nothing;
    // One job wrote a folder's files, so they are alike.
    const isForAll = !this.isOneOfMany || this.picked === null || (!picked && !isLoose(report));
    const file = isForAll ? undefined : report.name;
    const read = { ...source.read, ...(file !== undefined && source.read?.files?.[file]) };
    const set = (change: ReadOptions): void => readAgain(store, which, change, file);
    const names: Option<string | null>[] = [
      ...listed.map(({ name }): Option<string> => [name, name]),
      [null, "Every file"],
    ];
    const { csv, workbook, encoding, sheet } = report;
    const sheets = workbook?.sheets.map((name): Option<string> => [name, name]) ?? [];
    const sheetField =
      sheets.length > 1 ? selectField("Sheet", sheets, sheet ?? "", (sheet) => set({ ...NEW_SHEET, sheet })) : nothing;
    const bounds = csv ?? workbook;
    return html`${roundedNumbers(files)}
      ${read.emptyFormulas ? html`<p class="warning">Formulas without a saved value are read as empty cells.</p>` : nothing}
      ${this.isOneOfMany || sheets.length < 2 ? nothing : html`<div class="fields">${sheetField}</div>`}
      <details>
        <summary>Change how it is read</summary>
        <div class="fields">
          ${this.isOneOfMany ? [selectField("File", names, file ?? null, (name) => (this.picked = name)), sheetField] : nothing}
          ${encoding ? selectField("Encoding", ENCODINGS, encoding.toLowerCase(), (encoding) => set({ encoding })) : nothing}
          ${csv ? selectField("Separator", DELIMITERS, csv.delimiter, (delimiter) => set({ delimiter })) : nothing}
          ${bounds ? boundsFields(bounds, read, set) : nothing} ${csv ? dialectFields(csv, read, set) : nothing}
          ${checkbox("Set bad rows aside", read.badRows === "setAside", (on) => set({ badRows: on ? "setAside" : "error" }))}
          ${source.read ? link("Detect again", () => readAgain(store, which)) : nothing}
        </div>
      </details>`;
  }
}

function roundedNumbers(files: ReadReport[]): unknown {
  const rounded = files.flatMap(({ workbook }) => workbook?.roundedNumbers ?? []).filter((lines) => lines.count > 0);
  const [first] = rounded[0]?.first ?? [];
  if (first === undefined) return nothing;
  const rows = rounded.reduce((sum, lines) => sum + lines.count, 0);
  return html`<p class="warning">
    The workbook was saved without the last digits of a long number in ${counted(rows, "row")}, first on line
    ${count(first)}. Different ids may look the same: save them as text.
  </p>`;
}

function boundsFields(bounds: CsvReport | WorkbookReport, read: ReadOptions, set: Change): TemplateResult {
  return html`${numberField("Lines above the table", bounds.skipLines, 0, (skipLines) => set({ skipLines }))}
  ${bounds.header ? numberField("Lines of header", read.headerLines ?? 1, 1, (headerLines) => set({ headerLines })) : nothing}
  ${numberField("Lines below the table", bounds.footerLines, 0, (footerLines) => set({ footerLines }))}
  ${checkbox("The first line is a header", bounds.header, (header) => set({ header }))}
  ${bounds.notes || read.keepNotes ? checkbox("Read comments, totals and footers as rows", read.keepNotes ?? false, (keepNotes) => set({ keepNotes, footerLines: undefined })) : nothing}`;
}

function dialectFields(csv: CsvReport, read: ReadOptions, set: Change): TemplateResult {
  return html`${checkbox("Add columns for longer rows", read.widen ?? false, (widen) => set({ widen }))}
  ${checkbox("Drop a space after each separator", csv.spaceAfterDelimiter, (spaceAfterDelimiter) => set({ spaceAfterDelimiter }))}
  ${checkbox('Quotes are escaped as \\"', csv.backslashEscapes, (backslashEscapes) => set({ backslashEscapes }))}`;
}
