// The file of processed ids, and which of its columns meets which of the key's.
import { html, nothing, type TemplateResult } from "lit";
import type { Recipe, Table } from "../engine/index.js";
import { link, selectField, type Option } from "../parts/controls.js";
import { dropInto, filePicker } from "../parts/file-picker.js";
import { listed } from "../scene/words.js";
import { hasColumns, ownNames, partnersIn } from "../scene/fit.js";
import { sourceOf } from "../share/picked.js";
import { columnNamed, withKeys, withRecipe } from "../scene/settings.js";
import type { Shown } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";
import { howItWasRead } from "./data.js";

export function processedFields(store: Store, { table, processed }: Shown, recipe: Recipe): TemplateResult {
  const { scene } = store;
  const use = (files: File[]): void => store.update({ processed: sourceOf(files) });
  const picker = filePicker(store, use, [scene.processed ? "change" : "Start from a file of ids…", "a folder"], "link");
  return html`<p class="name" data-drop @drop=${dropInto(store, use)}>
      ${scene.processed ? html`Ids in <strong>${scene.processed.name}</strong> · ` : nothing}${picker}
    </p>
    ${processed && scene.processed?.files ? html`<div>${howItWasRead(store, "processed", processed)}</div>` : nothing}
    ${processed ? html`<div class="fields" data-pairing>${pairing(store, table, processed, recipe)}</div>` : nothing}`;
}

function pairing(store: Store, table: Table, ids: Table, recipe: Recipe): unknown {
  const { scene } = store;
  const [names, ours] = [ownNames(ids), recipe.keys.length > 0 ? recipe.keys : ownNames(table)];
  if (recipe.keys.length === 0 && ours.length > names.length) {
    const useKey = (): void =>
      store.update(
        withKeys(
          scene,
          names.map((name) => columnNamed(table, name)),
        ),
      );
    return html`<p class="warning">
      The key is the whole row, and this file has fewer columns.
      ${hasColumns(table, names) ? link(`Make ${listed(names)} the key`, useKey) : "Choose the key's columns above."}
    </p>`;
  }
  const byPosition = ids.isBareList || (table.isBareList && names.length === 1);
  const theirs = (partnersIn(ids, table, recipe) ?? (byPosition ? names : ours)).map((name) => columnNamed(ids, name));
  const pair = (key: string, at: number): TemplateResult => {
    const chosen = names.find((name) => name === theirs[at]) ?? "";
    const options = names.map((name): Option<string> => [name, name]);
    const pick = (name: string): void => {
      const processedKeys = ours.map((key, other) => (other === at ? name : (theirs[other] ?? key)));
      store.update(withRecipe(scene, recipe, { processedKeys }));
    };
    return selectField(
      `${columnNamed(table, key)} matches`,
      chosen ? options : [["", "Choose…"], ...options],
      chosen,
      pick,
    );
  };
  const readAsList = (): void =>
    store.update({
      processed: scene.processed && { ...scene.processed, read: { ...scene.processed.read, header: false } },
    });
  // A bare list's first id, read as a name, matches no name on the other side.
  const mayLackHeader =
    names.length === 1 &&
    ours.length === 1 &&
    !recipe.processedKeys &&
    ids.files.some(({ csv }) => csv?.header) &&
    !hasColumns(table, names);
  return html`${mayLackHeader ? html`<p class="warning">Is "${names[0]}" an id too? ${link("Read it without a header", readAsList)}</p>` : nothing}
  ${ours.map(pair)}`;
}
