// All that a page or an element shows, as one value. Links, lessons, embeds and undo are all Scenes.
import type {
  Change,
  CodeForm,
  ExportRows,
  JoinOptions,
  Language,
  ReadOptions,
  Recipe,
  RowFilter,
  Step,
  StreamSource,
  ValueOptions,
} from "../engine/index.js";

import type { Code, Draft, NamedTable } from "./code.js";
import type { Lesson, Quiz } from "./lesson.js";
import { readsProcessed } from "./strategies.js";
import { mentions, tableName } from "./table-names.js";

export const SCENE_VERSION = 1;
export const VIEWS = ["compare", "stream", "audit", "check", "export"] as const;
export type ViewName = (typeof VIEWS)[number];

/** A table's content is one of `text`, `url` and `files`. */
export interface Source {
  name: string;
  text?: string;
  url?: string;
  /** The user's own files, named by their paths if they lie in a folder. They are never stored. */
  files?: File[];
  read?: ReadOptions;
  /** Edits and injected faults, in the order in which they were made. */
  changes?: Change[];
}

export const CHECK_SECTIONS = ["findings", "keys", "strategy", "rate", "join", "output"] as const;
export type CheckSection = (typeof CHECK_SECTIONS)[number];

export interface CheckSettings {
  section?: CheckSection;
  /** Which of the active recipes is checked and exported. */
  recipe?: number;
  /** The finding, key or period whose rows are shown. */
  open?: string;
  /** By default, the likeliest key that both tables have. */
  join?: JoinOptions & { rightKeys: string[] };
}

export interface ExportSettings {
  rows?: ExportRows;
  /** A number is one of the audit's identities. */
  task?: "deduplicate" | "rateAlert" | 0 | 1;
  language?: Language;
  form?: CodeForm;
  source?: StreamSource;
}

/** The batch strategies with their ordering, the stream with its operators, the stream's delay, and the audit. */
export const SUGGESTIONS = ["strategies", "stream", "delay", "audit"] as const;
export type Suggestion = (typeof SUGGESTIONS)[number];

/** The parts of a Scene that name the data's columns. */
export type Settings = Pick<Scene, "recipes" | "businessKey" | "audit" | "keyIsGuessed" | "suggested">;

export interface RowChoice {
  filter: RowFilter;
  grouped: boolean;
  /** Plain text, which stays that whatever signs it holds. */
  search: string;
  /** What was typed into the search box, which may hold conditions. */
  query?: string;
  /** Until a filter is chosen, only the keys that repeat, if the table is long and has some. */
  opensOnRepeats?: boolean;
  /** For code: its output, in place of the input with verdicts. */
  showsOutput?: boolean;
  /** For code: only the rows that this line drops, or that this finding is about. */
  line?: number;
  finding?: number;
}

export interface Scene {
  version: typeof SCENE_VERSION;
  data: Source;
  /** The anti-join's table of ids. */
  processed?: Source;
  /** The right table of the join check. */
  joined?: Source;
  /** What some job wrote, to be checked. It is in no link. */
  output?: Source;
  /** What "the same record" means, for recipes that don't say. By default, each recipe's keys. */
  businessKey?: string[];
  recipes: Recipe[];
  /** The user's code. While there is some, it is the job in place of the recipes. */
  code?: Code;
  /** The tables that the code reads besides `data`, and its other names for that. */
  tables?: NamedTable[];
  /** Without code: the language in which the sidebar shows the Settings. */
  language?: Language;
  /** The latest last. They stay in this tab. */
  drafts?: Draft[];
  /** The recipes' key is our suggestion, which the user has not yet accepted or replaced. */
  keyIsGuessed?: boolean;
  /** The other settings that are ours and not the user's. They are made again for the next file. */
  suggested?: Suggestion[];
  /** What this data has no columns for, in sentences, and the settings to go back to for data that has them. */
  unfitted?: { notes: string[]; settings?: Settings };
  /** Whether the stream recipes run, or the batch ones. Compare and Stream set it; the other views follow `job`. */
  streaming: boolean;
  /** The kind of job that the user last set up or picked. By default a batch job, unless they have only streams. */
  job?: "batch" | "stream";
  audit: { by: string[]; identities: [string[], string[]]; amount?: string } & Omit<ValueOptions, "type">;
  check?: CheckSettings;
  export?: ExportSettings;
  view: ViewName;
  rows: RowChoice;
  step: Step;
  selectedRow?: number;
  /** The line of the code whose dropped rows are marked. */
  selectedLine?: number;
  /** Whether the cells are open for editing. */
  editing?: boolean;
  /** The lesson in progress, and its step from 0. */
  lesson?: Lesson & { step: number };
  quiz?: Quiz;
}

