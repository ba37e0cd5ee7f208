import { checked } from "./arguments.js";
import { Grid } from "./grid.js";
import { Handle, type Make } from "./handle.js";
import type { CallOptions } from "./messages.js";
import type { ListEntry, Page, RowSet } from "./types.generated.js";

/** Plain figures, and a way to open the rows behind them. It closes with the result or table that it is about. */
export class Report<Entry extends ListEntry = ListEntry> {
  readonly #handle: Handle;

  private constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** @internal */
  static async create<T extends object, Entry extends ListEntry>(
    make: Make<T>,
    inputs: Handle[],
    options?: CallOptions,
  ): Promise<Report<Entry> & T> {
    const [handle, figures] = await Handle.create(make, inputs, options);
    return Object.assign(new Report<Entry>(handle), figures);
  }

  /** Opens the `rows` of a finding, a key or a period of this report. */
  async grid(rows: RowSet, options?: CallOptions): Promise<Grid> {
    const make: Make<number> = (connection, id, options) =>
      connection.call("reportRows", [id, this.#handle.id, rows], options);
    return new Grid(...(await Handle.create(make, [this.#handle], options)));
  }

  /** A page of its long list: a check's repeated keys, the periods of rates, or the keys that multiply a join's rows. */
  async list(given?: Page & CallOptions): Promise<{ entries: Entry[]; count: number }> {
    const { signal, onProgress, ...page } = checked(given);
    const { entries, count } = await this.#handle.call("reportList", [page], { signal, onProgress });
    return { entries: entries as Entry[], count };
  }

  /** Why a row is among the `rows` of a difference, in a report of `compareOutput`. */
  reason(rows: RowSet, row: number, options?: CallOptions): Promise<string> {
    return this.#handle.call("reportReason", [rows, row], options);
  }

  close(): Promise<void> {
    return Promise.resolve(this.#handle.close());
  }
}
