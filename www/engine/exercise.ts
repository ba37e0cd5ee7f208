import { checked, plainCopy } from "./arguments.js";
import { givenTables } from "./code-run.js";
import { fromEngine, type DedupError } from "./error.js";
import { Handle, type Make } from "./handle.js";
import type { CallOptions } from "./messages.js";
import type { Table } from "./table.js";
import type * as Types from "./types.generated.js";

export interface Exercise {
  solution: ByLanguage;
  starter?: ByLanguage;
  hints?: string[];
  mistakes?: UsualMistake[];
  stream?: Types.StreamOptions;
  data?: Record<string, TablePromises>;
}
export interface ByLanguage {
  pyspark?: string;
  sql?: string;
}
export interface UsualMistake {
  code: string;
  language: Types.Language;
  name?: string;
  says: string;
}
export interface TablePromises {
  nullable?: string[];
  unique?: string[][];
  dependencies?: { key: string[]; columns: string[] }[];
  references?: { column: string; table: string; key: string }[];
  lateness?: string;
  copiesWithin?: string;
}
export interface MarkedRows {
  columns: string[];
  rows: (string | null)[][];
  /** The rows that the other output lacks: missing ones in `expected`, extra ones in `actual`. */
  unmatched: number[];
}
export type VariantKind =
  | "given"
  | "reordered"
  | "fewerRows"
  | "recombined"
  | "newValues"
  | "ties"
  | "copies"
  | "nulls"
  | "lateRows"
  | "lateCopies"
  | "longStream";
export interface Counterexample {
  kind: VariantKind;
  label: string;
  tables: { name: string; columns: string[]; rows: (string | null)[][]; reasons: string[] }[];
  expected: MarkedRows;
  actual?: MarkedRows;
}
export interface AnswerMistake {
  kind: string;
  title: string;
  /** Markdown where `kind` is "usual". Otherwise plain text, with names in backticks. */
  text: string;
  line?: number;
  span?: [number, number];
}
export interface Marking {
  passed: boolean;
  outcome: "passed" | "wrong" | "error" | "unsupported";
  /** On the given tables. */
  expected: MarkedRows;
  actual?: MarkedRows;
  tried: { kind: VariantKind; label: string; count: number }[];
  mistake?: AnswerMistake;
  smallest?: Counterexample;
  error?: DedupError;
}

export interface MarkOptions extends CallOptions {
  language: Types.Language;
  exercise: Exercise;
  /** By the name that the code knows each by. */
  tables: Record<string, Table>;
  /** Whether to try hidden variants of the tables too. */
  hidden?: boolean;
}

/** Compares an answer with an exercise's solution. Only a fault in the exercise itself rejects. */
export async function markAnswer(source: string, given: MarkOptions): Promise<Marking> {
  const { signal, onProgress, tables, ...rest } = checked(given);
  const [options, { ids, handles }] = [plainCopy(rest), givenTables(tables)];
  const make: Make<Omit<Marking, "error"> & { error?: Types.Failure }> = (connection, _, call) =>
    connection.call("markAnswer" as never, [source, ids, options] as never, call);
  const [handle, { error, ...marking }] = await Handle.create(make, handles, { signal, onProgress });
  handle.close();
  return { ...marking, ...(error && { error: fromEngine(error) }) };
}
