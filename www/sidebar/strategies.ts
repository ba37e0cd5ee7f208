import { html, nothing, type TemplateResult } from "lit";
import type { Recipe } from "../engine/index.js";
import { checkbox, chooseFiles, link, selectField, type Option } from "../parts/controls.js";
import { strategyName } from "../parts/words.js";
import { sourceOf } from "../scene/opening.js";
import { activeRecipes, type Scene } from "../scene/scene.js";
import { columnNamed, orderOf, withRecipe } from "../scene/settings.js";
import type { Shown, Store } from "../scene/store.js";
import { howItWasRead } from "./data.js";

const STRATEGIES: Omit<Recipe, "keys">[] = [
  { strategy: "dropDuplicates" },
  { strategy: "window", function: "row_number" },
  { strategy: "window", function: "rank" },
  { strategy: "antiJoin" },
];

const rankOf = (recipe: Recipe): number =>
  STRATEGIES.findIndex((kind) => strategyName({ ...kind, keys: [] }) === strategyName(recipe));

export function strategiesSection(store: Store, shown: Shown): TemplateResult {
  const { scene } = store;
  const active = activeRecipes(scene);
  const item = (kind: Omit<Recipe, "keys">, rank: number): TemplateResult => {
    const own = active.filter((recipe) => rankOf(recipe) === rank);
    const isAntiJoin = kind.strategy === "antiJoin";
    const recipe: Recipe = {
      ...kind,
      keys: active[0]?.keys ?? [],
      match: active[0]?.match,
      orderBy: isAntiJoin ? undefined : usableOrder(scene),
    };
    const add = (change?: Partial<Scene>): void =>
      store.update({ ...change, recipes: [...store.scene.recipes, recipe].toSorted((a, b) => rankOf(a) - rankOf(b)) });
    const toggle = (on: boolean): void => {
      if (!on) return store.update({ recipes: scene.recipes.filter((recipe) => !own.includes(recipe)) });
      if (!isAntiJoin || scene.processed) return add();
      // Unticks the box until a file is chosen.
      store.update({});
      chooseFiles((files) => add({ processed: sourceOf(files) }));
    };
    const label = html`<code>${strategyName(recipe)}</code
      >${isAntiJoin && !scene.processed ? html` <span class="note">on a file of ids…</span>` : nothing}`;
    return html`${checkbox(label, own.length > 0, toggle, own.length === active.length)}
    ${isAntiJoin && own[0] ? html`<div class="box">${antiJoinFields(store, shown, own[0])}</div>` : nothing}`;
  };
  return html`<section>
    <h2>Strategies</h2>
    <div class="fields">${STRATEGIES.map(item)}</div>
  </section>`;
}

function usableOrder(scene: Scene): Recipe["orderBy"] {
  return orderOf(scene).length > 0 ? orderOf(scene) : [{ completeness: [], direction: "desc" }];
}

export function antiJoinFields(store: Store, { table, processed }: Shown, recipe: Recipe): TemplateResult {
  const { scene } = store;
  const set = (change: Partial<Recipe>): void => store.update(withRecipe(scene, recipe, change));
  const choose = (): void => chooseFiles((files) => store.update({ processed: sourceOf(files) }));
  const keep = (which: string): void =>
    set({ dedupeNew: which !== "all", orderBy: which === "best" ? usableOrder(scene) : undefined });
  const names = processed?.columns.map(({ name }) => name) ?? [];
  const isBareList = names.length === 1 && processed?.files[0]?.csv?.header === false;
  const theirs = (recipe.processedKeys ?? (isBareList ? names : recipe.keys)).map((name) =>
    processed ? columnNamed(processed, name) : name,
  );
  const pairing = (key: string, at: number): unknown => {
    const chosen = names.find((name) => name === theirs[at]) ?? "";
    const options = names.map((name): Option<string> => [name, name]);
    const pick = (name: string): void =>
      set({ processedKeys: recipe.keys.map((key, other) => (other === at ? name : (theirs[other] ?? key))) });
    return (
      processed &&
      selectField(`${columnNamed(table, key)} matches`, chosen ? options : [["", "Choose…"], ...options], chosen, pick)
    );
  };
  const readAsList = (): void =>
    store.update({
      processed: scene.processed && { ...scene.processed, read: { ...scene.processed.read, header: false } },
    });
  const mayLackHeader = names.length === 1 && theirs.length === 1 && theirs[0] !== names[0];
  return html`<div class="fields">
    <p class="name">
      ${scene.processed ? html`Ids in <strong>${scene.processed.name}</strong> · ${link("change", choose)}` : link("Start from a file of ids…", choose)}
    </p>
    ${processed && scene.processed?.files ? html`<div>${howItWasRead(store, "processed", processed)}</div>` : nothing}
    ${mayLackHeader ? html`<p class="warning">Is "${names[0]}" an id too? ${link("Read it without a header", readAsList)}</p>` : nothing}
    ${recipe.keys.map(pairing)}
    ${selectField(
      "Of a new key, keep",
      [
        ["all", "every row"],
        ["first", "the first row"],
        ["best", "the best row"],
      ],
      recipe.dedupeNew ? (recipe.orderBy ? "best" : "first") : "all",
      keep,
    )}
    ${checkbox("Null matches null", recipe.nullSafe ?? false, (nullSafe) => set({ nullSafe }))}
  </div>`;
}
