// Form controls, and small pieces that several views draw.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Badge, DedupError, Mark, ValueFormat } from "../engine/index.js";
import { withValueOptions } from "../scene/settings.js";
import type { Store } from "../scene/store.js";
import { offerToReopen } from "./file-picker.js";

export const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;

export type Option<T> = readonly [value: T, label: string];

/** `label` is for screen readers; wrap it in `field` to show it. */
export function select<T>(
  label: string,
  options: readonly Option<T>[],
  value: T,
  change: (value: T) => void,
): TemplateResult {
  const all = options.some(([option]) => option === value) ? options : [[value, String(value)] as const, ...options];
  const pick = (event: Event): void => change((all[(event.target as HTMLSelectElement).selectedIndex] as Option<T>)[0]);
  // Not every browser wraps a choice that is too long for its menu.
  const title = all.find(([option]) => option === value)?.[1];
  return html`<select aria-label=${label} title=${title ?? nothing} @change=${pick}>
    ${all.map(([option, text]) => html`<option .selected=${live(option === value)}>${text}</option>`)}
  </select>`;
}

export const field = (label: string, control: TemplateResult): TemplateResult =>
  html`<label class="field"><span>${label}</span>${control}</label>`;

export function selectField<T>(
  label: string,
  options: readonly Option<T>[],
  value: T,
  change: (value: T) => void,
): TemplateResult {
  return field(label, select(label, options, value, change));
}

export function textField(
  label: string,
  value: string,
  change: (value: string) => void,
  placeholder = "",
): TemplateResult {
  return field(
    label,
    html`<input
      data-applies
      .value=${value}
      placeholder=${placeholder}
      spellcheck="false"
      @change=${(event: Event) => change(valueOf(event).trim())}
    />`,
  );
}

export const patternField = (pattern: string, change: (format?: ValueFormat) => void): TemplateResult =>
  textField("Time pattern", pattern, (pattern) => change(pattern ? { pattern } : undefined), "d MMM yyyy HH:mm");

export function numberField(
  label: string,
  value: number,
  min: number,
  change: (value: number) => void,
): TemplateResult {
  const commit = (event: Event): unknown =>
    (event.target as HTMLInputElement).reportValidity() && change(Number(valueOf(event)));
  return field(
    label,
    html`<input
      type="number"
      data-applies
      required
      min=${min}
      max="1000000000"
      .value=${String(value)}
      @change=${commit}
    />`,
  );
}

export function checkbox(
  label: unknown,
  checked: boolean,
  change: (checked: boolean) => void,
  disabled = false,
): TemplateResult {
  const toggle = (event: Event): void => change((event.target as HTMLInputElement).checked);
  return html`<label class="check"
    ><input type="checkbox" .checked=${live(checked)} ?disabled=${disabled} @change=${toggle} /><span
      >${label}</span
    ></label
  >`;
}

export const link = (label: unknown, click: () => unknown): TemplateResult =>
  html`<button class="link" @click=${click}>${label}</button>`;

/** The engine puts names and code in backticks. */
export const worded = (text: string): unknown[] =>
  text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? html`<code>${piece}</code>` : piece));

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Marks differ by shape as well as colour. Each is centred on the origin, about 12 units across. */
const CIRCLE = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0";
export const SHAPES: Record<Mark | "arbitrary", string> = {
  kept: CIRCLE,
  duplicate: CIRCLE,
  processed: `${CIRCLE}M-3.5 3.5l7-7`,
  late: "M-4.5-4.5l9 9m0-9l-9 9",
  filtered: "M-5.5-4.5h11l-5.5 9.5z",
  deleted: "M-5-5h10v10h-10zM-2.5 0h5",
  lost: "M-6-6h12v12h-12zM-4-2.6L-1.4 0L-4 2.6L-2.6 4L0 1.4L2.6 4L4 2.6L1.4 0L4-2.6L2.6-4L0-1.4L-2.6-4z",
  leaked: "M0-6l6.5 11.5h-13z",
  arbitrary: "M0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z",
};

export function marked(mark: Mark | "arbitrary", label: unknown): TemplateResult {
  return html`<span class="verdict ${mark}"
    ><svg viewBox="-7 -7 14 14" aria-hidden="true"><path class="mark ${mark}" d=${SHAPES[mark]} /></svg
    ><span>${label}</span></span
  >`;
}

export const badge = ({ mark, label, arbitrary }: Badge): TemplateResult =>
  html`${marked(mark, label)} ${arbitrary ? marked("arbitrary", "arbitrary") : nothing}`;

/** An error where its result would have been, with the engine's ways to go on. */
export function inlineError(store: Store, error: DedupError, retry?: () => void): TemplateResult {
  const choices = error.choices.filter((choice) => choice.kind === "values");
  const message = choices.length > 0 ? error.summary : error.message;
  const retype = (format?: ValueFormat): void =>
    store.update(withValueOptions(store.scene, choices[0]?.column ?? "", { format }));
  const isUnpaired =
    error.position.setting === "processedKeys" && store.shown?.outcomes.some((outcome) => outcome.error === error);
  const isExpression = /^(computed\.|where$|deleteWhen$)/.test(error.position.setting ?? "");
  const edit = ({ target }: { target: Element }): void =>
    [...(target.getRootNode() as ParentNode).querySelectorAll<HTMLElement>("[data-setting]")]
      .find(({ dataset }) => dataset.setting === error.position.setting)
      ?.click();
  return html`<div class="error" role="alert">
    <p>${message}</p>
    <div class="row">
      ${choices.map(({ label, column, options }) => html`<button @click=${() => store.update(withValueOptions(store.scene, column, options))}>${label}</button>`)}
      ${offerToReopen(store, error)}
      ${isUnpaired ? html`<button data-control="settings" @click=${goToPairing}>Pair the columns</button>` : nothing}
      ${isExpression ? html`<button data-control="settings" @click=${edit}>Edit the expression</button>` : nothing}
      ${retry && choices.length === 0 ? html`<button @click=${retry}>Try again</button>` : nothing}
    </div>
    ${error.takesPattern && choices.length > 0 ? html`<div class="row">${patternField("", retype)}</div>` : nothing}
  </div>`;
}

/** To the anti-join's first menu that waits for a choice, or to what stands in the menus' place. */
function goToPairing({ target }: { target: Element }): void {
  const root = target.getRootNode() as ParentNode;
  const controls = [...root.querySelectorAll<HTMLSelectElement>("[data-pairing] :is(select, button)")];
  const control = controls.find(({ value }) => value === "Choose…") ?? controls[0];
  control?.scrollIntoView({ block: "center" });
  control?.focus({ focusVisible: true });
}
