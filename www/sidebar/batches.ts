// How a stream is cut into micro-batches.
import { html, nothing, type TemplateResult } from "lit";
import type { BatchCut, StreamOptions } from "../engine/index.js";
import { columnOptions } from "../parts/column-picker.js";
import { checkbox, numberField, selectField, textField, type Option } from "../parts/controls.js";
import { columnNamed } from "../scene/settings.js";
import type { Shown } from "../scene/outcomes.js";
import { timeFormat } from "./ordering.js";

export function microBatches(
  shown: Shown,
  { batches, idleBatches = true, delay }: StreamOptions,
  set: (change: Partial<Pick<StreamOptions, "batches" | "idleBatches">>) => void,
): TemplateResult {
  const { table, data } = shown;
  const cut = (batches: BatchCut): void => set({ batches });
  const starts: Record<string, BatchCut> = data.advice.firstSettings.cuts;
  const kinds: Option<string>[] = [
    ["rows", "A count of rows"],
    ["column", "A column's value"],
    ["arrivalTime", "Arrival time"],
  ];
  const { rows, column, arrivalTime, every = "", format } = batches;
  const kind = rows !== undefined ? "rows" : column !== undefined ? "column" : "arrivalTime";
  const pick = (label: string, name: string, change: (name: string) => void): TemplateResult =>
    selectField(label, columnOptions(table), columnNamed(table, name), change);
  return html`<section>
    <h2>Micro-batches</h2>
    <div class="fields">
      ${selectField("Cut by", kinds, kind, (kind) => cut(starts[kind] as BatchCut))}
      ${rows === undefined ? nothing : numberField("Rows in each", rows, 1, (rows) => cut({ rows }))}
      ${column === undefined ? nothing : pick("Batch column", column, (column) => cut({ column }))}
      ${
        arrivalTime === undefined
          ? nothing
          : [
              pick("Arrival column", arrivalTime, (arrivalTime) => cut({ arrivalTime, every })),
              timeFormat(shown, arrivalTime, format, (format) => cut({ ...batches, format })),
              textField("Every", every, (every) => cut({ ...batches, every })),
            ]
      }
      ${
        delay === undefined
          ? nothing
          : html`${checkbox("Stream goes idle between batches", idleBatches, (idleBatches) => set({ idleBatches }))}
              <p class="note">When idle, Spark runs an empty batch, so the watermark takes effect sooner.</p>`
      }
    </div>
  </section>`;
}
