// What a Scene's recipes and code gave, and which of that stands side by side.
import { DedupError, type Recipe, type Result, type Table } from "../engine/index.js";
import type { Ran, Readable, Written } from "./code-runs.js";
import { asDedupError } from "./errors.js";
import { partnersIn } from "./fit.js";
import type { Lease, Pool } from "./pool.js";
import type { Scene } from "./scene.js";
import type { Data } from "./sources.js";
import { readsProcessed } from "./strategies.js";

export interface Outcome {
  /** As the Scene has it. For code, as far as a recipe describes it. */
  recipe: Recipe;
  /** The code that gave it. While later code gives no result, that is not the Scene's. */
  ran?: Ran;
  result?: Result;
  error?: DedupError;
  /** It was not run, for want of a key. */
  lacksKey?: true;
}

/** What the last Scene that ran gave. All its parts belong together. */
export interface Shown {
  /** The rows that get verdicts. */
  data: Data;
  readable: Readable;
  /** The user's code. */
  ran?: Ran;
  /** Without that, the Settings' code, while the sidebar shows it. */
  written?: Written;
  table: Table;
  processed?: Table;
  joined?: Data;
  output?: Data;
  outcomes: Outcome[];
  /** Of the outcomes that have one. */
  results: Result[];
}

/** The tables that are open, as their files were read. */
export function tablesIn(shown?: Shown): Table[] {
  const { readable, joined, processed } = shown ?? {};
  return [readable?.own, ...(readable?.named ?? []), joined]
    .flatMap((data) => data?.original ?? [])
    .concat(processed ?? []);
}

export async function outcomeOf(
  scene: Scene,
  recipe: Recipe,
  table: Table,
  ids: Table | undefined,
  pool: Pool,
  lease: Lease,
): Promise<Outcome> {
  const processed = readsProcessed(recipe) ? ids : undefined;
  const processedKeys = processed ? partnersIn(processed, table, recipe) : recipe.processedKeys;
  const job = { ...recipe, businessKey: recipe.businessKey ?? scene.businessKey, processedKeys };
  try {
    const run = pool.get(lease, [table, processed, JSON.stringify(job)], (options) =>
      table.run(job, { processed, compareTies: true, ...options }),
    );
    return { recipe, result: await run };
  } catch (error) {
    return { recipe, error: asDedupError(error) };
  }
}

/** In place of a run, while a large table waits for its key. */
export const withoutKey = (recipe: Recipe): Outcome => ({
  recipe,
  lacksKey: true,
  error: new DedupError(
    "too-large",
    "This table is too large to compare whole rows. Say in Compare what one record is.",
  ),
});

/** Code comes first. Recipes stand beside it only if it has verdicts on their rows, and is their kind of job. */
export function sideBySide(
  derived: Data,
  own: Data,
  ofRecipes: Outcome[],
  ran?: Ran,
): Pick<Shown, "data" | "table" | "outcomes" | "results"> {
  const { result, isStream } = ran?.run ?? {};
  const beside = ofRecipes.filter(({ recipe }) => !ran || (ran.input === own && Boolean(recipe.stream) === isStream));
  const outcomes = [...(result ? [{ recipe: result.recipe, result, ran }] : []), ...beside];
  const data = ran && beside.length === 0 ? (ran.input ?? own) : derived;
  return { data, table: data.table, outcomes, results: outcomes.flatMap(({ result }) => result ?? []) };
}

/** What Compare shows. Beside a strategy's code that is its run alone, whose verdicts name their lines. */
export function compared(shown?: Shown): Outcome[] {
  const { written, outcomes = [] } = shown ?? {};
  const result = written?.error ? undefined : written?.run?.result;
  return written && result ? [{ recipe: written.outcome.recipe, result, ran: written }] : outcomes;
}
