// What stands below the editor: an error, findings, notes, and the counts in words.
import { html, nothing, type TemplateResult } from "lit";
import type { CodeFinding, CodeNote, DedupError, LineCount } from "../engine/index.js";
import { link, worded } from "../parts/controls.js";
import { ALL_INPUT } from "../scene/code.js";
import { UNFILTERED, type RowChoice } from "../scene/scene.js";
import { withView } from "../scene/settings.js";
import type { Store } from "../scene/store.js";
import { count, counted } from "../scene/words.js";
import { dropsRows } from "./marks.js";

/** Narrows Compare to some rows, or widens it again if it shows just those. */
export function toggleRows(store: Store, choice: Pick<RowChoice, "line" | "finding">): void {
  const { scene } = store;
  const isShown = scene.view === "compare" && scene.rows.line === choice.line && scene.rows.finding === choice.finding;
  store.update({
    ...(scene.view !== "compare" && withView(scene, "compare")),
    rows: { ...scene.rows, ...UNFILTERED, ...ALL_INPUT, ...(!isShown && choice) },
    selectedLine: isShown ? undefined : choice.line,
  });
}

const FAULTS: Partial<Record<DedupError["code"], string>> = {
  "invalid-code": "Spark would fail at",
  "unsupported-code": "The playground can't run",
};

/** With `isOnExample`, the code may well run on the data that it was written for. */
export function errorCard(error: DedupError, isOnExample: boolean, goTo: (position: number) => void): TemplateResult {
  const { code, line, summary, position } = error;
  const place = line && link(`line ${line}`, () => goTo(position.span?.[0] ?? 0));
  const lead = isOnExample && code === "invalid-code" ? "On the example's rows, it stops at" : FAULTS[code];
  return html`<div class="error code-error">
    ${place ? html`<strong>${lead ?? "Stopped at"} ${place}</strong>` : nothing}
    <p>${worded(summary.replace(/^Line \d+(, column \d+)?: /, ""))}</p>
  </div>`;
}

export function findingCard(store: Store, finding: CodeFinding, index: number, applyFix: () => void): TemplateResult {
  const { kind, title, text, fix, rowCount } = finding;
  const isShown = store.scene.view === "compare" && store.scene.rows.finding === index;
  const rows = html`<button aria-pressed=${isShown} @click=${() => toggleRows(store, { finding: index })}>
    Show ${rowCount === 1 ? "the row" : `the ${count(rowCount)} rows`}
  </button>`;
  return html`<li class="code-finding" data-kind=${kind}>
    <h3>${worded(title)}</h3>
    <p>${worded(text)}</p>
    <div class="row">
      ${fix ? html`<button class="primary" @click=${applyFix}>${worded(fix.label)}</button>` : nothing}
      ${rowCount > 0 ? rows : nothing}
    </div>
  </li>`;
}

export const noteLine = ({ line, text }: CodeNote): TemplateResult =>
  html`<p class="note code-note"><strong>Line ${line}:</strong> ${worded(text)}</p>`;

/** The editor's margin is out of reach of keyboards and screen readers. */
export function lineList(store: Store, lines: LineCount[]): unknown {
  const item = (each: LineCount): TemplateResult => {
    const { line, rows, before = rows } = each;
    const dropped = link(`drops ${counted(before - rows, "row")}`, () => toggleRows(store, { line }));
    return html`<li>
      Line ${line} ${dropsRows(each) ? html`${dropped}, and ` : nothing}leaves ${counted(rows, "row")}.
    </li>`;
  };
  if (lines.length === 0) return nothing;
  return html`<details class="line-list">
    <summary>Rows, line by line</summary>
    <ul class="note">
      ${lines.map(item)}
    </ul>
  </details>`;
}
