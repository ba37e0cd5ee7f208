import { checked, instance, plainCopy } from "./arguments.js";
import { CHUNK_BYTES } from "./chunks.js";
import { Grid } from "./grid.js";
import { Handle, isBusy, lull, type Make } from "./handle.js";
import type { CallOptions } from "./messages.js";
import { finder } from "./names.js";
import { Report } from "./report.js";
import { Result } from "./result.js";
import { sendFiles } from "./send-files.js";
import type * as Types from "./types.generated.js";
import { SMALL_BYTES, Upload, type Input } from "./upload.js";

export interface OpenOptions extends Types.ReadOptions, CallOptions {
  /** @internal With false, JSON in a CSV file's cells fetches no larger engine to list its paths. */
  needsPaths?: boolean;
}
export interface RunOptions extends CallOptions {
  /** For an anti-join: the table of ids that were already processed. */
  processed?: Table;
  /** Makes `summary.arbitraryRows` exact even where that takes decoding every column of a Parquet file. */
  compareTies?: boolean;
}

export interface ColumnInfo {
  name: string;
  type: Types.ColumnType;
  /** True for the `source` column of several files, which is outside "every column". */
  added?: boolean;
}

export interface AuditReport extends Types.AuditSummary {
  /** In the order of their values or, with a limit, the most replays first. */
  groups: Types.AuditGroup[];
}

const GROUPS_A_CALL = 4000;

/** Opens a file, or several as one table. The format is known from the content. */
export async function open(input: Input | Input[], given?: OpenOptions): Promise<Table> {
  const { signal, onProgress, needsPaths = true, ...rest } = checked(given);
  const read = plainCopy(rest);
  const uploads = Array.isArray(input)
    ? input.map((file, index) => new Upload(file, `file ${index + 1}`))
    : [new Upload(input, "")];
  const make: Make<Types.TableInfo> = async (connection, id, options) => {
    await sendFiles(uploads, connection, id, read, options);
    return connection.call("open", [id, read, needsPaths], options);
  };
  const bytes = uploads.reduce((sum, upload) => sum + upload.size, 0);
  const keep = (files: Upload[]): Promise<unknown> => Promise.all(files.map((upload) => upload.keep()));
  // First, so that the worker reads its ranges from the copy. A file of one chunk is mostly kept as it is sent.
  if (bytes <= SMALL_BYTES) await keep(uploads.filter((upload) => upload.size >= CHUNK_BYTES));
  const table = new Table(...(await Handle.create(make, [], { signal, onProgress }, bytes)));
  table.handle.onRelease = () => uploads.forEach((upload) => upload.release());
  if (bytes <= SMALL_BYTES) await keep(uploads);
  else void keepInLulls(uploads, table.handle);
  return table;
}

/** Copying a large file takes longer than opening it, so it gives way to calls. What is read by ranges is not copied. */
async function keepInLulls(uploads: Upload[], table: Handle): Promise<void> {
  const goesOn = async (): Promise<boolean> => {
    if (isBusy()) await lull();
    return !table.isClosed;
  };
  await lull();
  for (const upload of uploads) if (upload.isStreamed) await upload.keep(goesOn);
}

const checkTable = (name: string, table: Table): Table => instance(name, table, Table, "a table from open()");

export class Table {
  readonly rowCount: number;
  /** The stored columns: what exports hold, and edits change. */
  readonly columns: ColumnInfo[];
  /** All that can be named: the stored columns, then paths and computed columns. A grid's columns count in this. */
  readonly allColumns: Types.AnyColumnInfo[];
  /** How each file was read, and which of its lines were skipped. */
  readonly files: Types.ReadReport[];
  /** How a folder or a zip was read. Null for loose files. */
  readonly folder: Types.FolderReport | null;
  /** Whether its columns are too much to hold all at once. A job then reads only those that it names. */
  readonly isLarge: boolean;
  /** @internal */
  readonly isBareList: boolean;
  #find?: (name: string) => Types.AnyColumnInfo | undefined;

  /** @internal */
  constructor(
    readonly handle: Handle,
    info: Types.TableInfo,
  ) {
    this.rowCount = info.rowCount;
    this.allColumns = info.allColumns;
    this.columns = info.allColumns
      .filter(({ origin }) => origin === "file" || origin === "fileName")
      .map(({ name, type, origin }) => ({ name, type, ...(origin === "fileName" && { added: true }) }));
    this.files = info.files;
    this.folder = info.folder ?? null;
    this.isLarge = info.isLarge;
    this.isBareList = info.isBareList;
    // A compressed file's size says little about the memory that it takes.
    // A large table takes only what its jobs hold.
    handle.bytes = info.isLarge ? info.rowCount * 8 : Math.max(handle.bytes, info.rowCount * this.columns.length * 2);
  }

