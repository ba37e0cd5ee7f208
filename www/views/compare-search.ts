// The search box, and the offers that teach its conditions by writing them.
import { html, nothing, type TemplateResult } from "lit";
import type { GridOverview } from "../engine/index.js";
import { valueOf } from "../parts/controls.js";
import type { Store } from "../scene/store.js";

const OFFERED_COLUMNS = 3;

const soughtIn = ({ scene: { rows } }: Store): string => rows.query ?? rows.search;

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
const asValue = (text: string): string => (/[=:]|^null$/i.test(text) ? quoted(text) : text);

function seek(store: Store, query: string): void {
  store.update({ rows: { ...store.scene.rows, search: "", query: query || undefined } });
}

/** `keys` are the columns that a search is likeliest to be about. */
export function searchBox(store: Store, label: string, [key = "column"]: string[]): TemplateResult {
  return html`<input
    type="search"
    aria-label=${label}
    placeholder="Search: ${key} = …"
    spellcheck="false"
    autocapitalize="off"
    .value=${soughtIn(store)}
    @input=${(event: Event) => seek(store, valueOf(event))}
  />`;
}

/** For plain text, the same as an exact value. For conditions, the key's next column. */
export function searchOffers(store: Store, { searchedColumns }: GridOverview, keys: string[]): unknown {
  const text = soughtIn(store).trim();
  const offer = (label: string, query = label): TemplateResult => {
    const take = ({ target }: { target: Element }): void => {
      target.closest("section")?.querySelector<HTMLElement>("[type=search]")?.focus();
      seek(store, query);
    };
    return html`<button class="chip" @click=${take}>${label}</button>`;
  };
  const others = keys.filter((key) => !searchedColumns.includes(key)).slice(0, OFFERED_COLUMNS);
  if (searchedColumns.length > 0) {
    const and = (key: string): TemplateResult => offer(`${key} = …`, `${text}, ${key} = `);
    return others.length > 0 && !/[=:,]$/.test(text) ? html`<span>And:</span> ${others.map(and)}` : nothing;
  }
  if (text === "" || /^["'=]/.test(text)) return nothing;
  // A key of several columns, as Check and Stream write it.
  const parts = text.split(",").map((part) => part.trim());
  const isWholeKey = keys.length > 1 && parts.length === keys.length && parts.every(Boolean);
  const conditions = isWholeKey
    ? [parts.map((part, at) => `${keys[at]} = ${asValue(part)}`).join(", ")]
    : others.map((key) => `${key} = ${asValue(text)}`);
  return html`<span>Exactly:</span> ${conditions.map((condition) => offer(condition))}
    ${offer(`${quoted(text)} anywhere`, quoted(text))}`;
}
