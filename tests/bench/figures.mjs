// Lays out figures, and puts them in the manual.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/toolchain.mjs";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const milliseconds = (time) => time.toLocaleString("en", { maximumFractionDigits: time < 10 ? 1 : 0 });
export const asRatio = (ratio) => `${ratio.toFixed(ratio < 1 ? 2 : 1)}×`;
export const withRatio = (time, ratio) => `${milliseconds(time)} (${asRatio(ratio)})`;

export function markdownTable(head, rows) {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column].length)));
  const padded = (cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[column]));
  const rule = widths.map((width, column) => "-".repeat(width - 1) + (column ? ":" : "-"));
  return [head, rule, ...rows].map((row) => `| ${row.map(padded).join(" | ")} |`).join("\n");
}

/** Replaces a benchmark's block. The manual chooses its rows: only those whose titles it has are written. */
export function writeToManual(name, figures) {
  const path = join(root, "docs/speed.md");
  const manual = readFileSync(path, "utf8");
  const [block] = new RegExp(`(?<=<!-- ${name} -->\n)[^]*?(?=<!-- end -->)`).exec(manual) ?? [];
  if (!block) return console.error(`docs/speed.md has no block for ${name}.`);
  const titleOf = (line) => line.split("|")[1]?.trim();
  const titles = new Set(block.split("\n").map(titleOf));
  const isRule = (line) => line?.startsWith("| --");
  const isShown = (line, at, lines) => titles.has(titleOf(line)) || isRule(line) || isRule(lines[at + 1]);
  writeFileSync(path, manual.replace(block, `\n${figures.split("\n").filter(isShown).join("\n")}\n\n`));
}
