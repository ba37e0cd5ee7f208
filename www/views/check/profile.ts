// What the duplicates are, and where they lie.
import { html, nothing, type TemplateResult } from "lit";
import type { CheckReport, KeySize, Profile, Stretch, Varying, WorstKey } from "../../engine/index.js";
import { columnChart, legend, stackedBar, type Segment } from "../../parts/charts.js";
import { count, counted, keyText, percent, someOf } from "../../scene/words.js";
import { list } from "./list.js";
import { keyId, openedRows, opener, withOthers, type Scope } from "./rows.js";
import { figureTable } from "./table.js";

const FEWEST_ROWS_DRAWN = 40;

export function overview({ headline, profile, findings, leftOutColumns }: CheckReport): TemplateResult {
  const segments: Segment[] = [
    { look: "kept", value: profile.keys, label: counted(profile.keys, "key") },
    {
      look: "duplicate",
      value: profile.exactCopies,
      label: counted(profile.exactCopies, "exact copy", "exact copies"),
    },
    { look: "arbitrary", value: profile.versions, label: counted(profile.versions, "other version") },
  ];
  return html`<section class="card tally">
    <p class="headline" role="status">${headline}</p>
    ${stackedBar(segments, profile.rows)} ${legend(segments)}
    ${leftOutColumns.length > 0 ? html`<p class="note">Too large to compare as well: ${someOf(leftOutColumns)}.</p>` : nothing}
    ${findings.length === 0 ? html`<p class="note">No hazards were found with this key and strategy.</p>` : nothing}
  </section>`;
}

const sizeLabel = ({ from, to }: KeySize): string =>
  from === to ? counted(from, "row") : `${count(from)} to ${counted(to, "row")}`;

export function profile(scope: Scope<WorstKey>, profile: Profile): unknown {
  const { keySizes, worstKeys, varying, repeatedKeys, keys, timeColumn } = profile;
  if (repeatedKeys === 0) return nothing;
  const { store } = scope;
  const idOf = (key: WorstKey): string =>
    keyId(
      key.rows,
      worstKeys.map(({ rows }) => rows),
    );
  const sizeLine = (size: KeySize): TemplateResult =>
    line(opener(store, `size ${size.from}`, sizeLabel(size)), size.keys, keys);
  const repeated = list<WorstKey>(store, {
    from: scope.report,
    columns: [["Most repeated key", "name"], ["Rows", "count"], [""]],
    line: (key) => line(opener(store, idOf(key), keyText(key.values)), key.count, worstKeys[0]?.count ?? 1),
    below: (shown) =>
      withOthers(shown, worstKeys, idOf).map((key) => openedRows(scope, idOf(key), key.rows, keyText(key.values))),
    look: "ranking",
    noun: ["repeated key"],
  });
  const differing = list<Varying>(store, {
    from: varying,
    columns: [["Differs within a key", "column"], ["Keys", "keys"], [""]],
    line: ({ column, keys }) => line(html`<code>${column}</code>`, keys, repeatedKeys),
    below: () => (varying.length === 0 ? html`<p class="note">No column does.</p>` : nothing),
    look: "ranking",
    noun: ["column"],
  });
  return html`<section class="card stack">
    <h2>What repeats</h2>
    <div class="panels">
      <div>${figureTable("ranking", ["Rows to a key", "Keys", ""], keySizes.map(sizeLine))}</div>
      ${differing}
    </div>
    ${keySizes.map((size) => openedRows(scope, `size ${size.from}`, size.rows, `Keys with ${sizeLabel(size)}`))}
    ${repeated}
    <div class="panels" ?hidden=${profile.rows < FEWEST_ROWS_DRAWN}>
      ${spread("Duplicates along the file", profile.byPosition, "row ")}
      ${timeColumn === null ? nothing : spread(`Duplicates by ${timeColumn}`, profile.byTime, "")}
    </div>
  </section>`;
}

const line = (name: unknown, value: number, whole: number): TemplateResult =>
  html`<tr>
    <th scope="row">${name}</th>
    <td>${count(value)}</td>
    <td class="share">${stackedBar([{ look: "duplicate", value, label: "" }], whole)}</td>
  </tr>`;

function spread(title: string, stretches: Stretch[], unit: string): unknown {
  const [first, last] = [stretches[0], stretches.at(-1)];
  if (!first || !last) return nothing;
  const columns = stretches.map(({ from, to, duplicates, rowCount }) => ({
    value: duplicates,
    look: "duplicate",
    label: `${unit}${from === to ? from : `${from} to ${to}`}: ${count(duplicates)} of ${counted(rowCount, "row")} (${percent(duplicates / (rowCount || 1))})`,
  }));
  return columnChart({ title, columns, ends: [unit + first.from, unit + last.to], format: count });
}
