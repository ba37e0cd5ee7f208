// The Scene that an element's attributes describe.
import { DedupError } from "../engine/error.js";
import { speaksOfStreams, type Code } from "../scene/code.js";
import { example } from "../scene/example.js";
import { languageOf } from "../scene/languages.js";
import type { Lesson } from "../scene/lesson.js";
import type { Scene } from "../scene/scene.js";
import * as schema from "../scene/schema.js";
import { withView } from "../scene/settings.js";
import { lessonScene, restore } from "../share/lessons.js";
import { sceneIn } from "../share/link.js";
import { fetchFile, packWithFiles, type Packed } from "../share/pack.js";
import type { PackedSource } from "../scene/packed-sources.js";
import { isFolder } from "../scene/table-names.js";
import { sourceOf, withPath } from "../share/picked.js";
import type { NamedFile, Settings } from "./types.js";

const CHOSEN = { keyIsGuessed: undefined, suggested: undefined };

export const lessonOf = (element: HTMLElement & Settings): string | undefined =>
  element.lesson ?? element.querySelector('script[type="application/json"]')?.textContent;

/** Its data may be named by a URL relative to the page. */
async function inlineLesson(json: string): Promise<Lesson> {
  return (await import("../share/lesson-files.js")).parseLesson(jsonIn("lesson", json), document.baseURI);
}

/** `lesson` is the element's, as JSON, or as an id or a URL that can be loaded from here. */
export async function sceneFor(element: HTMLElement & Settings, lesson?: string): Promise<Scene> {
  const named = lesson?.trimStart().startsWith("{") ? await inlineLesson(lesson) : lesson;
  const start = named === undefined ? undefined : await packWithFiles(await lessonScene(named, element.step));
  const base = { ...start, ...(await partsIn(element.scene)) };
  const data = await sourceFor(element.src, element.csv ?? inlineText(element), base.data);
  const processed = await sourceFor(element.processed, undefined, base.processed);
  const recipes = element.recipe === undefined ? base.recipes : [jsonIn("recipe", element.recipe)].flat();
  const code = codeFor(element, base);
  const sample = { data: example.data, processed: processed ?? (recipes && example.processed) };
  const standIn = data ? {} : recipes || code ? sample : example;
  const view = base.view ?? (code && speaksOfStreams(code) ? "stream" : undefined);
  const parts = {
    ...base,
    ...(code && { code, view }),
    data,
    processed,
    recipes,
    ...standIn,
    ...(element.recipe !== undefined && CHOSEN),
  };
  // Fetched here and once, since the full playground may not fetch them.
  const scene = await restore(await packWithFiles(await restore(parts, { mayFetch: true })));
  return { ...scene, ...position(start ? { view: element.view } : element, scene) };
}

/** What `view` and `step` change. */
export function position({ view, step }: Settings, scene: Scene): Partial<Scene> {
  if (view !== undefined) schema.check(schema.view, view, "view");
  if (step !== undefined) schema.check(schema.index, Number(step), "step");
  return { ...(view && withView(scene, view)), ...(step !== undefined && { step: { batch: Number(step) } }) };
}

async function partsIn(scene: Settings["scene"] = {}): Promise<Partial<Packed>> {
  const isLink = typeof scene === "string" && /^[^{]*#/.test(scene);
  const linked = isLink ? await sceneIn(scene.slice(scene.indexOf("#"))) : undefined;
  const parts = linked ?? jsonIn("scene", scene);
  schema.check(schema.anyObject, parts, "scene");
  // A Scene from `currentScene` has files too.
  return packWithFiles(parts as unknown as Scene);
}

async function sourceFor(src?: Settings["src"], text?: string, base?: PackedSource): Promise<PackedSource | undefined> {
  const settings = { ...base, text: undefined, parts: undefined, missing: undefined };
  if (src === undefined) return text === undefined ? base : { name: "data.csv", ...settings, text };
  if (typeof src !== "string" && Symbol.iterator in src) {
    const { name, files } = sourceOf(Array.from(src, fileOf));
    return { name, ...settings, parts: files };
  }
  const isUrl = typeof src === "string";
  const name = base && !isFolder(base) ? base.name : isUrl ? fileName(src) : ((src as File).name ?? "data");
  return { ...settings, name, parts: [isUrl ? await fetchFile(src, name) : new File([src], name)] };
}

const fileOf = (part: NamedFile): File =>
  "data" in part ? new File([part.data as BlobPart], part.name.replaceAll("\\", "/")) : withPath(part);

function fileName(url: string): string {
  const { protocol, pathname } = new URL(url, document.baseURI);
  return (protocol.startsWith("http") && pathname.split("/").at(-1)) || "data";
}

/** Beside a recipe or a lesson, a listing is only what readers without scripts see. */
function codeFor(element: HTMLElement & Settings, base: Partial<Packed>): Code | undefined {
  const hasJob = element.recipe ?? element.lesson ?? (base.code ? base.code.text : base.recipes);
  // Line numbers may have a listing of their own, before the code's.
  const listing = hasJob === undefined ? [...element.querySelectorAll("pre")].at(-1) : undefined;
  const copy = listing?.cloneNode(true) as Element | undefined;
  for (const extra of copy?.querySelectorAll(".linenos, .lineno, button") ?? []) extra.remove();
  const text = element.code ?? unindented(copy?.textContent);
  if (text === undefined) return base.code;
  const named = listing && /\b(?:language|lang|highlight)-(?:(?:spark)?(sql)|py)/.exec(element.innerHTML);
  const found = named ? (named[1] ? "sql" : "pyspark") : languageOf(text);
  const language = element.language ?? base.code?.language ?? found ?? (listing ? undefined : "pyspark");
  if (element.language !== undefined) schema.check(schema.language, language, "language");
  return language && { ...base.code, language, text };
}

const inlineText = (element: HTMLElement): string | undefined =>
  unindented(element.querySelector('script[type="text/csv"]')?.textContent);

/** Less the indentation of its first line. */
function unindented(text?: string): string | undefined {
  const [, indentation = "", rows] = /^(?:\s*\n)?([ \t]*)(.*?)(?:\n[ \t]*)?$/s.exec(text ?? "") ?? [];
  return text === undefined ? undefined : rows?.replaceAll(`\n${indentation}`, "\n");
}

function jsonIn(name: string, value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch (error) {
    throw new DedupError("invalid-scene", `${name} is not valid JSON: ${(error as Error).message}`);
  }
}
