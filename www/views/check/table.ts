import { html, type TemplateResult } from "lit";

/** A table with a heading for each column, but for one whose heading is empty. Only text is put in a cell. */
export function figureTable(
  look: string,
  headings: (string | TemplateResult)[],
  lines: TemplateResult[],
): TemplateResult {
  return html`<table class="figures ${look}">
    <thead>
      <tr>
        ${headings.map((heading) => (typeof heading !== "string" ? heading : heading ? html`<th scope="col">${heading}</th>` : html`<td></td>`))}
      </tr>
    </thead>
    <tbody>
      ${lines}
    </tbody>
  </table>`;
}
