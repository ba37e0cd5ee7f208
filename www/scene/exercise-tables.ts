// Opens an exercise's tables apart from the store, which may be showing something else.
import type { Table } from "../engine/index.js";
import { tablesOf } from "./exercise.js";
import { Lease, Pool } from "./pool.js";
import type { Scene } from "./scene.js";
import { openSource } from "./sources.js";

export interface OpenTables {
  /** By the name that code knows each by. */
  tables: Record<string, Table>;
  close: () => void;
}

export async function openTables(scene: Scene): Promise<OpenTables> {
  const [pool, lease] = [new Pool(undefined), new Lease()];
  const opening = tablesOf(scene).map(
    async ([name, source]) => [name, (await openSource(source, pool, lease)).table] as const,
  );
  try {
    return { tables: Object.fromEntries(await Promise.all(opening)), close: () => pool.keepOnly() };
  } catch (error) {
    pool.keepOnly();
    throw error;
  }
}
