import type { Bytes, DedupError, Language, Recipe, Summary } from "../engine/index.js";
import type { ExerciseResult } from "../exercises/result.js";
import type { Scene, ViewName } from "../scene/scene.js";

/** One of several files. In a folder, its name is its path, unless it has a `webkitRelativePath`. */
export type NamedFile = File | { name: string; data: Bytes };

/** Each is a property of the element, and an attribute of the same name. */
export interface Settings {
  /**
   * The id of a built-in lesson, the URL of a lesson file, or that file's JSON. By default, the text of a
   * `<script type="application/json">` inside the element.
   */
  lesson?: string;
  /** The data: its URL, the file itself, or the files of a folder. */
  src?: string | Blob | Iterable<NamedFile>;
  /** The data, as text. */
  csv?: string;
  /** The anti-join's table of ids, as for `src`. */
  processed?: Settings["src"];
  /** One recipe or several, or their JSON. */
  recipe?: Recipe | Recipe[] | string;
  /** PySpark or SQL, in place of a recipe. By default, the text of a `<pre>` inside the element. */
  code?: string;
  /** By default, what the `<pre>`'s class or the code itself shows. */
  language?: Language;
  /** Any other parts of the Scene, their JSON, or a link from Share. */
  scene?: Partial<Scene> | string;
  view?: ViewName;
  /** In a lesson, its step from 1. Otherwise the micro-batch, from 0. */
  step?: number | string;
  /** By default it follows the page. */
  theme?: "light" | "dark" | "system";
  /** `all`, `none`, or a list such as `steps why`. */
  controls?: string;
  /** Where the full playground is. By default, beside embed.js. */
  site?: string;
}

export interface DedupEvents {
  /** A result is drawn. `summary` is the code's, or the first recipe's. */
  "dedup-result": CustomEvent<{ summary: Summary; results: { recipe: Recipe; summary: Summary }[] }>;
  "dedup-error": CustomEvent<Pick<DedupError, "code" | "message">>;
  /** The reader or a script changed what is shown. */
  "dedup-change": CustomEvent<{ scene: Scene }>;
  /** The reader pressed Run or Submit in an exercise, and their code has been marked. */
  "dedup-exercise": CustomEvent<ExerciseResult>;
}
