// "What is one record here?" Each answer is a key, with what it would remove.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { CallOptions, KeyAdvice, KeyCandidate } from "../engine/index.js";
import { inlineError, link } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { count, counted, listed } from "../scene/words.js";
import { activeRecipes } from "../scene/scene.js";
import { columnNamed, keysOf } from "../scene/settings.js";
import type { Data } from "../scene/sources.js";
import { answerOf, withAdvice } from "../scene/suggest.js";
import css from "./question.css?inline";

const ANSWERS = 4;
const NAMED_COLUMNS = 3;

const counts = new WeakMap<Data, KeyAdvice>();

const knownCounts = (data: Data): KeyAdvice | undefined =>
  data.advice.countedRows === data.table.rowCount ? data.advice : counts.get(data);

/** The advice with every row counted. It lists the same keys as the sample's. */
export async function countedAdvice(data: Data, options: CallOptions): Promise<KeyAdvice> {
  const advice = knownCounts(data) ?? (await data.table.advise(options));
  counts.set(data, advice);
  return advice;
}

/** The first few of `names`, as a sentence lists them. */
export function someOf(names: string[]): string {
  const more = names.length - NAMED_COLUMNS;
  return listed(more > 1 ? [...names.slice(0, NAMED_COLUMNS), counted(more, "more column")] : names);
}

function codes(names: string[]): TemplateResult[] {
  const before = (at: number): string => (at === 0 ? "" : at === names.length - 1 ? " and " : ", ");
  return names.map((name, at) => html`${before(at)}<code>${name}</code>`);
}

function title({ table }: Data, { columns, differing }: KeyCandidate): TemplateResult {
  if (columns.length === 0) return html`A whole row`;
  const others = table.columns.filter(({ name, added }) => !added && !columns.includes(name)).map(({ name }) => name);
  const latest = differing?.latest === undefined ? "" : ", its latest row";
  if (columns.length > 4 && others.length < columns.length) return html`A row without its ${codes(others)}${latest}`;
  return html`One ${codes(columns)}${latest}`;
}

function effect({ deliveryColumns }: KeyAdvice, key: KeyCandidate, wholeRow: KeyCandidate): TemplateResult {
  const { columns, duplicateRows, differing } = key;
  const copyCount = duplicateRows - (differing?.rows ?? 0);
  const copies = counted(copyCount, "copy", "copies");
  if (!differing && copyCount > wholeRow.duplicateRows) {
    return html`Removes ${copies}, equal in all but ${someOf(deliveryColumns.filter((it) => !columns.includes(it)))}.`;
  }
  if (!differing) return copyCount === 0 ? html`Removes nothing.` : html`Removes ${copies}, and nothing else.`;
  const rows = counted(differing.rows, "row that differs", "rows that differ");
  return html`Removes ${copyCount > 0 ? `${copies}, and ` : ""}<span class="warning">${rows}</span> in
    ${someOf(differing.columns)}.`;
}

function summary({ countedRows, keys }: KeyAdvice, wholeRow: KeyCandidate): string {
  const [exact, all] = [wholeRow.duplicateRows, keys[0]?.duplicateRows ?? 0];
  const some = `${count(all)} of ${counted(countedRows, "row")}`;
  if (all === 0) return "No row is an exact copy of another.";
  if (all === exact) return `${some} ${all === 1 ? "is an exact copy" : "are exact copies"}.`;
  return `${some} ${all === 1 ? "is an event" : "are events"} delivered again.`;
}

@customElement("dp-question")
export class Question extends Part {
  static override css = sheet(css);

  readonly #counting = new Loader(this, {
    inputs: () => (this.store.shown && !knownCounts(this.store.shown.data) ? [this.store.shown.data] : undefined),
    load: async ([data], options) => {
      // The first rows come first.
      await new Promise((resolve) => setTimeout(resolve, 300));
      return countedAdvice(data, options);
    },
    quiet: true,
  });

  override render(): unknown {
    const { store, scene } = this;
    if (!store.shown) return nothing;
    const { data, table } = store.shown;
    const known = knownCounts(data);
    const { keys } = known ?? data.advice;
    // A table of one column names it.
    const wholeRow = keys.find(({ columns }) => columns.length === 0) ?? keys[0];
    if (!wholeRow) return nothing;
    const answers = keys.filter((key, at) => at === 0 || !key.perDelivery).slice(0, ANSWERS);
    const inUse = keysOf(scene).map((name) => columnNamed(table, name));
    const isChosen = ({ columns }: KeyCandidate): boolean =>
      !scene.keyIsGuessed && columns.length === inUse.length && columns.every((column) => inUse.includes(column));
    const choose = (key: KeyCandidate): void => store.update(withAdvice(store.scene, answerOf(key)));
    const answer = (key: KeyCandidate): TemplateResult =>
      html`<button aria-pressed=${isChosen(key)} @click=${() => choose(key)}>
        <strong>${title(data, key)}</strong>
        <span>${known ? effect(known, key, wholeRow) : "Counting…"}</span>
      </button>`;
    const { trim, ignoreCase } = activeRecipes(scene)[0]?.match ?? {};
    const { error } = this.#counting;
    return html`<section class="card" aria-label="What is one record here?" aria-busy=${!known && !error}>
      <h2>${known ? summary(known, wholeRow) : nothing} What is one record here?</h2>
      <div class="answers">${answers.map(answer)}</div>
      ${error ? inlineError(store, error, () => this.#counting.retry()) : nothing}
      <p class="note">
        ${trim || ignoreCase ? "These counts compare keys as they are written." : scene.keyIsGuessed ? "Until you choose, only copies are removed." : nothing}
        You can also
        ${answers.includes(wholeRow) ? nothing : html`take ${link("a whole row", () => choose(wholeRow))}, or`} pick any
        columns in the settings.
      </p>
    </section>`;
  }
}
