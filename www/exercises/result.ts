// Apart from the code that makes it, since the package's types can reach none of the page's libraries.
import type { Language } from "../engine/index.js";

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
