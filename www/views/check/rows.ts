// The rows behind a number. One set is open at a time, and the Scene remembers which.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { ListEntry, Report, RowSet } from "../../engine/index.js";
import { inlineError } from "../../parts/controls.js";
import { verdictColumns } from "../../parts/grid-cells.js";
import "../../parts/grid.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import "../../parts/why.js";
import { counted, nameOf } from "../../scene/words.js";
import type { Data } from "../../scene/sources.js";
import type { Store } from "../../scene/store.js";
import { checked, setCheck } from "./state.js";

/** A report, and the table that its rows are in. */
export interface Scope<Entry extends ListEntry = ListEntry> {
  store: Store;
  report: Report<Entry>;
  data: Data;
  /** If not the Scene's. */
  keys?: string[];
}

const isOpen = (store: Store, id: string): boolean => store.scene.check?.open === id;

/** One of a list's worst keys goes by its place among them, and any other by its rows. Neither quotes a cell. */
export function keyId(rows: RowSet, worst: RowSet[]): string {
  return worst.includes(rows) ? `key ${worst.indexOf(rows)}` : `rows ${rows}`;
}

/** The entries in view, and those others of which one may have been opened. */
export function withOthers<Entry>(entries: Entry[], others: Entry[], idOf: (entry: Entry) => string): Entry[] {
  return [...new Map([...others, ...entries].map((entry) => [idOf(entry), entry])).values()];
}

export function opener(store: Store, id: string, label: unknown, look = "link"): TemplateResult {
  const toggle = (): void => setCheck(store, { open: isOpen(store, id) ? undefined : id });
  return html`<button class=${look} aria-expanded=${isOpen(store, id)} @click=${toggle}>${label}</button>`;
}

export function openedRows({ store, report, data, keys }: Scope, id: string, rows: RowSet, label: string): unknown {
  if (!isOpen(store, id)) return nothing;
  return html`<dp-check-rows
    .store=${store}
    .report=${report}
    .data=${data}
    .keys=${keys}
    .rows=${rows}
    .label=${label}
  ></dp-check-rows>`;
}

@customElement("dp-check-rows")
export class Rows extends Part {
  @property({ attribute: false }) report!: Report;
  @property({ attribute: false }) data!: Data;
  @property({ attribute: false }) keys?: string[];
  @property({ attribute: false }) rows!: RowSet;
  @property({ attribute: false }) label = "";

  readonly #grid = new Loader(this, {
    inputs: () => [this.report, this.rows, this.data],
    load: async ([report, rows, data], options) => {
      const grid = await report.grid(rows, options);
      const [first] = await grid.window([0, 1], [0, 0], options);
      const job = first?.badges.length ? checked(this.store) : undefined;
      return {
        grid,
        overview: await grid.overview(options),
        data,
        grouped: first?.startsGroup,
        pinned: verdictColumns(job ? [nameOf(job)] : [], job?.ran && 0),
      };
    },
    dispose: ({ grid }) => grid.close(),
  });

  #isRevealed = false;

  /** Rows that the user asks for may open below a long table. Those that a lesson or a link opens move nothing. */
  override updated(): void {
    if (this.#isRevealed || !this.#grid.value) return;
    this.#isRevealed = true;
    if (this.closest("dp-check")?.querySelector("[aria-expanded=true]:focus"))
      requestAnimationFrame(() => this.scrollIntoView({ block: "nearest" }));
  }

  override render(): unknown {
    const { value, error } = this.#grid;
    if (error) return inlineError(this.store, error, () => this.#grid.retry());
    if (!value) return nothing;
    return html`<dp-grid
        .store=${this.store}
        .grid=${value.grid}
        .overview=${value.overview}
        .data=${value.data}
        .keys=${this.keys}
        .pinned=${value.pinned}
        .grouped=${value.grouped}
        .maxRows=${10}
        .label=${this.label}
      ></dp-grid>
      <p class="note" role="status">${this.label}: ${counted(value.grid.rowCount, "row")}</p>
      ${value.pinned.length > 0 ? html`<dp-why .store=${this.store}></dp-why>` : nothing}`;
  }
}
