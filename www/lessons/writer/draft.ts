// A lesson while it is being written. Each step has its whole Scene, so no change to one step can alter another.
import type { AuditOptions, Exercise } from "../../engine/index.js";
import { askedBy, sceneAt, type Lesson, type LessonStep } from "../../scene/lesson.js";
import { partsChanged, type Scene } from "../../scene/scene.js";
import { finished, forLearner, NO_EXERCISE } from "./exercise.js";
import { isSame } from "./same.js";

/** What is typed in a step's form. An exercise stays while the step asks something else, so that none of it is lost. */
export interface Wording extends Omit<LessonStep, "set" | "unset" | "changes" | "ask"> {
  asks: "nothing" | "survivors" | "audit" | "code";
  audit?: AuditOptions;
  exercise: Exercise;
}

export interface DraftStep extends Wording {
  /** Stays the same as the step is edited and moved. */
  key: number;
  scene: Scene;
}

export interface LessonDraft {
  title: string;
  steps: DraftStep[];
  /** The step that is being typed. It gets its Scene when it is added. */
  next: Wording;
}

export const BLANK: Wording = { text: "", asks: "nothing", exercise: NO_EXERCISE };
export const EMPTY: LessonDraft = { title: "", steps: [], next: BLANK };

export const isTyped = ({ text, answer = "", exercise }: Wording): boolean =>
  (text + answer).trim() !== "" || !isSame(finished(exercise), NO_EXERCISE);

/** Without what belongs to a visit to the page. */
export const stillOf = (scene: Scene): Scene => ({ ...scene, lesson: undefined, quiz: undefined, editing: undefined });

export function draftOf(lesson: Lesson): LessonDraft {
  const steps = lesson.steps.map((step, at): DraftStep => {
    const { survivors, audit, exercise } = askedBy(step);
    const scene = stillOf(sceneAt(lesson, at));
    return {
      text: step.text,
      answer: step.answer,
      showsCode: step.showsCode,
      asks: survivors ? "survivors" : audit ? "audit" : exercise ? "code" : "nothing",
      audit,
      exercise: exercise ?? NO_EXERCISE,
      key: Math.random(),
      scene: exercise ? forLearner(scene) : scene,
    };
  });
  return { ...EMPTY, title: lesson.title, steps };
}

/** The draft must have a step. */
export function lessonOf({ title, steps }: LessonDraft): Lesson {
  const scenes = steps.map(({ asks, scene }) => (asks === "code" ? forLearner(scene) : scene));
  return {
    title: title.trim() || "Untitled lesson",
    scene: scenes[0] as Scene,
    steps: steps.map(({ text, answer, showsCode, asks, audit, exercise }, at) => ({
      text,
      ask: { nothing: undefined, survivors: "survivors" as const, audit, code: { code: finished(exercise) } }[asks],
      answer: answer?.trim() ? answer : undefined,
      showsCode,
      ...difference(scenes[Math.max(at - 1, 0)] as Scene, scenes[at] as Scene),
    })),
  };
}

function difference(before: Scene, after: Scene): Pick<LessonStep, "set" | "unset"> {
  const changed = partsChanged(before, after).filter((part) => !isSame(before[part], after[part]));
  const set = changed.flatMap((part) => (after[part] === undefined ? [] : [[part, after[part]] as const]));
  const unset = changed.filter((part) => after[part] === undefined);
  return { set: set.length > 0 ? Object.fromEntries(set) : undefined, unset: unset.length > 0 ? unset : undefined };
}
