// A learner's answer in each language. Other code takes its place only by setting it aside.
import type { Language } from "../engine/index.js";
import { noteWork, readProgress, workOn, type Place } from "../lessons/progress.js";
import type { Code } from "../scene/code.js";
import { languagesOf, starterOf } from "../scene/exercise.js";
import { sceneAt } from "../scene/lesson.js";
import { exerciseAt } from "./tables.js";

export const starterIn = (place: Place, language?: Language): Code =>
  starterOf(sceneAt(place, place.step), exerciseAt(place), language);

/** The saved answer, or else the starter. By default, in the language that the learner last used. */
export function answerIn(place: Place, language = workOn(place).language ?? readProgress().language): Code {
  const offered = languagesOf(exerciseAt(place)).find((offered) => offered === language);
  const starter = starterIn(place, offered);
  return { ...starter, text: workOn(place).answers[starter.language] ?? starter.text };
}

export const isSameCode = (a: Code, b?: Code): boolean => a.text === b?.text && a.language === b.language;

/** Whether the learner has written any of it. */
export const isWork = (place: Place, language: Language, text = ""): boolean =>
  !["", starterIn(place, language).text.trim()].includes(text.trim());

/** `editedFrom` is the text that typing made this code of. If that was not the saved answer, the answer is set aside. */
export function keep(place: Place, { language, text }: Code, editedFrom?: string): void {
  const { answers, setAside } = workOn(place);
  const saved = answers[language];
  const isReplaced = saved !== editedFrom && saved !== text && isWork(place, language, saved);
  noteWork(place, {
    language,
    answers: { ...answers, [language]: text },
    setAside: isReplaced ? { ...setAside, [language]: saved } : setAside,
  });
}

/** What the learner wrote, if the editor shows something else: after Start over, Undo, or opening a link. */
export function earlierAnswer(place: Place, { language, text }: Code): string | undefined {
  const { answers, setAside } = workOn(place);
  return [answers[language], setAside[language]].find((own) => own !== text && isWork(place, language, own));
}
