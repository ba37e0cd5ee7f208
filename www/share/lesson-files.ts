// Lessons to and from JSON.
import { DedupError } from "../engine/error.js";
import type { Language } from "../engine/index.js";
import type { Scene } from "../scene/scene.js";
import * as schema from "../scene/schema.js";
import { fetchOk } from "../scene/sources.js";
import { bytesIn, packFiles, packWithFiles, unpack } from "./pack.js";
import { withoutRepeats } from "./repeats.js";
import { mapSources } from "../scene/packed-sources.js";
import type { Lesson } from "../scene/lesson.js";

/** The same for saving and for opening. */
export const LARGEST_LESSON = 32 << 20;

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

async function builtInFile<T>(name: string): Promise<T> {
  return (await (await fetchOk(BUILT_IN.href + name)).json()) as T;
}

export const loadCourse = (): Promise<CoursePart[]> => builtInFile("index.json");

export async function builtInLessons(): Promise<CourseEntry[]> {
  return (await loadCourse()).flatMap(({ lessons }) => lessons);
}

/** A recipe's Spark code. A stream has no SQL. */
export type Listings = Partial<Record<Language, string>>;

/** By step and recipe, as scripts/build-listings.mjs wrote them. */
export const loadListings = (id: string): Promise<Listings[][]> => builtInFile(`${id}.code.json`);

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

function checkSize(bytes: number, what: string): void {
  if (bytes <= LARGEST_LESSON) return;
  const [size, limit] = [bytes, LARGEST_LESSON].map((bytes) => Math.ceil(bytes / 2 ** 20));
  throw new DedupError("too-large", `${what} takes ${size} MiB, and a lesson can hold ${limit}. Use smaller tables.`);
}

export async function readLesson(file: File): Promise<Lesson> {
  checkSize(file.size, `The lesson ${file.name}`);
  const json: unknown = await new Response(file).json().catch((error: Error) => {
    throw new DedupError("damaged", `The lesson ${file.name} is damaged or cut short: ${error.message}`);
  });
  return { ...parseLesson(json), fileName: file.name };
}

/** Refuses a lesson that `readLesson` would. */
export async function lessonFile({ title, scene, steps }: Lesson): Promise<Blob> {
  checkSize(bytesIn([scene, steps]), "This lesson");
  const { lesson } = await packWithFiles({ ...scene, lesson: { title, scene, steps, step: 0 } });
  const json = withoutRepeats(await packFiles({ version: schema.LESSON_VERSION, ...lesson, step: undefined }));
  schema.check(schema.lessonFile, json, "lesson");
  const file = new Blob([JSON.stringify(json, null, 2)], { type: "application/json" });
  checkSize(file.size, "This lesson");
  return file;
}
