// Runs a Scene's code on its tables.
import { hasCode } from "../engine/error.js";
import {
  tryCode,
  type CodeRun,
  type CodeRunOptions,
  type DedupError,
  type Language,
  type Table,
} from "../engine/index.js";
import { speaksOfStreams, type Code } from "./code.js";
import { mentions, tableName } from "./table-names.js";
import { asDedupError } from "./errors.js";
import type { Lease, Pool } from "./pool.js";
import type { Scene } from "./scene.js";
import { streamOf } from "./settings.js";
import { withGuesses, type Data } from "./sources.js";
import type { Outcome } from "./outcomes.js";

/** The open tables that code may read. */
export interface Readable {
  /** The Scene's data, without the Settings' computed columns. */
  own: Data;
  processed?: Table;
  /** In the order of the Scene's `tables`. */
  named: Data[];
}

/** What a piece of code gave. It has no `run` if the engine itself failed. */
export interface Ran {
  code: Code;
  run?: CodeRun;
  error?: DedupError;
  /** The table whose rows get the verdicts. */
  input?: Data;
}

export function arrivalOf(scene: Scene, { own }: Readable): NonNullable<Code["arrival"]> {
  const { batches = { rows: 1 }, idleBatches } =
    scene.code?.arrival ?? streamOf(scene) ?? own.advice.firstSettings.stream.stream ?? {};
  return { batches, idleBatches };
}

function optionsFor(
  scene: Scene,
  code: Code,
  readable: Readable,
): Required<Pick<CodeRunOptions, "tables">> & CodeRunOptions {
  const { own, processed, named } = readable;
  const ids = scene.processed && tableName(scene.processed);
  const tables: [string, Table][] = [
    // A lone table serves code whatever their names, so the ids join it only where they are asked for.
    ...(ids && processed && mentions(code, ids) ? [[ids, processed] as [string, Table]] : []),
    [tableName(scene.data), own.table],
    ...(scene.tables ?? []).map(({ name }, at): [string, Table] => [name, (named[at] ?? own).table]),
  ];
  return {
    language: code.language,
    output: code.output,
    arguments: code.arguments,
    [speaksOfStreams(code) ? "stream" : "ifStream"]: arrivalOf(scene, readable),
    tables: Object.fromEntries(tables),
  };
}

export async function runCodeOf(scene: Scene, code: Code, readable: Readable, pool: Pool, lease: Lease): Promise<Ran> {
  const { tables, ...settings } = optionsFor(scene, code, readable);
  try {
    const key = [code.text, JSON.stringify(settings), ...Object.entries(tables).flat()];
    const run = await pool.get(lease, key, (options) => tryCode(code.text, { ...settings, tables, ...options }));
    const { input: table, error } = run;
    const given = [readable.own, ...readable.named].find((data) => data.table === table);
    // The run closes a table of its own.
    const describe = async (table: Table): Promise<Data> => ({ ...(await withGuesses(table)), close: async () => {} });
    return { code, run, error, input: given ?? (table && (await pool.get(lease, [run], () => describe(table)))) };
  } catch (error) {
    if (hasCode(error, "cancelled")) throw error;
    return { code, error: asDedupError(error) };
  }
}

/** The Settings' own code for one of their outcomes. It is run too, for its lines and findings. */
export interface Written extends Ran {
  outcome: Outcome;
  isReadOnly?: boolean;
}

export async function writeCode(
  scene: Scene,
  language: Language,
  outcome: Outcome,
  readable: Readable,
  pool: Pool,
  lease: Lease,
): Promise<Written> {
  const { result, error } = outcome;
  const none = { outcome, code: { language, text: "" } };
  if (!result) return { ...none, error };
  try {
    const names = { inputName: scene.data.name, processedName: scene.processed?.name };
    const { text, isReadOnly } = await result.codeReport(language, { form: "short", ...names });
    // Its lines are not worth a second run over a large table.
    if (isReadOnly || readable.own.table.isLarge) return { outcome, code: { language, text }, isReadOnly };
    return { outcome, ...(await runCodeOf(scene, { language, text }, readable, pool, lease)) };
  } catch (error) {
    return { ...none, error: asDedupError(error) };
  }
}
