import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import type { KeyMatch, Table } from "../engine/index.js";
import { withNormalisedKey } from "../expressions/changes.js";
import { FORMS } from "../scene/normal-forms.js";
import { columnPicker } from "../parts/column-picker.js";
import { checkbox, select } from "../parts/controls.js";
import { afterFirstRows, Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import { count, counted } from "../scene/words.js";
import { activeRecipes } from "../scene/scene.js";
import { columnNamed, keysOf, leadingRecipe, withKeys, withRecipes } from "../scene/settings.js";
import type { Shown } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";
import { lacking } from "./file-summary.js";

/** Says which files lack a part of the key. */
function lackedKeys(table: Table, keys: string[]): unknown {
  const lack = lacking(table, (column) => keys.length === 0 || keys.some((key) => columnNamed(table, key) === column));
  return lack && html`<p class="warning">${lack}, so that part of the key is null there.</p>`;
}

/** A menu that puts a key column's normal form in its place. */
function normaliser(store: Store, shown: Shown, keys: string[]): unknown {
  const { table, data } = shown;
  const options = keys.flatMap((key) => {
    const at = table.allColumns.findIndex(({ name }) => name === columnNamed(table, key));
    if (at < 0 || table.allColumns[at]?.origin === "computed") return [];
    const forms = FORMS.filter(({ isForTimes = false }) => isForTimes === (data.guesses[at]?.mostly === "time"));
    return forms.map((form) => [{ key, form }, `${key}: ${form.label}`] as const);
  });
  if (options.length === 0) return nothing;
  return html`<p class="note menu">
    ${select("Normalise the key", [[undefined, "Normalise the key…"], ...options], undefined, (chosen) => chosen && store.show(withNormalisedKey(store.scene, shown, chosen.key, chosen.form)))}
  </p>`;
}

@customElement("dp-keys")
export class Keys extends Part {
  readonly #lookalikes = new Loader(this, {
    inputs: () => {
      const { results: [result] = [], table } = this.store.shown ?? {};
      // It would pass over the key once more, which only a table that is quick to scan may do unasked.
      return result && !table?.isLarge ? [result] : undefined;
    },
    load: async ([result], options) => {
      if (result.summary.rows > 10_000) await afterFirstRows();
      return result.lookalikes(options);
    },
    quiet: true,
  });

  override render(): unknown {
    const { store, scene } = this;
    if (!store.shown) return nothing;
    const { table, results } = store.shown;
    const [keys, summary, match] = [keysOf(scene), results[0]?.summary, activeRecipes(scene)[0]?.match ?? {}];
    const setMatch = (change: KeyMatch): void =>
      store.update(withRecipes(scene, () => ({ match: { ...match, ...change } })));
    const keepsNulls = leadingRecipe(scene)?.nullKeys === "keep";
    const setKeepsNulls = (on: boolean): void =>
      store.update(withRecipes(scene, () => ({ nullKeys: on ? "keep" : undefined })));
    const judgeBy = (businessKey: string[]): void =>
      store.update({ businessKey: businessKey.length > 0 ? businessKey : undefined });
    const wholeRow = `None chosen, so all ${table.columns.some(({ added }) => added) ? "the files' " : ""}columns count. `;
    const { keys: alike, example } = this.#lookalikes.current ?? { keys: 0 };
    return html`<section>
      <h2>Same record when equal in</h2>
      ${columnPicker("Key columns", table, keys, (keys) => store.update(withKeys(scene, keys)))}
      <p class="note" aria-busy=${store.isStale}>
        ${keys.length > 0 ? "" : table.isLarge ? "None chosen yet." : wholeRow}${summary && `${counted(summary.keys, "key")}, ${count(summary.repeatedKeys)} of them repeated`}
      </p>
      ${normaliser(store, store.shown, keys)} ${lackedKeys(store.shown.data.original, keys)}
      ${
        example
          ? html`<p class="warning">
              ${counted(alike, "key")} would match another but for spaces, case or Unicode form, as in rows
              ${count(example[0] + 1)} and ${count(example[1] + 1)}. As text, they are different keys.
            </p>`
          : nothing
      }
      <details ?open=${Boolean(match.trim || match.ignoreCase || keepsNulls)}>
        <summary>Spaces, case and nulls</summary>
        <div class="fields">
          ${checkbox("Trim spaces", match.trim ?? false, (trim) => setMatch({ trim }))}
          ${checkbox("Ignore letter case", match.ignoreCase ?? false, (ignoreCase) => setMatch({ ignoreCase }))}
          ${checkbox("Keep every row with a null in its key", keepsNulls, setKeepsNulls)}
        </div>
      </details>
      <details ?open=${scene.businessKey !== undefined}>
        <summary>Count mistakes by another key</summary>
        <div class="fields">
          <p class="note">
            If the key above may be the wrong one, pick the columns that really make a record: its business key. Lost
            records and leaked duplicates are counted by those.
          </p>
          ${columnPicker("Business key", table, scene.businessKey ?? [], judgeBy)}
        </div>
      </details>
    </section>`;
  }
}
