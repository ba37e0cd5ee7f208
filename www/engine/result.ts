import { checked, instance, plainCopy } from "./arguments.js";
import type { Handle, Make } from "./handle.js";
import type { CallOptions } from "./messages.js";
import { Report } from "./report.js";
import { Table } from "./table.js";
import type * as Types from "./types.generated.js";

const BATCHES_A_CALL = 10_000;

/** What one recipe did with one table. Rows and batches count from 0. */
export class Result {
  readonly summary: Types.Summary;
  /** The recipe, with its defaults spelled out. */
  readonly recipe: Types.Recipe;

  /** @internal */
  constructor(
    readonly handle: Handle,
    info: Types.RunInfo,
  ) {
    this.summary = info.summary;
    this.recipe = info.recipe;
  }

  /** Ascending. */
  keptRows(options?: CallOptions): Promise<Uint32Array> {
    return this.handle.call("keptRows", [], options);
  }

  explain(row: number, options?: CallOptions): Promise<Types.Explanation> {
    return this.handle.call("explain", [row], options);
  }

  /** How many keys differ from another only in outer spaces, letter case or Unicode form. Spark keeps them apart. */
  lookalikes(options?: CallOptions): Promise<Types.Lookalikes> {
    return this.handle.call("lookalikes", [], options);
  }

  /** What the duplicates are, what can go wrong with this recipe, and which strategy fits. */
  check(options?: CallOptions): Promise<Report<Types.WorstKey> & Types.CheckReport> {
    const make: Make<Types.CheckReport> = (connection, id, options) =>
      connection.call("check", [id, this.handle.id], options);
    return Report.create(make, [this.handle], options);
  }

  /** The share of rows removed, against `expected` or else the recipe's `expectedRate`. */
  async rates(
    expected?: Types.ExpectedRate,
    options?: CallOptions,
  ): Promise<Report<Types.PeriodRate> & Types.RateReport> {
    const fixed = plainCopy(expected ?? null);
    const make: Make<Types.RateReport> = (connection, id, options) =>
      connection.call("rates", [id, this.handle.id, fixed], options);
    return Report.create(make, [this.handle], options);
  }

  /** How what some job wrote differs from this result, on the columns that both have. */
  async compareOutput(output: Table, given?: Types.OutputOptions & CallOptions): Promise<Report & Types.OutputReport> {
    const { handle } = instance("output", output, Table, "a table from open()");
    const { signal, onProgress, ...rest } = checked(given);
    const fixed = plainCopy(rest);
    const make: Make<Types.OutputReport> = (connection, id, options) =>
      connection.call("compareOutput", [id, this.handle.id, handle.id, fixed], options);
    return Report.create(make, [this.handle, handle], { signal, onProgress });
  }

  /** Each micro-batch's figures. A batch job has none. */
  async batches(options?: CallOptions): Promise<Types.Batch[]> {
    const pages = [];
    for (let start = 0; start < (this.summary.batches ?? 0); start += BATCHES_A_CALL) {
      pages.push(await this.handle.call("batches", [[start, start + BATCHES_A_CALL]], options));
    }
    return pages.flat();
  }

  /** Ascending. */
  emittedRows(batch: number, options?: CallOptions): Promise<Uint32Array> {
    return this.handle.call("emittedRows", [batch], options);
  }

  /** The stream at a step. With a `leader`, the step is that result's, and this one keeps pace with it. */
  async snapshot(
    step: Types.Step,
    given?: CallOptions & { leader?: Result; listed?: number },
  ): Promise<Types.Snapshot> {
    const { leader, listed = 50, ...options } = checked(given);
    const handle = leader == null ? null : instance("leader", leader, Result, "a result of run()").handle;
    return this.handle.call("snapshot", [step, handle?.id ?? null, listed], options, handle ? [handle] : []);
  }

  /** When a row arrives, and its key's stays in state. */
  place(row: number, options?: CallOptions): Promise<Types.RowPlace> {
    return this.handle.call("place", [row], options);
  }

  /** The next lost or leaked row once `arrivedRows` rows are in, going round to the start. */
  nextProblem(arrivedRows = 0, options?: CallOptions): Promise<Types.RowPlace | null> {
    return this.handle.call("nextProblem", [arrivedRows], options);
  }

  /** What stands for arrival order, whether idleness changes the outcome, and any far-future rows. */
  diagnose(options?: CallOptions): Promise<Types.Diagnosis> {
    return this.handle.call("diagnose", [], options);
  }

  /** What this stream would lose, leak and hold under another delay, both idle and busy. */
  tryDelay(delay: string, options?: CallOptions): Promise<Types.DelayOutcome> {
    return this.handle.call("tryDelay", [delay], options);
  }

  /** The smallest delay at which this data loses and leaks nothing, or the reason that there is none. */
  async adviseDelay(given?: CallOptions & { resolution?: string }): Promise<Types.DelayAdvice> {
    const { resolution, ...options } = checked(given);
    return this.handle.call("adviseDelay", [resolution ?? null], options);
  }

  /** @internal */
  delayRange(options?: CallOptions): Promise<Types.DelayRange> {
    return this.handle.call("delayRange", [], options);
  }

  /** @internal */
  picture(span: [number, number] | null, options?: CallOptions): Promise<Types.Picture> {
    return this.handle.call("picture", [span], options);
  }

  /** @internal */
  stateSizes(points: number, options?: CallOptions): Promise<number[]> {
    return this.handle.call("stateSizes", [points], options);
  }

  /** Rows in file order, by default the kept ones; or the policy; or the recipe. */
  async export(given: Types.ExportOptions & CallOptions): Promise<Blob> {
    const options = { ...checked(given) };
    return (await import("./export.js")).exported(this.handle, "export", options);
  }

  /** How many cells of the `csv` export a spreadsheet would run as formulas. In `spreadsheetCsv` they are text. */
  async formulaCells(
    rows: Types.ExportRows = "kept",
    given?: Pick<Types.ExportOptions, "computed" | "delimiter"> & CallOptions,
  ): Promise<number> {
    const { signal, onProgress, ...file } = checked(given);
    return this.handle.call("formulaCells", [{ ...file, format: "csv", rows }], { signal, onProgress });
  }

  /** Spark code that keeps the same rows: by default a whole job. */
  async code(language: Types.Language, options?: Types.CodeOptions & CallOptions): Promise<string> {
    return (await this.codeReport(language, options)).text;
  }

  /** The code, and whether it reads our CSV export because Spark can't read the original file. */
  async codeReport(language: Types.Language, given?: Types.CodeOptions & CallOptions): Promise<Types.Code> {
    const { signal, onProgress, ...code } = checked(given);
    return this.handle.call("code", [language, code], { signal, onProgress });
  }

  close(): Promise<void> {
    return Promise.resolve(this.handle.close());
  }
}
