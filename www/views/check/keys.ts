// Likely keys, ordering and event-time columns, each counted over the whole table, or a sample of a large one.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { ColumnCandidate, KeyCandidate } from "../../engine/index.js";
import { inlineError } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { columnList, count, counted, percent, someOf } from "../../scene/words.js";
import { isStream, type Scene } from "../../scene/scene.js";
import { keysOf, orderOf, streamOf, withEventTime, withOrder } from "../../scene/settings.js";
import { answerOf, withAdvice } from "../../scene/suggest.js";
import { countedAdvice } from "../question.js";
import { figureTable } from "./table.js";

interface Line extends Omit<ColumnCandidate, "column"> {
  name: string;
  remark?: string;
  isInUse: boolean;
  /** Absent where no recipe has a use for it. */
  change?: Partial<Scene>;
}

function remarkOn({ perDelivery, differing, duplicateRowsInTable }: KeyCandidate): string | undefined {
  if (perDelivery) return "Seems to be new in each delivery, so it would hide replays.";
  if (duplicateRowsInTable) return `${counted(duplicateRowsInTable, "repeat")} in the whole table.`;
  if (!differing) return undefined;
  return `Removes ${counted(differing.rows, "row that differs", "rows that differ")} in ${someOf(differing.columns)}.`;
}

@customElement("dp-check-keys")
export class Keys extends Part {
  readonly #advice = new Loader(this, {
    inputs: () => this.store.shown && [this.store.shown.data],
    load: ([data], options) => countedAdvice(data, options),
  });

  override render(): unknown {
    const { value, error, isLoading } = this.#advice;
    if (error) return inlineError(this.store, error, () => this.#advice.retry());
    if (!value) return html`<p class="note" role="status">Counting…</p>`;
    const { scene } = this;
    const [keys, stream] = [keysOf(scene), streamOf(scene)];
    const asKey = (key: KeyCandidate): Line => ({
      ...key,
      name: columnList(key.columns),
      remark: remarkOn(key),
      isInUse: key.columns.length === keys.length && key.columns.every((column) => keys.includes(column)),
      change: withAdvice(scene, answerOf(key), value),
    });
    const asOrder = ({ column, ...counts }: ColumnCandidate): Line => ({
      ...counts,
      name: column,
      isInUse: orderOf(scene)[0]?.column === column,
      change: scene.recipes.every(isStream) ? undefined : withOrder(scene, [{ column, direction: "desc" }]),
    });
    const asTime = ({ column, ...counts }: ColumnCandidate): Line => ({
      ...counts,
      name: column,
      isInUse: stream?.eventTime === column,
      change: stream && withEventTime(scene, column),
    });
    const safe = columnList(value.keys[0]?.columns ?? []);
    const left = `Repeats are the rows that share a key (${safe}) and tie on this column too.`;
    const ranking = value.asksForKey
      ? `These are guesses, the likeliest first. Their shares are of a sample of ${counted(value.countedRows, "row")}.`
      : "The first removes only copies. The others are guesses, the likeliest first.";
    return html`<div class="stack" aria-busy=${isLoading}>
      ${this.#table("Likely keys", ranking, value.keys.slice(value.asksForKey ? 1 : 0).map(asKey))}
      ${this.#table("Columns to order by", `An ordering picks the row to keep. ${left}`, value.orderBy.map(asOrder))}
      ${this.#table("Event-time columns", `A stream's watermark follows one of these. ${left}`, value.eventTime.map(asTime))}
    </div>`;
  }

  #table(title: string, note: string, lines: Line[]): TemplateResult {
    const line = ({ name, remark, duplicateRows, duplicateRate, isInUse, change }: Line): TemplateResult =>
      html`<tr>
        <th scope="row"><code>${name}</code>${remark ? html`<p class="warning">${remark}</p>` : nothing}</th>
        <td>${count(duplicateRows)}</td>
        <td>${percent(duplicateRate)}</td>
        <td>
          ${change && !this.scene.code ? html`<button aria-label="${isInUse ? "In use:" : "Use"} ${name}" aria-disabled=${isInUse} @click=${() => isInUse || this.store.update(change)}>${isInUse ? "In use" : "Use"}</button>` : nothing}
        </td>
      </tr>`;
    const table = html`<p class="note">${note}</p>
      ${figureTable("advice", ["Columns", "Repeats", "Share", ""], lines.map(line))}`;
    return html`<section class="card" aria-label=${title}>
      <h2>${title}</h2>
      ${lines.length > 0 ? table : html`<p class="note">No column looks like one.</p>`}
    </section>`;
  }
}
