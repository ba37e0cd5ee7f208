// What a Scene holds at the start of an exercise: its tables by name, and code that only reads them.
import type { Exercise, Language } from "../engine/index.js";
import type { Code } from "./code.js";
import { sceneOf, type Scene, type Source } from "./scene.js";
import { tableName } from "./table-names.js";

/** The main table first. If it has been given another name than its file's, code knows it by that. */
export function tablesOf({ data, tables = [] }: Scene): [name: string, Source][] {
  const main = tables.find(({ source }) => !source)?.name ?? tableName(data);
  return [[main, data], ...tables.flatMap(({ name, source }): [string, Source][] => (source ? [[name, source]] : []))];
}

/** The first is the one to start in. Only PySpark has streams. */
export function languagesOf({ stream, solution }: Exercise): [Language, ...Language[]] {
  if (stream) return ["pyspark"];
  return solution.pyspark ? ["pyspark", "sql"] : ["sql", "pyspark"];
}

export function starterOf(scene: Scene, exercise: Exercise, language = languagesOf(exercise)[0]): Code {
  const text = exercise.starter?.[language] ?? reading(scene, exercise, language);
  return { language, text, ...(exercise.stream && { arrival: exercise.stream }) };
}

/** Earlier steps may have left their own code, or a choice of rows. */
export function startOf(scene: Scene, exercise: Exercise): Partial<Scene> {
  const { rows, step } = sceneOf({ data: scene.data });
  const view = exercise.stream ? "stream" : "compare";
  return { code: starterOf(scene, exercise), view, rows, step, selectedRow: undefined, selectedLine: undefined };
}

function reading(scene: Scene, { stream }: Exercise, language: Language): string {
  const names = tablesOf(scene).map(([name]) => name);
  const [main = ""] = names;
  const variable = (name: string): string => name.replace(/\W+|^(?=\d)/g, "_");
  if (language === "sql")
    return `SELECT *\nFROM ${variable(main) === main ? main : `\`${main.replaceAll("`", "``")}\``}\n`;
  const reader = (name: string): string => (stream && name === main ? "spark.readStream" : "spark");
  const lines = names.map((name) => `${variable(name)} = ${reader(name)}.table(${JSON.stringify(name)})\n`);
  return `from pyspark.sql import Window, functions as F\n\n${lines.join("")}\nresult = ${variable(main)}\n`;
}
