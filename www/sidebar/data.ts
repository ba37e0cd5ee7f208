// What is open, how it was read, and the ways to read it otherwise.
import { html, nothing, type TemplateResult } from "lit";
import type { Lines, ReadOptions, ReadReport, Table } from "../engine/index.js";
import { download, link } from "../parts/controls.js";
import { DELIMITERS } from "../parts/reading.js";
import { count, counted, listed } from "../scene/words.js";
import { sourceAt, type SourceName } from "../scene/scene.js";
import type { Shown } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";

import "./faults.js";
import { readAgain } from "./read-options.js";

const FORMATS: Record<ReadReport["format"], string> = {
  csv: "CSV",
  jsonLines: "JSON Lines",
  json: "JSON",
  arrow: "Arrow",
  parquet: "Parquet",
  workbook: "Workbook",
};
const FILES_LISTED = 8;

export function dataSection(store: Store, { data }: Shown): TemplateResult {
  return html`<section aria-busy=${store.isStale}>
    <h2>Data</h2>
    <p class="name"><strong>${store.scene.data.name}</strong></p>
    ${howItWasRead(store, "data", data.original)}
    <dp-faults .store=${store}></dp-faults>
  </section>`;
}

export function howItWasRead(store: Store, which: SourceName, table: Table): TemplateResult {
  const { files } = table;
  const size = [counted(table.rowCount, "row"), counted(table.columns.length, "column")];
  const facts = [...size, ...(files.length === 1 ? files.flatMap(dialect) : [])];
  const setAside = files.reduce((sum, file) => sum + file.setAside.count, 0);
  const save = async (): Promise<void> => download("set-aside-rows.txt", await table.setAsideRows());
  const texts = files.filter((file) => file.encoding !== null);
  return html`<p class="note">
      ${facts.map((fact, at) => html`${at > 0 ? " · " : ""}<span class="unbroken">${fact}</span>`)}
    </p>
    ${files.length === 1 ? files.map((file) => guess(store, which, file)) : nothing}
    ${files.length > 1 && which === "data" ? html`<p class="note">Stacked in order of name, which decides whose rows come first:</p>` : nothing}
    ${files.slice(0, FILES_LISTED).map((file) => {
      const notes = [
        files.length > 1 && `${file.name}: ${counted(file.rows, "row")} · ${dialect(file).join(" · ")}.`,
        ...skipped(file),
      ].filter(Boolean);
      return notes.length > 0 ? html`<p class="note">${notes.join(" ")}</p>` : nothing;
    })}
    ${files.length > FILES_LISTED ? html`<p class="note">And ${counted(files.length - FILES_LISTED, "more file")}.</p>` : nothing}
    ${setAside > 0 ? html`<p class="warning">${counted(setAside, "line")} set aside · ${link("download", save)}</p>` : nothing}
    ${texts.length > 0 ? html`<dp-read-options .store=${store} .which=${which} .files=${texts} .isOneOfMany=${files.length > 1}></dp-read-options>` : nothing}`;
}

/** What we took the first line or the rows to be, with the click that undoes it. */
function guess(store: Store, which: SourceName, { csv, records }: ReadReport): unknown {
  const undo = (label: string, change: ReadOptions): TemplateResult =>
    link(label, () => readAgain(store, which, change));
  if (records)
    return html`<p class="note">
      The rows are the list ${records.slice(1)}. ${undo("Read the whole object", { records: "" })}
    </p>`;
  if (!csv || sourceAt(store.scene, which)?.files === undefined) return nothing;
  const { skipLines, header } = csv;
  return html`<p class="note">
    Line ${count(skipLines + 1)} is ${header ? "the header" : "a row"}.
    ${undo(header ? "Make it a row" : "Make it the header", { skipLines, header: !header })}
  </p>`;
}

function dialect({ csv, format, encoding, gzip }: ReadReport): string[] {
  const separator = csv && (DELIMITERS.find(([delimiter]) => delimiter === csv.delimiter)?.[1] ?? `"${csv.delimiter}"`);
  return [
    separator ?? FORMATS[format],
    csv?.spaceAfterDelimiter && "spaced",
    csv?.header === false && "no header",
    encoding,
    gzip && "gzip",
  ].filter((fact) => typeof fact === "string");
}

function lineNumbers({ count: all, first }: Lines): string {
  const named = first.slice(0, 5).map(count);
  return `${all === 1 ? "line" : "lines"} ${listed(all > named.length ? [...named, `${count(all - named.length)} more`] : named)}`;
}

function skipped({ csv, blank, tombstones, setAside }: ReadReport): (string | false)[] {
  const { skipLines = 0, shortRows = 0 } = csv ?? {};
  return [
    skipLines > 0 && `Skipped ${skipLines === 1 ? "line 1" : `lines 1–${count(skipLines)}`}, above the table.`,
    blank.count > 0 && `Skipped empty ${lineNumbers(blank)}.`,
    tombstones.count > 0 && `Each tombstone is a row of nulls, as in Spark: ${lineNumbers(tombstones)}.`,
    shortRows > 0 && `Padded ${counted(shortRows, "short row")} with nulls.`,
    setAside.count > 0 &&
      `Set aside ${lineNumbers(setAside)}${csv?.notes === setAside.count ? ", as a header, a comment, a total or a footer" : ""}.`,
  ];
}
