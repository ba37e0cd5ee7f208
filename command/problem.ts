// Why the command could not check, and what the user can write to let it go on.
import { getSystemErrorMessage, isDeepStrictEqual } from "node:util";
import { DedupError, type Choice, type ReadOptions, type Recipe, type ValueOptions } from "dedup-playground";
import { readFlags } from "../www/scene/command-line.js";
import { valueSettings } from "../www/scene/settings.js";
import type { Source } from "./arguments.js";

/** Flags to add to the command, or fields to replace in the recipe. */
export type Answer = { label: string } & ({ flags: string } | { fields: Partial<Recipe> });

export class Problem extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly answers: Answer[] = [],
  ) {
    super(message);
  }

  static usage(message: string): Problem {
    return new Problem("usage", `${message} See --help.`);
  }
}

export function asProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const { code = "crashed", errno, path, message = String(error) } = Object(error) as NodeJS.ErrnoException;
  if (errno && path) return new Problem("unavailable", `Can't read ${path}: ${getSystemErrorMessage(errno)}.`);
  // After its first sentence, Node's message is about paths that start with a dash.
  if (code === "ERR_PARSE_ARGS_UNKNOWN_OPTION") return Problem.usage(message.replace(/\. To specify.*/s, "."));
  return code.startsWith("ERR_PARSE_ARGS") ? new Problem("usage", message) : new Problem(code, message);
}

/** For `catch`: words the engine's question about a table's files with the flags that answer it. */
export const aboutFiles =
  ({ role, paths, read }: Source) =>
  (error: unknown): never => {
    if (!(error instanceof DedupError)) throw error;
    const flags = (options: ReadOptions): string => readFlags(changes(read, options), role).join(" ");
    const answers = error.choices
      .filter((choice) => choice.kind === "read")
      .map(({ label, options }) => ({ label, flags: flags(options) }));
    // Among several files, the engine names the one in doubt.
    const subject = error.file === undefined && paths.length === 1 ? `${paths[0]}: ` : "";
    throw new Problem(error.code, subject + (answers.length > 0 ? error.summary : error.message), answers);
  };

/** For `catch`: words the engine's question about a column's values with the recipe's fields that answer it. */
export const aboutRecipe =
  (recipe: Recipe) =>
  (error: unknown): never => {
    if (!(error instanceof DedupError)) throw error;
    const choices = error.choices.filter((choice) => choice.kind === "values");
    const [first] = choices;
    if (!first) throw error;
    const pattern: ValueOptions = { format: { pattern: "d MMM yyyy HH:mm" } };
    if (error.takesPattern) choices.push({ ...first, label: "A time pattern of your own, such as", options: pattern });
    const answer = ({ label, column, options }: Extract<Choice, { kind: "values" }>): Answer => ({
      label,
      fields: changes(recipe, valueSettings(recipe, column, options)),
    });
    throw new Problem(error.code, error.summary, choices.map(answer));
  };

/** The members of `after` that would read otherwise in JSON than those of `before`. */
function changes<T extends object>(before: T, after: Partial<T>): Partial<T> {
  const members = Object.entries(JSON.parse(JSON.stringify(after)) as object);
  return Object.fromEntries(
    members.filter(([name, value]) => !isDeepStrictEqual(value, before[name as keyof T])),
  ) as Partial<T>;
}
