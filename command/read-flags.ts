// Each of the engine's read options is a flag, once for each table that the command reads.
import type { ReadOptions } from "dedup-playground";
import { flagName, type Role } from "../www/scene/command-line.js";
import { Problem } from "./problem.js";

/** The name of its value, or null for a switch, and what it means. */
type Flag = [value: string | null, meaning: string];

/** A new read option doesn't compile until it is listed here. */
export const READ_FLAGS: Record<keyof ReadOptions, Flag> = {
  sheet: ["NAME", "The sheet of a workbook"],
  emptyFormulas: [null, "Read formulas that have no saved value as null"],
  path: ["PATH", "The table to read, in a folder or a zip that holds several"],
  encoding: ["LABEL", "Such as windows-1252"],
  delimiter: ["CHAR", 'One character, or "tab"'],
  header: [null, "Whether the first line names the columns"],
  skipLines: ["N", "Lines above the table"],
  headerLines: ["N", "Lines that the header takes"],
  footerLines: ["N", "Lines below the table"],
  widen: [null, "Add columns for rows with more fields"],
  spaceAfterDelimiter: [null, "Drop a space after each separator"],
  backslashEscapes: [null, 'Quotes are escaped as \\"'],
  keepNotes: [null, "Read comments and totals as rows"],
  badRows: ["WAY", '"error", or "setAside" to count them and go on'],
  records: ["POINTER", "The list of rows in a JSON object, such as /data"],
  files: ["JSON", "Options for single files, by name"],
};

/** As `parseArgs` takes them. */
export function readFlagTypes(role: Role): Record<string, { type: "string" | "boolean" }> {
  const flags = Object.entries(READ_FLAGS);
  return Object.fromEntries(
    flags.map(([option, [value]]) => [flagName(option, role), { type: value ? "string" : "boolean" }]),
  );
}

/** The options that the parsed flags give one table. The engine checks their values. */
export function readOptionsIn(flags: Record<string, unknown>, role: Role): ReadOptions {
  const options: Record<string, unknown> = {};
  for (const [option, [kind]] of Object.entries(READ_FLAGS)) {
    const name = flagName(option, role);
    const given = flags[name];
    if (given !== undefined) options[option] = typeof given === "string" ? parsed(given, kind, name) : given;
  }
  return options;
}

function parsed(text: string, kind: Flag[0], name: string): unknown {
  switch (kind) {
    case "N":
      if (!/^\d+$/.test(text)) throw Problem.usage(`--${name} takes a whole number, but got "${text}".`);
      return Number(text);
    case "CHAR":
      return text === "tab" || text === "\\t" ? "\t" : text;
    case "JSON":
      try {
        return JSON.parse(text);
      } catch (error) {
        throw Problem.usage(`--${name} takes JSON: ${(error as Error).message}.`);
      }
    default:
      return text;
  }
}
