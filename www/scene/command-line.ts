// How settings are spelled on the command line. Export writes such lines, and so does the command when it asks.
import type { ReadOptions } from "../engine/index.js";

/** The tables that the command reads. */
export type Role = "input" | "output" | "processed";

/** `skipLines` is `skip-lines` for the input, and `output-skip-lines` for the output. */
export function flagName(option: string, role: Role): string {
  return (role === "input" ? "" : `${role}-`) + option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** What a terminal or a CI runner would obey: control characters, and the starts of `${{` and `##[`. */
export const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]|\$(?=\{\{)|#(?=#(?:vso)?\[)/gu;

/** One word for bash or zsh, which expand nothing in it. */
export function shellWord(text: string): string {
  if (/^[\w@+:,./-][\w@+:,./=-]*$/.test(text)) return text;
  if (text.search(UNSAFE) < 0) return `'${text.replaceAll("'", "'\\''")}'`;
  const asBytes = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\x${byte.toString(16).padStart(2, "0")}`).join("");
  return `$'${text.replace(new RegExp(`${UNSAFE.source}|['\\\\!]`, "gu"), asBytes)}'`;
}

/** A value that starts with a dash would pass for a flag. */
export const flag = (name: string, value: string): string =>
  `--${name}${value.startsWith("-") ? "=" : " "}${shellWord(value)}`;

/** A flag for each of these options, with its value. */
export function readFlags(options: ReadOptions, role: Role): string[] {
  return Object.entries(options).flatMap(([option, value]) => {
    const name = flagName(option, role);
    if (value === undefined) return [];
    if (typeof value === "boolean") return value ? `--${name}` : `--no-${name}`;
    if (option === "delimiter" && value === "\t") return flag(name, "tab");
    return flag(name, typeof value === "string" ? value : JSON.stringify(value));
  });
}
