// A lesson is a Scene and a few steps that change it. docs/teaching.md describes the file.
import type { AuditOptions, Change, Exercise } from "../engine/index.js";
import { startOf } from "./exercise.js";
import { sceneOf, type Scene } from "./scene.js";
import type { Store } from "./store.js";

export interface Lesson {
  /** Only for a built-in lesson. Ids are permanent. */
  id?: string;
  /** The name of the user's file that it was opened from. */
  fileName?: string;
  title: string;
  scene: Scene;
  steps: LessonStep[];
}

export interface LessonStep {
  /** Markdown, as is `answer`. */
  text: string;
  /** Parts of the Scene, which hold from this step on. */
  set?: Partial<Scene>;
  /** Parts of the Scene that are cleared, or back at their defaults, from this step on. */
  unset?: (keyof Scene)[];
  /** Edits and faults to lay over the data, from this step on. */
  changes?: Change[];
  /** The learner marks the survivors, sets up an audit that gives the same table as this one, or writes code. */
  ask?: "survivors" | AuditOptions | { code: Exercise };
  /** Shown once the learner has answered. */
  answer?: string;
  /** Whether the job's Spark code stands beside the picture. It does unless this is false. */
  showsCode?: boolean;
}

/** What a step asks of the learner. At most one part is set. */
export interface Asked {
  survivors?: true;
  audit?: AuditOptions;
  exercise?: Exercise;
}

export function askedBy(step: LessonStep | undefined): Asked {
  const ask = step?.ask;
  if (ask === undefined) return {};
  if (ask === "survivors") return { survivors: true };
  return "code" in ask ? { exercise: ask.code } : { audit: ask };
}

/** What the step on show asks. */
export const askedIn = ({ lesson }: Scene): Asked => askedBy(lesson?.steps[lesson.step]);

export interface Quiz {
  /** The rows that the learner expects to survive. */
  marked: number[];
  revealed: boolean;
}

export function sceneAt(lesson: Lesson, step: number): Scene {
  let scene = lesson.scene;
  for (const { set, unset = [], changes } of lesson.steps.slice(0, step + 1)) {
    scene = { ...scene };
    for (const part of unset) delete scene[part];
    scene = { ...scene, ...set };
    if (changes) scene = { ...scene, data: { ...scene.data, changes } };
  }
  const { survivors, audit, exercise } = askedBy(lesson.steps[step]);
  const quiz = survivors || audit ? { marked: [], revealed: false } : undefined;
  return sceneOf({ ...scene, ...(exercise && startOf(scene, exercise)), lesson: { ...lesson, step }, quiz });
}

/** `step` counts from 0. */
export function openLesson(store: Store, lesson: Lesson, step = 0): void {
  store.show(sceneAt(lesson, Math.min(step, lesson.steps.length - 1)));
}

/** Whether the quiz, if there is one, is about survivors. Their verdicts stay hidden until it is revealed. */
export function asksSurvivors(scene: Scene): boolean {
  return scene.quiz !== undefined && !askedIn(scene).audit;
}
