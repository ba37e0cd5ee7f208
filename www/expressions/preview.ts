// An expression's values in the first rows, beside the cells that it reads.
import { html, type TemplateResult } from "lit";
import type { Preview } from "../engine/index.js";
import { count } from "../scene/words.js";

const cell = (text: string | null): unknown => (text === null ? html`<span class="null">null</span>` : text);

export function previewTable({ columns, rows }: Preview, heading: string): TemplateResult {
  return html`<div class="scrolls" role="region" aria-label="Preview" tabindex="0">
    <table>
      <thead>
        <tr>
          <th>Row</th>
          ${columns.map((name) => html`<th>${name}</th>`)}
          <th class="answer">${heading}</th>
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          ({ row, cells, value }) =>
            html`<tr>
              <th scope="row" class="note">${count(row + 1)}</th>
              ${cells.map((text) => html`<td>${cell(text)}</td>`)}
              <td class="answer">${cell(value)}</td>
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}
