// What a drag in the picture takes hold of, and what it does to the data.
import type { Change, PictureMark, Result, Table } from "../../engine/index.js";
import { looseName } from "../../scene/settings.js";
import type { Scales } from "./scales.js";
import { roundLength } from "./time.js";

export type Point = [x: number, y: number];

/** The mark nearest to a point, if it is within reach. */
export function markNear(scales: Scales, [x, y]: Point, reach: number): PictureMark | undefined {
  const distance = ({ time, lane }: PictureMark): number => Math.hypot(scales.x(time) - x, scales.y(lane) - y);
  return scales.picture.marks.filter((mark) => distance(mark) <= reach).sort((a, b) => distance(a) - distance(b))[0];
}

/** A round time near `x`. */
export function timeAt(scales: Scales, x: number): number {
  const [from, to] = scales.picture.times;
  const unit = roundLength((to - from) / 80);
  return Math.round(scales.time(x) / unit) * unit;
}

/** The row whose place a mark takes if it is let go in this lane. Within its own batch it stays. */
export function rowAt({ picture }: Scales, mark: PictureMark, lane: number): number {
  const [nearest = mark] = picture.marks.toSorted((a, b) => Math.abs(a.lane - lane) - Math.abs(b.lane - lane));
  return Math.floor(nearest.lane) === Math.floor(mark.lane) ? mark.row : nearest.row;
}

export function changesToMove(table: Table, result: Result, row: number, to: number, time?: number): Change[] {
  const { eventTime: column, batches } = result.recipe.stream ?? {};
  const format = result.summary.readings.find((reading) => reading.column === column)?.format ?? undefined;
  // A path or a computed column has no cell of its own to edit.
  const isStored = (name?: string): name is string =>
    table.columns.some((column) => looseName(column.name) === looseName(name ?? ""));
  const carry = [batches?.column, batches?.arrivalTime].filter(isStored);
  const changes: Change[] = [];
  if (time !== undefined && isStored(column)) changes.push({ kind: "setTime", row, column, time, format });
  if (to !== row) changes.push({ kind: "move", row, to, carry });
  return changes;
}
