// A window onto a grid of any size. It holds only the rows and columns in view.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import type { Grid, GridOverview, GridRow, Span } from "../engine/index.js";
import { decidingColumns, keysOf } from "../scene/settings.js";
import { titleOf, type ColumnNode } from "./column-tree.js";
import { inlineError } from "./controls.js";
import { cellOf, type Pinned } from "./grid-cells.js";
import { CHAR, GridColumns, type GridData, type Wanted } from "./grid-columns.js";
import css from "./grid.css?inline";
import { Loader } from "./loader.js";
import { Part, sheet } from "./part.js";
import { Width } from "./width.js";
import { count } from "../scene/words.js";

const ROW = 32;
/** The line above the headings that names the parents of paths. */
const PARENTS = 24;
/** Browsers cap an element's height, Firefox at 17 million pixels. Past this, a pixel stands for more. */
const TALLEST = 8_000_000;
/** Windows are fetched in blocks, so that most scrolling needs no call. */
const ROW_BLOCK = 32;
const COLUMN_BLOCK = 8;
const NARROW = 560;
/** Verdicts shrink to their shapes before they leave the data less than this, or than half the width. */
const LEAST_ROOM = 400;

@customElement("dp-grid")
export class GridView extends Part {
  static override css = sheet(css);

  @property({ attribute: false }) grid!: Grid;
  @property({ attribute: false }) data!: GridData;
  @property({ attribute: false }) pinned: Pinned[] = [];
  /** The columns that these rows are about, if not the Scene's key. */
  @property({ attribute: false }) keys?: string[];
  /** Its columns are marked and kept in view, and so is its first hit. */
  @property({ attribute: false }) overview?: GridOverview;
  /** The part of the grid to show. */
  @property({ attribute: false }) start = 0;
  @property({ attribute: false }) end?: number;
  @property({ attribute: false }) maxRows = 14;
  @property({ attribute: false }) label = "Rows";
  @property({ attribute: false }) grouped = false;
  /** Whether to keep the last row in view as `end` moves. */
  @property({ attribute: false }) followsEnd = false;
  /** What a click or the space bar does besides selecting. */
  @property({ attribute: false }) activate?: (row: number) => void;

  /** A tick box that stands before each row's number. */
  @property({ attribute: false }) leading?: (row: GridRow) => unknown;

  /** For rows that are not the input's, and so can't be the Scene's selected row. */
  @property({ attribute: false }) selection?: { row?: number; pick(row?: number): void };

  @state() private first = 0;
  @state() private left = 0;
  /** The columns that are shown whole, not as their members. */
  @state() private folded: string[] = [];
  @query(".grid") private scroller!: HTMLElement;

  #columns!: GridColumns;
  /** All that the columns' layout depends on, besides the data. */
  #laidOutFor = "";
  #placedAt = 0;
  /** Where the keyboard last went. The next key may come before that row has loaded. */
  #cursor?: number;
  readonly #width = new Width(this);

  readonly #window = new Loader(this, {
    inputs: () => [
      this.grid,
      ...toBlocks([this.start + this.first, this.start + this.first + this.#visible], this.#blocks.rows),
      ...toBlocks(this.#places, this.#blocks.columns),
      this.#columns,
    ],
    load: async ([grid, top, bottom, left, right, { first, order }], options) => ({
      top,
      columns: order.slice(left, right).map(({ index }) => index),
      rows: await grid.window([Math.min(top, grid.rowCount), bottom], [left, right], { first, ...options }),
    }),
    quiet: true,
  });

  /** A large table's cells come from disk, at the cost of a page for each column and each row that lies apart. */
  get #blocks(): { rows: number; columns: number } {
    const { isLarge, rowCount } = this.data.table;
    const isScattered = this.grouped || this.grid.rowCount < rowCount;
    return { rows: isLarge && isScattered ? 1 : ROW_BLOCK, columns: isLarge ? 1 : COLUMN_BLOCK };
  }

