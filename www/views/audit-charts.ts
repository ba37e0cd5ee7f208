// The audit as a chart for each identity.
import { html, nothing, type TemplateResult } from "lit";
import type { AuditCounts, AuditReport } from "../engine/index.js";
import { legend, stackedBar, type Segment } from "../parts/charts.js";
import { columnList, count, percent } from "../scene/words.js";
import type { Scene } from "../scene/scene.js";

const GROUPS_DRAWN = 8;

const segmentsOf = ({ uniqueEvents, replays, unkeyedRows }: AuditCounts): Segment[] => [
  { look: "kept", value: uniqueEvents, label: "unique events" },
  { look: "leaked", value: replays, label: "replays" },
  { look: "duplicate", value: unkeyedRows, label: "unkeyed rows" },
];

export function auditCharts({ identities }: Scene["audit"], { groups, total }: AuditReport): unknown {
  if (groups.length === 0) return nothing;
  const drawn = groups.slice(0, GROUPS_DRAWN);
  const longest = Math.max(...drawn.map(({ deliveries }) => deliveries));
  const bar = (name: string[], counts?: AuditCounts): unknown =>
    counts &&
    html`<span>${name.join(", ") || "All rows"}</span>${stackedBar(segmentsOf(counts), longest)}
      <span class="note">${percent(counts.replays / counts.deliveries)} replays</span>`;
  const chart = (keys: string[], at: number): TemplateResult =>
    html`<div class="audit-chart">
      <h3>By <code>${columnList(keys)}</code></h3>
      ${drawn.map((group) => bar(group.group, at === 0 ? group : group.other))}
    </div>`;
  return html`<div class="audit-charts">${identities.map(chart)}</div>
    ${legend(segmentsOf(total))}
    ${drawn.length < groups.length ? html`<p class="note">The first ${count(drawn.length)} groups of the table below.</p>` : nothing}`;
}