export function partsChanged(a: Scene, b: Scene): (keyof Scene)[] {
  return (Object.keys({ ...a, ...b }) as (keyof Scene)[]).filter((part) => a[part] !== b[part]);
}

/** A number is a place in `tables`. */
export type SourceName = "data" | "processed" | "joined" | "output" | number;

export const sourceAt = (scene: Scene, name: SourceName): Source | undefined =>
  typeof name === "number" ? scene.tables?.[name]?.source : scene[name];

export function withSource(scene: Scene, name: SourceName, source: Source): Scene {
  if (typeof name !== "number") return { ...scene, [name]: source };
  return { ...scene, tables: scene.tables?.map((table, at) => (at === name ? { ...table, source } : table)) };
}

/** Undoes a filter and a search. */
export const UNFILTERED = { filter: "all", search: "", query: undefined } as const;

/** A step past a stream's end shows its last batch. */
export const LAST_STEP: Step = { batch: 2 ** 31 };

/** Whoever steps to a stream's end stays there, also when a change gives it more batches. */
export const stepIn = (batches: number, step: Step): Step =>
  step.batch >= batches - 1 && step.rows === undefined ? LAST_STEP : step;

export type SceneParts = Pick<Scene, "data"> & Partial<Scene>;

export const isStream = (recipe: Recipe): boolean => recipe.stream !== undefined;
export const contentOf = ({ files, text, url }: Source): unknown => files ?? text ?? url;

/** A Scene with defaults for the parts that are left out. */
export function sceneOf(parts: SceneParts): Scene {
  const recipes = parts.recipes ?? [];
  const keys = recipes[0]?.keys ?? [];
  const onlyStreams = recipes.length > 0 && recipes.every(isStream);
  const view = parts.view ?? (onlyStreams ? "stream" : "compare");
  return {
    version: SCENE_VERSION,
    audit: { by: [], identities: [keys, []] },
    rows: { filter: "all", grouped: true, search: "" },
    step: LAST_STEP,
    ...parts,
    recipes,
    view,
    streaming: view === "stream" || (view !== "compare" && (parts.streaming ?? onlyStreams)),
  };
}

/** The recipes that the Scene runs now. */
export function activeRecipes(scene: Scene): Recipe[] {
  return recipesOfKind(scene, scene.streaming);
}

export function recipesOfKind({ recipes }: Scene, streaming: boolean): Recipe[] {
  return recipes.filter((recipe) => isStream(recipe) === streaming);
}

export const isSuggested = (scene: Settings, part: Suggestion): boolean => scene.suggested?.includes(part) ?? false;

export function marking(scene: Settings, parts: Suggestion[], areOurs: boolean): Pick<Scene, "suggested"> {
  const suggested = SUGGESTIONS.filter((part) => (parts.includes(part) ? areOurs : isSuggested(scene, part)));
  return { suggested: suggested.length > 0 ? suggested : undefined };
}

/** Whether the job that Check and Export show is a stream. A look at Compare or Stream doesn't change that. */
export function isStreamJob(scene: Scene): boolean {
  if (scene.view !== "compare" && scene.view !== "stream") return scene.streaming;
  if (scene.job) return scene.job === "stream";
  const chosen = scene.recipes.filter((recipe) => !isSuggested(scene, isStream(recipe) ? "stream" : "strategies"));
  return chosen.length > 0 && chosen.every(isStream);
}

export const codeReadsProcessed = ({ code, processed }: Scene): boolean =>
  code !== undefined && processed !== undefined && mentions(code, tableName(processed));

/** The Scene without the second tables for which `mayGo` holds and which nothing in it shows. */
export function withoutUnused(scene: Scene, mayGo: (source: Source) => boolean): Scene {
  const { processed, joined, output, check, view, recipes } = scene;
  let rest = scene;
  if (processed && !recipes.some(readsProcessed) && !codeReadsProcessed(scene) && mayGo(processed))
    rest = { ...rest, processed: undefined };
  if (joined ? !(view === "check" && check?.section === "join") && mayGo(joined) : check?.join)
    rest = { ...rest, joined: undefined, check: check && { ...check, join: undefined } };
  if (output && !(view === "check" && check?.section === "output") && mayGo(output))
    rest = { ...rest, output: undefined };
  return rest;
}
