import { checked, plainCopy } from "./arguments.js";
import { givenTables } from "./code-run.js";
import { fromEngine, type DedupError } from "./error.js";
import { Handle, type Make } from "./handle.js";
import type { CallOptions } from "./messages.js";
import type { Table } from "./table.js";
import type * as Types from "./types.generated.js";

export interface MarkOptions extends Types.MarkingOptions, CallOptions {
  /** By the name that the code knows each by. */
  tables: Record<string, Table>;
}

export interface Marking extends Omit<Types.MarkingInfo, "error"> {
  /** Why the answer doesn't run, on the given tables or on `smallest`. */
  error?: DedupError;
}

/** Compares an answer with an exercise's solution. Only a fault in the exercise itself rejects. */
export async function markAnswer(source: string, given: MarkOptions): Promise<Marking> {
  const { signal, onProgress, tables, ...rest } = checked(given);
  const [options, { ids, handles }] = [plainCopy(rest), givenTables(tables)];
  const make: Make<Types.MarkingInfo> = (connection, _, call) =>
    connection.call("markAnswer", [source, ids, options], call);
  const [handle, { error, ...marking }] = await Handle.create(make, handles, { signal, onProgress });
  handle.close();
  return { ...marking, ...(error && { error: fromEngine(error) }) };
}
