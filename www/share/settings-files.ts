// Tells a recipe or a lesson from data. Each is JSON, and would otherwise open as a table of one row.
import { isRecord } from "../scene/schema.js";
import { isLoose } from "./picked.js";

/** A file of up to this size is parsed. Of a larger one, only the start is looked at. */
const LARGEST_PARSED = 5 << 20;
const START = 1 << 20;

/** One object, which has a Scene with data or recipes, and a title or steps. */
const LESSON = [/^\s*\{/, /"scene"\s*:\s*\{/, /"(data"\s*:\s*\{|recipes"\s*:\s*\[)/, /"(title|steps)"\s*:/];

/** A lesson counts as one even if it is broken or too large, so that opening it says why. */
export async function settingsIn(file: File): Promise<{ recipe?: unknown; isLesson?: boolean } | undefined> {
  if (!isLoose(file)) return undefined;
  // The engine says why a file can't be read.
  const text = await (file.size > LARGEST_PARSED ? file.slice(0, START) : file).text().catch(() => "");
  const json = parsed(text);
  if (!json) {
    const isJsonLines = parsed(text.trimStart().split("\n", 1)[0] ?? "") !== undefined;
    return { isLesson: !isJsonLines && LESSON.every((sign) => sign.test(text)) };
  }
  const { scene, steps, title } = json;
  const lacksOnlySteps = isRecord(scene) && isRecord(scene.data) && title !== undefined;
  const lacksOnlyScene = json.version === 1 && title !== undefined && Array.isArray(steps);
  if ((scene !== undefined && steps !== undefined) || lacksOnlySteps || lacksOnlyScene) return { isLesson: true };
  return "strategy" in json && "keys" in json ? { recipe: json } : undefined;
}

function parsed(text: string): Record<string, unknown> | undefined {
  try {
    const json: unknown = JSON.parse(text);
    return isRecord(json) ? json : undefined;
  } catch {
    return undefined;
  }
}
