// Work in progress, and files that could not be opened.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { ReadOptions } from "../engine/index.js";
import type { Problem } from "../scene/store.js";
import { select, withoutAdvice, type Option } from "./controls.js";
import { Part } from "./part.js";

export const ENCODINGS: Option<string>[] = [
  ["utf-8", "UTF-8"],
  ["windows-1252", "Western (windows-1252)"],
  ["windows-1250", "Central European (windows-1250)"],
  ["windows-1251", "Cyrillic (windows-1251)"],
  ["windows-1253", "Greek (windows-1253)"],
  ["windows-1254", "Turkish (windows-1254)"],
  ["windows-1255", "Hebrew (windows-1255)"],
  ["windows-1256", "Arabic (windows-1256)"],
  ["iso-8859-15", "Western (ISO-8859-15)"],
  ["macintosh", "Mac Roman"],
  ["utf-16le", "UTF-16 LE"],
  ["utf-16be", "UTF-16 BE"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese, simplified (GB18030)"],
  ["big5", "Chinese, traditional (Big5)"],
  ["euc-kr", "Korean (EUC-KR)"],
];

export const DELIMITERS: Option<string>[] = [
  [",", "comma"],
  [";", "semicolon"],
  ["\t", "tab"],
  ["|", "pipe"],
];

/** The encodings but for the one that failed. Most files that are not UTF-8 come from Excel on Windows. */
function encodings(failed: string, choose: (encoding: string) => void): TemplateResult {
  const others = ENCODINGS.filter(([encoding]) => encoding !== failed);
  return html`${failed === "utf-8" ? html`<button @click=${() => choose("windows-1252")}>Read as windows-1252</button>` : nothing}
  ${select("Encoding", [["", "Choose an encoding…"], ...others], "", choose)}`;
}

@customElement("dp-status")
export class Status extends Part {
  protected override events = ["change", "progress"];

  override render(): TemplateResult {
    const { problem, progress, isBusy } = this.store;
    // The style sheet fades this in late, so quick work shows nothing.
    const working = html`<div class="working" role="status">
      <span>${progress?.stage ?? "Working"}…</span>
      <progress aria-label="Progress" value=${progress?.fraction ?? nothing}></progress>
      <button @click=${() => this.store.cancel()}>Cancel</button>
    </div>`;
    return html`${problem ? this.#problem(problem) : nothing}${isBusy ? working : nothing}`;
  }

  #problem({ error, attempt }: Problem): TemplateResult {
    const source = attempt?.scene[attempt.source];
    const retry = (read: ReadOptions): void => {
      if (attempt && source)
        this.store.show(
          { ...attempt.scene, [attempt.source]: { ...source, read: { ...source.read, ...read } } },
          { fit: true },
        );
    };
    const choices = error.choices.filter((choice) => choice.kind === "read");
    const isAboutLines = error.code === "bad-row" || error.code === "ambiguous-header";
    return html`<div class="error banner" role="alert">
      ${source ? html`<p><strong>${source.name} was not ${source.changes ? "changed" : "opened"}.</strong></p>` : nothing}
      <p>${choices.length > 0 ? withoutAdvice(error.message) : error.message}</p>
      <div class="row">
        ${choices.map(({ label, options }) => html`<button @click=${() => retry(options)}>${label}</button>`)}
        ${error.code === "encoding" ? encodings(source?.read?.encoding ?? "utf-8", (encoding) => retry({ encoding })) : nothing}
        ${isAboutLines ? select("Separator", [["", "Try another separator…"], ...DELIMITERS], "", (delimiter) => retry({ delimiter })) : nothing}
        ${this.store.shown ? html`<button @click=${() => this.store.fail(undefined)}>Dismiss</button>` : nothing}
      </div>
    </div>`;
  }
}
