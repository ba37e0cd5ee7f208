// Marks the answers in files that were handed in. The exercises come from the reader's lessons, never from those files.
import { DedupError, hasCode } from "../engine/error.js";
import type { CallOptions, Marking } from "../engine/index.js";
import { oneLine, readAnswers, type Answers, type HandedIn } from "../lessons/answers-file.js";
import { exercisesIn, titleOf } from "../lessons/hand-in.js";
import { keyOf, type Place } from "../lessons/progress.js";
import { asDedupError } from "../scene/errors.js";
import type { Lesson } from "../scene/lesson.js";
import { isAnswersFile } from "../share/answers.js";
import { builtInLessons, loadLesson, readLesson } from "../share/lesson-files.js";
import { settingsIn } from "../share/settings-files.js";
import { mark } from "./tables.js";

/** It has neither a marking nor an error if its lesson is not at hand. */
export interface MarkedAnswer extends HandedIn {
  marking?: Marking;
  error?: DedupError;
}

export interface MarkedFile extends Answers {
  file: File;
  answers: MarkedAnswer[];
  error?: DedupError;
}

/** `files` are answers, and lessons that they may be to. So may the `open` lesson be, and the built-in ones. */
export async function markFiles(files: File[], open: Lesson | undefined, options: CallOptions): Promise<MarkedFile[]> {
  const places: Place[] = [];
  const marked = files.map((file): MarkedFile => ({ file, answers: [] }));
  for (const each of marked)
    await noting(each, async ({ file }) => {
      if (await isAnswersFile(file)) Object.assign(each, readAnswers(await file.text(), file.name));
      else if ((await settingsIn(file))?.isLesson) places.push(...exercisesIn(await readLesson(file)));
      else throw new DedupError("damaged", "This is neither a file of answers nor a lesson.");
    });
  if (open) places.push(...exercisesIn(open));

  for (const answer of marked.flatMap(({ answers }) => answers))
    await noting(answer, async ({ key, code }) => {
      const place = await placeOf(key, places);
      if (!place) return;
      // The file may claim any title.
      answer.title = titleOf(place);
      answer.marking = await mark(place, code, true, options);
    });
  return marked.filter(({ answers, error }) => answers.length > 0 || error);
}

/** A built-in lesson is loaded once, and joins `places`. */
async function placeOf(key: string, places: Place[]): Promise<Place | undefined> {
  const isMeant = (place: Place): boolean => oneLine(keyOf(place)) === key;
  const builtIn = !places.some(isMeant) && (await builtInLessons()).find(({ id }) => key.startsWith(`${id}/`));
  if (builtIn) places.push(...exercisesIn(await loadLesson(builtIn.id)));
  return places.find(isMeant);
}

/** One bad file or answer leaves the others to be marked. */
async function noting<T extends { error?: DedupError }>(
  subject: T,
  work: (subject: T) => Promise<void>,
): Promise<void> {
  await work(subject).catch((error: unknown) => {
    if (hasCode(error, "cancelled")) throw error;
    subject.error = asDedupError(error);
  });
}
