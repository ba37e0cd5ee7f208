import { checked } from "./arguments.js";
import type { Handle } from "./handle.js";
import type { CallOptions } from "./messages.js";
import type { GridOverview, GridRow } from "./types.generated.js";

/** From the first index up to, but without, the second. */
export type Span = [start: number, end: number];

export class Grid {
  /** @internal */
  constructor(
    private readonly handle: Handle,
    readonly rowCount: number,
  ) {}

  /** `columns` counts in the table's `allColumns`, once those in `first` are moved to the front. */
  async window(rows: Span, columns: Span, given?: CallOptions & { first?: number[] }): Promise<GridRow[]> {
    const { first = [], ...options } = checked(given);
    return this.handle.call("gridWindow", [rows, columns, first], options);
  }

  /** Where to look: at what a search found, and at the columns in which a key's rows differ. */
  overview(options?: CallOptions): Promise<GridOverview> {
    return this.handle.call("gridOverview", [], options);
  }

  /** Where a row of the table stands in this grid, or null if it is filtered out. */
  indexOf(row: number): Promise<number | null> {
    return this.handle.call("gridIndex", [row]);
  }

  close(): Promise<void> {
    return Promise.resolve(this.handle.close());
  }
}
