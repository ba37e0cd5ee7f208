// What Export offers for the user's code, in place of a policy and generated code.
import { html, type TemplateResult } from "lit";
import { download } from "../parts/controls.js";
import type { Ran } from "../scene/code-runs.js";

export function codeCard({ code, run }: Ran): TemplateResult {
  const name = code.language === "sql" ? "job.sql" : "job.py";
  return html`<section class="card stack">
    <h2>Your code</h2>
    <div class="row">
      <button @click=${() => download(name, new Blob([code.text]))}>Download ${name}</button>
    </div>
    <p class="note">
      A policy and generated code are made from Settings,
      ${run?.recipe ? "which can say this job: switch to them." : "which can't say this job."}
    </p>
  </section>`;
}
