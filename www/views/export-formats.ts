// The formats in which rows can be downloaded, and which of them a table came in.
import type { ExportFormat, FileFormat, Table } from "../engine/index.js";

export type RowFormat = Extract<ExportFormat, "csv" | "jsonLines" | "json" | "parquet" | "arrow" | "xlsx">;

export const FORMATS: Record<RowFormat, { name: string; note: string }> = {
  csv: { name: "CSV", note: "Values are exactly as read." },
  parquet: { name: "Parquet", note: "Columns keep their types." },
  xlsx: { name: "Excel", note: "Long ids and codes such as 007 stay text, and no cell is a formula." },
  jsonLines: { name: "JSON Lines", note: "An object on each line, with its nesting." },
  json: { name: "JSON", note: "One array of objects, with their nesting." },
  arrow: { name: "Arrow", note: "Columns keep their types, and those from CSV or JSON are text." },
};

export const hasCsv = (table: Table | undefined): boolean =>
  table?.files.some(({ format }) => format === "csv") ?? false;

/** Of several files, the first speaks for all. */
export function formatOf(table: Table | undefined): { format: RowFormat; delimiter?: string } {
  const file = table?.files[0];
  const format: FileFormat = file?.format ?? "csv";
  return { format: format === "workbook" ? "xlsx" : format, delimiter: file?.csv?.delimiter };
}
