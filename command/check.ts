// The check itself: a few calls of the public API, and which of their answers fail it.
import { readFile } from "node:fs/promises";
import { open, type CallOptions, type KeyCandidate, type Recipe, type Result, type Table } from "dedup-playground";
import { flag } from "../www/scene/command-line.js";
import { readsProcessed } from "../www/scene/strategies.js";
import { counted } from "../www/scene/words.js";
import type { Request, Source } from "./arguments.js";
import { filesAt } from "./files.js";
import { inputOf, outputCheck, rateCheck, rowsCheck, unwrittenCheck, type Check, type Outcome } from "./outcome.js";
import { aboutFiles, aboutRecipe, Problem } from "./problem.js";

const anyRowOf = (keys: string[]): Recipe => ({ strategy: "dropDuplicates", keys });

export async function check(request: Request, call: CallOptions): Promise<Outcome> {
  const chosen =
    request.recipeFile === undefined ? request.keys && anyRowOf(request.keys) : await recipeIn(request.recipeFile);
  const processed = await processedTable(request.processed, chosen, call);
  const table = await openIfAny(request.input, call);
  const input = inputOf(request.input.paths, table);
  if (!table?.rowCount) return { status: "failed", input, checks: [rowsCheck(0, 0)] };
  // Before the long calls, so that a question about its files comes at once.
  const written = request.output && (await openIfAny(request.output, call));

  const advice = chosen ? undefined : await table.advise(call);
  if (advice?.asksForKey) throw askForKey(advice.keys);
  const recipe = chosen ?? anyRowOf([]);

  const judge = async (): Promise<Outcome> => {
    const result = await table.run(recipe, { processed, compareTies: true, ...call });
    const { summary } = result;
    const checks = [rowsCheck(summary.rows, summary.filtered)];
    if (result.recipe.expectedRate)
      checks.push(rateCheck(await result.rates(undefined, call), result.recipe.expectedRate));
    if (request.output) checks.push(await compare(result, written, request.ignore, call));
    // This key is proved to remove only copies, and finds those that differ in a delivery's id too.
    const safeKey = advice?.keys[0]?.columns ?? [];
    const { whatHappened, findings } = await (
      safeKey.length > 0 ? await table.run(anyRowOf(safeKey), call) : result
    ).check(call);
    return {
      status: checks.every(({ passed }) => passed) ? "passed" : "failed",
      input,
      ...(advice ? { copies: summary.duplicate, likelyKeys: advice.keys } : { recipe: result.recipe, summary }),
      whatHappened,
      findings: findings.map(({ kind, severity, count, title, text }) => ({ kind, severity, count, title, text })),
      checks,
    };
  };
  return judge().catch(aboutRecipe(recipe));
}

async function recipeIn(path: string): Promise<Recipe> {
  // Node's error for a folder lacks the path.
  const bytes = await readFile(path).catch((error: Error) => Promise.reject(Object.assign(error, { path })));
  // Unlike `readFile`, this drops the BOM that some editors write.
  const text = new TextDecoder().decode(bytes);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Problem("invalid-recipe", `${path} is not JSON: ${(error as Error).message}.`);
  }
  if (json instanceof Object && "strategy" in json) return json as Recipe;
  throw new Problem(
    "invalid-recipe",
    `${path} is not a recipe: it has no "strategy". Save one from the page's Export view.`,
  );
}

async function openTable(source: Source, call: CallOptions): Promise<Table> {
  const { files, path } = await filesAt(source.paths);
  if (files.length === 0) throw new Problem("empty", `There are no files in ${source.paths.join(", ")}.`);
  return open(files, { path, ...source.read, ...call }).catch(aboutFiles(source));
}

/** Files with nothing in them are an answer, and no error. */
async function openIfAny(source: Source, call: CallOptions): Promise<Table | undefined> {
  try {
    return await openTable(source, call);
  } catch (error) {
    if (!(error instanceof Problem && error.code === "empty")) throw error;
  }
}

async function processedTable(
  source: Source | undefined,
  recipe: Recipe | undefined,
  call: CallOptions,
): Promise<Table | undefined> {
  const isRead = recipe !== undefined && readsProcessed(recipe);
  if (source && !isRead) throw Problem.usage('--processed is for a recipe whose strategy is "antiJoin".');
  // A stream can start with an empty store.
  if (!source && isRead && !recipe.stream) {
    const answer = { label: "A file or a folder of them", flags: "--processed PATH" };
    throw new Problem("usage", "An anti-join needs the ids that were already processed.", [answer]);
  }
  return source && openTable(source, call);
}

async function compare(
  result: Result,
  written: Table | undefined,
  ignore: string[] | undefined,
  call: CallOptions,
): Promise<Check> {
  return written
    ? outputCheck(await result.compareOutput(written, { ignore, ...call }), result.summary, written)
    : unwrittenCheck(result.summary.kept);
}

function askForKey(candidates: KeyCandidate[]): Problem {
  const answers = candidates
    .filter(({ columns }) => columns.length > 0)
    .map(({ columns, duplicateRowsInTable: rows }) => ({
      label: `One ${columns.join(" and ")}${rows === undefined ? "" : `, which would remove ${counted(rows, "row")}`}`,
      flags: columns.map((name) => flag("key", name)).join(" "),
    }));
  const other = { label: "Other columns", flags: "--key COLUMN" };
  return new Problem("too-large", "The table is too large to compare whole rows. What is one record?", [
    ...answers,
    other,
  ]);
}
