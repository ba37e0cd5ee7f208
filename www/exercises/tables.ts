// An exercise's tables. They come from its lesson, so no change to the Scene can make it easier.
import { markAnswer, type CallOptions, type Exercise, type Marking, type Table } from "../engine/index.js";
import type { Place } from "../lessons/progress.js";
import type { Code } from "../scene/code.js";
import { openTables } from "../scene/exercise-tables.js";
import { askedBy, sceneAt } from "../scene/lesson.js";

const MOST_ROWS = 100;

/** The first rows of a table. */
export interface Excerpt {
  columns: string[];
  rows: (string | null)[][];
  /** By default, `rows` are all. */
  rowCount?: number;
}

/** `place` is a step that asks for code. */
export const exerciseAt = ({ steps, step }: Place): Exercise => askedBy(steps[step]).exercise as Exercise;

async function withTables<T>(place: Place, use: (tables: Record<string, Table>) => Promise<T>): Promise<T> {
  const { tables, close } = await openTables(sceneAt(place, place.step));
  try {
    return await use(tables);
  } finally {
    close();
  }
}

/** With `hidden` it is Submit, and otherwise Run. */
export function mark(place: Place, { language, text }: Code, hidden: boolean, options?: CallOptions): Promise<Marking> {
  const exercise = exerciseAt(place);
  return withTables(place, (tables) => markAnswer(text, { language, exercise, tables, hidden, ...options }));
}

export function excerptsOf(place: Place): Promise<[name: string, Excerpt][]> {
  return withTables(place, (tables) =>
    Promise.all(Object.entries(tables).map(async ([name, table]) => [name, await excerptOf(table)])),
  );
}

async function excerptOf(table: Table): Promise<Excerpt> {
  const { columns, rowCount } = table;
  const rows = await (await table.grid()).window([0, Math.min(rowCount, MOST_ROWS)], [0, columns.length]);
  return { columns: columns.map(({ name }) => name), rows: rows.map(({ cells }) => cells), rowCount };
}
