// The order of a long table, and the page of it that is shown.
import { html, nothing, type LitElement, type TemplateResult } from "lit";
import type { Page } from "../engine/index.js";
import { count, counted } from "../scene/words.js";

export class Paging {
  #page: Page & { start: number; limit: number };
  #subject: unknown[] = [];

  constructor(
    private readonly host: LitElement,
    limit: number,
  ) {
    this.#page = { start: 0, limit };
  }

  /** The same object until it changes. Another `subject` starts at the top, in the same order. */
  pageOf(...subject: unknown[]): Page & { start: number; limit: number } {
    if (subject.some((part, at) => part !== this.#subject[at])) this.#page = { ...this.#page, start: 0 };
    this.#subject = subject;
    return this.#page;
  }

  /** A column's heading, which sorts by it: names from the first, and figures from the largest. */
  heading(title: string, sortBy: string, { look = "", rows = 1, isName = sortBy === "name" } = {}): TemplateResult {
    const { descending } = this.#page;
    const isSorted = this.#page.sortBy === sortBy;
    const sort = (): void => this.#turn({ sortBy, descending: isSorted ? !descending : !isName, start: 0 });
    const order = isSorted ? (descending ? "descending" : "ascending") : nothing;
    return html`<th scope="col" class=${look} rowspan=${rows} aria-sort=${order}>
      <button class="sorts" aria-label="Sort by ${title}" @click=${sort}>${title}</button>
    </th>`;
  }

  pager(total: number, one: string, many?: string): unknown {
    const { start, limit } = this.#page;
    if (total <= limit) return nothing;
    const last = Math.floor((total - 1) / limit) * limit;
    // A button that is really disabled would lose the keyboard's focus.
    const button = (label: string, sign: string, to: number): TemplateResult =>
      html`<button aria-label="${label} page" aria-disabled=${to === start} @click=${() => this.#turn({ start: to })}>
        ${sign}
      </button>`;
    return html`<div class="row spread pager">
      <p class="note" role="status">
        ${count(start + 1)}–${count(Math.min(start + limit, total))} of ${counted(total, one, many)}
      </p>
      <div class="segments" data-control="pages">
        ${button("First", "«", 0)}${button("Previous", "‹", Math.max(0, start - limit))}
        ${button("Next", "›", Math.min(last, start + limit))}${button("Last", "»", last)}
      </div>
    </div>`;
  }

  #turn(change: Page): void {
    this.#page = { ...this.#page, ...change };
    this.host.requestUpdate();
  }
}
