import { checked, instance, plainCopy } from "./arguments.js";
import { fromEngine, type DedupError } from "./error.js";
import { Grid } from "./grid.js";
import { Handle, type Make } from "./handle.js";
import type { CallOptions } from "./messages.js";
import { Result } from "./result.js";
import { Table } from "./table.js";
import type * as Types from "./types.generated.js";

const ROWS_A_CALL = 10_000;

export interface CodeRunOptions extends Types.ProgramOptions, CallOptions {
  /** By the name that the code knows each by. Code with inline data needs none. */
  tables?: Record<string, Table>;
}

export interface CodeOutput {
  columns: string[];
  /** Each cell as Spark casts it to a string. */
  rows: (string | null)[][];
}

/** Runs PySpark or SQL as Spark would, without executing it as Python. An error in the code has its `line`. */
export async function runCode(source: string, options: CodeRunOptions): Promise<CodeRun & { result: Result }> {
  const run = await tryCode(source, options);
  if (!run.error) return run as CodeRun & { result: Result };
  await run.close();
  throw run.error;
}

/** As `runCode`, but an error in the code is the run's `error`, and the run holds the steps above it. */
export async function tryCode(source: string, given: CodeRunOptions): Promise<CodeRun> {
  const { signal, onProgress, tables, ...rest } = checked(given);
  const [options, call] = [plainCopy({ now: Date.now(), ...rest }), { signal, onProgress }];
  const { named, ids, handles } = givenTables(tables);
  const make: Make<Types.CodeRunInfo> = (connection, id, call) =>
    connection.call("runCode", [id, source, ids, options], call);
  const [handle, info] = await Handle.create(make, handles, call);
  if (info.output === undefined) return new CodeRun(handle, info);
  try {
    const main = named.find(([name]) => name === info.mainTable)?.[1];
    const input = main ?? new Table(...(await part(handle, "codeInput", call)));
    return new CodeRun(handle, info, input, new Result(...(await part(handle, "codeResult", call))));
  } catch (error) {
    handle.close();
    throw error;
  }
}

/** The tables that code may read: by name, by name as the engine knows them, and as handles. */
export function givenTables(tables?: Record<string, Table>): {
  named: [string, Table][];
  ids: [string, number][];
  handles: Handle[];
} {
  const named = Object.entries(checked(tables)).map(([name, table]): [string, Table] => [
    name,
    instance(`tables.${name}`, table, Table, "a table from open()"),
  ]);
  const ids = named.map(([name, table]): [string, number] => [name, table.handle.id]);
  return { named, ids, handles: named.map(([, table]) => table.handle) };
}

/** Opens a part of a run, which closes with it. */
function part<N extends "codeInput" | "codeOutput" | "codeResult">(
  run: Handle,
  name: N,
  options?: CallOptions,
): Promise<[Handle, ReturnType<Types.Calls[N]>]> {
  const make: Make<ReturnType<Types.Calls[N]>> = (connection, id, options) =>
    connection.call(name, [id, run.id] as Parameters<Types.Calls[N]>, options);
  return Handle.create(make, [run], options);
}

/** What a program did with its tables. Lines count from 1. */
export class CodeRun {
  /** The same job as a recipe, where one can say it. */
  readonly recipe?: Types.Recipe;
  /** Each path, table name or variable that the code reads, and the given table that it stands for. */
  readonly sources: Types.CodeSource[];
  /** The frames that can be the output. The option `output` takes the line of one. */
  readonly frames: Types.FrameInfo[];
  readonly outputFrame?: Types.FrameInfo;
  readonly isStream: boolean;
  /** What the code does that is not simulated, such as a merge. */
  readonly notes: Types.CodeNote[];
  /** The name of every column that a step has. */
  readonly columns: string[];
  readonly error?: DedupError;

  /** @internal */
  constructor(
    readonly handle: Handle,
    info: Types.CodeRunInfo,
    /** The table whose rows get the verdicts: a given one, or else the rows as the code holds or reads them. */
    readonly input?: Table,
    readonly result?: Result,
  ) {
    this.recipe = info.recipe;
    this.sources = info.sources;
    this.frames = info.frames;
    this.outputFrame = info.output === undefined ? undefined : info.frames[info.output];
    this.isStream = info.isStream;
    this.notes = info.notes;
    this.columns = info.columns;
    this.error = info.error && fromEngine(info.error);
  }

  async output(options?: CallOptions): Promise<CodeOutput> {
    const table = await this.outputTable(options);
    try {
      const pages = [];
      for (let start = 0; start < table.rowCount; start += ROWS_A_CALL) {
        pages.push(await table.handle.call("cells", [[start, start + ROWS_A_CALL]], options));
      }
      return { columns: table.columns.map(({ name }) => name), rows: pages.flat() };
    } finally {
      await table.close();
    }
  }

  /** The output as a table of text, to read one window at a time. */
  async outputTable(options?: CallOptions): Promise<Table> {
    return new Table(...(await part(this.handle, "codeOutput", options)));
  }

  /** The output as a file: in CSV as Spark casts it to strings, and otherwise in the code's own types. */
  async exportOutput(given: Pick<Types.ExportOptions, "format" | "delimiter"> & CallOptions): Promise<Blob> {
    const options = { ...checked(given) };
    return (await import("./export.js")).exported(this.handle, "exportOutput", options);
  }

  /** The rows that each line leaves. */
  lines(options?: CallOptions): Promise<Types.LineCount[]> {
    return this.handle.call("codeLines", [], options);
  }

  /** What may be wrong with this code on this data. */
  findings(options?: CallOptions): Promise<Types.CodeFinding[]> {
    return this.handle.call("codeFindings", [], options);
  }

  /** The rows of `input` that a finding is about, key by key. `finding` is its place in `findings()`. */
  async findingRows(finding: number, options?: CallOptions): Promise<Grid> {
    const make: Make<number> = (connection, id, options) =>
      connection.call("findingRows", [id, this.handle.id, finding], options);
    return new Grid(...(await Handle.create(make, [this.handle], options)));
  }

  /** Frees its result too. The given tables stay open. */
  close(): Promise<void> {
    return Promise.resolve(this.handle.close());
  }
}
