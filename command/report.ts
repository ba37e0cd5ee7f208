// An outcome or a problem in sentences, for people. Any of them may quote the user's data.
import type { FolderReport, KeyCandidate, Recipe, Summary } from "dedup-playground";
import { columnList, count, counted, listed, percent, strategyName } from "../www/scene/words.js";
import type { Input, Outcome } from "./outcome.js";
import type { Answer, Problem } from "./problem.js";

export interface Section {
  mark?: "PASS" | "FAIL" | "ERROR";
  text: string;
  /** `code` is there to be copied. */
  items?: { text: string; code?: string }[];
}

const LISTED = 5;
const VERDICTS = ["duplicate", "superseded", "processed", "late", "filtered", "deleted"] as const;

const section = (text: string, items: string[] = []): Section => ({ text, items: items.map((text) => ({ text })) });

function firstOf(names: string[], total = names.length): string {
  return listed(total > LISTED ? [...names.slice(0, LISTED), `${count(total - LISTED)} more`] : names);
}

export function outcomeSections(outcome: Outcome): Section[] {
  const { input, copies, likelyKeys = [], recipe, summary, whatHappened, findings = [], checks } = outcome;
  const sections = [aboutInput(input)];
  if (recipe && summary) sections.push(aboutJob(recipe, summary));
  if (copies !== undefined) sections.push(section(`Exact copies: ${shareOf(copies, input.rows)}.`));
  if (whatHappened) sections.push(section(whatHappened));
  const keys = likelyKeys.filter(({ columns }) => columns.length > 0).slice(0, LISTED);
  if (keys.length > 0)
    sections.push(
      section(
        "Likely keys:",
        keys.map((key) => aboutKey(key, input.rows)),
      ),
    );
  const warnings = findings.filter(({ kind, severity }) => severity !== "note" && kind !== "unexpectedRate");
  if (warnings.length > 0)
    sections.push(
      section(
        "Worth a look:",
        warnings.map(({ title }) => title),
      ),
    );
  for (const { name, passed, text, details } of checks) {
    // The first line has said so.
    if (name === "rows" && passed && checks.length > 1) continue;
    const isGuess = name === "output" && !passed && !recipe;
    const hint = isGuess ? ["One record was taken to be a whole row. To say otherwise, give --key or --recipe."] : [];
    sections.push({ ...section(text, [...details, ...hint]), mark: passed ? "PASS" : "FAIL" });
  }
  return sections;
}

const shareOf = (part: number, rows: number): string =>
  part > 0 ? `${counted(part, "row")} (${percent(part / rows)})` : "none";

function aboutInput({ paths, rows, columns, files, setAsideLines, folder }: Input): Section {
  const size = `${counted(rows, "row")}, ${counted(columns.length, "column")}${files > 1 ? `, ${counted(files, "file")}` : ""}`;
  const notes = folder ? aboutFolder(folder) : [];
  if (setAsideLines > 0) notes.push(`Set aside: ${counted(setAsideLines, "line")} of notes or bad rows`);
  return section(`${firstOf(paths)}: ${size}.`, notes);
}

function aboutFolder(folder: FolderReport): string[] {
  const { deltaVersion, removedFiles, deletedRows, partitions, partitionColumns, strayFiles } = folder;
  const leftOut = [
    ...(removedFiles > 0 ? [counted(removedFiles, "removed file")] : []),
    ...(deletedRows > 0 ? [counted(deletedRows, "deleted row")] : []),
  ];
  return [
    deltaVersion !== null && `Delta version ${deltaVersion}${leftOut.length > 0 ? `, without ${listed(leftOut)}` : ""}`,
    partitionColumns.length > 0 && `${counted(partitions, "partition")} by ${listed(partitionColumns)}`,
    strayFiles.length > 0 &&
      `Not read: ${strayFiles.slice(0, LISTED).join(", ")}${strayFiles.length > LISTED ? " and more" : ""}`,
  ].filter((note) => note !== false);
}

function aboutJob(recipe: Recipe, summary: Summary): Section {
  const dropped = VERDICTS.filter((verdict) => summary[verdict] > 0).map(
    (verdict) => `${count(summary[verdict])} as ${verdict}`,
  );
  const job = `${strategyName(recipe)} by ${columnList(recipe.keys)}`;
  return section(`${job} keeps ${counted(summary.kept, "row")}, and drops ${listed(dropped) || "none"}.`);
}

function aboutKey({ columns, duplicateRows, differing, perDelivery }: KeyCandidate, rows: number): string {
  const removes = `${columnList(columns)} would remove ${shareOf(duplicateRows, rows)}`;
  if (differing) return `${removes}, ${count(differing.rows)} of them differing in ${firstOf(differing.columns)}`;
  if (perDelivery) return `${removes}, but seems to number deliveries`;
  return duplicateRows > 0 ? `${removes}, all of them copies` : `${columnList(columns)} is unique`;
}

export function problemSections({ message, answers }: Problem): Section[] {
  const sections: Section[] = [{ mark: "ERROR", text: message }];
  const [first] = answers;
  if (first) {
    const text = "flags" in first ? "To answer, add to the command:" : "To answer, set in the recipe:";
    sections.push({ text, items: answers.map((answer) => ({ text: answer.label, code: spelled(answer) })) });
  }
  return sections;
}

const spelled = (answer: Answer): string =>
  "flags" in answer ? answer.flags : JSON.stringify(answer.fields).slice(1, -1);
