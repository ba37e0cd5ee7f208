// Collects a file from the engine. Loaded on demand, since embeds seldom export.
import { Handle, type Make } from "./handle.js";
import type { CallOptions } from "./messages.js";
import type { ExportFormat, ExportOptions } from "./types.generated.js";

const MEDIA_TYPES: Record<ExportFormat, string> = {
  csv: "text/csv;charset=utf-8",
  spreadsheetCsv: "text/csv;charset=utf-8",
  jsonLines: "application/jsonl",
  json: "application/json",
  parquet: "application/vnd.apache.parquet",
  arrow: "application/vnd.apache.arrow.file",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  policy: "text/markdown;charset=utf-8",
  recipe: "application/json",
  batchFiles: "application/zip",
};

/** The engine writes only as far as we have asked, so it never holds the file. In a new worker all starts again. */
export async function exported(
  source: Handle,
  call: "export" | "exportOutput",
  { signal, onProgress, ...file }: ExportOptions & CallOptions,
): Promise<Blob> {
  const collect: Make<Blob[]> = async (connection, id, options) => {
    await connection.call(call, [id, source.id, file], options);
    const blobs: Blob[] = [];
    for (;;) {
      const parts = await connection.call("nextParts", [id], options);
      if (parts.length === 0) return blobs;
      blobs.push(...(await asBlobs(parts)));
    }
  };
  const [handle, blobs] = await Handle.create(collect, [source], { signal, onProgress });
  handle.close();
  return new Blob(blobs, { type: MEDIA_TYPES[file.format] });
}

/** Making a Blob copies its bytes, so a large file is made in turns that leave the page free. */
async function asBlobs(parts: Uint8Array<ArrayBuffer>[]): Promise<Blob[]> {
  const blobs: Blob[] = [];
  let turnStarted = performance.now();
  for (const part of parts) {
    blobs.push(new Blob([part]));
    if (performance.now() - turnStarted < 16) continue;
    await new Promise((resolve) => setTimeout(resolve));
    turnStarted = performance.now();
  }
  return blobs;
}
