// The audit as a chart, and in the money or units of a column.
import { html, nothing, type TemplateResult } from "lit";
import type { AmountTotals, AuditCounts, AuditReport } from "../engine/index.js";
import { legend, stackedBar, type Segment } from "../parts/charts.js";
import { columnList, count, percent } from "../scene/words.js";
import type { Scene } from "../scene/scene.js";

const GROUPS_DRAWN = 12;

const segmentsOf = ({ uniqueEvents, replays, unkeyedRows }: AuditCounts): Segment[] => [
  { look: "kept", value: uniqueEvents, label: "unique events" },
  { look: "leaked", value: replays, label: "replays" },
  { look: "duplicate", value: unkeyedRows, label: "unkeyed rows" },
];

export function auditCharts({ identities }: Scene["audit"], reports: AuditReport[]): unknown {
  const { groups, total } = reports[0] as AuditReport;
  if (groups.length === 0) return nothing;
  // Both reports list the same groups, the worst first.
  const drawn = groups.slice(0, GROUPS_DRAWN);
  const longest = Math.max(...drawn.map(({ deliveries }) => deliveries));
  const chart = (report: AuditReport, at: number): TemplateResult =>
    html`<div class="audit-chart">
      <h3>By <code>${columnList(identities[at] ?? [])}</code></h3>
      ${report.groups
        .slice(0, GROUPS_DRAWN)
        .map(
          (counts) =>
            html`<span>${counts.group.join(", ") || "All rows"}</span>${stackedBar(segmentsOf(counts), longest)}
              <span class="note">${percent(counts.replays / counts.deliveries)} replays</span>`,
        )}
    </div>`;
  return html`<div class="audit-charts">${reports.map(chart)}</div>
    ${legend(segmentsOf(total))}
    ${drawn.length < groups.length ? html`<p class="note">The ${count(drawn.length)} groups with the most replays.</p>` : nothing}`;
}

const fractionOf = (decimal: string): string => decimal.split(".")[1] ?? "";

/** Groups the thousands of an exact decimal, which may have more digits than a number holds, and pads its fraction. */
function grouped(decimal: string, places: number): string {
  const fraction = places > 0 ? `.${fractionOf(decimal).padEnd(places, "0")}` : "";
  return decimal.replace(/(\d+).*/, (_, whole: string) => BigInt(whole).toLocaleString("en") + fraction);
}

function inflation({ after, replayed }: AmountTotals): string {
  const share = Number(replayed) / Number(after);
  return Number.isFinite(share) && share !== 0 ? `${share > 0 ? "+" : ""}${percent(share)}` : "–";
}

export function amountTotals({ by, identities, amount, unreadable }: Scene["audit"], reports: AuditReport[]): unknown {
  const { groups, total } = reports[0] as AuditReport;
  if (!total.amount) return nothing;
  const sums = reports
    .flatMap((report) => [report.total, ...report.groups])
    .flatMap(({ amount }) => (amount ? [amount.before, amount.after] : []));
  const places = Math.max(...sums.map((sum) => fractionOf(sum).length));
  const cells = (totals?: AmountTotals): unknown =>
    totals &&
    html`<td class="divided">${grouped(totals.after, places)}</td>
      <td class=${Number(totals.replayed) === 0 ? "" : "leaked"}>${inflation(totals)}</td>`;
  const line = (name: string, pick: (report: AuditReport) => AuditCounts | undefined): TemplateResult =>
    html`<tr>
      <th scope="row">${name}</th>
      <td>${grouped(pick(reports[0] as AuditReport)?.amount?.before ?? "", places)}</td>
      ${reports.map((report) => cells(pick(report)?.amount))}
    </tr>`;
  return html`<div class="scrolls" tabindex="0" role="region" aria-label="Totals of ${amount}">
      <table class="figures">
        <thead>
          <tr>
            <th rowspan="2" scope="col">${by.join(", ") || "Group"}</th>
            <th rowspan="2" scope="col">As delivered</th>
            ${identities.map((keys) => html`<th colspan="2" scope="colgroup" class="divided">By <code>${columnList(keys)}</code></th>`)}
          </tr>
          <tr>
            ${identities.map(
              () =>
                html`<th scope="col" class="divided">Without replays</th>
                  <th scope="col">Inflated by</th>`,
            )}
          </tr>
        </thead>
        <tbody>
          ${by.length > 0 ? groups.map(({ group }, at) => line(group.join(", "), (report) => report.groups[at])) : nothing}
        </tbody>
        <tfoot>
          ${line("Total", (report) => report.total)}
        </tfoot>
      </table>
    </div>
    <p class="note">
      Exact sums. Without replays, each event counts with the amount of its first delivery.
      ${unreadable === "null" ? "A cell that isn't a number counts as 0." : nothing}
    </p>`;
}
