// How a table's files were read, in a few sentences however many files there are.
import type { FolderReport, Lines, ReadReport, Table } from "../engine/index.js";
import { DELIMITERS } from "../parts/reading.js";
import { count, counted, listed, someOf } from "../scene/words.js";

const FORMATS: Record<ReadReport["format"], string> = {
  csv: "CSV",
  jsonLines: "JSON Lines",
  json: "JSON",
  arrow: "Arrow",
  parquet: "Parquet",
  workbook: "Workbook",
};

type Maybe = string | false | null | undefined;

const present = (parts: Maybe[]): string[] => parts.filter((part): part is string => Boolean(part));
const distinct = (values: string[]): string[] => [...new Set(values)];

const within = (folder: FolderReport | null, path: string): string =>
  folder?.root && path.startsWith(`${folder.root}/`) ? path.slice(folder.root.length + 1) : path;

function textFacts({ csv, workbook, encoding, gzip, sheet }: ReadReport): string[] {
  return present([
    csv && (DELIMITERS.find(([delimiter]) => delimiter === csv.delimiter)?.[1] ?? `"${csv.delimiter}"`),
    csv?.spaceAfterDelimiter && "spaced",
    (csv ?? workbook)?.header === false && "no header",
    sheet && `sheet "${sheet}"`,
    encoding,
    gzip && "gzip",
  ]);
}

/** The dialect. Of several files, a fact that only some share says how many. */
export function dialectOf(files: ReadReport[]): string[] {
  const facts = files.flatMap(textFacts);
  return distinct(facts).map((fact) => {
    const { length } = facts.filter((other) => other === fact);
    return length === files.length ? fact : `${fact} in ${count(length)}`;
  });
}

/** A separator says enough of a CSV file. */
export const formatOf = ({ format }: ReadReport): string[] => (format === "csv" ? [] : [FORMATS[format]]);

/** "Delta table, version 7", "12 Parquet files in 3 partitions by dt". */
export function layoutOf(files: ReadReport[], folder: FolderReport | null): string[] {
  const kinds = distinct(files.map(({ format }) => format)).map((format) => {
    const own = files.filter((file) => file.format === format);
    return counted(own.length, `${FORMATS[(own[0] as ReadReport).format]} file`);
  });
  const { deltaVersion = null, partitions = 0, partitionColumns = [], recursive } = folder ?? {};
  const where =
    partitions > 0 && partitionColumns.length > 0
      ? ` in ${counted(partitions, "partition")} by ${listed(partitionColumns)}`
      : recursive
        ? " in subfolders"
        : "";
  return present([
    deltaVersion !== null && `Delta table, version ${deltaVersion}`,
    (listed(kinds) || "No files") + where,
  ]);
}

/** What the folder holds that is no part of the table. */
export function leftOutOf(folder: FolderReport): string[] {
  const { removedFiles, deletedRows, skippedFiles } = folder;
  const strayFiles = folder.strayFiles.map((path) => within(folder, path));
  const removed = present([
    removedFiles > 0 && counted(removedFiles, "file"),
    deletedRows > 0 && counted(deletedRows, "deleted row"),
  ]);
  return present([
    removed.length > 0 && `Left out ${listed(removed)} that this version no longer has.`,
    skippedFiles > 0 && strayFiles.length === 0 && `Skipped ${counted(skippedFiles, "hidden or empty file")}.`,
    strayFiles.length > 0 &&
      `Skipped ${counted(skippedFiles, "file")}${skippedFiles > strayFiles.length ? ", among them" : ":"} ${someOf(strayFiles, "file")}.`,
  ]);
}

function lineNumbers({ count: all, first }: Lines): string {
  const named = first.slice(0, 5).map(count);
  return `${all === 1 ? "line" : "lines"} ${listed(all > named.length ? [...named, `${count(all - named.length)} more`] : named)}`;
}

interface Note {
  lines(file: ReadReport): number;
  /** Where one file has it. */
  ofOne(file: ReadReport, lines: number): string;
  ofMany(lines: number): string;
}

const NOTES: Note[] = [
  {
    lines: ({ csv, workbook }) => (csv ?? workbook)?.skipLines ?? 0,
    ofOne: (_, lines) => `Skipped ${lines === 1 ? "line 1" : `lines 1–${count(lines)}`}, above the table`,
    ofMany: (lines) => `Skipped ${count(lines)} lines above the table`,
  },
  {
    lines: ({ blank }) => blank.count,
    ofOne: ({ blank }) => `Skipped empty ${lineNumbers(blank)}`,
    ofMany: (lines) => `Skipped ${count(lines)} empty lines`,
  },
  {
    lines: ({ tombstones }) => tombstones.count,
    ofOne: ({ tombstones }) => `Each tombstone is a row of nulls, as in Spark: ${lineNumbers(tombstones)}`,
    ofMany: (lines) => `Read ${count(lines)} tombstones as rows of nulls, as Spark does,`,
  },
  {
    lines: ({ csv }) => csv?.shortRows ?? 0,
    ofOne: (_, lines) => `Padded ${counted(lines, "short row")} with nulls`,
    ofMany: (lines) => `Padded ${count(lines)} short rows with nulls`,
  },
  {
    lines: ({ setAside }) => setAside.count,
    ofOne: ({ setAside, csv, workbook }, lines) =>
      `Set aside ${lineNumbers(setAside)}${(csv ?? workbook)?.notes === lines ? ", as a header, a comment, a total or a footer" : ""}`,
    ofMany: (lines) => `Set aside ${count(lines)} lines`,
  },
];

/** "2 files lack note", of the columns that `matter`. */
export function lacking({ files, folder }: Table, matters: (column: string) => boolean): string | undefined {
  const lacks = files.flatMap(({ name, rows, lackedColumns }) => {
    const columns = lackedColumns.filter(matters);
    return rows > 0 && columns.length > 0 ? { name, columns } : [];
  });
  const all = distinct(lacks.flatMap(({ columns }) => columns));
  const [first, second] = lacks;
  if (!second) return first && `${within(folder, first.name)} lacks ${someOf(all)}`;
  const isAlike = lacks.every(({ columns }) => columns.length === all.length);
  return `${count(lacks.length)} files ${isAlike ? "lack" : "each lack one or more of"} ${someOf(all)}`;
}

/** A sentence for each kind of line that was not read as it stood, and one for columns that some files lack. */
export function notesOn(table: Table): string[] {
  const { files, folder } = table;
  const notes = NOTES.map((note) => {
    const own = files.filter((file) => note.lines(file) > 0);
    const [first] = own;
    const lines = own.reduce((sum, file) => sum + note.lines(file), 0);
    if (own.length > 1) return `${note.ofMany(lines)} in ${count(own.length)} files.`;
    return first && `${files.length > 1 ? `${within(folder, first.name)}: ` : ""}${note.ofOne(first, lines)}.`;
  });
  const lack = lacking(table, () => true);
  return present([...notes, lack && `${lack}, read as null.`]);
}
