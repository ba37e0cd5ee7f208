import { html, LitElement, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Table } from "../engine/index.js";
import { columnNamed, looseName } from "../scene/settings.js";
import { columnTree, flattened, titleOf, type ColumnNode } from "./column-tree.js";
import { link, valueOf, type Option } from "./controls.js";
import { count } from "../scene/words.js";

const SHOWN = 16;
/** An envelope has a dozen columns of its own before its record's. */
const SHOWN_IF_NESTED = 24;
const MORE_AT_A_TIME = 100;

export const columnOptions = (table: Table): Option<string>[] =>
  flattened(columnTree(table)).map((node) => [node.name, titleOf(node)]);

export function columnPicker(
  label: string,
  table: Table,
  chosen: string[],
  change: (chosen: string[]) => void,
): TemplateResult {
  return html`<dp-column-picker
    role="group"
    aria-label=${label}
    .table=${table}
    .chosen=${chosen.map((name) => columnNamed(table, name))}
    .change=${change}
  ></dp-column-picker>`;
}

/**
 * Columns as chips to switch on and off, with paths under their parent. A wide table shows the chosen ones, the first
 * few, and a filter.
 */
@customElement("dp-column-picker")
export class ColumnPicker extends LitElement {
  @property({ attribute: false }) table!: Table;
  @property({ attribute: false }) chosen: string[] = [];
  @property({ attribute: false }) change!: (chosen: string[]) => void;
  @state() private filter = "";
  @state() private more = 0;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override render(): TemplateResult {
    const tree = columnTree(this.table);
    const all = flattened(tree).sort((a, b) => a.path.length - b.path.length);
    const most = all.length > tree.length ? SHOWN_IF_NESTED : SHOWN;
    const [isWide, filter] = [all.length > most, looseName(this.filter)];
    const matching = all.map(({ name }) => name).filter((name) => !isWide || looseName(name).includes(filter));
    const shown = new Set([...matching.slice(0, most + this.more), ...this.chosen]);
    const hidden = matching.filter((name) => !shown.has(name)).length;
    const unlisted = this.chosen.filter((name) => !all.some((node) => node.name === name));
    const chips = (nodes: ColumnNode[]): TemplateResult[] => {
      const [leaves, groups]: [TemplateResult[], TemplateResult[]] = [[], []];
      for (const node of nodes) {
        const [inner, chip] = [chips(node.members), this.#chip(node.name, node)];
        if (inner.length > 0)
          groups.push(
            html`<div class="nested">
              ${chip}
              <div class="members">${inner}</div>
            </div>`,
          );
        else if (shown.has(node.name)) leaves.push(chip);
      }
      return [...leaves, ...groups];
    };
    return html`
      ${isWide ? html`<input type="search" aria-label="Find a column" placeholder="Find a column…" @input=${(event: Event) => (this.filter = valueOf(event))} />` : nothing}
      ${chips(tree)} ${unlisted.map((name) => this.#chip(name))}
      ${hidden > 0 ? html`<span class="note">${link(`and ${count(hidden)} more`, () => (this.more += MORE_AT_A_TIME))}</span>` : nothing}
    `;
  }

  #chip(name: string, node?: ColumnNode): TemplateResult {
    const isOn = this.chosen.includes(name);
    const toggle = (): void =>
      this.change(isOn ? this.chosen.filter((other) => other !== name) : [...this.chosen, name]);
    return html`<button
      class="chip"
      data-origin=${node?.origin ?? nothing}
      title=${node ? titleOf(node) : name}
      aria-label=${name}
      aria-pressed=${isOn}
      @click=${toggle}
    >
      <span>${node?.label ?? name}</span>
    </button>`;
  }
}
