// Links and elements name a built-in lesson by its id, and load it again.

import { sceneAt, type Lesson } from "../scene/lesson.js";
import { check, isRecord, lessonReference } from "../scene/schema.js";
import type { Scene } from "../scene/scene.js";
import { DedupError } from "../engine/error.js";
import { unpack } from "./pack.js";

const builtInLessons = new Map<string, Lesson>();

async function lessonNamed(name: string): Promise<Lesson> {
  const lesson = builtInLessons.get(name) ?? (await (await import("./lesson-files.js")).loadLesson(name));
  if (lesson.id) builtInLessons.set(name, lesson);
  return lesson;
}

/** `step` counts from 1, as it does on the page. Lessons may be rewritten, so one past the end is the last. */
export async function lessonScene(given: Lesson | string, step: string | number = 1): Promise<Scene> {
  if (!/^[1-9]\d*$/.test(String(step))) throw new DedupError("invalid-scene", "step must be a whole number from 1.");
  const lesson = typeof given === "string" ? await lessonNamed(given) : given;
  return sceneAt(lesson, Math.min(Number(step), lesson.steps.length) - 1);
}

/** The id and the step from 1, if they say all about the Scene. */
export function lessonFields(scene: Scene): { lesson: string; step: string } | undefined {
  const { lesson } = scene;
  if (!lesson?.id || JSON.stringify(scene) !== JSON.stringify(sceneAt(lesson, lesson.step))) return undefined;
  return { lesson: lesson.id, step: String(lesson.step + 1) };
}

/** `unpack`, for a Scene that may name a built-in lesson. */
export async function restore(json: unknown, options?: { mayFetch: boolean }): Promise<Scene> {
  if (!isRecord(json) || !isRecord(json.lesson) || json.lesson.id === undefined) return unpack(json, options);
  check(lessonReference, json.lesson, "scene.lesson");
  const { id, step } = json.lesson;
  return { ...unpack({ ...json, lesson: undefined }, options), lesson: (await lessonScene(id, step + 1)).lesson };
}
