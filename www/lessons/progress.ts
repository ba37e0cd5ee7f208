// What a learner has done. It stays in this browser, or in this visit where storage is denied or full.
import * as v from "valibot";
import type { Lesson } from "../scene/lesson.js";

const STORED_AS = "dedup-playground:progress";

const language = v.optional(v.picklist(["pyspark", "sql"]));
const count = v.optional(v.number(), 0);
const flag = v.optional(v.boolean(), false);

const byLanguage = v.optional(v.object({ pyspark: v.optional(v.string()), sql: v.optional(v.string()) }), {});

const work = v.object({
  /** The lesson's title, and the step from 0. */
  title: v.string(),
  step: v.number(),
  /** The latest code in each language. */
  answers: byLanguage,
  /** The answer that other code, such as the starter, last took the place of. */
  setAside: byLanguage,
  /** The language last written in. */
  language,
  /** How often Submit was pressed. */
  attempts: count,
  hintsUsed: count,
  sawSolution: flag,
  passed: flag,
  /** The answer that last passed, which later typing may have spoilt. */
  passedWith: v.optional(v.object({ language: v.unwrap(language), text: v.string() })),
});

const progress = v.object({
  /** By the id of a built-in lesson: the step last seen, from 0. */
  lessons: v.optional(v.record(v.string(), v.object({ step: count, isDone: flag })), {}),
  exercises: v.optional(v.record(v.string(), work), {}),
  /** The built-in lesson last seen. */
  latest: v.optional(v.string()),
  /** The language in which the learner likes to read and write. */
  language,
  /** For the answers that they hand in. */
  name: v.optional(v.string()),
});

export type Progress = v.InferOutput<typeof progress>;
/** A learner's work on one exercise. */
export type Work = v.InferOutput<typeof work>;
/** As a Scene's `lesson` is. */
export type Place = Lesson & { step: number };

/** Fires `change` when this tab changes the progress. */
export const progressEvents = new EventTarget();

/** What storage would not take. */
let unstored: Progress | undefined;

/** It is read anew each time, since another tab may have added to it. */
export function readProgress(): Progress {
  try {
    return unstored ?? v.parse(progress, JSON.parse(localStorage.getItem(STORED_AS) ?? "{}"));
  } catch {
    return v.parse(progress, {});
  }
}

function write(next: Progress): void {
  try {
    localStorage.setItem(STORED_AS, JSON.stringify(next));
    unstored = undefined;
  } catch {
    unstored = next;
  }
  progressEvents.dispatchEvent(new Event("change"));
}

export const resetProgress = (): void => write(v.parse(progress, {}));

export const preferLanguage = (language: Progress["language"]): void => write({ ...readProgress(), language });

/** Of a built-in lesson, or an exercise, which has one step. */
export const isDone = ({ lessons, exercises }: Progress, id: string): boolean =>
  Boolean(lessons[id]?.isDone || exercises[`${id}/0`]?.passed);

export const noteName = (name: string): void => write({ ...readProgress(), name });

/** Notes the step on show. A lesson that is done stays so. Only built-in lessons are noted. */
export function noteVisit({ id, step }: Place, finishes: boolean): void {
  if (id === undefined) return;
  const before = readProgress();
  const visit = { step, isDone: finishes || isDone(before, id) };
  write({ ...before, lessons: { ...before.lessons, [id]: visit }, latest: id });
}

/** A teacher's lessons have no id and may share a title, so their problem tells them apart. */
export function keyOf({ id, title, steps, step }: Place): string {
  if (id !== undefined) return `${id}/${step}`;
  const problem = [...(steps[step]?.text ?? "")];
  const hash = problem.reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0, 0);
  return `${title}/${step}/${hash}`;
}

export function workOn(place: Place): Work {
  return readProgress().exercises[keyOf(place)] ?? v.parse(work, { title: place.title, step: place.step });
}

export function noteWork(place: Place, change: Partial<Work>): void {
  const before = readProgress();
  const exercises = { ...before.exercises, [keyOf(place)]: { ...workOn(place), ...change } };
  write({ ...before, exercises, language: change.language ?? before.language });
}
