import { hasCode } from "../engine/error.js";
import type { CallOptions, CodeRun, ExportFormat, ExportOptions, Result } from "../engine/index.js";
import { download } from "../parts/controls.js";
import { tableName } from "../scene/table-names.js";
import type { Store } from "../scene/store.js";

const ENDINGS: Record<ExportFormat, string> = {
  csv: ".csv",
  spreadsheetCsv: "-spreadsheet.csv",
  jsonLines: ".jsonl",
  json: ".json",
  parquet: ".parquet",
  arrow: ".arrow",
  xlsx: ".xlsx",
  policy: "policy.md",
  recipe: "recipe.json",
  batchFiles: "batches.zip",
};

const endingOf = ({ format, delimiter }: ExportOptions): string =>
  delimiter === "\t" ? ENDINGS[format].replace(".csv", ".tsv") : ENDINGS[format];

function nameOf(store: Store, ending: string): string {
  const hasOwnRows = store.shown?.ran?.run?.sources.length === 0;
  return `${hasOwnRows ? "job" : tableName(store.scene.data)}-${ending}`;
}

/** A download is named after the data. */
export const exportName = (store: Store, options: ExportOptions): string =>
  nameOf(store, `${options.rows ?? ""}${endingOf(options)}`);

export function saveExport(store: Store, result: Result, options: ExportOptions): Promise<void> {
  return save(store, exportName(store, options), (call) => result.export({ ...options, ...call }));
}

export function saveOutput(store: Store, run: CodeRun, options: ExportOptions): Promise<void> {
  const ending = endingOf(options).replace("-spreadsheet", "");
  return save(store, nameOf(store, `output${ending}`), (call) => run.exportOutput({ ...options, ...call }));
}

/** Downloads a file, with progress and Cancel. */
async function save(store: Store, name: string, make: (options: CallOptions) => Promise<Blob>): Promise<void> {
  const abort = new AbortController();
  try {
    download(
      name,
      await store.track(abort, make({ signal: abort.signal, onProgress: (progress) => store.report(progress) })),
    );
  } catch (error) {
    if (!hasCode(error, "cancelled")) store.fail(error);
  }
}
