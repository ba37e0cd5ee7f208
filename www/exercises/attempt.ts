// One press of Run or Submit: its marking, what progress keeps of it, and what the host page hears.
import type { CallOptions, Marking } from "../engine/index.js";
import { noteWork, workOn, type Place } from "../lessons/progress.js";
import type { Code } from "../scene/code.js";
import type { ExerciseResult } from "./result.js";
import { mark } from "./tables.js";

export interface Attempt {
  code: Code;
  isSubmitted: boolean;
  marking: Marking;
}

export async function attempt(place: Place, code: Code, isSubmitted: boolean, options: CallOptions): Promise<Attempt> {
  const marking = await mark(place, code, isSubmitted, options);
  const { language, text } = code;
  // Code that the playground can't run is no fault of the learner's.
  if (isSubmitted && marking.outcome !== "unsupported")
    noteWork(place, {
      attempts: workOn(place).attempts + 1,
      ...(marking.passed && { passed: true, passedWith: { language, text } }),
    });
  return { code, isSubmitted, marking };
}

export function mistakeIn({ mistake, error, outcome }: Marking): ExerciseResult["mistake"] {
  if (mistake) return { title: mistake.title, text: mistake.text };
  const title = outcome === "unsupported" ? "The playground can't run this code" : "The code fails";
  return error && { title, text: error.message };
}

export function resultOf(place: Place, { code, isSubmitted, marking }: Attempt): ExerciseResult {
  const { attempts, hintsUsed, sawSolution } = workOn(place);
  return {
    lesson: { id: place.id, title: place.title },
    step: place.step + 1,
    passed: marking.passed,
    submitted: isSubmitted,
    language: code.language,
    code: code.text,
    attempts,
    hintsUsed,
    sawSolution,
    mistake: mistakeIn(marking),
  };
}
