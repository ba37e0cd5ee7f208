// Batch strategies side by side, with a verdict from each for every row.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Result, RowFilter, Summary, Table } from "../engine/index.js";
import { checkbox, inlineError, link, marked, select, valueOf, type Option } from "../parts/controls.js";
import { verdictColumns } from "../parts/grid.js";
import { strategyHeading } from "../parts/heading.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import "../parts/why.js";
import { count, counted, titlesOf } from "../scene/words.js";
import { compared, type Outcome } from "../scene/outcomes.js";
import { ALL_INPUT, languageShown } from "../scene/code.js";
import type { Scene } from "../scene/scene.js";
import { addOrderTerm } from "../sidebar/ordering.js";

const SHAPE_NAMES = [
  ["kept", "kept"],
  ["arbitrary", "arbitrary"],
  ["duplicate", "dropped"],
  ["leaked", "kept again"],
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
  ["problems", "Kept again or lost"],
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

const noteOf = (remarks: unknown[]): unknown =>
  remarks.length > 0
    ? html`<p class="note">${remarks.map((remark, at) => html`${at > 0 ? " · " : ""}${remark}`)}</p>`
    : nothing;

/** The question stays once it is answered, so that the other answers are still one click away. */
const asked = new WeakSet<Table>();

@customElement("dp-compare")
export class Compare extends Part {
  readonly #rows = new Loader(this, {
    inputs: () => (this.store.shown && !this.#showsOutput ? [this.store.shown, this.scene.rows] : undefined),
    load: async ([shown, { filter, grouped, search, line, finding }], options) => {
      const outcomes = compared(shown);
      const { run, input } = outcomes[0]?.ran ?? {};
      const pinned = verdictColumns(titlesOf(outcomes), run && 0);
      if (run && input && finding !== undefined)
        return {
          grid: await run.findingRows(finding, options),
          pinned: pinned.slice(0, 1),
          data: input,
          grouped: true,
        };
      const data = input && outcomes.length === 1 ? input : shown.data;
      const results = outcomes.flatMap(({ result }) => result ?? []);
      const order = grouped ? "key" : "file";
      return {
        grid: await data.table.grid(results, { filter, search, order, line: run && line }, options),
        pinned,
        data,
        grouped: grouped && results.length > 0,
      };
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
      ${isCodeAlone || (canAsk && outcomes[0]?.lacksKey) ? nothing : html`<div class="tallies" data-figure>${outcomes.map((outcome) => this.#card(outcome))}</div>`}
      ${outcomes[0]?.ran ? html`<dp-code-bar .store=${this.store}></dp-code-bar>` : nothing}
      ${this.#showsOutput ? html`<dp-code-output .store=${this.store}></dp-code-output>` : rows}
    </div>`;
  }

  #card(outcome: Outcome): TemplateResult {
    const { result, error } = outcome;
    const heading = this.store.shown && strategyHeading(this.store.shown, outcome);
    if (!result)
      return html`<section class="card tally">${heading}${error && inlineError(this.store, error)}</section>`;
    const { kept, rows } = result.summary;
    return html`<section class="card tally">
      ${heading}
      <p><strong class="figure">${count(kept)}</strong> <span class="note">of ${count(rows)} kept</span></p>
      <div class="meter"><div .style=${`width:${(100 * kept) / (rows || 1)}%`}></div></div>
      ${[this.#setApart(result), outcome.ran ? [] : this.#remarks(result)].map(noteOf)}
    </section>`;
  }

  #remarks({ recipe, summary }: Result): unknown[] {
    const { arbitraryRows, leakedRows, lostKeys, matchedIds, processedIds, rows, kept, filtered, deleted } = summary;
    const isRanked = Boolean(recipe.orderBy?.length);
    const remarks = [
      matchedIds !== undefined && `${count(matchedIds)} of ${counted(processedIds ?? 0, "processed id")} matched`,
      arbitraryRows > 0 &&
        this.#show(
          "arbitrary",
          isRanked
            ? counted(arbitraryRows, "tie") + (summary.tiesUncompared ? "" : " between rows that differ")
            : `${counted(arbitraryRows, "key")} where Spark may keep another row`,
        ),
      arbitraryRows > 0 && isRanked && link("add a tie-break", () => addOrderTerm(this.store)),
      leakedRows > 0 &&
        this.#show(
          "problems",
          recipe.function === "rank"
            ? `${counted(leakedRows, "tied row")} kept too`
            : counted(leakedRows, "copy gets through", "copies get through"),
        ),
      lostKeys > 0 && this.#show("problems", `${counted(lostKeys, "record")} lost`),
    ].filter(Boolean);
    const none = this.scene.keyIsGuessed && kept === rows ? "Nothing removed" : "No duplicates";
    return remarks.length > 0 ? remarks : [kept + filtered + deleted === rows ? none : "The same result on every run"];
  }

  /** Rows that the recipe's conditions took out, which are no duplicates. */
  #setApart({ summary: { filtered, deleted } }: Result): unknown[] {
    return [
      filtered > 0 && this.#show("filtered", `${count(filtered)} filtered out`),
      deleted > 0 && this.#show("deleted", `${count(deleted)} deleted`),
    ].filter(Boolean);
  }

  #show(filter: RowFilter, label: string): TemplateResult {
    return link(label, () => this.#setRows({ filter: filter === this.scene.rows.filter ? "all" : filter }));
  }

  #setRows(change: Partial<Scene["rows"]>): void {
    this.store.update({ rows: { ...this.scene.rows, ...change } });
  }

  #toolbar(): TemplateResult {
    const { filter, grouped, search, line, finding } = this.scene.rows;
    const outcomes = compared(this.store.shown);
    if (outcomes[0]?.ran && (line ?? finding) !== undefined) {
      const showAll = (): void =>
        this.store.update({ rows: { ...this.scene.rows, ...ALL_INPUT }, selectedLine: undefined });
      return html`<div class="row spread">
        <strong>The rows ${line === undefined ? "of this finding" : `that line ${line} drops`}</strong>
        <button @click=${showAll}>Show all rows</button>
      </div>`;
    }
    const isAlone = outcomes.every(({ ran }) => ran);
    const main = MAIN_FILTERS.filter(([value]) => value === filter || !(isAlone && value === "disagree"));
    const more = MORE_FILTERS.filter(
      ([value]) => value === filter || !isAbsent(value, this.store.shown?.results ?? []),
    );
    const finds =
      this.store.shown?.table.isLarge && outcomes.some(({ result }) => result) ? "Find a key" : "Find a value";
    const other = more.some(([value]) => value === filter) ? filter : "all";
    return html`<div class="row spread toolbar" data-control="filters">
      <div class="row" role="group" aria-label="Filter">
        ${main.map(([value, label]) => html`<button aria-pressed=${value === filter} @click=${() => this.#setRows({ filter: value })}>${label}</button>`)}
        ${select<RowFilter>("More filters", [["all", "More…"], ...more], other, (filter) => this.#setRows({ filter }))}
      </div>
      <div class="row">
        ${checkbox("Group by key", grouped, (grouped) => this.#setRows({ grouped }))}
        <input
          type="search"
          aria-label=${finds}
          placeholder="${finds}…"
          .value=${search}
          @input=${(event: Event) => this.#setRows({ search: valueOf(event) })}
        />
      </div>
    </div>`;
  }

  #grid(): unknown {
    const { value, error, isLoading } = this.#rows;
    if (error) return inlineError(this.store, error, () => this.#rows.retry());
    if (!value) return nothing;
    const { grid, data, pinned, grouped } = value;
    const all = data.table.rowCount;
    const results = compared(this.store.shown).flatMap(({ result }) => result ?? []);
    const shapes = SHAPE_NAMES.filter(([mark]) => !isAbsent(mark, results));
    return html`<div aria-busy=${isLoading} data-figure>
      <dp-grid .store=${this.store} .grid=${grid} .data=${data} .pinned=${pinned} .grouped=${grouped}></dp-grid>
      <p class="row note shapes">${shapes.map(([mark, name]) => marked(mark, name))}</p>
      <p class="note" role="status">
        ${all === 0 ? "The file has a header but no rows." : grid.rowCount === all ? nothing : `${count(grid.rowCount)} of ${counted(all, "row")} match.`}
      </p>
    </div>`;
  }
}
