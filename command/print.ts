// The three forms of a report. In each, the user's text stays text: it can't steer a terminal, or be markup.
import { styleText } from "node:util";
import { UNSAFE } from "../www/scene/command-line.js";
import type { Outcome } from "./outcome.js";
import { Problem } from "./problem.js";
import { outcomeSections, problemSections, type Section } from "./report.js";

export const FORMATS = ["text", "json", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

const COLOURS = { PASS: "green", FAIL: "red", ERROR: "red" } as const;

/** With escapes as in JSON. */
const printable = (text: string): string =>
  text.replace(UNSAFE, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export function formatted(report: Outcome | Problem, format: Format, stream: NodeJS.WriteStream): string {
  if (format === "json") return `${JSON.stringify(asData(report), null, 2).split("\n").map(printable).join("\n")}\n`;
  const sections = report instanceof Problem ? problemSections(report) : outcomeSections(report);
  return `${sections.map((section) => (format === "text" ? asText(section, stream) : asMarkdown(section))).join("\n\n")}\n`;
}

function asData(report: Outcome | Problem): object {
  if (!(report instanceof Problem)) return report;
  const { code, message, answers } = report;
  return { status: "error", error: { code, message, answers } };
}

function asText({ mark, text, items = [] }: Section, stream: NodeJS.WriteStream): string {
  const lead = mark ? `${styleText(["bold", COLOURS[mark]], mark, { stream })} ` : "";
  const lines = items.map(({ text, code }) => `  - ${printable(text)}${code ? `\n      ${printable(code)}` : ""}`);
  return [lead + printable(text), ...lines].join("\n");
}

/** Escapes inline markup, bare links and mentions, and what would start a block. */
const literal = (text: string): string =>
  printable(text.trim()).replace(
    /[\\`*[\]<>&|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=\/\/)|(?<=www)\.|^[-+]|(?<=^\d+)[.)]/gi,
    "\\$&",
  );

function asMarkdown({ mark, text, items = [] }: Section): string {
  const lines = items.map(({ text, code }) => `- ${literal(text)}${code ? `\n\n      ${printable(code)}\n` : ""}`);
  return [(mark ? `**${mark}** ` : "") + literal(text), ...(lines.length > 0 ? ["", ...lines] : [])].join("\n");
}
