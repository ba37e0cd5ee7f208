// Batch strategies side by side, with a verdict from each for every row.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { hasCode } from "../engine/error.js";
import type { CallOptions, Grid, Result, RowFilter, Summary, Table } from "../engine/index.js";
import { checkbox, inlineError, link, marked, select, type Option } from "../parts/controls.js";
import { verdictColumns } from "../parts/grid-cells.js";
import "../parts/grid.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import "../parts/why.js";
import { count, counted, titlesOf } from "../scene/words.js";
import { compared } from "../scene/outcomes.js";
import { ALL_INPUT, languageShown } from "../scene/code.js";
import type { RowChoice } from "../scene/scene.js";
import { keysOf } from "../scene/settings.js";
import { searchBox, searchOffers } from "./compare-search.js";
import { setFilter, tally } from "./compare-tally.js";

/** A table of up to this many rows can be taken in whole. */
const FEW_ROWS = 20;

const SHAPE_NAMES = [
  ["kept", "kept"],
  ["arbitrary", "arbitrary"],
  ["duplicate", "dropped"],
  ["leaked", "leaked duplicate"],
  ["processed", "processed"],
  ["filtered", "filtered"],
  ["deleted", "deleted"],
] as const;

const MAIN_FILTERS: Option<RowFilter>[] = [
  ["all", "All rows"],
  ["repeated", "Repeated keys"],
  ["disagree", "Strategies disagree"],
];
const MORE_FILTERS: Option<RowFilter>[] = [
  ["kept", "Kept by any"],
  ["dropped", "Dropped by any"],
  ["arbitrary", "Arbitrary"],
  ["problems", "Leaked or lost"],
  ["filtered", "Filtered out"],
  ["deleted", "Deleted"],
];

/** Verdicts that only some recipes can give are offered only where a row has them. */
const COUNTED_IN: Record<string, keyof Summary> = {
  filtered: "filtered",
  deleted: "deleted",
  processed: "processed",
  leaked: "leakedRows",
};

function isAbsent(verdict: string, results: Result[]): boolean {
  const tally = COUNTED_IN[verdict];
  return tally !== undefined && results.every(({ summary }) => summary[tally] === 0);
}

/** The rows that are chosen, and the filter that gave them. */
async function chosenRows(
  table: Table,
  results: Result[],
  { filter, grouped, search, query, line, opensOnRepeats }: RowChoice,
  options: CallOptions,
): Promise<{ grid: Grid; filter: RowFilter }> {
  const open = async (filter: RowFilter): Promise<{ grid: Grid; filter: RowFilter }> => ({
    grid: await table.grid(results, { filter, search, query, line, order: grouped ? "key" : "file" }, options),
    filter,
  });
  const isUnchosen = filter === "all" && !search && !query && line === undefined;
  if (opensOnRepeats && isUnchosen && table.rowCount > FEW_ROWS) {
    const repeats = await open("repeated");
    if (repeats.grid.rowCount > 0 && repeats.grid.rowCount < table.rowCount) return repeats;
    await repeats.grid.close();
  }
  return open(filter);
}

/** The question stays once it is answered, so that the other answers are still one click away. */
const asked = new WeakSet<Table>();

