// The file that a learner hands in. It is Markdown, so that what a teacher reads is the very code that is marked again.
import { Lexer, type MarkedToken } from "marked";
import { DedupError } from "../engine/error.js";
import type { Code } from "../scene/code.js";
import { ANSWERS_HEADING } from "../share/answers.js";

export interface HandedIn {
  title: string;
  /** What progress knows the exercise by. */
  key: string;
  /** As the learner's browser had it. */
  result: string;
  effort: string;
  code: Code;
}

export interface Answers {
  name?: string;
  saved?: string;
  answers: HandedIn[];
}

export const oneLine = (text: string): string => text.trim().replace(/\s+/g, " ");
const escaped = (text: string): string => oneLine(text).replace(/[\\`*_~[\]<>&#]/g, "\\$&");
const unescaped = (text: string): string => text.replace(/\\(.)/g, "$1");

const facts = (values: Record<string, string | undefined>): string =>
  Object.entries(values)
    .flatMap(([label, value]) => (value ? `- ${label}: ${escaped(value)}` : []))
    .join("\n");

function fenced({ language, text }: Code): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language === "sql" ? "sql" : "python"}\n${text.trimEnd()}\n${fence}`;
}

export function writeAnswers({ name, saved, answers }: Answers): string {
  const sections = answers.flatMap(({ title, key, result, effort, code }) => [
    `## ${escaped(title)}`,
    facts({ Result: result, Effort: effort, Exercise: key }),
    fenced(code),
  ]);
  return `${[ANSWERS_HEADING, facts({ Name: name, Saved: saved }), ...sections].join("\n\n")}\n`;
}

export function readAnswers(text: string, fileName: string): Answers {
  const file: Answers = { answers: [] };
  let title: string | undefined;
  let known: Record<string, string | undefined> = {};
  for (const token of Lexer.lex(text) as MarkedToken[]) {
    if (token.type === "heading" && token.depth === 2) [title, known] = [unescaped(token.text), {}];
    if (token.type === "list")
      for (const item of token.items) {
        const [, label = "", value = ""] = /^(\w+): (.*)/.exec(item.text) ?? [];
        known[label] = unescaped(value);
      }
    if (title === undefined) [file.name, file.saved] = [known.Name, known.Saved];
    else if (token.type === "code") {
      const { Exercise: key = "", Result: result = "", Effort: effort = "" } = known;
      const language = token.lang === "sql" ? "sql" : "pyspark";
      file.answers.push({ title, key, result, effort, code: { language, text: token.text } });
    }
  }
  if (file.answers.length === 0) throw new DedupError("damaged", `${fileName} holds no answers.`);
  return file;
}
