// Small charts. Each sits beside the same figures in words or a table, so none is the only way to read them.
import { html, nothing, svg, type TemplateResult } from "lit";

export interface Segment {
  value: number;
  /** A class that sets the colour. */
  look: string;
  label: string;
}

export function stackedBar(segments: Segment[], whole: number): TemplateResult {
  const piece = ({ value, look, label }: Segment): unknown =>
    value > 0 ? html`<div class=${look} title=${label} .style=${`width:${(100 * value) / whole}%`}></div>` : nothing;
  return html`<div class="stacked" aria-hidden="true">${segments.map(piece)}</div>`;
}

export function legend(segments: Omit<Segment, "value">[]): TemplateResult {
  return html`<p class="swatches note">
    ${segments.map(({ look, label }) => html`<span><i class=${look}></i>${label}</span>`)}
  </p>`;
}

interface ColumnChart {
  title: string;
  columns: Segment[];
  /** Labels under the first and the last column. */
  ends: [string, string];
  format: (value: number) => string;
  /** A range to shade. */
  band?: [number, number];
}

export function columnChart({ title, columns, ends, format, band }: ColumnChart): TemplateResult {
  const peak = columns.reduce((highest, column) => (column.value > highest.value ? column : highest));
  const top = Math.max(peak.value, band ? Math.min(band[1], 2 * Math.max(peak.value, band[0])) : 0) || 1;
  const y = (value: number): number => 100 - (100 * Math.min(value, top)) / top;
  const gap = columns.length > 100 ? 0 : columns.length > 12 ? 0.1 : 0.25;
  // A flagged zero must show too, so no column is quite flat.
  const column = ({ value, look, label }: Segment, at: number): TemplateResult =>
    svg`<rect class=${look} x=${at + gap} width=${1 - 2 * gap} y=${Math.min(y(value), look === "lost" ? 97 : 100)} height="100"><title>${label}</title></rect>`;
  return html`<figure class="columns">
    <figcaption>${title}${band ? html` <span class="note">· expected range shaded</span>` : nothing}</figcaption>
    <div class="axis note" aria-hidden="true"><span>${format(top)}</span><span>${format(0)}</span></div>
    <svg viewBox="0 0 ${columns.length} 100" preserveAspectRatio="none" role="img" aria-label="Highest: ${peak.label}">
      ${band && svg`<rect class="band" width=${columns.length} y=${y(band[1])} height=${Math.max(0.5, y(band[0]) - y(band[1]))} />`}
      ${columns.map(column)}
    </svg>
    <div class="ends note" aria-hidden="true">
      <span>${ends[0]}</span><span>${columns.length > 1 ? ends[1] : ""}</span>
    </div>
  </figure>`;
}