@customElement("dp-compare")
export class Compare extends Part {
  readonly #rows = new Loader(this, {
    inputs: () => (this.store.shown && !this.#showsOutput ? [this.store.shown, this.scene.rows] : undefined),
    load: async ([shown, rows], options) => {
      const outcomes = compared(shown);
      const { run, input } = outcomes[0]?.ran ?? {};
      const pinned = verdictColumns(titlesOf(outcomes), run && 0);
      if (run && input && rows.finding !== undefined) {
        const grid = await run.findingRows(rows.finding, options);
        const overview = await grid.overview(options);
        return { grid, overview, pinned: pinned.slice(0, 1), data: input, grouped: true };
      }
      const data = input && outcomes.length === 1 ? input : shown.data;
      const results = outcomes.flatMap(({ result }) => result ?? []);
      const { grid, filter } = await chosenRows(data.table, results, { ...rows, line: run && rows.line }, options);
      // All rows as they come keep the file's own order of columns.
      const isNarrowed = filter !== "all" || rows.query || rows.search || rows.opensOnRepeats;
      const overview = isNarrowed ? await grid.overview(options) : undefined;
      return { grid, filter, overview, pinned, data, grouped: rows.grouped && results.length > 0 };
    },
    dispose: ({ grid }) => grid.close(),
  });

  readonly #question = new Loader(this, {
    inputs: () => {
      const data = this.store.shown?.data.stored;
      if (data && (this.scene.keyIsGuessed || compared(this.store.shown)[0]?.lacksKey) && !this.store.isStale)
        asked.add(data);
      // An embed that hides the settings offers no choice of key.
      return data && asked.has(data) && !languageShown(this.scene) && this.closest('[data-shows~="settings"]')
        ? []
        : undefined;
    },
    load: () => import("./question.js"),
    quiet: true,
  });

  get #showsOutput(): boolean {
    return Boolean(this.scene.rows.showsOutput && compared(this.store.shown)[0]?.ran);
  }

  #choice?: string;

  /** On a narrow screen, the rows that were asked for beside the code are far below it. */
  override updated(): void {
    const { line, finding } = this.scene.rows;
    const [before, choice] = [this.#choice, [line, finding].join()];
    this.#choice = choice;
    const isAsked = before !== undefined && before !== choice && (line ?? finding) !== undefined;
    if (isAsked && this.getBoundingClientRect().top > innerHeight / 2) this.scrollIntoView({ block: "center" });
  }

  override render(): TemplateResult {
    const { value: canAsk, error, isLoading } = this.#question;
    const outcomes = compared(this.store.shown);
    const isCodeAlone = outcomes.every(({ ran }) => ran);
    const rows = html`<section class="card stack" aria-label="Rows">${this.#toolbar()} ${this.#grid()}</section>
      ${outcomes.length === 0 && this.scene.code ? html`<p class="card note">Each row gets its verdict once your code runs.</p>` : html`<dp-why .store=${this.store} .isOfCompare=${true}></dp-why>`}`;
    return html`<div class="stack">
      ${canAsk || isLoading ? html`<dp-question .store=${this.store} aria-busy=${isLoading}></dp-question>` : error && inlineError(this.store, error, () => this.#question.retry())}
      ${isCodeAlone || (canAsk && outcomes[0]?.lacksKey) ? nothing : html`<div class="tallies" data-figure>${outcomes.map((outcome) => tally(this.store, outcome))}</div>`}
      ${outcomes[0]?.ran ? html`<dp-code-bar .store=${this.store}></dp-code-bar>` : nothing}
      ${this.#showsOutput ? html`<dp-code-output .store=${this.store}></dp-code-output>` : rows}
    </div>`;
  }

  /** The key's columns, which the search box offers. */
  get #keys(): string[] {
    const [leader] = compared(this.store.shown);
    return (leader?.ran ? leader.recipe.keys : keysOf(this.scene)) ?? [];
  }

  #toolbar(): TemplateResult {
    const { store } = this;
    const { grouped, line, finding, opensOnRepeats } = this.scene.rows;
    const filter = (opensOnRepeats && this.#rows.value?.filter) || this.scene.rows.filter;
    const outcomes = compared(this.store.shown);
    if (outcomes[0]?.ran && (line ?? finding) !== undefined) {
      const showAll = (): void =>
        store.update({
          rows: { ...this.scene.rows, ...ALL_INPUT, opensOnRepeats: undefined },
          selectedLine: undefined,
        });
      return html`<div class="row spread">
        <strong>The rows ${line === undefined ? "of this finding" : `that line ${line} drops`}</strong>
        <button @click=${showAll}>Show all rows</button>
      </div>`;
    }
    const isAlone = outcomes.length < 2;
    const main = MAIN_FILTERS.filter(([value]) => value === filter || !(isAlone && value === "disagree"));
    const more = MORE_FILTERS.filter(
      ([value]) => value === filter || !isAbsent(value, this.store.shown?.results ?? []),
    );
    const finds =
      this.store.shown?.table.isLarge && outcomes.some(({ result }) => result) ? "Find a key" : "Find a value";
    const other = more.some(([value]) => value === filter) ? filter : "all";
    return html`<div class="row spread toolbar" data-control="filters">
      <div class="row" role="group" aria-label="Filter">
        ${main.map(([value, label]) => html`<button aria-pressed=${value === filter} @click=${() => setFilter(store, value)}>${label}</button>`)}
        ${select<RowFilter>("More filters", [["all", "More…"], ...more], other, (filter) => setFilter(store, filter))}
      </div>
      <div class="row">
        ${checkbox("Group by key", grouped, (grouped) => store.update({ rows: { ...this.scene.rows, grouped } }))}
        ${searchBox(store, finds, this.#keys)}
      </div>
    </div>`;
  }

  #grid(): unknown {
    const { value, error, isLoading } = this.#rows;
    if (error && hasCode(error, "unknown-column")) return html`<p class="warning" role="status">${error.message}</p>`;
    if (error) return inlineError(this.store, error, () => this.#rows.retry());
    if (!value) return nothing;
    const { grid, filter, overview, data, pinned, grouped } = value;
    const results = compared(this.store.shown).flatMap(({ result }) => result ?? []);
    const shapes = SHAPE_NAMES.filter(([mark]) => !isAbsent(mark, results));
    const isRepeats = filter === "repeated" && this.scene.rows.filter === "all";
    const status = sentenceOn(grid.rowCount, data.table.rowCount, overview?.hitCount ?? undefined, isRepeats);
    const looksInKeys =
      data.table.isLarge && results.length > 0 && overview?.hitCount != null && overview.searchedColumns.length === 0;
    const showAll = html`<span data-control="filters"
      >${link("Show all rows", () => setFilter(this.store, "all"))}</span
    >`;
    return html`<div class="row note shown-rows" ?hidden=${!status}>
        <p role="status">
          ${status} ${isRepeats ? showAll : nothing}
          ${looksInKeys ? "In a table this large, only the keys are searched unless you name a column." : nothing}
        </p>
        <div class="row" data-control="filters">
          ${overview ? searchOffers(this.store, overview, this.#keys) : nothing}
        </div>
      </div>
      <div aria-busy=${isLoading} data-figure>
        <dp-grid
          .store=${this.store}
          .grid=${grid}
          .overview=${overview}
          .data=${data}
          .pinned=${pinned}
          .grouped=${grouped}
        ></dp-grid>
        <p class="row note shapes">${shapes.map(([mark, name]) => marked(mark, name))}</p>
      </div>`;
  }
}

/** Which rows are shown, unless that is plain. */
function sentenceOn(shown: number, all: number, found: number | undefined, isRepeats: boolean): string {
  if (all === 0) return "The file has a header but no rows.";
  if (shown === all && found === undefined) return "";
  if (isRepeats) return `Only the keys that repeat: ${count(shown)} of ${count(all)} rows.`;
  const hits = found ?? shown;
  const others = shown > hits ? `, shown with ${counted(shown - hits, "more row")} of the same key` : "";
  return `${count(hits)} of ${counted(all, "row")} ${hits === 1 ? "matches" : "match"}${others}.`;
}
