import { html, nothing, type TemplateResult } from "lit";
import type { Recipe } from "../engine/index.js";
import { checkbox, link } from "../parts/controls.js";
import { chooseFiles, dropInto } from "../parts/file-picker.js";
import { sourceOf } from "../share/picked.js";
import { activeRecipes, type Scene } from "../scene/scene.js";
import { recipeFrom } from "../scene/settings.js";
import type { Shown } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";
import { offers, strategyName, type Offer } from "../scene/strategies.js";
import { strategyFields } from "./strategy-form.js";

const OFFERS = offers("batch");

const rankOf = (recipe: Recipe): number => OFFERS.findIndex(({ label }) => label === strategyName(recipe));

export function strategiesSection(store: Store, shown: Shown): TemplateResult {
  const { scene } = store;
  const active = activeRecipes(scene);
  const item = ({ label, form, start }: Offer, rank: number): TemplateResult => {
    const own = active.filter((recipe) => rankOf(recipe) === rank);
    const lacksIds = form.processed.kind === "required" && !scene.processed;
    const add = (change?: Partial<Scene>): void => {
      const recipes = [...store.scene.recipes, recipeFrom(store.scene, start)];
      store.update({ ...change, recipes: recipes.toSorted((a, b) => rankOf(a) - rankOf(b)) });
    };
    const addWith = (files: File[]): void => add({ processed: sourceOf(files) });
    const toggle = (on: boolean): void => {
      if (!on) return store.update({ recipes: scene.recipes.filter((recipe) => !own.includes(recipe)) });
      if (!lacksIds) return add();
      // Unticks the box until a file is chosen.
      store.update({});
      chooseFiles(store, addWith);
    };
    const name = html`<code>${label}</code>${lacksIds ? html` <span class="note">on a file of ids…</span>` : nothing}`;
    const fields = own[0] ? strategyFields(store, shown, own[0]) : [];
    const box = checkbox(name, own.length > 0, toggle, own.length === active.length);
    // Variants share a sentence, which follows the last of them.
    const about = OFFERS[rank + 1]?.form === form ? nothing : html`<p class="note about">${form.summary}</p>`;
    if (lacksIds && own.length === 0)
      return html`<div class="of-ids" data-drop @drop=${dropInto(store, addWith)}>
        ${box} ${about}
        <p class="note">${link("or on a folder…", () => chooseFiles(store, addWith, true))}</p>
      </div>`;
    return html`${box} ${about} ${fields.length > 0 ? html`<div class="box fields">${fields}</div>` : nothing}`;
  };
  return html`<section>
    <h2>Strategies</h2>
    <div class="fields">${OFFERS.map(item)}</div>
  </section>`;
}
