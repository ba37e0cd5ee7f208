import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { FaultKind } from "../engine/index.js";
import { columnOptions } from "../parts/column-picker.js";
import { link, numberField, select, selectField } from "../parts/controls.js";
import { Part } from "../parts/part.js";
import { counted, listed } from "../scene/words.js";
import { isEditable, withChanges } from "../scene/changes.js";
import { keysOf, streamOf } from "../scene/settings.js";

const FAULTS: Record<FaultKind, [name: string, effect: string]> = {
  retries: ["Producer retries", "One row in ten is sent again soon after."],
  doubleLoad: ["Double load", "Every row comes a second time."],
  restart: ["Restart with overlap", "A restart reads a sixth of the rows again."],
  brokerReplay: ["Broker replay", "A sixth of the rows come again, under new message ids."],
  lateArrivals: ["Late arrivals", "One row in twenty arrives much later."],
  fastClock: ["Fast clock", "One row is stamped a day ahead."],
  schemaChange: ["Schema change", "Keys change how they are written, and some rows come in both ways."],
};

/** The ways to change the data: by hand, or with a seeded fault. */
@customElement("dp-faults")
export class Faults extends Part {
  @state() private fault: FaultKind = "retries";
  @state() private seed = 1;
  /** Null for a new column. */
  @state() private messageId?: string | null;

  override render(): unknown {
    const { store, scene, fault } = this;
    if (!store.shown) return nothing;
    const { table, data } = store.shown;
    const advised = data.advice.firstSettings.faults;
    const messageId = this.messageId === undefined ? (advised.messageId ?? null) : this.messageId;
    const inject = (): void => {
      // A fault rewrites cells, and a computed column has none of its own.
      const stored = (name?: string): boolean => (table.column(name ?? "")?.origin ?? "computed") !== "computed";
      const own = streamOf(scene);
      const cut = own?.batches.column ?? own?.batches.arrivalTime;
      const stream = {
        ...(own && stored(own.eventTime) ? own : { eventTime: advised.eventTime }),
        batches: own && (cut === undefined || stored(cut)) ? own.batches : { rows: table.rowCount },
      };
      const keys = keysOf(scene);
      const key = keys.find(stored) ?? advised.key;
      const others = keys.filter((name) => name !== key);
      const change = {
        kind: "fault",
        fault,
        seed: this.seed++,
        key,
        messageId: messageId ?? undefined,
        stream,
      } as const;
      // Only the old spelling still tells which rows are the same record.
      const businessKey = scene.businessKey?.map((name) => (name === key ? `${key}_original` : name)) ?? [
        `${key}_original`,
        ...others,
      ];
      store.update({ ...withChanges(scene, change), ...(fault === "schemaChange" && { businessKey }) });
    };
    const kinds = Object.entries(FAULTS).map(([kind, [name]]) => [kind as FaultKind, name] as const);
    return html`<details>
        <summary>Simulate a fault</summary>
        <div class="fields">
          ${select("Fault", kinds, fault, (fault) => (this.fault = fault))}
          <p class="note">${FAULTS[fault][1]}</p>
          ${fault === "brokerReplay" ? selectField<string | null>("Message id", [[null, "Add a column"], ...columnOptions(table)], messageId, (name) => (this.messageId = name)) : nothing}
          ${numberField("Random seed", this.seed, 0, (seed) => (this.seed = seed))}
          <div class="row"><button @click=${inject}>Simulate</button></div>
        </div>
      </details>
      ${isEditable(store) && !scene.editing ? html`<p class="note">${link("Edit the rows", () => this.#edit())}</p>` : nothing}
      ${this.#applied()}`;
  }

  /** On a narrow screen, the cells open far above this link. */
  #edit(): void {
    this.store.update({ editing: true });
    (this.getRootNode() as ShadowRoot).querySelector(".view")?.scrollIntoView();
  }

  #applied(): TemplateResult | typeof nothing {
    const { data } = this.scene;
    if (!data.changes?.length) return nothing;
    const faults = data.changes.flatMap((change) =>
      change.kind === "fault" ? (FAULTS[change.fault]?.[0].toLowerCase() ?? []) : [],
    );
    const edits = data.changes.length - faults.length;
    const reset = (): void => this.store.show({ ...this.scene, data: { ...data, changes: undefined } }, { fit: true });
    return html`<p class="warning">
      Now ${counted(this.store.shown?.table.rowCount ?? 0, "row")}, after
      ${listed(edits > 0 ? [...faults, counted(edits, "edit")] : faults)} · ${link("reset", reset)}
    </p>`;
  }
}
