// The removal rate, overall and by period, against the range that the recipe expects.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { ExpectedRate, Period, PeriodRate, RateReport } from "../../engine/index.js";
import { columnChart } from "../../parts/charts.js";
import { columnOptions, columnPicker } from "../../parts/column-picker.js";
import { field, inlineError, selectField, type Option } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { count, counted, keyText, limitPercent, percent } from "../../scene/words.js";
import { withRecipes } from "../../scene/settings.js";
import type { Shown } from "../../scene/outcomes.js";
import { list, PAGE } from "./list.js";
import { openedRows, opener, withOthers, type Scope } from "./rows.js";
import { checked } from "./state.js";

type Kind = "all" | "batch" | "day" | "group";

const ANY_RATE: ExpectedRate = { min: 0, max: 1 };
const NOUNS = {
  batch: ["batch", "batches", "Batch"],
  day: ["day", "days", "Day (UTC)"],
  group: ["group", "groups", "Group"],
} as const;

const kindOf = (per?: Period): Kind => (!per ? "all" : per === "batch" ? per : "day" in per ? "day" : "group");

@customElement("dp-check-rates")
export class Rates extends Part {
  readonly #report = new Loader(this, {
    inputs: () => {
      const { result } = checked(this.store) ?? {};
      return result && this.store.shown && [result, this.store.shown.data, this.#expected];
    },
    load: async ([result, data, expected], options) => ({
      report: await result.rates(expected, options),
      expected,
      data,
    }),
    dispose: ({ report }) => report.close(),
  });

  get #expected(): ExpectedRate {
    return this.scene.recipes.find((recipe) => recipe.expectedRate)?.expectedRate ?? ANY_RATE;
  }

  #set(change: Partial<ExpectedRate>): void {
    const next = { ...this.#expected, ...change };
    const expectedRate = next.min === 0 && next.max === 1 && !next.per ? undefined : next;
    this.store.update(withRecipes(this.scene, () => ({ expectedRate })));
  }

  /** Ends typed the wrong way round. They wait here, while the recipe is unchanged, for one to be corrected. */
  #crossed?: { min: number; max: number; over: ExpectedRate };

  get #typed(): { min: number; max: number } {
    return this.#crossed?.over === this.#expected ? this.#crossed : this.#expected;
  }

  #setRange(min: number, max: number): void {
    this.#crossed = min > max ? { min, max, over: this.#expected } : undefined;
    if (min <= max) this.#set({ min, max });
    this.requestUpdate();
  }

  override render(): unknown {
    const { store } = this;
    const { value, error, isLoading } = this.#report;
    if (!store.shown) return nothing;
    return html`<div class="stack">
      <section class="card">
        <h2>Expected share of rows dropped</h2>
        ${this.#settings(store.shown)}
      </section>
      ${error ? inlineError(store, error, () => this.#report.retry()) : nothing}
      ${value && html`<section class="card stack" aria-busy=${isLoading}>${figures({ store, ...value }, value.report, value.expected)}</section>`}
    </div>`;
  }

  #settings({ table, data }: Shown): TemplateResult {
    const [{ min, max }, { per }] = [this.#typed, this.#expected];
    const kinds: Option<Kind>[] = [
      ["all", "the whole file"],
      ...(this.scene.streaming ? [["batch", "each batch"] as const] : []),
      ["day", "each day"],
      ["group", "each group"],
    ];
    const { eventTime, firstSettings } = data.advice;
    const names = table.allColumns.map(({ name }) => name);
    const periods: Record<Kind, Period | undefined> = {
      all: undefined,
      batch: "batch",
      day: {
        day: eventTime[0]?.column ?? names.find((_, at) => data.guesses[at]?.mostly === "time") ?? (names[0] as string),
      },
      group: { group: [this.scene.audit.by[0] ?? firstSettings.group ?? (names[0] as string)] },
    };
    const kind = per === "batch" && !this.scene.streaming ? "all" : kindOf(per);
    const setPer = (per?: Period): void => this.#set({ per, format: undefined, unreadable: undefined });
    return html`<div class="settings">
        ${percentField("At least, %", min, (min) => this.#setRange(min, max))}
        ${percentField("At most, %", max, (max) => this.#setRange(min, max))}
        ${selectField("Measured over", kinds, kind, (kind) => setPer(periods[kind]))}
        ${typeof per === "object" && "day" in per ? selectField("Day of", columnOptions(table), per.day, (day) => setPer({ day })) : nothing}
      </div>
      ${min > max ? html`<p class="error" role="alert">The minimum is above the maximum, so this range isn't applied. Change one of them.</p>` : nothing}
      ${typeof per === "object" && "group" in per ? columnPicker("Group by", table, per.group, (group) => setPer(group.length > 0 ? { group } : undefined)) : nothing}
      <p class="note" ?hidden=${this.scene.code}>
        The range is kept in the recipe. To alert on it in production, choose the task “Rate alert” in Export.
      </p>`;
  }
}

function percentField(label: string, share: number, change: (share: number) => void): TemplateResult {
  const commit = ({ target }: { target: HTMLInputElement }): unknown =>
    target.reportValidity() && change(Number((target.valueAsNumber / 100).toPrecision(12)));
  const shown = String(Number((share * 100).toPrecision(12)));
  return field(
    label,
    html`<input type="number" required min="0" max="100" step="any" .value=${shown} @change=${commit} />`,
  );
}

function figures(scope: Scope<PeriodRate>, report: RateReport, { min, max, per }: ExpectedRate): TemplateResult {
  const { overall, periods, periodCount, outsideCount, medianPercent, emittedAgain } = report;
  const [kind, hasRange] = [kindOf(per), min > 0 || max < 1];
  const range = `${limitPercent(min)} to ${limitPercent(max)}`;
  const whole = html`<p class="headline" role="status">
      ${counted(overall.rowsIn, "row")} in, ${count(overall.rowsOut)} out: ${overall.percent}
      dropped${hasRange ? html`, <span class=${overall.outside ? "lost" : ""}>${overall.outside ?? "within"} the expected ${range}</span>` : nothing}.
    </p>
    ${emittedAgain > 0 ? html`<p class="note">Each kept row counts once, as in Export. The groupBy also emits a kept row again ${counted(emittedAgain, "time")}, so its sink must overwrite by key.</p>` : nothing}`;
  if (kind === "all" || periods.length === 0) return whole;

  const [one, many, heading] = NOUNS[kind];
  const name = ({ period }: PeriodRate): string =>
    kind === "day" ? (period[0] ?? "No time") : (kind === "batch" ? "Batch " : "") + keyText(period);
  const columns = periods.map((period) => ({
    value: period.rate,
    look: period.outside ? "lost" : "kept",
    label: `${name(period)}: ${period.percent} of ${counted(period.rowsIn, "row")}`,
  }));
  const line = (period: PeriodRate): TemplateResult =>
    html`<tr>
      <th scope="row">${opener(scope.store, name(period), name(period))}</th>
      <td>${count(period.rowsIn)}</td>
      <td>${count(period.rowsOut)}</td>
      <td class=${period.outside ? "lost outside" : ""}>
        ${period.outside ? html`<span class="tag is-problem">${period.outside === "above" ? "too high" : "too low"}</span>` : nothing}
        ${period.percent}
      </td>
    </tr>`;
  const ends: [string, string] = [name(periods[0] as PeriodRate), name(periods.at(-1) as PeriodRate)];
  return html`${whole}
    <p>
      ${hasRange ? html`<strong>${count(outsideCount)} of ${counted(periodCount, one, many)} outside the range.</strong>` : nothing}
      The median ${one} has ${medianPercent ?? "0%"} dropped.
    </p>
    ${kind === "day" ? html`<p class="note">Days run from midnight to midnight UTC. A time without a zone counts as UTC.</p>` : nothing}
    ${columnChart({ title: `Rows dropped in each ${one}`, columns, ends, format: percent, band: hasRange ? [min, max] : undefined })}
    ${periods.length < periodCount ? html`<p class="note">The chart has ${count(periods.length)} of them, chosen first from those outside the range.</p>` : nothing}
    ${list<PeriodRate>(scope.store, {
      from: scope.report,
      columns: [
        [heading, "name"],
        ["In", "rowsIn"],
        ["Out", "rowsOut"],
        ["Dropped", "rate"],
      ],
      sortBy: periodCount > PAGE ? undefined : "name",
      line,
      below: (shown) =>
        withOthers(shown, periods, name).map((period) => openedRows(scope, name(period), period.rows, name(period))),
      look: "periods",
      noun: [one, many],
    })}`;
}
