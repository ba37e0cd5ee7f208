// What the duplicates are, and where they lie.
import { html, nothing, type TemplateResult } from "lit";
import type { CheckReport, KeySize, Profile, Stretch } from "../../engine/index.js";
import { columnChart, legend, stackedBar, type Segment } from "../../parts/charts.js";
import { count, counted, keyText, percent, someOf } from "../../scene/words.js";
import { openedRows, opener, type Scope } from "./rows.js";
import { figureTable } from "./table.js";

const LISTED_COLUMNS = 8;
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

export function profile(scope: Scope, profile: Profile): unknown {
  const { keySizes, worstKeys, varying, repeatedKeys, keys, timeColumn } = profile;
  if (repeatedKeys === 0) return nothing;
  const { store } = scope;
  const hidden = varying.length - LISTED_COLUMNS;
  const lists = [
    ranking(
      ["Rows to a key", "Keys"],
      keySizes.map((size) => [opener(store, `size ${size.from}`, sizeLabel(size)), size.keys]),
      keys,
    ),
    ranking(
      ["Most repeated key", "Rows"],
      worstKeys.map((key, at) => [opener(store, `key ${at}`, keyText(key.values)), key.count]),
      worstKeys[0]?.count ?? 1,
    ),
    ranking(
      ["Varies within a key", "Keys"],
      varying.slice(0, LISTED_COLUMNS).map(({ column, keys }) => [html`<code>${column}</code>`, keys]),
      repeatedKeys,
      varying.length === 0 ? "No column does." : hidden > 0 ? `And ${counted(hidden, "more column")}.` : undefined,
    ),
  ];
  return html`<section class="card stack">
    <h2>What repeats</h2>
    <div class="panels">${lists}</div>
    ${keySizes.map((size) => openedRows(scope, `size ${size.from}`, size.rows, `Keys with ${sizeLabel(size)}`))}
    ${worstKeys.map((key, at) => openedRows(scope, `key ${at}`, key.rows, keyText(key.values)))}
    <div class="panels" ?hidden=${profile.rows < FEWEST_ROWS_DRAWN}>
      ${spread("Duplicates along the file", profile.byPosition, "row ")}
      ${timeColumn === null ? nothing : spread(`Duplicates by ${timeColumn}`, profile.byTime, "")}
    </div>
  </section>`;
}

function ranking(titles: [string, string], lines: [unknown, number][], whole: number, note?: string): TemplateResult {
  const line = ([name, value]: [unknown, number]): TemplateResult =>
    html`<tr>
      <th scope="row">${name}</th>
      <td>${count(value)}</td>
      <td class="share">${stackedBar([{ look: "duplicate", value, label: "" }], whole)}</td>
    </tr>`;
  return html`<div>
    ${figureTable("ranking", [...titles, ""], lines.map(line))} ${note ? html`<p class="note">${note}</p>` : nothing}
  </div>`;
}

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
