// A small table, as a problem or its feedback shows one.
import { html, nothing, type TemplateResult } from "lit";
import type { Counterexample, MarkedRows } from "../engine/index.js";
import { worded } from "../parts/controls.js";
import { count, counted } from "../scene/words.js";
import type { Excerpt } from "./tables.js";

type Cells = Excerpt["rows"][number];

interface Margins {
  /** What stands before a row, such as its number. */
  label?: (row: number) => string | number | undefined;
  /** In place of the number of rows. */
  note?: string;
}

const cell = (text: string | null): TemplateResult =>
  text === null ? html`<td class="null">null</td>` : html`<td>${text}</td>`;

export function smallTable(title: string, table: Excerpt, { label, note }: Margins = {}): TemplateResult {
  const { columns, rows, rowCount = rows.length } = table;
  const size = `${rows.length < rowCount ? `the first ${count(rows.length)} of ` : ""}${counted(rowCount, "row")}`;
  const line = (cells: Cells, at: number): TemplateResult =>
    html`<tr data-label=${label?.(at) ?? nothing}>
      ${label ? html`<td class="label">${label(at)}</td>` : nothing}${cells.map(cell)}
    </tr>`;
  return html`<div class="small-table">
    <p><strong>${title}</strong> <span class="note">${note ?? size}</span></p>
    <div class="scrolls" tabindex="0" role="group" aria-label=${title}>
      <table>
        <thead>
          <tr>
            ${label ? html`<td></td>` : nothing}${columns.map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(line)}
        </tbody>
      </table>
    </div>
  </div>`;
}

export const numbered: Margins = { label: (row) => row + 1 };

/** One table in which the wrong rows come first, each beside its likely counterpart. Unlike columns take two. */
export function comparison({ expected, actual }: { expected: MarkedRows; actual?: MarkedRows }): TemplateResult {
  if (!actual || actual.columns.join("\n") !== expected.columns.join("\n")) {
    const side = (title: string, table: MarkedRows, word: string): TemplateResult =>
      smallTable(title, table, { label: (row) => (table.unmatched.includes(row) ? word : undefined) });
    return html`<div class="tables">
      ${actual ? side("Your output", actual, "extra") : nothing}${side("Expected output", expected, "missing")}
    </div>`;
  }
  const labelled = ({ rows, unmatched }: MarkedRows, label: string): { label: string; cells: Cells }[] =>
    unmatched.map((row) => ({ label, cells: rows[row] ?? [] }));
  const wrong = [...labelled(actual, "extra"), ...labelled(expected, "missing")];
  const right = actual.rows.filter((_, row) => !actual.unmatched.includes(row));
  const lines = wrong.toSorted((a, b) => String(a.cells[0]).localeCompare(String(b.cells[0]), "en", { numeric: true }));
  return smallTable(
    "Your output",
    { columns: actual.columns, rows: [...lines.map(({ cells }) => cells), ...right] },
    {
      label: (row) => lines[row]?.label ?? "right",
      note: `${counted(actual.rows.length, "row")}, against ${count(expected.rows.length)} expected`,
    },
  );
}

/** The input, the output, and what the code did with each row. */
export function failingRows(smallest: Counterexample): TemplateResult {
  const reasons = smallest.tables.flatMap(({ reasons }) =>
    reasons.flatMap((reason, row) => (reason ? html`<p><strong>Row ${row + 1}:</strong> ${worded(reason)}</p>` : [])),
  );
  return html`<div class="tables">${smallest.tables.map((table) => smallTable(table.name, table, numbered))}</div>
    ${comparison(smallest)}
    <div class="fields">${reasons}</div>`;
}
