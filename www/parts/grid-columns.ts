// Which of a table's columns stands where in a grid, and how wide each is.
import type { Span } from "../engine/index.js";
import { columnNamed } from "../scene/settings.js";
import type { Data } from "../scene/sources.js";
import { columnTree, flattened, type ColumnNode } from "./column-tree.js";

export type GridData = Pick<Data, "table" | "guesses">;

export interface Wanted {
  deciding: string[];
  /** Of these, only those that are shown anyway: a parent differs wherever a member does. */
  differing: string[];
}

export const CHAR = 8.5;

/** A change log's `before` is mostly null, and would push the rows themselves out of view. */
function withAfterFirst(nodes: ColumnNode[]): ColumnNode[] {
  const at = nodes.findIndex(({ label }, at) => label === "before" && nodes[at + 1]?.label === "after");
  const [before, after] = [nodes[at], nodes[at + 1]];
  return before && after?.members.length ? nodes.toSpliced(at, 2, after, before) : nodes;
}

/** A column's index is its number in the table, and its place is its number in the grid. */
export class GridColumns {
  /** The columns that don't stand where the table has them, as a grid's window takes them. */
  readonly first: number[];
  /** By place. */
  readonly order: ColumnNode[];
  readonly hasPaths: boolean;
  /** By place: the column's left edge. Then the total width. */
  readonly #edges: number[];
  #hidesDates = false;

  /**
   * A column's members stand in its place, unless it is `folded`. The `wanted` columns come first if one of them
   * would lie outside the `room`, in pixels.
   */
  constructor(
    private readonly data: GridData,
    isNarrow: boolean,
    { deciding, differing }: Wanted,
    room: number,
    folded: string[],
  ) {
    const tree = columnTree(data.table);
    const all = flattened(tree);
    const unfolded = (node: ColumnNode): ColumnNode[] =>
      node.members.length === 0 || folded.includes(node.name) ? [node] : withAfterFirst(node.members).flatMap(unfolded);
    const usual = withAfterFirst(tree).flatMap(unfolded);
    const named = deciding.map((name) => columnNamed(data.table, name));
    const among = (nodes: ColumnNode[], names: (string | undefined)[]): ColumnNode[] => {
      const byName = new Map<unknown, ColumnNode>(nodes.map((node) => [node.name, node]));
      return names.flatMap((name) => byName.get(name) ?? []);
    };
    // A time that decides nothing is wide, and says less about a row than a status or an amount does.
    const isTime = ({ index }: ColumnNode): number => Number(data.guesses[index]?.mostly === "time");
    const telling = among(usual, differing).sort((a, b) => isTime(a) - isTime(b));
    const wanted = [...new Set([...among(all, named), ...telling])];
    this.#hidesDates = isNarrow || (this.#edgesOf(wanted).at(-1) as number) > room;
    const usualEdges = this.#edgesOf(usual);
    const isInView = (place: number): boolean => (usualEdges[place + 1] as number) <= room;
    const isAtFront = (place: number): boolean => place < wanted.length;
    const places = wanted.map((node) => usual.indexOf(node));
    const stay = !places.includes(-1) && [isInView, isAtFront].some((test) => places.every(test));
    this.order = [...new Set([...(stay ? [] : wanted), ...usual])];
    this.first = (all.length > data.table.columns.length ? this.order : stay ? [] : wanted).map(({ index }) => index);
    this.hasPaths = all.length > tree.length;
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

  /** The place after the last of the neighbours that have the same parent. */
  endOfGroup(place: number): number {
    const { parent } = this.order[place] as ColumnNode;
    const end = this.order.findIndex((node, at) => at > place && node.parent !== parent);
    return end < 0 ? this.order.length : end;
  }

  /** Where room is short, a date that all of a column's cells share would push their times out of view. */
  hiddenChars(index: number): number {
    return this.#hidesDates && this.data.guesses[index]?.isOneDay ? "2024-03-01 ".length : 0;
  }

  #edgesOf(order: ColumnNode[]): number[] {
    let edge = 0;
    const isAlone = (at: number): boolean =>
      [at - 1, at + 1].every((next) => order[next]?.parent !== order[at]?.parent);
    return [0, ...order.map((node, at) => (edge += this.#widthOf(node, isAlone(at))))];
  }

  /** A member with no sibling beside it needs room for its parent's name too. */
  #widthOf({ index, label, origin, parent, members }: ColumnNode, isAlone: boolean): number {
    const marks = origin === "computed" || members.length > 0 ? 2 : 0;
    const heading = Math.max(label.length + marks, isAlone ? (parent?.name.length ?? 0) + 1 : 0) * 0.95;
    const cells = (this.data.guesses[index]?.width ?? 0) - this.hiddenChars(index);
    return Math.ceil(Math.min(Math.max(heading, cells, 4), 40) * CHAR) + 16;
  }
}
