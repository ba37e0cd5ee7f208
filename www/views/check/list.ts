// A table of any length, which sorts by its columns and is read a page at a time.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { ListEntry, Page, Report } from "../../engine/index.js";
import { inlineError } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Paging } from "../../parts/paging.js";
import { Part } from "../../parts/part.js";
import type { Store } from "../../scene/store.js";
import { figureTable } from "./table.js";

export const PAGE = 10;
const names = new Intl.Collator("en", { numeric: true });

export type Column<Entry> = [title: string, sortBy?: "name" | (keyof Entry & string)];

interface Listing<Entry> {
  /** A report's list stays in the engine. Entries that are at hand come in their usual order. */
  from: Entry[] | (Entry extends ListEntry ? Report<Entry> : never);
  columns: Column<Entry>[];
  /** The order of a report's list until the user picks one. By default, the worst first. */
  sortBy?: "name";
  line: (entry: Entry) => TemplateResult;
  /** What stands below the entries in view, such as the rows of the one that is open. */
  below?: (entries: Entry[]) => unknown;
  look: string;
  noun: [one: string, many?: string];
}

export const list = <Entry>(store: Store, listing: Listing<Entry>): TemplateResult =>
  html`<dp-list .store=${store} .listing=${listing}></dp-list>`;

type AnyEntry = Record<string, unknown>;

function sorted(entries: AnyEntry[], { sortBy, descending }: Page): AnyEntry[] {
  if (sortBy === undefined) return entries;
  const compare = (a: unknown, b: unknown): number =>
    typeof a === "string" ? names.compare(a, b as string) : Number(a) - Number(b);
  return entries.toSorted((a, b) => compare(a[sortBy], b[sortBy]) * (descending ? -1 : 1));
}

@customElement("dp-list")
export class List extends Part {
  @property({ attribute: false }) listing!: Omit<Listing<AnyEntry>, "from"> & { from: AnyEntry[] | Report };

  readonly #paging = new Paging(this, PAGE);

  readonly #loaded = new Loader(this, {
    inputs: () => {
      const { from } = this.listing;
      return Array.isArray(from) ? undefined : [from, this.#paging.pageOf(from)];
    },
    load: async ([report, page], options) => ({
      report,
      ...(await report.list({ sortBy: this.listing.sortBy, ...page, ...options })),
    }),
  });

  get #shown(): { entries: AnyEntry[]; count: number; report?: Report } | undefined {
    const { from } = this.listing;
    if (!Array.isArray(from)) return this.#loaded.value;
    const page = this.#paging.pageOf(from.length);
    return { entries: sorted(from, page).slice(page.start, page.start + page.limit), count: from.length };
  }

  override render(): unknown {
    const { error, isLoading } = this.#loaded;
    if (error) return inlineError(this.store, error, () => this.#loaded.retry());
    const { from, columns, line, below, look, noun } = this.listing;
    const { entries = [], count = 0, report = from } = this.#shown ?? {};
    const headings = columns.map(([title, sortBy], at) =>
      sortBy ? this.#paging.heading(title, sortBy, { isName: at === 0 }) : title,
    );
    // An earlier report's entries name rows that this one doesn't have.
    return html`<div aria-busy=${isLoading}>
        ${figureTable(look, headings, entries.map(line))} ${this.#paging.pager(count, ...noun)}
      </div>
      ${report === from ? below?.(entries) : nothing}`;
  }
}
