// Which of a table's columns stands where in a grid, and how wide each is.
import type { Span } from "../engine/index.js";
import { columnNamed } from "../scene/settings.js";
import type { Data } from "../scene/sources.js";

export const CHAR = 8.5;

/** A column's index is its number in the table, and its place is its number in the grid. */
export class GridColumns {
  /** The columns that were moved to the front. */
  readonly first: number[];
  /** By place: the column's index. */
  readonly order: number[];
  /** By place: the column's left edge. Then the total width. */
  readonly #edges: number[];
  #hidesDates = false;

  /** The `deciding` columns come first if one of them would lie outside the `room`, in pixels. */
  constructor(
    private readonly data: Data,
    isNarrow: boolean,
    deciding: string[],
    room: number,
  ) {
    const names = data.table.allColumns.map(({ name }) => name);
    const find = (name: string): number => names.indexOf(columnNamed(data.table, name));
    const wanted = new Set(deciding.map(find).filter((index) => index >= 0));
    this.#hidesDates = isNarrow || (this.#edgesOf([...wanted]).at(-1) as number) > room;
    const inFileOrder = this.#edgesOf([...names.keys()]);
    const isInView = (index: number): boolean => (inFileOrder[index + 1] as number) <= room;
    const isAtFront = (index: number): boolean => index < wanted.size;
    this.first = [isInView, isAtFront].some((test) => [...wanted].every(test)) ? [] : [...wanted];
    this.order = [...new Set([...this.first, ...names.keys()])];
    this.#edges = this.#edgesOf(this.order);
  }

  edge(place: number): number {
    return this.#edges[place] as number;
  }

  /** The places between two horizontal positions. */
  between(left: number, right: number): Span {
    const after = (x: number): number => this.#edges.findLastIndex((edge) => edge <= x);
    return [Math.max(0, after(left)), Math.min(this.order.length, after(right) + 1)];
  }

  /** Where room is short, a date that all of a column's cells share would push their times out of view. */
  hiddenChars(index: number): number {
    return this.#hidesDates && this.data.guesses[index]?.isOneDay ? "2024-03-01 ".length : 0;
  }

  #edgesOf(order: number[]): number[] {
    let edge = 0;
    return [0, ...order.map((index) => (edge += this.#widthOf(index)))];
  }

  #widthOf(index: number): number {
    const heading = (this.data.table.allColumns[index]?.name.length ?? 0) * 0.95;
    const cells = (this.data.guesses[index]?.width ?? 0) - this.hiddenChars(index);
    return Math.ceil(Math.min(Math.max(heading, cells, 4), 40) * CHAR) + 16;
  }
}
