import { html, nothing, type TemplateResult } from "lit";
import type { Finding, RecipeChange, Severity } from "../../engine/index.js";
import type { Data } from "../../scene/sources.js";
import type { Store } from "../../scene/store.js";
import { openedRows, opener, type Scope } from "./rows.js";
import { withChange } from "./state.js";

const SEVERITIES: Record<Severity, string> = { problem: "Problem", warning: "Warning", note: "Note" };

export function fixButton(store: Store, label: string, change: RecipeChange, look = ""): TemplateResult {
  const apply = (event: Event): void => {
    // The button goes away with its finding, so the keyboard needs somewhere to stay.
    const view = (event.target as Element).closest("dp-check");
    view?.querySelector<HTMLElement>(".sections [aria-pressed=true]")?.focus({ preventScroll: true });
    store.show(withChange(store.scene, change));
  };
  return html`<button class=${look} @click=${apply}>${label}</button>`;
}

export function findingList(scope: Scope, findings: Finding[], dataOf?: (finding: Finding) => Data): unknown {
  const item = (finding: Finding, at: number): TemplateResult => {
    const { kind, severity, title, text, rows, fixes } = finding;
    const id = findings.findIndex((other) => other.kind === kind) === at ? kind : `${kind} ${at}`;
    return html`<li class="finding" data-kind=${kind}>
      <h3><span class="tag is-${severity}">${SEVERITIES[severity]}</span> ${title}</h3>
      <p class="detail">${text}</p>
      <div class="row">
        ${fixes.map(({ label, change }, nth) => fixButton(scope.store, label, change, at + nth === 0 ? "primary" : ""))}
        ${opener(scope.store, id, "Rows", "opens")}
      </div>
      ${openedRows({ ...scope, data: dataOf?.(finding) ?? scope.data }, id, rows, "Behind this finding")}
    </li>`;
  };
  if (findings.length === 0) return nothing;
  return html`<section class="card">
    <h2>Findings</h2>
    <ol class="entries">
      ${findings.map(item)}
    </ol>
  </section>`;
}
