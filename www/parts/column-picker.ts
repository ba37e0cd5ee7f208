import { html, LitElement, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Table } from "../engine/index.js";
import { columnNamed, looseName } from "../scene/settings.js";
import { valueOf, type Option } from "./controls.js";
import { count } from "./words.js";

const SHOWN = 12;

export const columnOptions = (table: Table): Option<string>[] => table.allColumns.map(({ name }) => [name, name]);

export function columnPicker(
  label: string,
  table: Table,
  chosen: string[],
  change: (chosen: string[]) => void,
): TemplateResult {
  const names = table.allColumns.map(({ name }) => name);
  return html`<dp-column-picker
    role="group"
    aria-label=${label}
    .names=${names}
    .chosen=${chosen.map((name) => columnNamed(table, name))}
    .change=${change}
  ></dp-column-picker>`;
}

/** Columns as chips to switch on and off. A wide table shows the chosen ones, the first few, and a filter. */
@customElement("dp-column-picker")
export class ColumnPicker extends LitElement {
  @property({ attribute: false }) names: string[] = [];
  @property({ attribute: false }) chosen: string[] = [];
  @property({ attribute: false }) change!: (chosen: string[]) => void;
  @state() private filter = "";

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override render(): TemplateResult {
    const isWide = this.names.length > SHOWN;
    const matching = this.names.filter((name) => !isWide || looseName(name).includes(looseName(this.filter)));
    const shown = [...new Set([...matching.slice(0, SHOWN), ...this.chosen])];
    const hidden = matching.filter((name) => !shown.includes(name)).length;
    const toggle = (name: string): void =>
      this.change(this.chosen.includes(name) ? this.chosen.filter((other) => other !== name) : [...this.chosen, name]);
    return html`
      ${isWide ? html`<input type="search" aria-label="Find a column" placeholder="Find a column…" @input=${(event: Event) => (this.filter = valueOf(event))} />` : nothing}
      ${shown.map((name) => html`<button class="chip" title=${name} aria-pressed=${this.chosen.includes(name)} @click=${() => toggle(name)}>${name}</button>`)}
      ${hidden > 0 ? html`<span class="note">and ${count(hidden)} more</span>` : nothing}
    `;
  }
}
