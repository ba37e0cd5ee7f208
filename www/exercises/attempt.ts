// One press of Run or Submit: its marking, what progress keeps of it, and what the host page hears.
import type { CallOptions, Language, Marking } from "../engine/index.js";
import { noteWork, workOn, type Place } from "../lessons/progress.js";
import type { Code } from "../scene/code.js";
import { mark } from "./tables.js";

export interface Attempt {
  code: Code;
  isSubmitted: boolean;
  marking: Marking;
}

/** The detail of `dedup-exercise`. */
export interface ExerciseResult {
  /** Only a built-in lesson has an id. */
  lesson: { id?: string; title: string };
  /** From 1. */
  step: number;
  /** Whether this code passed. Unless it was `submitted`, that is only on the tables that are shown. */
  passed: boolean;
  submitted: boolean;
  language: Language;
  code: string;
  /** How often an answer has been submitted in this browser. */
  attempts: number;
  hintsUsed: number;
  /** Whether the learner opened the solution before passing. */
  sawSolution: boolean;
  /** What is wrong, or the error that the code stopped at. */
  mistake?: { title: string; text: string };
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
