// An exercise as its author has it, and as its learner gets it.
import type { Exercise, Language, TablePromises } from "../../engine/index.js";
import { LANGUAGES, type Code } from "../../scene/code.js";
import { codeReadsProcessed, sceneOf, type Scene } from "../../scene/scene.js";
import { tableName } from "../../scene/table-names.js";
import type { DraftStep } from "./draft.js";

export const NO_EXERCISE: Exercise = { solution: {} };
export const ALL_LANGUAGES = Object.keys(LANGUAGES) as Language[];

const isFilled = (text?: string): boolean => Boolean(text?.trim());

/** The solution that belongs in the page's editor. The other language's is typed in the form. */
export function solutionOf({ scene, exercise: { solution, stream } }: DraftStep): Code | undefined {
  const language = [scene.code?.language ?? scene.language, ...ALL_LANGUAGES].find(
    (it) => it && isFilled(solution[it]),
  );
  return language && { language, text: solution[language] as string, arrival: stream };
}

/** Without the fields that were left empty. */
export function finished(exercise: Exercise): Exercise {
  const filled = (texts: Exercise["solution"] = {}): [string, string][] =>
    Object.entries(texts).filter(([, text]) => isFilled(text));
  const unlessEmpty = <T>(items?: T[]): T[] | undefined => (items?.length ? items : undefined);
  const starter = unlessEmpty(filled(exercise.starter));
  return {
    ...exercise,
    solution: Object.fromEntries(filled(exercise.solution)),
    starter: starter && Object.fromEntries(starter),
    hints: unlessEmpty(exercise.hints?.filter(isFilled)),
    mistakes: unlessEmpty(exercise.mistakes?.filter(({ code }) => isFilled(code))),
    data: exercise.data && Object.fromEntries(Object.entries(exercise.data).map(([name, it]) => [name, withKeys(it)])),
  };
}

const withKeys = (promises: TablePromises): TablePromises => ({
  ...promises,
  unique: promises.unique?.filter((key) => key.length > 0),
});

/** Only the tables: the author's code is the solution, and their settings may be as good as one. */
export function forLearner(scene: Scene): Scene {
  const { data, processed, tables = [] } = scene;
  const ids = processed && codeReadsProcessed(scene) ? [{ name: tableName(processed), source: processed }] : [];
  const all = [...ids, ...tables];
  return sceneOf({ data, tables: all.length > 0 ? all : undefined });
}
