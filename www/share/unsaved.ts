// Tables that are in no file of the user's: those that were pasted, or that came as text in a link or a lesson.
import { mapSources, PASTED, sourcesIn } from "../scene/packed-sources.js";
import { contentOf, type Scene, type Source } from "../scene/scene.js";
import { builtIn } from "./pack.js";

const isUnsaved = (source: Source): boolean =>
  (source.name === PASTED || source.text !== undefined) && !builtIn(contentOf(source));

/** The name that each would have as a file. Code knows a file without its ending, so adding one changes nothing. */
function fileNames(scene: Scene): Map<Source, string> {
  const unsaved = sourcesIn(scene).filter(isUnsaved);
  const pasted = unsaved.filter(({ name }) => name === PASTED);
  return new Map(
    unsaved.map((source) => {
      const at = pasted.indexOf(source);
      return [source, at < 0 ? source.name : `${PASTED}${at > 0 ? ` ${at + 1}` : ""}.txt`];
    }),
  );
}

/** The files to save. */
export const unsavedIn = (scene: Scene): File[] =>
  Array.from(fileNames(scene), ([{ files, text }, name]) => new File(files ?? [text ?? ""], name));

/** The Scene as it is once they are saved. */
export function withFileNames(scene: Scene): Scene {
  const names = fileNames(scene);
  return mapSources(scene, (source) => (names.has(source) ? { ...source, name: names.get(source) as string } : source));
}
