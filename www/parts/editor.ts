// Cells as inputs, for small data.
import { css, html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Change, GridRow } from "../engine/index.js";
import { isEditable, withChanges } from "../scene/changes.js";
import { valueOf } from "./controls.js";
import { Loader } from "./loader.js";
import { Part } from "./part.js";

@customElement("dp-editor")
export class Editor extends Part {
  static override css = css`
    .editor {
      margin-bottom: 12px;
    }
    .editor .scrolls {
      max-height: min(300px, 32vh);
    }
    .editor table {
      width: auto;
    }
    .editor tbody tr {
      border: 0;
    }
    .editor :is(td, tbody th) {
      padding: 1px 2px;
    }
    .editor td input {
      max-width: none;
      min-height: 28px;
      padding: 2px 6px;
    }
  `;

  readonly #rows = new Loader(this, {
    inputs: () => (this.store.shown && isEditable(this.store) ? [this.store.shown.data] : undefined),
    load: async ([data], options) => {
      const grid = await data.table.grid([], {}, options);
      const rows = await grid
        .window([0, grid.rowCount], [0, data.table.columns.length], options)
        .finally(() => grid.close());
      return { data, rows };
    },
  });

  #isHalfTyped = false;

  #change(change: Change): void {
    this.#isHalfTyped = false;
    this.store.update(withChanges(this.scene, change));
  }

  #rowCount = Infinity;

  override updated(): void {
    const rowCount = this.#rows.value?.rows.length ?? Infinity;
    const last = this.scene.data.changes?.at(-1);
    if (rowCount > this.#rowCount && last?.kind === "add")
      this.querySelectorAll("tbody tr")[(last.row ?? rowCount - 2) + 1]?.querySelector("input")?.focus();
    this.#rowCount = rowCount;
  }

  override render(): unknown {
    if (!this.#rows.value) return nothing;
    const { data, rows } = this.#rows.value;
    const { columns } = data.table;
    const cell = ({ row, cells }: GridRow, column: string, at: number): TemplateResult => {
      const text = cells[at] ?? "";
      // An input would lose line ends, and the part of a long cell that the grid leaves out.
      const isWhole = !/[\r\n]|…$/.test(text);
      const commit = (event: Event): void => this.#change({ kind: "set", row, column, value: valueOf(event) });
      const size = Math.min(Math.max(data.guesses[at]?.width ?? 0, 4), 30);
      return html`<td>
        <input
          data-applies
          aria-label="${column}, row ${row + 1}"
          size=${size}
          placeholder="null"
          ?readonly=${!isWhole}
          .value=${this.#isTyping ? text : live(text)}
          @input=${() => (this.#isHalfTyped = true)}
          @change=${commit}
        />
      </td>`;
    };
    const action = (label: string, icon: string, change: Change, disabled = false): TemplateResult =>
      html`<td>
        <button
          class="icon"
          aria-label=${label}
          title=${label}
          ?disabled=${disabled}
          @click=${() => this.#change(change)}
        >
          ${icon}
        </button>
      </td>`;
    const line = (line: GridRow, row: number): TemplateResult =>
      html`<tr>
        <th scope="row" class="note">${row + 1}</th>
        ${columns.map(({ name }, at) => cell(line, name, at))}
        ${action(`Move row ${row + 1} up`, "↑", { kind: "move", row, to: row - 1, carry: [] }, row === 0)}
        ${action(`Copy row ${row + 1}`, "+", { kind: "add", row })}
        ${action(`Delete row ${row + 1}`, "×", { kind: "delete", row })}
      </tr>`;
    return html`<section class="card stack editor">
      <h2>Edit the data</h2>
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              <th>Row</th>
              ${columns.map(({ name }) => html`<th>${name}</th>`)}
              <td colspan="3"></td>
            </tr>
          </thead>
          <tbody>
            ${rows.map(line)}
          </tbody>
        </table>
      </div>
      <div class="row">
        <button @click=${() => this.#change({ kind: "add" })}>Add a row</button>
        <button class="primary" @click=${() => this.store.update({ editing: undefined })}>Done</button>
        <span class="note">Your file is not changed.</span>
      </div>
    </section>`;
  }

  /** While an edit is being worked out, the next may already be half typed. */
  get #isTyping(): boolean {
    return this.store.isBusy || (this.#isHalfTyped && this.querySelector("input:focus") !== null);
  }
}
