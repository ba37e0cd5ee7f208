import { Loader } from "../../parts/loader.js";
import type { Part } from "../../parts/part.js";
import { openTables, type OpenTables } from "../../scene/exercise-tables.js";
import { tablesOf } from "../../scene/exercise.js";
import { contentOf, type Scene } from "../../scene/scene.js";
import type { DraftStep } from "./draft.js";
import { forLearner } from "./exercise.js";

/** The tables of a part's exercise, as its learner gets them. */
export function tablesLoader(host: Part & { step: DraftStep }): Loader<unknown[], OpenTables> {
  const scene = (): Scene => forLearner(host.step.scene);
  return new Loader(host, {
    inputs: () => tablesOf(scene()).flatMap(([name, source]) => [name, contentOf(source), source.read, source.changes]),
    load: () => openTables(scene()),
    dispose: ({ close }) => close(),
    quiet: true,
  });
}
