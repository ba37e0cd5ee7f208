// Asks for what code needs and was not given: a table, or an argument.
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { CodeSource, DedupError } from "../engine/index.js";
import { textField } from "../parts/controls.js";
import { dropInto, filePicker } from "../parts/file-picker.js";
import type { Ran } from "../scene/code-runs.js";
import { withTable, type Code } from "../scene/code.js";
import type { Scene } from "../scene/scene.js";
import { placeOf, tableName } from "../scene/table-names.js";
import type { Store } from "../scene/store.js";
import { withFilesFor } from "../share/code-files.js";
import { showWithFiles } from "../share/opening.js";
import { builtIn } from "../share/pack.js";
import { withCodeChange } from "./changes.js";

export const isQuestion = ({ code }: DedupError): boolean => code === "missing-table" || code === "missing-argument";

/** The table that the example stands in for. Code that fails on the example, or that names a path, was written for other data. */
export function standIn({ data }: Scene, { run, error }: Ran): CodeSource | undefined {
  const [source] = run?.sources ?? [];
  if (!source || !builtIn(data.text) || placeOf(tableName(data), source.name) >= 0) return undefined;
  return error || !/^\w+$/.test(source.name) ? source : undefined;
}

export function question(store: Store, ran: Ran): unknown {
  const { code, run, error } = ran;
  const { data, tables = [] } = store.scene;
  const { missing } = error?.position ?? {};
  if (missing !== undefined && error?.code === "missing-argument")
    return keyed(missing, askForArgument(store, missing, error));
  if (missing !== undefined && error) {
    const use = (): void => store.update(withTable(store.scene, { name: missing }));
    const isTaken =
      tables.some(({ source }) => !source) || run?.sources.some((it) => placeOf(tableName(data), it.name) >= 0);
    const other = isTaken || builtIn(data.text) ? nothing : html`<button @click=${use}>Use ${data.name}</button>`;
    return askForTable(store, code, missing, html`Line ${error.line} reads <code>${missing}</code>.`, other);
  }
  const source = standIn(store.scene, ran);
  if (!source) return nothing;
  const lead = html`Line ${source.line} reads <code>${source.name}</code>, for which the example stands in.`;
  return askForTable(store, code, source.name, lead, nothing);
}

function askForTable(store: Store, code: Code, name: string, lead: unknown, other: unknown): TemplateResult {
  const use = (files: File[]): void => showWithFiles(store, withFilesFor(store.scene, code, name, files));
  return html`<section class="card stack code-question" role="status" data-drop @drop=${dropInto(store, use)}>
    <p><strong>${lead}</strong> Open or drop a sample of that table. It stays in this browser.</p>
    <div class="row">${filePicker(store, use, ["Choose a file", "Choose a folder"], "primary")}${other}</div>
  </section>`;
}

function askForArgument(store: Store, name: string, { line }: DedupError): TemplateResult {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    setArgument(store, name, new FormData(event.target as HTMLFormElement).get("value") as string);
  };
  return html`<form class="card stack code-question" @submit=${submit}>
    <p role="status">
      <strong>Line ${line} needs a value for <code>${name}</code>.</strong>
    </p>
    <div class="row">
      <input name="value" aria-label="Value of ${name}" required autocomplete="off" spellcheck="false" />
      <button class="primary">Run</button>
    </div>
    <p class="note">Write it as in Python: <code>"order_id"</code>, <code>["shop", "item"]</code> or <code>7</code>.</p>
  </form>`;
}

/** A bare word is taken for a text. Without a value, the code asks again. */
function setArgument(store: Store, name: string, typed: string): void {
  const value = typed.trim();
  const isLiteral = /^(["'[({]|-?[\d.]+$|(True|False|None)$)/.test(value);
  const others = Object.entries(store.scene.code?.arguments ?? {}).filter(([other]) => other !== name);
  const all = value ? [...others, [name, isLiteral ? value : JSON.stringify(value)] as const] : others;
  store.update(withCodeChange(store, { arguments: all.length > 0 ? Object.fromEntries(all) : undefined }));
}

export const argumentField = (store: Store, name: string, value: string): TemplateResult =>
  textField(name, value, (value) => setArgument(store, name, value));
