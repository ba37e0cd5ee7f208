// "What is one record here?" Each answer is a key or an envelope's offer, with what it would remove.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { CallOptions, KeyAdvice, KeyCandidate, Offer, Summary } from "../engine/index.js";
import { inlineError, link } from "../parts/controls.js";
import { afterFirstRows, Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { count, counted, someOf } from "../scene/words.js";
import { activeRecipes } from "../scene/scene.js";
import { columnNamed, keysOf } from "../scene/settings.js";
import type { Data } from "../scene/sources.js";
import { answerOf, withAdvice, type Answer } from "../scene/suggest.js";
import css from "./question.css?inline";

const ANSWERS = 4;

const counts = new WeakMap<Data, KeyAdvice>();

const knownCounts = (data: Data): KeyAdvice | undefined =>
  data.advice.countedRows === data.table.rowCount ? data.advice : counts.get(data);

/** A large table is counted only on request. */
const shownCounts = (data: Data): KeyAdvice | undefined => (data.advice.asksForKey ? data.advice : knownCounts(data));

/** The advice with every row counted. It lists the same keys as the sample's. */
export async function countedAdvice(data: Data, options: CallOptions): Promise<KeyAdvice> {
  const advice = knownCounts(data) ?? (await data.table.advise(options));
  counts.set(data, advice);
  return advice;
}

function codes(names: string[]): TemplateResult[] {
  const before = (at: number): string => (at === 0 ? "" : at === names.length - 1 ? " and " : ", ");
  return names.map((name, at) => html`${before(at)}<code>${name}</code>`);
}

function title({ table }: Data, { columns, keepLatest }: KeyCandidate): TemplateResult {
  if (columns.length === 0) return html`A whole row`;
  const others = table.columns.filter(({ name, added }) => !added && !columns.includes(name)).map(({ name }) => name);
  const latest = keepLatest ? ", its latest row" : "";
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

/** A sample misses most of a key's repeats, so it can't say what the key would remove. */
function sampledEffect({ countedRows }: KeyAdvice, { duplicateRows, keepLatest }: KeyCandidate): string {
  const column = keepLatest?.orderBy?.[0]?.column;
  const repeats = duplicateRows > 0 ? counted(duplicateRows, "repeat") : "No repeats";
  return `Keeps ${column === undefined ? "any row" : `the last by ${column}`}. ${repeats} in a sample of ${counted(countedRows, "row")}.`;
}

/** What each offer would keep. */
async function tryOffers({ table, advice }: Data, options: CallOptions): Promise<Summary[]> {
  const summaries = [];
  for (const { recipe } of advice.offers) {
    const result = await table.run(recipe, options);
    summaries.push(result.summary);
    await result.close();
  }
  return summaries;
}

function offerEffect({ detail, recipe, removesOnlyCopies }: Offer, { rows, kept, deleted }: Summary): string {
  if (recipe.orderBy)
    return `${detail} Keeps ${counted(kept, "row")}${deleted > 0 ? `, and deletes ${count(deleted)} more` : ""}.`;
  if (kept === rows) return `${detail} Removes nothing.`;
  const removed = removesOnlyCopies ? counted(rows - kept, "replay") : counted(rows - kept, "row");
  return `${detail} Removes ${removed}${removesOnlyCopies ? ", and nothing else" : ""}.`;
}

function summary({ countedRows, keys, offers }: KeyAdvice, wholeRow: KeyCandidate, [first]: Summary[]): string {
  const replays = first && offers[0]?.removesOnlyCopies ? first.rows - first.kept : undefined;
  const all = replays ?? keys[0]?.duplicateRows ?? 0;
  const some = `${count(all)} of ${counted(countedRows, "row")}`;
  if (all === 0) return replays === 0 ? "No event was delivered again." : "No row is an exact copy of another.";
  if (replays === undefined && all === wholeRow.duplicateRows)
    return `${some} ${all === 1 ? "is an exact copy" : "are exact copies"}.`;
  return `${some} ${all === 1 ? "is an event" : "are events"} delivered again.`;
}

@customElement("dp-question")
export class Question extends Part {
  static override css = sheet(css);

  readonly #counting = new Loader(this, {
    inputs: () => {
      const data = this.store.shown?.data;
      return data && !shownCounts(data) ? [data] : undefined;
    },
    load: async ([data], options) => {
      await afterFirstRows();
      return countedAdvice(data, options);
    },
    quiet: true,
  });

  readonly #trying = new Loader(this, {
    inputs: () => {
      const data = this.store.shown?.data;
      return data?.advice.offers.length && !data.advice.asksForKey ? [data] : undefined;
    },
    load: async ([data], options) => ({ original: data.original, summaries: await tryOffers(data, options) }),
    quiet: true,
  });

  override render(): unknown {
    const { store, scene } = this;
    if (!store.shown) return nothing;
    const { data, table } = store.shown;
    const known = shownCounts(data);
    const advice = known ?? data.advice;
    const { keys, offers, asksForKey } = advice;
    // A table of one column names it.
    const wholeRow = asksForKey ? undefined : (keys.find(({ columns }) => columns.length === 0) ?? keys[0]);
    if (!wholeRow && !asksForKey) return nothing;
    const tried = this.#trying.value?.original === data.original ? this.#trying.value.summaries : [];
    const isCounted = known && (asksForKey || tried.length === offers.length);
    // An envelope that offers more than its deliveries leaves nothing to guess.
    const guesses = offers.length > 1 ? [] : keys.filter((key, at) => (at === 0 ? !asksForKey : !key.perDelivery));
    const answers = guesses.slice(0, ANSWERS - offers.length);

    const inUse = keysOf(scene).map((name) => columnNamed(table, name));
    const isChosen = ({ keys }: Answer): boolean =>
      !scene.keyIsGuessed && keys.length === inUse.length && keys.every((column) => inUse.includes(column));
    const choose = (answer: Answer): void => store.update(withAdvice(store.scene, answer, advice));
    const button = (answer: Answer, name: unknown, outcome: unknown = "Counting…"): TemplateResult =>
      html`<button aria-pressed=${isChosen(answer)} @click=${() => choose(answer)}>
        <strong>${name}</strong>
        <span>${outcome}</span>
      </button>`;
    const asOffer = (offer: Offer, at: number): TemplateResult =>
      button(
        offer.recipe,
        html`${offer.name}, by ${codes(offer.recipe.keys)}`,
        asksForKey ? offer.detail : tried[at] && offerEffect(offer, tried[at]),
      );
    const asKey = (key: KeyCandidate): TemplateResult =>
      button(
        answerOf(key),
        title(data, key),
        known && (wholeRow ? effect(known, key, wholeRow) : sampledEffect(known, key)),
      );

    const recipe = activeRecipes(scene)[0];
    const { trim, ignoreCase } = recipe?.match ?? {};
    const isNarrowed = (["where", "deleteWhen"] as const).some(
      (part) => recipe?.[part] && !offers.some((offer) => offer.recipe[part] === recipe[part]),
    );
    const failed = [this.#counting, this.#trying].find(({ error }) => error);
    return html`<section class="card" aria-label="What is one record here?" aria-busy=${!isCounted && !failed}>
      <h2>
        ${asksForKey ? "This table is too large to compare whole rows." : isCounted && wholeRow ? summary(known, wholeRow, tried) : nothing}
        What is one record here?
      </h2>
      <div class="answers">${offers.map(asOffer)}${answers.map(asKey)}</div>
      ${failed?.error ? inlineError(store, failed.error, () => failed.retry()) : nothing}
      <p class="note">
        ${isNarrowed && !asksForKey ? "These counts are of the whole file, before your own conditions." : nothing}
        ${trim || ignoreCase ? "These counts compare keys as they are written." : scene.keyIsGuessed ? `Until you choose, ${asksForKey ? "nothing is" : "only copies are"} removed.` : nothing}
        You can also
        ${!wholeRow || answers.includes(wholeRow) ? nothing : html`take ${link("a whole row", () => choose(answerOf(wholeRow)))}, or`}
        pick any columns in the settings.
      </p>
    </section>`;
  }
}
