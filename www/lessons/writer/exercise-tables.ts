// Opens an exercise's tables apart from the page, which may be showing something else.
import type { Table } from "../../engine/index.js";
import { Loader } from "../../parts/loader.js";
import type { Part } from "../../parts/part.js";
import { Lease, Pool } from "../../scene/pool.js";
import { contentOf, type Source } from "../../scene/scene.js";
import { openSource } from "../../scene/sources.js";
import { tableName } from "../../scene/table-names.js";
import type { DraftStep } from "./draft.js";
import { forLearner } from "./exercise.js";

interface OpenTables {
  byName: Record<string, Table>;
  pool: Pool;
}

function namedSources({ scene }: DraftStep): [string, Source][] {
  const { data, tables = [] } = forLearner(scene);
  return [[tableName(data), data], ...tables.map(({ name, source }): [string, Source] => [name, source ?? data])];
}

export function tablesLoader(host: Part & { step: DraftStep }): Loader<unknown[], OpenTables> {
  return new Loader(host, {
    inputs: () =>
      namedSources(host.step).flatMap(([name, source]) => [name, contentOf(source), source.read, source.changes]),
    load: async () => {
      const [pool, lease] = [new Pool(undefined), new Lease()];
      try {
        const opened = namedSources(host.step).map(
          async ([name, source]) => [name, (await openSource(source, pool, lease)).table] as const,
        );
        return { byName: Object.fromEntries(await Promise.all(opened)), pool };
      } catch (error) {
        pool.keepOnly();
        throw error;
      }
    },
    dispose: ({ pool }) => pool.keepOnly(),
    quiet: true,
  });
}
