// A stream's operators and its watermark.
import { html, nothing, type TemplateResult } from "lit";
import type { Recipe, StreamOptions } from "../engine/index.js";
import { columnOptions } from "../parts/column-picker.js";
import { link, select, selectField, textField, valueOf, type Option } from "../parts/controls.js";
import { counted, differences } from "../scene/words.js";
import { activeRecipes, isSuggested, LAST_STEP, marking } from "../scene/scene.js";
import { columnNamed, recipeFrom, streamOf, withEventTime, withoutRecipe, withStream } from "../scene/settings.js";
import type { Shown } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";
import { formOf, offers, strategyName, type Offer } from "../scene/strategies.js";
import { microBatches } from "./batches.js";
import { timeFormat } from "./ordering.js";
import { strategyFields } from "./strategy-form.js";

const OPERATORS = offers("stream");
const MOST_OPERATORS = 4;

const steps = (unit: string, ms: number, amounts: number[]): { text: string; ms: number }[] =>
  amounts.map((amount) => ({ text: counted(amount, unit), ms: amount * ms }));
const DELAYS = [
  ...steps("second", 1000, [0, 1, 2, 5, 10, 30]),
  ...steps("minute", 60_000, [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30, 45]),
  ...steps("hour", 3_600_000, [1, 2, 3, 6, 12]),
  ...steps("day", 86_400_000, [1, 2, 7]),
];

export function streamSections(store: Store, shown: Shown): unknown {
  const stream = streamOf(store.scene);
  const cut = (change: Partial<StreamOptions>): void =>
    store.update({ ...withStream(store.scene, change), ...(change.batches && { step: LAST_STEP }) });
  return stream
    ? [operators(store, shown, stream), watermark(store, shown, stream), microBatches(shown, stream, cut)]
    : nothing;
}

function operators(store: Store, shown: Shown, stream: StreamOptions): TemplateResult {
  const { scene } = store;
  const recipes = activeRecipes(scene);
  const becoming = (recipe: Recipe, { start }: Offer): Recipe =>
    recipeFrom(scene, { ...start, stream: recipe.stream }, recipe);
  // An operator without a watermark needs no delay, but the next one may.
  const needsDelay = stream.eventTime !== undefined && stream.delay === undefined;
  const setAll = (recipes: Recipe[]): void =>
    store.update({ recipes, ...(needsDelay && marking(scene, ["delay"], true)) });
  const item = (recipe: Recipe, at: number): TemplateResult => {
    const replace = (label: string): void => {
      const offer = OPERATORS.find((offer) => offer.label === label) as Offer;
      setAll(scene.recipes.map((other) => (other === recipe ? becoming(recipe, offer) : other)));
    };
    const labels = OPERATORS.map(({ label }): Option<string> => [label, label]);
    const own = differences(recipe, recipes).join(" · ");
    return html`<li class="box fields">
      ${select(`Operator ${at + 1}`, labels, strategyName(recipe), replace)}
      <p class="note">${own || formOf(recipe)?.summary}</p>
      ${strategyFields(store, shown, recipe)}
      ${recipes.length > 1 ? html`<button class="icon" aria-label="Remove operator ${at + 1}" @click=${() => store.update(withoutRecipe(scene, recipe))}>×</button>` : nothing}
    </li>`;
  };
  const unused = OPERATORS.find(({ label }) => !recipes.map(strategyName).includes(label)) ?? OPERATORS[0];
  const add = (): void => setAll([...scene.recipes, becoming(recipes[0] as Recipe, unused as Offer)]);
  return html`<section>
    <h2>Operator</h2>
    <ol class="boxes">
      ${recipes.map(item)}
    </ol>
    ${recipes.length < MOST_OPERATORS ? html`<p class="note">${link("+ compare with another", add)}</p>` : nothing}
  </section>`;
}

function watermark(store: Store, shown: Shown, { eventTime, delay, format }: StreamOptions): TemplateResult {
  const set = (change: Partial<StreamOptions>): void => store.update(withStream(store.scene, change));
  const setColumn = (eventTime?: string): void => store.update(withEventTime(store.scene, eventTime));
  const slider = (delay: string): TemplateResult =>
    html`<input
      type="range"
      aria-label="Delay, in steps"
      aria-valuetext=${delay}
      max=${DELAYS.length - 1}
      .value=${String(nearestStep(delay, shown))}
      @input=${(event: Event) => set({ delay: DELAYS[Number(valueOf(event))]?.text })}
    />`;
  const columns: Option<string | undefined>[] = [[undefined, "None"], ...columnOptions(shown.table)];
  return html`<section>
    <h2>Watermark</h2>
    <div class="fields">
      ${selectField("Event time", columns, eventTime && columnNamed(shown.table, eventTime), setColumn)}
      ${eventTime === undefined ? nothing : timeFormat(shown, eventTime, format, (format) => set({ format }))}
      ${delay === undefined ? nothing : html`${textField("Delay", delay, (delay) => set({ delay }))}${slider(delay)}`}
      ${delay !== undefined && isSuggested(store.scene, "delay") ? html`<p class="note">Suggested from how late this file's rows come. The next file may need more.</p>` : nothing}
    </div>
  </section>`;
}

/** Where the slider's thumb goes. A delay that is none of its steps is as long as the engine has read it. */
function nearestStep(delay: string, { outcomes }: Shown): number {
  const read = outcomes.find(({ result }) => result?.recipe.stream?.delay === delay)?.result?.summary.delayMs ?? 0;
  const step = DELAYS.findIndex(({ text }) => text === delay);
  return step >= 0 ? step : DELAYS.findLastIndex(({ ms }) => ms <= read);
}
