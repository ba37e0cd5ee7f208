// The replay audit, under two ideas of what identifies an event.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { hasCode } from "../engine/error.js";
import type { AuditReport, AnyColumnInfo, ValueType } from "../engine/index.js";
import { columnPicker } from "../parts/column-picker.js";
import { inlineError, select, type Option } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Paging } from "../parts/paging.js";
import { Part, sheet } from "../parts/part.js";
import { columnList, counted } from "../scene/words.js";
import type { Shown } from "../scene/outcomes.js";
import type { Scene } from "../scene/scene.js";
import { asDedupError } from "../scene/errors.js";
import { auditCharts } from "./audit-charts.js";
import { amountTable, countTable } from "./audit-tables.js";
import css from "./audit.css?inline";

const GROUPS_SHOWN = 20;
const IDENTITIES = ["First identity", "Second identity"];

function whyUnkeyed(keys: string[], rows: number): unknown {
  if (rows === 0) return nothing;
  const where = keys.length === 0 ? "any column" : keys.join(" or ");
  return html`<p class="note">
    By <code>${columnList(keys)}</code>, ${counted(rows, "row is", "rows are")} unkeyed: Spark's
    <code>countDistinct</code> skips a row with a null in ${where}, so replays among such rows aren't counted.
    ${keys.length === 0 ? "To count them, choose only the columns that identify an event." : nothing}
  </p>`;
}

/** Code may give verdicts on other rows than the open file's. The columns that those lack are then left out. */
function fitting(audit: Scene["audit"], { table, ran }: Shown): Scene["audit"] {
  if (!ran) return audit;
  const known = (names: string[]): string[] => names.filter((name) => table.column(name));
  const [first, second] = audit.identities;
  const amount = audit.amount && table.column(audit.amount) ? audit.amount : undefined;
  return { ...audit, by: known(audit.by), identities: [known(first), known(second)], amount };
}

@customElement("dp-audit")
export class Audit extends Part {
  static override css = sheet(css);

  readonly #paging = new Paging(this, GROUPS_SHOWN);

  readonly #report = new Loader(this, {
    inputs: () => {
      const [table, { audit }] = [this.store.shown?.table, this.scene];
      return table && [table, audit, this.#paging.pageOf(table, audit.by)];
    },
    load: async ([table, chosen, page], options) => {
      const audit = fitting(chosen, this.store.shown as Shown);
      const { by, identities, amount, format, unreadable } = audit;
      const [keys, otherKeys] = identities;
      const load = (amount?: string): Promise<AuditReport> =>
        table.auditReport({ by, keys, otherKeys, amount, format, unreadable }, { ...page, ...options });
      try {
        return { audit, report: await load(amount) };
      } catch (error) {
        // An amount that can't be read doesn't hold up the counts.
        if (!hasCode(error, "unreadable-values") && !hasCode(error, "ambiguous-values")) throw error;
        return { audit, report: await load(), amountError: asDedupError(error) };
      }
    },
  });

  override render(): unknown {
    const { shown } = this.store;
    if (!shown) return nothing;
    const { table, data } = shown;
    const audit = fitting(this.scene.audit, shown);
    const set = (change: Partial<Scene["audit"]>): void => this.store.update({ audit: { ...audit, ...change } });
    const picker = (
      title: string,
      hint: string,
      chosen: string[],
      change: (chosen: string[]) => void,
    ): TemplateResult =>
      html`<section class="card">
        <h2>${title}</h2>
        ${columnPicker(title, table, chosen, change)}
        <p class="note">${hint}</p>
      </section>`;
    const identity = (title: string, at: number): TemplateResult => {
      const hint =
        at === 0
          ? "Such as the id that the broker gives each message."
          : "Such as the key that the producer gives each event.";
      const keys = audit.identities[at] ?? [];
      return picker(title, keys.length > 0 ? hint : "None chosen, so all columns count.", keys, (keys) =>
        set({ identities: audit.identities.with(at, keys) as [string[], string[]] }),
      );
    };
    const { value, error, isLoading } = this.#report;
    // The types are from the first rows, which may all be `pending`, so text is offered too, further down.
    const ofType = (type: ValueType): AnyColumnInfo[] =>
      table.allColumns.filter(({ origin }, at) => origin !== "fileName" && data.guesses[at]?.mostly === type);
    const amounts: Option<string | undefined>[] = [
      [undefined, "Choose a column…"],
      ...[...ofType("number"), ...ofType("text")].map(({ name }) => [name, name] as const),
    ];
    const setAmount = (amount?: string): void => set({ amount, format: undefined, unreadable: undefined });
    return html`<div class="stack">
      <p class="note" data-control=${this.scene.lesson ? nothing : "settings"}>
        Each row is one delivery. A delivery of an event that its group has had before is a replay. Two ideas of what
        identifies an event are counted side by side.
      </p>
      <div class="tallies" data-control=${this.scene.lesson ? nothing : "settings"}>
        ${picker("Group by", "Such as the consumer or the topic.", audit.by, (by) => set({ by }))}
        ${IDENTITIES.map(identity)}
      </div>
      <section class="card stack" aria-busy=${isLoading} data-figure>
        <h2>Deliveries = unique events + replays + unkeyed rows</h2>
        ${error ? inlineError(this.store, error, () => this.#report.retry()) : value && this.#counts(value.audit, value.report)}
      </section>
      <section
        class="card stack"
        ?hidden=${amounts.length === 1 && !audit.amount}
        data-control=${audit.amount ? nothing : "settings"}
      >
        <h2>How much the replays inflate a total</h2>
        <div class="row">${select("Amount", amounts, audit.amount, setAmount)}</div>
        ${value?.amountError ? inlineError(this.store, value.amountError) : value && amountTable(value.audit, value.report, this.#paging)}
      </section>
    </div>`;
  }

  #counts(audit: Scene["audit"], report: AuditReport): TemplateResult {
    const { total, otherTotal, ungroupedRows } = report;
    return html`${auditCharts(audit, report)} ${countTable(audit, report, this.#paging)}
    ${[total, otherTotal].map((counts, at) => whyUnkeyed(audit.identities[at] ?? [], counts?.unkeyedRows ?? 0))}
    ${ungroupedRows > 0 ? html`<p class="note">${counted(ungroupedRows, "row")} with no ${audit.by.join(" or ")} left out.</p>` : nothing}`;
  }
}
