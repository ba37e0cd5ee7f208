// Is this file duplicated, on what key, why, and what should production run?
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { inlineError, select } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { modePicker } from "../parts/mode.js";
import { Part, sheet } from "../parts/part.js";
import { fullNameOf } from "../scene/words.js";
import type { CheckSection } from "../scene/scene.js";
import css from "./check/check.css?inline";
import { findingList } from "./check/findings.js";
import "./check/join.js";
import "./check/keys.js";
import "./check/output.js";
import { overview, profile } from "./check/profile.js";
import "./check/rates.js";
import { whatHappened } from "./check/spread.js";
import { checked, setCheck } from "./check/state.js";
import { strategyList } from "./check/strategies.js";
import "./question.js";

const SECTIONS: Record<CheckSection, string> = {
  findings: "Findings",
  keys: "Keys",
  strategy: "Strategy",
  rate: "Rate",
  join: "Join",
  output: "Output",
};

@customElement("dp-check")
export class Check extends Part {
  static override css = sheet(css);

  readonly #report = new Loader(this, {
    inputs: () => {
      const { result } = checked(this.store) ?? {};
      const isNeeded = ["findings", "strategy"].includes(this.scene.check?.section ?? "findings");
      return isNeeded && !this.store.shown?.ran?.error
        ? result && this.store.shown && [result, this.store.shown.data]
        : undefined;
    },
    load: async ([result, data], options) => ({ report: await result.check(options), data }),
    dispose: ({ report }) => report.close(),
  });

  override render(): TemplateResult {
    const section = this.scene.check?.section ?? "findings";
    const tab = ([name, title]: [string, string]): TemplateResult =>
      html`<button
        aria-pressed=${name === section}
        @click=${() => setCheck(this.store, { section: name as CheckSection, open: undefined })}
      >
        ${title}
      </button>`;
    return html`<div class="stack">
      <div class="row spread">
        <div class="row sections" role="group" aria-label="Checks">${Object.entries(SECTIONS).map(tab)}</div>
        ${section === "keys" || section === "join" ? nothing : html`<div class="row job">${this.#recipePicker()} ${modePicker(this.store)}</div>`}
      </div>
      ${this.#section(section)}
    </div>`;
  }

  #recipePicker(): unknown {
    const outcomes = this.store.shown?.outcomes ?? [];
    if (outcomes.length < 2) return nothing;
    const options = outcomes.map((outcome, at) => [at, fullNameOf(outcome, outcomes)] as const);
    const current = outcomes.findIndex((outcome) => outcome === checked(this.store));
    return html`<label class="row"
      ><span class="note">Strategy to check</span>
      ${select("Strategy to check", options, current, (recipe) => setCheck(this.store, { recipe }))}</label
    >`;
  }

  #section(section: CheckSection): unknown {
    const { store } = this;
    if (section === "keys") return html`<dp-check-keys .store=${store}></dp-check-keys>`;
    if (section === "join") return html`<dp-check-join .store=${store}></dp-check-join>`;
    if (store.shown?.ran?.error) return html`<p class="card note">This check needs code that runs to its end.</p>`;
    const failure = checked(store)?.error;
    if (failure) return inlineError(store, failure);
    if (section === "output") return html`<dp-check-output .store=${store}></dp-check-output>`;
    if (section === "rate") return html`<dp-check-rates .store=${store}></dp-check-rates>`;

    const { value, error, isLoading } = this.#report;
    if (error) return inlineError(store, error, () => this.#report.retry());
    if (!value) return html`<p class="note" role="status">Checking…</p>`;
    const { report, data } = value;
    const figure = (content: unknown): TemplateResult => html`<div class="stack" data-figure>${content}</div>`;
    // The headline judges the file by its key, which is not ours to settle.
    const lead =
      this.scene.keyIsGuessed && !this.scene.code
        ? html`<dp-question .store=${store}></dp-question>`
        : figure(overview(report));
    const scope = { store, report, data };
    return html`<div class="stack" aria-busy=${isLoading}>
      ${
        section === "strategy"
          ? strategyList(store, report.strategies)
          : [
              whatHappened(scope, report),
              lead,
              findingList(scope, report.findings),
              figure(profile(scope, report.profile)),
            ]
      }
    </div>`;
  }
}
