// What is open, how it was read, and the ways to read it otherwise.
import { html, nothing, type TemplateResult } from "lit";
import type { ReadOptions, ReadReport, Table } from "../engine/index.js";
import { download, link } from "../parts/controls.js";
import { count, counted } from "../scene/words.js";
import { sourceAt, type SourceName } from "../scene/scene.js";
import type { Shown } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";

import "./faults.js";
import { dialectOf, formatOf, layoutOf, leftOutOf, notesOn } from "./file-summary.js";
import { readAgain } from "./read-options.js";

export function dataSection(store: Store, { data }: Shown): TemplateResult {
  return html`<section aria-busy=${store.isStale}>
    <h2>Data</h2>
    <p class="name"><strong>${store.scene.data.name}</strong></p>
    ${howItWasRead(store, "data", data.original)}
    <dp-faults .store=${store}></dp-faults>
  </section>`;
}

export function howItWasRead(store: Store, which: SourceName, table: Table): TemplateResult {
  const { files, folder } = table;
  const isOneOfMany = files.length > 1 || folder !== null;
  const size = [counted(table.rowCount, "row"), counted(table.columns.length, "column")];
  const facts = [...size, ...(isOneOfMany ? [] : files.flatMap(formatOf)), ...dialectOf(files)];
  const notes = [
    ...(files.length > 1 && !folder && which === "data" ? [stacking(files)] : []),
    ...(folder ? leftOutOf(folder) : []),
    ...notesOn(table),
  ];
  const setAside = files.reduce((sum, file) => sum + file.setAside.count, 0);
  const save = async (): Promise<void> => download("set-aside-rows.txt", await table.setAsideRows());
  const adjustable = files.filter(({ encoding, sheet }) => encoding ?? sheet);
  return html`<p class="note">
      ${facts.map((fact, at) => html`${at > 0 ? " · " : ""}<span class="unbroken">${fact}</span>`)}
    </p>
    ${isOneOfMany ? html`<p class="note">${layoutOf(files, folder).join(" · ")}</p>` : files.map((file) => guess(store, which, file))}
    ${chosenPart(store, which)} ${notes.map((note) => html`<p class="note">${note}</p>`)}
    ${setAside > 0 ? html`<p class="warning">${counted(setAside, "line")} set aside · ${link("download", save)}</p>` : nothing}
    ${adjustable.length > 0 ? html`<dp-read-options .store=${store} .which=${which} .files=${adjustable} .isOneOfMany=${files.length > 1}></dp-read-options>` : nothing}`;
}

/** The order decides which row of a key is first. */
const stacking = (files: ReadReport[]): string =>
  `Stacked in order of name: ${files[0]?.name} first, ${files.at(-1)?.name} last.`;

/** Where a folder holds several tables, the one that the user chose. */
function chosenPart(store: Store, which: SourceName): unknown {
  const { path } = sourceAt(store.scene, which)?.read ?? {};
  return path && html`<p class="note">Only ${path} is read. ${link("Choose again", () => readAgain(store, which))}</p>`;
}

/** What we took the first line or the rows to be, with the click that undoes it. */
function guess(store: Store, which: SourceName, { csv, workbook, records }: ReadReport): unknown {
  const undo = (label: string, change: ReadOptions): TemplateResult =>
    link(label, () => readAgain(store, which, change));
  if (records)
    return html`<p class="note">
      The rows are the list ${records.slice(1)}. ${undo("Read the whole object", { records: "" })}
    </p>`;
  const lines = csv ?? workbook;
  if (!lines || sourceAt(store.scene, which)?.files === undefined) return nothing;
  const { skipLines, header } = lines;
  return html`<p class="note">
    Line ${count(skipLines + 1)} is ${header ? "the header" : "a row"}.
    ${undo(header ? "Make it a row" : "Make it the header", { skipLines, header: !header })}
  </p>`;
}
