// What an embed can show beside its figure. A region says which it belongs to with `data-control`.
import { DedupError } from "../engine/error.js";
import type { Scene } from "../scene/scene.js";

export const CONTROLS = {
  lesson: "The lesson's text",
  steps: "Buttons to step through a stream",
  filters: "Row filters and search",
  why: "Why this row?",
  details: "Totals, state and what-if",
  tabs: "Tabs for the other views",
  settings: "Settings",
  code: "The code, to edit",
  files: "Open a file, undo and redo",
  links: "Download and full playground links",
};

export type Control = keyof typeof CONTROLS;

export const ALL_CONTROLS = Object.keys(CONTROLS) as Control[];

/** An exercise has an editor and a view of its own. */
export const BESIDE_EXERCISE: Control[] = ["lesson", "files", "links"];

/** A lesson's text speaks of a stream's state and charts. */
export function defaultControls({ lesson, code }: Scene): Control[] {
  const extras = { details: lesson, code };
  const always = ["lesson", "steps", "why", "links"];
  return ALL_CONTROLS.filter((control) => always.includes(control) || extras[control as keyof typeof extras]);
}

export function parseControls(text: string): Control[] {
  return (text.match(/[^\s,]+/g) ?? []).flatMap((word) => {
    const named = word === "all" ? ALL_CONTROLS : ALL_CONTROLS.filter((control) => control === word);
    if (named.length > 0 || word === "none") return named;
    throw new DedupError(
      "invalid-scene",
      `controls has "${word}". It takes all, none, or any of ${ALL_CONTROLS.join(", ")}.`,
    );
  });
}
