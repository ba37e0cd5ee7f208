// Links. Everything is in the fragment, which browsers never send to a server.
import { DedupError } from "../engine/error.js";
import type { Scene } from "../scene/scene.js";
import { lessonFields, lessonScene, restore } from "./lessons.js";
import { pack } from "./pack.js";
import { damaged, fromToken, toToken } from "./token.js";

/** Opens the course's contents over whatever the page shows. */
export const CONTENTS = "#lessons";

export async function fragmentOf(scene: Scene): Promise<string> {
  return `#${new URLSearchParams(lessonFields(scene) ?? { scene: await toToken(await pack(scene)) })}`;
}

/** Undefined if the fragment is not one of ours. */
export async function sceneIn(fragment: string): Promise<Scene | undefined> {
  const { scene, lesson, step } = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  const json = scene === undefined ? undefined : await fromToken(scene);
  try {
    if (json !== undefined) return await restore(json);
    return lesson === undefined ? undefined : await lessonScene(onThisHost(lesson), step);
  } catch (error) {
    throw error instanceof DedupError
      ? new DedupError(error.code, `This link can't be opened: ${error.message}`)
      : damaged("Its settings can't be read.");
  }
}

function onThisHost(url: string): string {
  if (new URL(url, location.href).origin === location.origin) return url;
  throw new DedupError("invalid-scene", "A link may not load a lesson from another host.");
}
