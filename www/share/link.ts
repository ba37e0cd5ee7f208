// Links. Everything is in the fragment, which browsers never send to a server.
import { DedupError } from "../engine/error.js";
import type { Scene } from "../scene/scene.js";
import { pack, unpack } from "./pack.js";
import { damaged, fromToken, toToken } from "./token.js";

export async function fragmentOf(scene: Scene): Promise<string> {
  return `#scene=${await toToken(await pack(scene))}`;
}

export const fieldsOf = (fragment: string): URLSearchParams => new URLSearchParams(fragment.slice(1));

/** Undefined if the fragment is not one of ours. */
export async function sceneIn(fragment: string): Promise<Scene | undefined> {
  const token = fieldsOf(fragment).get("scene");
  if (token === null) return undefined;
  const json = await fromToken(token);
  try {
    return unpack(json);
  } catch (error) {
    throw error instanceof DedupError
      ? new DedupError("invalid-scene", `This link can't be opened: ${error.message}`)
      : damaged("Its settings can't be read.");
  }
}
