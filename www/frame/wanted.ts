// Asks for the files that a link left out.
import { html, nothing, type TemplateResult } from "lit";
import { chooseFiles } from "../parts/file-picker.js";
import { listed } from "../scene/words.js";
import { expressionsIn } from "../scene/expressions.js";
import type { Scene } from "../scene/scene.js";
import { columnsNamed } from "../scene/settings.js";
import type { Store } from "../scene/store.js";
import { readsProcessed } from "../scene/strategies.js";
import type { PackedSource } from "../scene/packed-sources.js";
import { isFolder } from "../scene/table-names.js";
import type { Picked } from "../share/picked.js";
import { settingsIn } from "../share/settings-files.js";
import { receiveFiles, supply, unsorted } from "../share/supply.js";

export function askForFiles(store: Store, wanted: PackedSource[]): TemplateResult {
  const scene = store.problem?.attempt?.scene;
  const take = async (source: PackedSource, files: File[]): Promise<void> =>
    (await settingsIn(files[0] as File))?.isLesson
      ? receiveFiles(store, files)
      : supply(store, [], new Map([[source, files]]));
  const choose = (source: PackedSource, at: number): TemplateResult =>
    html`<button
      class=${at === 0 ? "primary" : ""}
      @click=${() => chooseFiles(store, (files) => take(source, files), isFolder(source))}
    >
      Choose ${source.name}
    </button>`;
  const [first] = wanted;
  if (first?.lessonStep !== undefined)
    return html`<section class="card stack wanted" role="alert">
      <p><strong>Open ${first.name} again to go on with its lesson.</strong> This page never stores a file.</p>
      <div class="row">${choose(first, 0)}</div>
    </section>`;
  return html`<section class="card stack wanted" role="alert">
    <p><strong>Open ${listed(wanted.map(({ name }) => name))} to see the result.</strong></p>
    <p>
      ${scene?.code ? "The code is" : "The settings are"} here, but not the rows.
      ${scene && wanted.map((source) => whatWillDo(scene, source, wanted.length > 1))} Your data stays in this browser.
    </p>
    ${whichIsWhich(store)}
    <div class="row">
      ${wanted.map(choose)}
      ${store.shown ? html`<button @click=${() => store.fail(undefined)}>Dismiss</button>` : nothing}
    </div>
  </section>`;
}

/** The columns that the link's view reads. None for a join whose columns are left to the values that match. */
function columnsNeeded(scene: Scene, source: PackedSource): string[] {
  const { data, joined, recipes, check, view, audit, businessKey = [] } = scene;
  if (scene.code) return [];
  if (source === joined) return check?.join?.rightKeys ?? [];
  if (source !== data)
    return recipes.filter(readsProcessed).flatMap(({ keys, processedKeys }) => processedKeys ?? keys);
  if (joined) return check?.join?.keys ?? [];
  if (view === "audit") return [audit.by, audit.identities, audit.amount ?? []].flat(2);
  return [...recipes.flatMap(columnsNamed), ...businessKey];
}

function whatWillDo(scene: Scene, source: PackedSource, isOneOfMany: boolean): string {
  const names = [...new Set(columnsNeeded(scene, source))].map((name) => `"${name}"`);
  const kind = isFolder(source) ? "folder or file" : "file";
  const subject = isOneOfMany ? `For ${source.name}, any ${kind}` : `Any ${kind}`;
  const expressions =
    source === scene.data && !scene.code ? scene.recipes.flatMap((recipe) => expressionsIn(recipe)) : [];
  const texts = [...new Set(expressions.map(([, text]) => text))];
  const needs = [
    ...(names.length > 0 ? [`the ${names.length > 1 ? "columns" : "column"} ${listed(names)}`] : []),
    ...(texts.length > 0 ? [`the columns for ${listed(texts)}`] : []),
  ];
  return needs.length > 0 ? `${subject} with ${listed(needs)} will do. ` : "";
}

function whichIsWhich(store: Store): unknown {
  const question = store.problem && unsorted.get(store.problem);
  if (!question) return nothing;
  const { files, given, asked, choices } = question;
  const answer = (item: Picked): TemplateResult =>
    html`<button @click=${() => supply(store, files, new Map([...given, [asked, item.files]]))}>${item.name}</button>`;
  return html`<div class="row"><strong>Which of these stands for ${asked.name}?</strong> ${choices.map(answer)}</div>`;
}
