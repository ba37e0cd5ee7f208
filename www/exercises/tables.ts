// An exercise's tables. They come from its lesson, so no change to the Scene can make it easier.
import { markAnswer, type CallOptions, type Exercise, type Marking, type Table } from "../engine/index.js";
import type { Place } from "../lessons/progress.js";
import type { Code } from "../scene/code.js";
import { tablesOf } from "../scene/exercise.js";
import { askedBy, sceneAt } from "../scene/lesson.js";
import { Lease, Pool } from "../scene/pool.js";
import { openSource } from "../scene/sources.js";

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
  const [pool, lease] = [new Pool(undefined), new Lease()];
  try {
    const opening = tablesOf(sceneAt(place, place.step)).map(
      async ([name, source]) => [name, (await openSource(source, pool, lease)).table] as const,
    );
    return await use(Object.fromEntries(await Promise.all(opening)));
  } finally {
    pool.keepOnly();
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
