// The built-in lessons in their order, and a learner's way through them.
import { openLesson } from "../scene/lesson.js";
import type { Store } from "../scene/store.js";
import { loadLesson, type CourseEntry } from "../share/lesson-files.js";
import { isDone, type Progress } from "./progress.js";

export const kindOf = ({ level }: CourseEntry): string => (level ? "exercise" : "lesson");

export async function openNamed(store: Store, idOrUrl: string, step = 0): Promise<void> {
  try {
    openLesson(store, await store.track(new AbortController(), loadLesson(idOrUrl)), step);
  } catch (error) {
    store.fail(error);
  }
}

export const doneOf = (entries: CourseEntry[], progress: Progress): number =>
  entries.filter(({ id }) => isDone(progress, id)).length;

/** The first that is not done, from where the learner last was. */
export function nextToDo(entries: CourseEntry[], progress: Progress): CourseEntry | undefined {
  const from = entries.findIndex(({ id }) => id === progress.latest);
  return [...entries.slice(Math.max(from, 0)), ...entries].find(({ id }) => !isDone(progress, id));
}
