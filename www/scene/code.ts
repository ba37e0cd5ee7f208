// The user's code in a Scene, and the tables that it reads.
import type { Language, StreamOptions } from "../engine/index.js";
import { LAST_STEP, UNFILTERED, type Scene, type Source } from "./scene.js";
import { withView } from "./settings.js";

export interface Code {
  language: Language;
  text: string;
  /** The line whose frame is the output. By default, the last that is shown or written. */
  output?: number;
  /** For a function that is never called, and for widgets, each as a Python literal. */
  arguments?: Record<string, string>;
  /** How a stream's rows arrive. By default, as in the Settings. */
  arrival?: Pick<StreamOptions, "batches" | "idleBatches">;
  /** Whether the Settings' strategies stand beside it. */
  compares?: boolean;
}

/** Code that was typed, and is not the job now. */
export interface Draft extends Code {
  /** Set once the Settings have changed, or other code took its place. It then comes back only when asked for. */
  isBehind?: boolean;
}

/** A table by the name that code knows it by. Without a `source`, it is the Scene's data. */
export interface NamedTable {
  name: string;
  source?: Source;
}

export const LANGUAGES: Record<Language, string> = { pyspark: "PySpark", sql: "SQL" };

/** Whether it calls what only a stream has, so that a frame which it takes from elsewhere is one. */
export const speaksOfStreams = ({ text }: Code): boolean =>
  /^[^#\n]*\.\s*(readStream|writeStream|withWatermark|dropDuplicatesWithinWatermark)\b/m.test(text);

/** The Scene's drafts, with its code among them. */
export function shelved({ code, drafts = [] }: Scene, isBehind?: boolean): Draft[] | undefined {
  const all = code?.text.trim() ? [...drafts.filter(({ text }) => text !== code.text), { ...code, isBehind }] : drafts;
  return all.length > 0 ? all : undefined;
}

/** Other code becomes the job. What was typed before stays as a draft. */
export function withCode(scene: Scene, code: Code): Partial<Scene> {
  const drafts = shelved(scene, scene.code?.language === code.language || undefined)?.filter(
    ({ text }) => text !== code.text,
  );
  const isStream = speaksOfStreams(code);
  return {
    ...withView(scene, isStream ? "stream" : "compare"),
    code,
    language: undefined,
    drafts: drafts?.length ? drafts : undefined,
    rows: { ...scene.rows, ...UNFILTERED, ...ALL_INPUT },
    step: LAST_STEP,
    selectedLine: undefined,
  };
}

/** Undoes each choice of rows that only code has. */
export const ALL_INPUT = { showsOutput: undefined, line: undefined, finding: undefined };

/** The language of the code in the sidebar, unless that shows the Settings. */
export const languageShown = ({ code, language }: Scene): Language | undefined => code?.language ?? language;

export function withTable({ tables = [] }: Scene, table: NamedTable): Pick<Scene, "tables"> {
  return { tables: [...tables.filter(({ name }) => name !== table.name), table] };
}
