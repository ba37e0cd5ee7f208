// What a grid shows in a cell: the table's text, or a verdict.
import { html, nothing } from "lit";
import type { GridRow } from "../engine/index.js";
import { letter } from "../scene/words.js";
import { badge } from "./controls.js";

/** A column that stays in view at the right. */
export interface Pinned {
  title: string;
  width: number;
  /** Where the data needs the room: the title and the width. */
  narrow: [string, number];
  cell: (row: GridRow) => unknown;
}

/** The verdicts of code, which stand `withLines`, take more room. */
export function verdictColumns(titles: string[], withLines = -1): Pinned[] {
  return titles.map((title, index) => ({
    title,
    width: index === withLines ? 220 : 154,
    narrow: titles.length > 1 ? [letter(index), 30] : ["Kept?", 42],
    cell: ({ badges }) => badges[index] && html`<span title=${badges[index].label}>${badge(badges[index])}</span>`,
  }));
}

export function cellOf({ cells, differsFrom }: GridRow, column: number, hidden: number): unknown {
  const [text, from] = [cells[column], differsFrom[column] ?? null];
  if (text === undefined) return nothing;
  const shown = (text: string | null): unknown =>
    text === null
      ? html`<i class="null">null</i>`
      : text === ""
        ? html`<i class="null">""</i>`
        : text.replace(/\r?\n|\r/g, "↵");
  if (from === null)
    return html`<span class="text" title=${text ?? nothing}>${shown(text?.slice(hidden) ?? null)}</span>`;
  const same = from > hidden ? html`<span class="same">${shown(text?.slice(hidden, from) ?? null)}</span>` : nothing;
  return html`${same}<mark title=${text ?? nothing}>${shown(text?.slice(from) ?? null)}</mark>`;
}
