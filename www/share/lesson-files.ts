// Lessons to and from JSON.
import { DedupError } from "../engine/error.js";
import type { Scene } from "../scene/scene.js";
import * as schema from "../scene/schema.js";
import { fetchOk } from "../scene/sources.js";
import { pack, unpack } from "./pack.js";
import { mapSources } from "../scene/packed-sources.js";
import type { Lesson } from "../scene/lesson.js";

/** This code is served from assets/, beside lessons/. */
const BUILT_IN = new URL(/* @vite-ignore */ "../lessons/", import.meta.url);

export interface CourseEntry {
  id: string;
  title: string;
  /** Only for an exercise. */
  level?: "easy" | "medium" | "hard" | "interview";
}

export interface CoursePart {
  title: string;
  about: string;
  lessons: CourseEntry[];
}

export async function loadCourse(): Promise<CoursePart[]> {
  return (await (await fetchOk(`${BUILT_IN.href}index.json`)).json()) as CoursePart[];
}

export async function builtInLessons(): Promise<CourseEntry[]> {
  return (await loadCourse()).flatMap(({ lessons }) => lessons);
}

/** What scripts/build-listings.mjs wrote for a built-in lesson. */
export async function loadListings<T>(id: string): Promise<T> {
  return (await (await fetchOk(`${BUILT_IN.href}${id}.code.json`)).json()) as T;
}

export async function loadLesson(idOrUrl: string): Promise<Lesson> {
  const id = schema.isLessonId(idOrUrl) ? idOrUrl : undefined;
  const response = await fetchOk(id ? `${BUILT_IN.href}${id}.json` : idOrUrl);
  const json: unknown = await response.json().catch(() => {
    throw new DedupError("invalid-scene", `${idOrUrl} is not a lesson: it is not JSON.`);
  });
  return { ...parseLesson(json, response.url), id };
}

/** A lesson with a URL of its own may name data by a URL relative to that. */
export function parseLesson(json: unknown, url?: string): Lesson {
  schema.check(schema.lessonFile, json, "lesson");
  const { title, scene, steps } = mapSources(json, (source) =>
    url && source.url !== undefined ? { ...source, url: new URL(source.url, url).href } : source,
  );
  const holder = unpack({ ...scene, lesson: { title, scene, steps, step: 0 } }, { mayFetch: url !== undefined });
  const { lesson, ...base } = holder as Scene & { lesson: Lesson };
  return { title, scene: base, steps: lesson.steps };
}

export async function lessonFile({ title, scene, steps }: Lesson): Promise<Blob> {
  const { lesson } = (await pack({ ...scene, lesson: { title, scene, steps, step: 0 } })) as { lesson: Lesson };
  const json = { version: schema.LESSON_VERSION, title, scene: lesson.scene, steps: lesson.steps };
  return new Blob([JSON.stringify(json, null, 2)], { type: "application/json" });
}
