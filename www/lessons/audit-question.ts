// Asks the learner to set up the audit that gives a table.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { AuditGroup, AuditOptions } from "../engine/index.js";
import { Loader } from "../parts/loader.js";
import { Part } from "../parts/part.js";
import { askedIn } from "../scene/lesson.js";
import { count } from "../scene/words.js";

const MOST_GROUPS = 20;

@customElement("dp-audit-question")
export class AuditQuestion extends Part {
  /** The audit that the learner last tried in vain. */
  @state() private missed?: unknown;

  readonly #expected = new Loader(this, {
    inputs: () => {
      const { audit } = askedIn(this.scene);
      return audit && this.store.shown && !this.store.isStale ? [this.store.shown.table, audit] : undefined;
    },
    load: ([, audit]) => this.#groups(audit),
  });

  async #groups(audit: AuditOptions): Promise<AuditGroup[]> {
    return (await this.store.shown?.table.auditReport(audit, { limit: MOST_GROUPS }))?.groups ?? [];
  }

  #reveal(): void {
    this.store.update({ quiz: { marked: [], revealed: true } });
  }

  async #check(): Promise<void> {
    const { audit } = this.scene;
    const tables = await Promise.all(audit.identities.map((keys) => this.#groups({ by: audit.by, keys })));
    if (tables.some((groups) => JSON.stringify(groups) === JSON.stringify(this.#expected.value))) this.#reveal();
    else this.missed = audit;
  }

  #skip(): void {
    const { audit } = this.scene;
    const { by = [], keys = [] } = askedIn(this.scene).audit ?? {};
    this.store.update({ audit: { ...audit, by, identities: [audit.identities[0], keys] } });
    this.#reveal();
  }

  override render(): TemplateResult {
    const line = ({ group, deliveries, uniqueEvents, replays, unkeyedRows }: AuditGroup): TemplateResult =>
      html`<tr>
        <th scope="row">${group.join(", ")}</th>
        ${[deliveries, uniqueEvents, replays, unkeyedRows].map((figure) => html`<td>${count(figure)}</td>`)}
      </tr>`;
    return html`<div class="scrolls" tabindex="0" role="region" aria-label="Expected table">
        <table class="figures">
          <thead>
            <tr>
              ${["Expected", "Deliveries", "Unique", "Replays", "Unkeyed"].map((title) => html`<th scope="col">${title}</th>`)}
            </tr>
          </thead>
          <tbody>
            ${this.#expected.value?.map(line)}
          </tbody>
        </table>
      </div>
      <div class="row">
        <button class="primary" @click=${() => this.#check().catch((error: unknown) => this.store.fail(error))}>
          Check my audit
        </button>
        <button @click=${() => this.#skip()}>Show the answer</button>
        ${this.missed === this.scene.audit ? html`<span class="warning" role="status">Not yet: neither identity gives this table with that group.</span>` : nothing}
      </div>`;
  }
}
