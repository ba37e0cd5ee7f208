import { hasCode } from "../engine/error.js";
import type { CallOptions, CodeRun, ExportFormat, ExportOptions, Result } from "../engine/index.js";
import { download } from "../parts/controls.js";
import { tableName } from "../scene/table-names.js";
import type { Store } from "../scene/store.js";

const ENDINGS: Record<ExportFormat, string> = {
  csv: ".csv",
  spreadsheetCsv: "-spreadsheet.csv",
  arrow: ".arrow",
  policy: "policy.md",
  recipe: "recipe.json",
  batchFiles: "batches.zip",
};

function nameOf(store: Store, ending: string): string {
  const hasOwnRows = store.shown?.ran?.run?.sources.length === 0;
  return `${hasOwnRows ? "job" : tableName(store.scene.data)}-${ending}`;
}

/** A download is named after the data. */
export const exportName = (store: Store, { rows, format }: ExportOptions): string =>
  nameOf(store, `${rows ?? ""}${ENDINGS[format]}`);

export function saveExport(store: Store, result: Result, options: ExportOptions): Promise<void> {
  return save(store, exportName(store, options), (call) => result.export({ ...options, ...call }));
}

export function saveOutput(store: Store, run: CodeRun): Promise<void> {
  return save(store, nameOf(store, "output.csv"), (call) => run.exportOutput({ format: "spreadsheetCsv", ...call }));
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