  /** The one of `allColumns` that a recipe would mean by this name. */
  column(name: string): Types.AnyColumnInfo | undefined {
    return (this.#find ??= finder(this.allColumns))(String(name));
  }

  async run(recipe: Types.Recipe, given?: RunOptions): Promise<Result> {
    const { processed, compareTies, ...options } = checked(given);
    if (processed != null) checkTable("processed", processed);
    // A copy, because the run may be made again after the caller has changed theirs.
    const fixed = plainCopy(recipe);
    const make: Make<Types.RunInfo> = (connection, id, options) =>
      connection.call("run", [id, this.handle.id, processed?.handle.id ?? null, fixed, Boolean(compareTies)], options);
    return new Result(
      ...(await Handle.create(make, processed ? [this.handle, processed.handle] : [this.handle], options)),
    );
  }

  /** Deliveries, unique events, replays and unkeyed rows for each group, in the order of the groups. */
  async audit(audit: Types.AuditOptions, options?: CallOptions): Promise<Types.AuditGroup[]> {
    return (await this.auditReport(audit, options)).groups;
  }

  /** The audit with its totals. With a `limit`, one page of its groups: by default those with the most replays. */
  async auditReport(audit: Types.AuditOptions, given?: CallOptions & Types.Page): Promise<AuditReport> {
    const { signal, onProgress, ...page } = checked(given);
    const fixed = plainCopy([audit, page] as const);
    const collect: Make<AuditReport> = async (connection, id, options) => {
      const summary = await connection.call("audit", [id, this.handle.id, ...fixed], options);
      const groups: Types.AuditGroup[] = [];
      for (let start = 0; start === groups.length; start += GROUPS_A_CALL) {
        const json = await connection.call("auditGroups", [id, [start, start + GROUPS_A_CALL]], options);
        groups.push(...(JSON.parse(json) as Types.AuditGroup[]));
      }
      return { groups, ...summary };
    };
    const [handle, report] = await Handle.create(collect, [this.handle], { signal, onProgress });
    handle.close();
    return report;
  }

  /** Likely keys, ordering and event-time columns. With `sample`, it answers at once, and counts only some rows. */
  async advise(given?: CallOptions & { sample?: boolean }): Promise<Types.KeyAdvice> {
    const { sample = false, ...options } = checked(given);
    return this.handle.call("advise", [!sample], options);
  }

  /** The columns that this table and `right` likely join on, going by the values that match. */
  async adviseJoin(right: Table, options?: CallOptions): Promise<Types.JoinAdvice> {
    checkTable("right", right);
    return this.handle.call("adviseJoin", [right.handle.id], options, [right.handle]);
  }

  /** What joining this table with `right` would produce, without building it. */
  async checkJoin(
    right: Table,
    join: Types.JoinOptions,
    options?: CallOptions,
  ): Promise<Report<Types.JoinKey> & Types.JoinReport> {
    checkTable("right", right);
    const fixed = plainCopy(join);
    const make: Make<Types.JoinReport> = (connection, id, options) =>
      connection.call("checkJoin", [id, this.handle.id, right.handle.id, fixed], options);
    return Report.create(make, [this.handle, right.handle], options);
  }

  /** Spark code that makes the same audit: by default a whole job. */
  async auditCode(
    audit: Types.AuditOptions,
    language: Types.Language,
    options?: Types.CodeOptions & CallOptions,
  ): Promise<string> {
    return (await this.auditCodeReport(audit, language, options)).text;
  }

  /** The code, and whether it reads our CSV export because Spark can't read the original file. */
  async auditCodeReport(
    audit: Types.AuditOptions,
    language: Types.Language,
    given?: Types.CodeOptions & CallOptions,
  ): Promise<Types.Code> {
    const { signal, onProgress, ...code } = checked(given);
    return this.handle.call("auditCode", [audit, language, code], { signal, onProgress });
  }

  /** The rows, with the verdicts of `results`, to read one window at a time. */
  async grid(results: Result[] = [], grid: Partial<Types.GridOptions> = {}, options?: CallOptions): Promise<Grid> {
    const settings: Types.GridOptions = { filter: "all", order: "file", search: "", ...plainCopy(grid) };
    const listed = instance("results", results, Array, "an array");
    const handles = listed.map((result) => instance("Each result", result, Result, "a result of run()").handle);
    const make: Make<number> = (connection, id, options) =>
      connection.call("grid", [id, this.handle.id, handles.map((handle) => handle.id), settings], options);
    return new Grid(...(await Handle.create(make, [this.handle, ...handles], options)));
  }

  /** A new table, with edits made or faults injected. It stays open for as long as this one does. */
  async edit(changes: Types.Change[], options?: CallOptions): Promise<Table> {
    const fixed = plainCopy(changes);
    const make: Make<Types.TableInfo> = (connection, id, options) =>
      connection.call("edit", [id, this.handle.id, fixed], options);
    return new Table(...(await Handle.create(make, [this.handle], options)));
  }

  /** This table with computed columns, for audits, joins, advice and grids. Recipes with the same ones reuse them. */
  async derive(settings: Types.Derivation, options?: CallOptions): Promise<Table> {
    const fixed = plainCopy(settings);
    const make: Make<Types.TableInfo> = (connection, id, options) =>
      connection.call("derive", [id, this.handle.id, fixed], options);
    return new Table(...(await Handle.create(make, [this.handle], options)));
  }

  /** A Spark SQL expression's type and first values. It fails if the expression would fail in any row. */
  async preview(expression: string, given?: Types.PreviewOptions & CallOptions): Promise<Types.Preview> {
    const { signal, onProgress, ...preview } = checked(given);
    return this.handle.call("preview", [expression, preview], { signal, onProgress });
  }

  /** The functions that expressions can call. With `forCode`, also the aggregate and window functions of `runCode`. */
  async functions(given?: CallOptions & { forCode?: boolean }): Promise<Types.FunctionInfo[]> {
    const { forCode, ...options } = checked(given);
    return this.handle.call("functions", [forCode ?? null], options);
  }

  /** The notes and bad rows that were left out, as they were written. */
  async setAsideRows(): Promise<Blob> {
    return new Blob(await this.handle.call("setAside", []), { type: "text/plain;charset=utf-8" });
  }

  /** @internal */
  guessColumns(options?: CallOptions): Promise<Types.ColumnGuess[]> {
    return this.handle.call("guessColumns", [], options);
  }

  /** @internal */
  safeDelay(recipe: Types.Recipe, options?: CallOptions): Promise<Types.SafeDelay> {
    return this.handle.call("safeDelay", [recipe], options);
  }

  /** Frees the table and its results. */
  close(): Promise<void> {
    return Promise.resolve(this.handle.close());
  }
}
