import { html, type TemplateResult } from "lit";

/** A table with a heading for each column, but for one whose heading is empty. */
export function figureTable(look: string, headings: string[], lines: TemplateResult[]): TemplateResult {
  return html`<table class="figures ${look}">
    <thead>
      <tr>
        ${headings.map((heading) => (heading ? html`<th scope="col">${heading}</th>` : html`<td></td>`))}
      </tr>
    </thead>
    <tbody>
      ${lines}
    </tbody>
  </table>`;
}
