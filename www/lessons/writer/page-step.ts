// From what the page shows to a step, and back.
import { arrivalOf } from "../../scene/code-runs.js";
import { speaksOfStreams, withCode } from "../../scene/code.js";
import { withoutUnused, type Scene } from "../../scene/scene.js";
import type { Store } from "../../scene/store.js";
import { accepted, withDefaults } from "../../share/defaults.js";
import { onlyShown } from "../../share/pack.js";
import { stillOf, type DraftStep, type Wording } from "./draft.js";
import { forLearner, solutionOf } from "./exercise.js";
import { isSame } from "./same.js";
import { withCopies } from "./tables.js";

type Page = Pick<Store, "scene" | "shown">;

function snapshot(page: Page): Scene {
  const scene = withDefaults(page);
  // A link leaves out a job's output even while it is on show. A step keeps it.
  const { output } = withoutUnused(scene, () => true);
  return withCopies(stillOf({ ...accepted(onlyShown(scene)), output }));
}

/** The step, showing what the page does. The code in the editor is its solution, should it ask for one. */
export function withPage(wording: Wording, page: Page): DraftStep {
  const { ran, written, readable } = page.shown ?? {};
  const code = page.scene.code ?? written?.code;
  const isStream = code && (speaksOfStreams(code) || (ran ?? written)?.run?.isStream);
  const exercise = code && {
    ...wording.exercise,
    solution: { ...wording.exercise.solution, [code.language]: code.text },
    stream: isStream ? (code.arrival ?? (readable && arrivalOf(page.scene, readable))) : undefined,
  };
  return { key: Math.random(), ...wording, exercise: exercise ?? wording.exercise, scene: snapshot(page) };
}

/** What its author edits: for an exercise, that has the solution in the editor. */
export function pageOf(step: DraftStep): Scene {
  const { asks, scene } = step;
  const code = asks === "code" && !scene.code && !scene.language && solutionOf(step);
  return code ? { ...scene, ...withCode(scene, code) } : scene;
}

/** Of an exercise, only the tables and the solution count. */
export function isOnPage(step: DraftStep, page: Page): boolean {
  const taken = withPage(step, page);
  return step.asks === "code"
    ? isSame([forLearner(taken.scene), taken.exercise], [forLearner(step.scene), step.exercise])
    : isSame(taken.scene, snapshot({ scene: step.scene, shown: page.shown }));
}
