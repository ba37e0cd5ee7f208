import { hasCode } from "../engine/error.js";
import type { ExportFormat, ExportOptions, Result } from "../engine/index.js";
import { download } from "../parts/controls.js";
import type { Store } from "../scene/store.js";

const ENDINGS: Record<ExportFormat, string> = {
  csv: ".csv",
  spreadsheetCsv: "-spreadsheet.csv",
  arrow: ".arrow",
  policy: "policy.md",
  recipe: "recipe.json",
  batchFiles: "batches.zip",
};

/** Downloads an export, named after the data, with progress and Cancel. */
export async function saveExport(store: Store, result: Result, options: ExportOptions): Promise<void> {
  const abort = new AbortController();
  const name = `${store.scene.data.name.replace(/\.\w+(\.gz)?$/, "")}-${options.rows ?? ""}${ENDINGS[options.format]}`;
  try {
    const work = result.export({ ...options, signal: abort.signal, onProgress: (progress) => store.report(progress) });
    download(name, await store.track(abort, work));
  } catch (error) {
    if (!hasCode(error, "cancelled")) store.fail(error);
  }
}
