// The usual view of which line dropped which row: Compare, or for a stream its picture and state.
import { html, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { inlineError } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import { views } from "../views/registry.js";

@customElement("dp-row-by-row")
export class RowByRow extends Part {
  readonly #view = new Loader(this, {
    inputs: () => {
      const { shown } = this.store;
      // Only Compare can keep to the rows that one line drops.
      const isStream = shown?.outcomes[0]?.recipe.stream && this.scene.rows.line === undefined;
      return shown && [isStream ? "stream" : "compare"];
    },
    load: async ([name]) => {
      const view = views.find((view) => view.name === name);
      await view?.load();
      return view;
    },
    quiet: true,
  });

  override render(): TemplateResult {
    const { store } = this;
    const { value: view, isLoading } = this.#view;
    const error = this.#view.error ?? store.problem?.error;
    return html`<div aria-busy=${isLoading || store.isStale}>
      ${error ? inlineError(store, error, () => this.#view.retry()) : view?.render(store)}
    </div>`;
  }
}
