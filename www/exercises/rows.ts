// A small table, as a problem or its feedback shows one.
import { html, nothing, type TemplateResult } from "lit";
import { count, counted } from "../scene/words.js";
import type { Excerpt } from "./tables.js";

interface Margins {
  /** What stands before a row, such as its number. */
  label?: (row: number) => unknown;
  /** The rows that are wrong. */
  flagged?: number[];
}

const cell = (text: string | null): TemplateResult =>
  text === null ? html`<td class="null">null</td>` : html`<td>${text}</td>`;

export function smallTable(title: string, table: Excerpt, { label, flagged }: Margins = {}): TemplateResult {
  const { columns, rows, rowCount = rows.length } = table;
  const size = `${rows.length < rowCount ? `the first ${count(rows.length)} of ` : ""}${counted(rowCount, "row")}`;
  const line = (cells: Excerpt["rows"][number], at: number): TemplateResult =>
    html`<tr class=${flagged?.includes(at) ? "flagged" : nothing}>
      ${label ? html`<td class="label">${label(at)}</td>` : nothing}${cells.map(cell)}
    </tr>`;
  return html`<div class="small-table">
    <p><strong>${title}</strong> <span class="note">${size}</span></p>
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
