// A lesson is a Scene and a few steps that change it. docs/lessons.md describes the file.
import type { AuditOptions, Change } from "../engine/index.js";
import { sceneOf, type Scene } from "./scene.js";
import type { Store } from "./store.js";

export interface Lesson {
  /** Only for a built-in lesson. Ids are permanent. */
  id?: string;
  title: string;
  scene: Scene;
  steps: LessonStep[];
}

export interface LessonStep {
  text: string;
  /** Parts of the Scene, which hold from this step on. */
  set?: Partial<Scene>;
  /** Edits and faults to lay over the data, from this step on. */
  changes?: Change[];
  /** The learner marks the survivors, or sets up an audit that gives the same table as this one. */
  ask?: "survivors" | AuditOptions;
  /** Shown once the learner has answered. */
  answer?: string;
}

export interface Quiz {
  /** The rows that the learner expects to survive. */
  marked: number[];
  revealed: boolean;
}

export function sceneAt(lesson: Lesson, step: number): Scene {
  let scene = lesson.scene;
  for (const { set, changes } of lesson.steps.slice(0, step + 1)) {
    scene = { ...scene, ...set };
    if (changes) scene = { ...scene, data: { ...scene.data, changes } };
  }
  const quiz = lesson.steps[step]?.ask ? { marked: [], revealed: false } : undefined;
  return sceneOf({ ...scene, lesson: { ...lesson, step }, quiz });
}

/** `step` counts from 0. */
export function openLesson(store: Store, lesson: Lesson, step = 0): void {
  store.show(sceneAt(lesson, Math.min(step, lesson.steps.length - 1)));
}

/** Whether the quiz, if there is one, is about survivors. Their verdicts stay hidden until it is revealed. */
export function asksSurvivors({ quiz, lesson }: Scene): boolean {
  return quiz !== undefined && typeof lesson?.steps[lesson.step]?.ask !== "object";
}
