import { parseArgs, type ParseArgsOptionsConfig } from "node:util";
import type { ReadOptions } from "dedup-playground";
import type { Role } from "../www/scene/command-line.js";
import { FORMATS, type Format } from "./print.js";
import { Problem } from "./problem.js";
import { readFlagTypes, readOptionsIn } from "./read-flags.js";

/** A table that the user named, and how they want it read. */
export interface Source {
  role: Role;
  paths: string[];
  read: ReadOptions;
}

export interface Request {
  input: Source;
  output?: Source;
  processed?: Source;
  recipeFile?: string;
  keys?: string[];
  /** Columns in which the output may differ. */
  ignore?: string[];
  format: Format;
}

const OPTIONS = {
  ...readFlagTypes("input"),
  ...readFlagTypes("output"),
  ...readFlagTypes("processed"),
  recipe: { type: "string" },
  key: { type: "string", multiple: true },
  output: { type: "string", multiple: true },
  ignore: { type: "string", multiple: true },
  processed: { type: "string", multiple: true },
  format: { type: "string", default: "text" },
} as const satisfies ParseArgsOptionsConfig;

/** Takes the arguments after `check`. */
export function parseCheck(args: string[]): Request {
  const { values, positionals, tokens } = parseArgs({
    args,
    options: OPTIONS,
    allowPositionals: true,
    allowNegative: true,
    tokens: true,
  });
  const format = FORMATS.find((known) => known === values.format);
  if (!format) throw Problem.usage(`--format takes one of ${FORMATS.join(", ")}, but got "${values.format}".`);
  if (positionals.length === 0) throw Problem.usage("Name a file or a folder to check.");
  if (values.recipe !== undefined && values.key) throw Problem.usage("Give --recipe or --key, not both.");
  if ([positionals, values.output, values.processed, values.recipe].flat().includes(""))
    throw Problem.usage("A path is empty, as it is when a variable is not set.");
  if (values.ignore && !values.output) throw Problem.usage("--ignore goes with --output.");

  // A shell makes `--output out/*` many paths, of which all but one would join the input.
  const first = tokens.findIndex(({ kind }) => kind === "positional");
  for (const [at, token] of tokens.entries()) {
    const isFollowed = at > first && tokens[at + 1]?.kind === "positional";
    if (isFollowed && token.kind === "option" && (token.name === "output" || token.name === "processed"))
      throw Problem.usage(`--${token.name} takes one path. Name the folder, or repeat --${token.name} for each file.`);
  }

  const source = (role: Role, paths: string[]): Source => ({ role, paths, read: readOptionsIn(values, role) });
  return {
    input: source("input", positionals),
    output: values.output && source("output", values.output),
    processed: values.processed && source("processed", values.processed),
    recipeFile: values.recipe,
    keys: values.key,
    ignore: values.ignore,
    format,
  };
}
