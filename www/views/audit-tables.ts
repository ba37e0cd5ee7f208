// The audit's groups under both identities: in rows, and in the money or units of a column.
import { html, nothing, type TemplateResult } from "lit";
import type { AmountTotals, AuditCounts, AuditReport } from "../engine/index.js";
import type { Paging } from "../parts/paging.js";
import type { Scene } from "../scene/scene.js";
import { columnList, count, percent } from "../scene/words.js";

interface Column {
  title: string;
  sortBy: string;
  text: (counts: AuditCounts) => unknown;
  isBad?: (counts: AuditCounts) => boolean;
}

/** The first column is the same under either identity. The others are there once for each. */
function table(
  label: string,
  [shared, ...own]: [Column, ...Column[]],
  { by, identities }: Scene["audit"],
  { groups, groupCount, total, otherTotal }: AuditReport,
  paging: Paging,
): TemplateResult {
  const edge = (at: number): string => (at === 0 ? "divided" : "");
  const cells = (counts?: AuditCounts): unknown =>
    counts &&
    own.map(
      ({ text, isBad }, at) => html`<td class="${edge(at)} ${isBad?.(counts) ? "leaked" : ""}">${text(counts)}</td>`,
    );
  const line = (name: string, counts: AuditCounts, other?: AuditCounts): TemplateResult =>
    html`<tr>
      <th scope="row">${name}</th>
      <td>${shared.text(counts)}</td>
      ${cells(counts)}${cells(other)}
    </tr>`;
  const headings = (prefix: string): unknown =>
    own.map(({ title, sortBy }, at) => paging.heading(title, prefix + sortBy, { look: edge(at) }));
  return html`<div class="scrolls" tabindex="0" role="region" aria-label=${label}>
      <table class="figures">
        <thead>
          <tr>
            ${paging.heading(by.join(", ") || "Group", "name", { rows: 2 })}
            ${paging.heading(shared.title, shared.sortBy, { rows: 2 })}
            ${identities.map((keys) => html`<th colspan=${own.length} scope="colgroup" class="divided">By <code>${columnList(keys)}</code></th>`)}
          </tr>
          <tr>
            ${["", "other."].map(headings)}
          </tr>
        </thead>
        <tbody>
          ${by.length > 0 ? groups.map((group) => line(group.group.join(", "), group, group.other)) : nothing}
        </tbody>
        <tfoot>
          ${line("Total", total, otherTotal)}
        </tfoot>
      </table>
    </div>
    ${paging.pager(groupCount, "group")}`;
}

export function countTable(audit: Scene["audit"], report: AuditReport, paging: Paging): TemplateResult {
  const column = (title: string, sortBy: Exclude<keyof AuditCounts, "amount">): Column => ({
    title,
    sortBy,
    text: (counts) => count(counts[sortBy]),
  });
  const replays: Column = { ...column("Replays", "replays"), isBad: ({ replays }) => replays > 0 };
  const own = [column("Unique", "uniqueEvents"), replays, column("Unkeyed", "unkeyedRows")];
  return table("Audit", [column("Deliveries", "deliveries"), ...own], audit, report, paging);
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

export function amountTable(audit: Scene["audit"], report: AuditReport, paging: Paging): unknown {
  const { groups, total, otherTotal } = report;
  if (!total.amount) return nothing;
  const sums = [total, otherTotal, ...groups, ...groups.map(({ other }) => other)].flatMap((counts) =>
    counts?.amount ? [counts.amount.before, counts.amount.after] : [],
  );
  const places = Math.max(...sums.map((sum) => fractionOf(sum).length));
  const sum = (title: string, which: keyof AmountTotals): Column => ({
    title,
    sortBy: `amount.${which}`,
    text: ({ amount }) => amount && grouped(amount[which], places),
  });
  const inflated: Column = {
    title: "Inflated by",
    sortBy: "amount.inflation",
    text: ({ amount }) => amount && inflation(amount),
    isBad: ({ amount }) => Number(amount?.replayed) !== 0,
  };
  const label = `Totals of ${audit.amount}`;
  return html`${table(label, [sum("As delivered", "before"), sum("Without replays", "after"), inflated], audit, report, paging)}
    <p class="note">
      Exact sums. Without replays, each event counts with the amount of its first delivery.
      ${audit.unreadable === "null" ? "A cell that isn't a number counts as 0." : nothing}
    </p>`;
}