  get #rows(): number {
    return (this.end ?? this.grid.rowCount) - this.start;
  }

  get #visible(): number {
    return Math.min(this.#rows, this.maxRows);
  }

  get #scrollRange(): number {
    return Math.min((this.#rows - this.#visible) * ROW, TALLEST);
  }

  get #places(): Span {
    return this.#columns.between(this.left - 200, this.left + this.#width.value);
  }

  get #isNarrow(): boolean {
    const width = this.#width.value;
    const room = this.#fullPinned.reduce((room, column) => room - column.width, width - this.#numberWidth);
    return width < NARROW || room < Math.min(LEAST_ROOM, width / 2);
  }

  get #numberWidth(): number {
    return Math.max(44, count(this.data.table.rowCount).length * 8.6 + 16) + (this.leading ? 20 : 0);
  }

  get #fullPinned(): Pinned[] {
    // Verdicts name rows by their number.
    const extraDigits = Math.max(0, count(this.data.table.rowCount).length - 3);
    return this.pinned.map((column) => ({ ...column, width: column.width + extraDigits * CHAR }));
  }

  get #sizedPinned(): Pinned[] {
    return this.#isNarrow ? this.pinned.map((column) => ({ ...column, width: column.narrow[1] })) : this.#fullPinned;
  }

  /** What is left for the table's own columns. */
  get #room(): number {
    return this.#sizedPinned.reduce((room, { width }) => room - width, this.#width.value - this.#numberWidth - 1);
  }

  /** The key, what was searched, and what tells a key's rows apart: first the columns that decide among them. */
  get #wanted(): Wanted {
    const deciding = this.keys ?? this.#codeKeys ?? decidingColumns(this.scene);
    if (!this.overview) return { deciding, differing: [] };
    const { searchedColumns, differingColumns: differing } = this.overview;
    const keys = this.keys ?? [...this.#keys, ...(this.scene.businessKey ?? [])];
    const telling = deciding.filter((name) => differing.length === 0 || differing.includes(name));
    return { deciding: [...keys, ...searchedColumns, ...telling], differing };
  }

  override willUpdate(changed: Map<PropertyKey, unknown>): void {
    const firstHit = this.overview?.firstHit;
    const layout = [this.#isNarrow, this.#wanted, this.#room, this.folded] as const;
    if (changed.has("data") || JSON.stringify(layout) !== this.#laidOutFor) {
      this.#laidOutFor = JSON.stringify(layout);
      this.#columns = new GridColumns(this.data, ...layout);
    }
    const moved =
      changed.has("start") ||
      (changed.has("grid") && (changed.get("grid") as Grid | undefined)?.rowCount !== this.grid.rowCount);
    if (this.followsEnd && changed.has("end")) this.first = this.#rows;
    else if (changed.has("overview") && firstHit != null)
      this.first = firstHit < this.#visible ? 0 : firstHit - Math.floor(this.#visible / 2);
    else if (moved) this.first = 0;
    this.first = Math.max(0, Math.min(this.first, this.#rows - this.#visible));
  }

  override updated(changed: Map<PropertyKey, unknown>): void {
    // With the frame: reading a position any sooner makes the browser lay the page out twice.
    if (changed.has("first")) requestAnimationFrame(() => this.#placeScrollbar());
  }

  #placeScrollbar(): void {
    if (this.#rowAt(this.scroller.scrollTop) === this.first) return;
    this.scroller.scrollTop = (this.first / (this.#rows - this.#visible || 1)) * this.#scrollRange;
    this.#placedAt = this.scroller.scrollTop;
  }

  #rowAt(scrollTop: number): number {
    const range = this.scroller.scrollHeight - this.scroller.clientHeight;
    return range > 0 ? Math.round((scrollTop > range - 2 ? 1 : scrollTop / range) * (this.#rows - this.#visible)) : 0;
  }

  #onScroll(): void {
    this.left = this.scroller.scrollLeft;
    if (this.scroller.scrollTop !== this.#placedAt)
      this.first = this.#rowAt((this.#placedAt = this.scroller.scrollTop));
  }

  /** Where a pixel stands for many rows, the wheel still moves row by row. */
  #onWheel(event: WheelEvent): void {
    if (this.#scrollRange < TALLEST || event.ctrlKey || Math.abs(event.deltaX) >= Math.abs(event.deltaY)) return;
    event.preventDefault();
    this.first += Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / (event.deltaMode === 0 ? ROW : 1));
  }

  /** The last grid's rows stay until the next one's are in, so that typing doesn't make them blink. */
  #row(index: number): GridRow | undefined {
    const window = this.#window.value;
    return window?.rows[this.start + index - window.top];
  }

  get #codeKeys(): string[] | undefined {
    const outcome = this.store.shown?.outcomes[0];
    return outcome?.ran && outcome.recipe.keys;
  }

  get #keys(): string[] {
    return this.keys ?? this.#codeKeys ?? keysOf(this.scene);
  }

  get #selectedRow(): number | undefined {
    return this.selection ? this.selection.row : this.scene.selectedRow;
  }

  #select(row?: number): void {
    if (this.selection) this.selection.pick(row);
    else this.store.update({ selectedRow: row, selectedLine: undefined });
  }

  get #indices(): number[] {
    return Array.from({ length: this.#visible }, (_, offset) => this.first + offset);
  }

  get #selected(): number | undefined {
    return this.#indices.find(
      (index) => this.#selectedRow !== undefined && this.#row(index)?.row === this.#selectedRow,
    );
  }

  async #onKey(event: KeyboardEvent): Promise<void> {
    const { selectedRow } = this.scene;
    if (event.key === " " && this.activate && selectedRow !== undefined && event.target === this.scroller) {
      event.preventDefault();
      return this.activate(selectedRow);
    }
    const moves: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: this.#visible,
      PageUp: -this.#visible,
      End: Infinity,
      Home: -Infinity,
    };
    const move = moves[event.key];
    if (move === undefined || this.#rows === 0) return;
    event.preventDefault();
    event.stopPropagation();
    const from =
      this.#selected ??
      this.#indices.find((index) => index === this.#cursor) ??
      (move > 0 ? this.first - 1 : this.first + this.#visible);
    const index = (this.#cursor = Math.max(0, Math.min(from + move, this.#rows - 1)));
    this.first = Math.max(Math.min(this.first, index), index - this.#visible + 1);
    const row = this.#row(index) ?? (await this.grid.window([this.start + index, this.start + index + 1], [0, 0]))[0];
    if (index === this.#cursor) this.#select(row?.row);
  }

  override render(): TemplateResult {
    const [pinned, numberWidth, { order }] = [this.#sizedPinned, this.#numberWidth, this.#columns];
    const [from, to] = this.#places;
    const places = Array.from({ length: to - from }, (_, offset) => from + offset);
    const edge = (place: number): number => this.#columns.edge(place);
    const all = order.length;
    const totalWidth = this.#width.value - this.#room + edge(all);
    const [keys, loaded] = [this.#keys, this.#window.value?.columns ?? []];

    const cells = (
      role: string,
      number: unknown,
      cell: (column: ColumnNode, place: number) => unknown,
      last: (column: Pinned) => unknown,
    ): TemplateResult => html`
      <div
        class="number"
        role=${role}
        aria-colindex="1"
        .style=${`width:${numberWidth}px;margin-right:${edge(from)}px`}
      >
        ${number}
      </div>
      ${places.map((place) => html`<div role=${role} aria-colindex=${place + 2} .style=${`width:${edge(place + 1) - edge(place)}px`}>${cell(order[place] as ColumnNode, place)}</div>`)}
      <div class="gap" role="none"></div>
      <div class="pinned" role="none">
        ${pinned.map((column, at) => html`<div role=${role} aria-colindex=${all + at + 2} .style=${`width:${column.width}px`}>${last(column)}</div>`)}
      </div>
    `;
    const heading = (column: ColumnNode, place: number): TemplateResult => {
      const { name, label, origin, parent, members } = column;
      const startsGroup = parent && (place === from || order[place - 1]?.parent !== parent);
      const width = startsGroup && edge(this.#columns.endOfGroup(place)) - edge(place);
      const look = keys.includes(name) ? "key" : this.overview?.differingColumns.includes(name) ? "differs" : "";
      const tip = titleOf(column) + (look === "differs" ? ": differs within a key" : "");
      const title = html`<span title=${tip} data-origin=${origin} class=${look}>${label}</span>`;
      return html`${startsGroup ? html`<div class="parent" .style=${`width:${width}px`}>${this.#folder(parent, parent.name)}</div>` : nothing}${members.length > 0 && this.folded.includes(name) ? this.#folder(column, title) : title}`;
    };
    const line = (index: number): TemplateResult => {
      const row = this.#row(index);
      const isOfLine = row?.badges.some(({ line }) => line !== undefined && line === this.scene.selectedLine);
      const look = `grid-row ${isOfLine ? "of-line" : ""} ${row?.isHit ? "hit" : ""} ${row ? "" : "waiting"} ${this.grouped ? "grouped" : ""} ${row?.startsGroup ? "starts" : ""}`;
      const pick = (): void => {
        if (!row) return;
        this.#select(row.row);
        this.activate?.(row.row);
      };
      return html`<div
        role="row"
        id=${this.#rowId(index)}
        class=${look}
        aria-rowindex=${index + 2}
        aria-selected=${index === this.#selected}
        @click=${pick}
      >
        ${cells(
          "gridcell",
          row ? [this.leading?.(row), count(row.row + 1)] : "…",
          (column) => row && cellOf(row, loaded.indexOf(column.index), this.#columns.hiddenChars(column.index)),
          (column) => row && column.cell(row),
        )}
      </div>`;
    };
    const height = (this.#visible + 1) * ROW + (this.#columns.hasPaths ? PARENTS : 0);
    const scrollbar =
      totalWidth > this.#width.value ? (this.scroller?.offsetHeight ?? 0) - (this.scroller?.clientHeight ?? 0) : 0;
    const { error } = this.#window;
    return html`${error && inlineError(this.store, error, () => this.#window.retry())}
      <div
        class="grid ${this.#isNarrow ? "narrow" : ""} ${totalWidth - this.left > this.#width.value + 1 ? "goes-on" : ""}"
        role="grid"
        tabindex="0"
        aria-label=${this.label}
        aria-rowcount=${this.#rows + 1}
        aria-colcount=${all + pinned.length + 1}
        aria-busy=${this.#window.isLoading}
        aria-activedescendant=${this.#selected === undefined ? nothing : this.#rowId(this.#selected)}
        .style=${`--number:${numberWidth}px;${this.#scrollRange > 0 ? `height:${height + scrollbar}px` : ""}`}
        @scroll=${this.#onScroll}
        @wheel=${{ handleEvent: (event: WheelEvent) => this.#onWheel(event), passive: false }}
        @keydown=${this.#onKey}
      >
        <div role="none" .style=${`height:${height + this.#scrollRange}px;min-width:${totalWidth}px`}>
          <div class="grid-rows" role="rowgroup">
            <div class="grid-row head ${this.#columns.hasPaths ? "with-parents" : ""}" role="row" aria-rowindex="1">
              ${cells("columnheader", "Row", heading, ({ title, narrow }) => html`<span title=${title}>${this.#isNarrow ? narrow[0] : title}</span>`)}
            </div>
            ${this.#indices.map(line)}
          </div>
        </div>
      </div>`;
  }

  /** Switches between a column's members and its whole cells, which show what no member does, such as bad JSON. */
  #folder({ name }: ColumnNode, text: unknown): TemplateResult {
    const isFolded = this.folded.includes(name);
    const toggle = (): unknown =>
      (this.folded = isFolded ? this.folded.filter((other) => other !== name) : [...this.folded, name]);
    const title = isFolded ? `Show the fields of ${name}` : `Show ${name} as one column`;
    return html`<button class="folder" title=${title} aria-expanded=${!isFolded} @click=${toggle}>${text}</button>`;
  }

  readonly #id = `grid-${Math.random().toString(36).slice(2)}`;
  #rowId(index: number): string {
    return `${this.#id}-${index}`;
  }
}

function toBlocks([start, end]: Span, block: number): Span {
  if (block === 1) return [start, end];
  return [Math.max(0, Math.floor(start / block - 0.5) * block), Math.ceil(end / block + 0.5) * block];
}
