// The shape of Scenes, recipes and lessons from outside, as far as the page relies on it. The engine checks the rest.
import * as v from "valibot";
import { DedupError } from "../engine/error.js";
import type {
  BatchCut,
  Change,
  CodeForm,
  Exercise,
  Language,
  OrderTerm,
  Recipe,
  RowFilter,
  StreamSource,
} from "../engine/index.js";
import type { Code, Draft, NamedTable } from "./code.js";
import type { Lesson, LessonStep } from "./lesson.js";
import type { PackedSource } from "./packed-sources.js";
import { CHECK_SECTIONS, SCENE_VERSION, SUGGESTIONS, VIEWS } from "./scene.js";
import type { CheckSettings, ExportSettings, Scene, Settings } from "./scene.js";

export const LESSON_VERSION = 1;

type Schema<T> = v.GenericSchema<unknown, T>;
/** A schema for each of a type's fields, so that a new field doesn't compile until it is checked. */
type Fields<T> = { [Name in keyof Required<T>]: Schema<T[Name]> };

/** Throws unless the value fits. It is not copied, since consent to share goes by identity. */
export function check<T>(schema: Schema<T>, value: unknown, name: string): asserts value is T {
  const issue = v.safeParse(schema, value, { abortEarly: true }).issues?.[0];
  if (!issue) return;
  const { path = [], message } = issue;
  const place = path.map(({ key }) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  const fault = path.at(-1)?.origin === "key" ? "is missing" : `must be ${message}`;
  throw new DedupError("invalid-scene", `${name}${place} ${fault}.`);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const text = v.string("text");
const number = v.number("a number");
const flag = v.boolean("true or false");
const listOf = <T>(item: Schema<T>): Schema<T[]> => v.array(item, "a list");
const names = listOf(text);
const maybeText = v.optional(text);
const oneOf = <const T extends string | number>(values: readonly T[]): Schema<T> =>
  v.picklist(values, `one of ${values.join(", ")}`);
/** One of the engine's enums. Leaving out a member doesn't compile. */
const everyOf = <T extends string>(members: Record<T, true>): Schema<T> => oneOf(Object.keys(members) as T[]);
const version = <const T extends number>(known: T): Schema<T | undefined> =>
  v.optional(v.literal(known, `${known}; a later one needs a newer Dedup Playground`));

const INDEX = "a whole number from 0";
export const index = v.pipe(v.number(INDEX), v.integer(INDEX), v.minValue(0, INDEX), v.maxValue(2 ** 32 - 1, INDEX));
export const view = oneOf(VIEWS);

/** Valibot's own objects let a list pass. */
export const anyObject = v.custom<Record<string, unknown>>(isRecord, "an object");
/** One of the engine's types, of which the page reads only these fields. */
const partOf = <T>(fields: Partial<Fields<NoInfer<T>>>): Schema<T> =>
  v.pipe(anyObject, v.object(fields as v.ObjectEntries)) as Schema<unknown> as Schema<T>;
const whole = <T>(fields: Fields<NoInfer<T>>): Schema<T> => partOf(fields);

export const language = everyOf<Language>({ pyspark: true, sql: true });
const textsByName = v.optional(v.pipe(anyObject, v.record(text, text)));
const batches = partOf<BatchCut>({ column: maybeText, arrivalTime: maybeText, every: maybeText });

export const recipe = partOf<Recipe>({
  strategy: text as Schema<Recipe["strategy"]>,
  computed: textsByName,
  where: maybeText,
  readAs: v.optional(v.pipe(anyObject, v.record(text, anyObject))),
  deleteWhen: maybeText,
  keys: names,
  businessKey: v.optional(names),
  processedKeys: v.optional(names),
  orderBy: v.optional(listOf(partOf<OrderTerm>({ column: maybeText, completeness: v.optional(names) }))),
  timeout: maybeText,
  retention: maybeText,
  expectedRate: v.optional(
    partOf<NonNullable<Recipe["expectedRate"]>>({
      min: number,
      max: number,
      per: v.optional(
        v.union(
          [v.literal("batch"), v.object({ day: text }), v.object({ group: names })],
          '"batch", or an object with a day or a group',
        ),
      ),
    }),
  ),
  stream: v.optional(
    partOf<NonNullable<Recipe["stream"]>>({
      batches,
      eventTime: maybeText,
      delay: maybeText,
    }),
  ),
});

const changes = v.optional(listOf(v.object({ kind: text }, "an object") as Schema<unknown> as Schema<Change>));

const packedFile = v.union(
  [v.instance(File), v.object({ name: text, text: maybeText, base64: maybeText })],
  "a file, or its name with its text or base64",
);

export const source = whole<PackedSource>({
  name: text,
  text: maybeText,
  url: maybeText,
  read: v.optional(anyObject),
  changes,
  files: v.optional(v.never("left out")),
  parts: v.optional(listOf(packedFile)),
  missing: v.optional(v.literal(true, "true")),
  sizes: v.optional(listOf(index)),
  lessonStep: v.optional(index),
  tableId: v.optional(index),
  sameAs: v.optional(index),
});

const codeFields: Fields<Code> = {
  language,
  text,
  output: v.optional(index),
  arguments: textsByName,
  arrival: v.optional(whole<NonNullable<Code["arrival"]>>({ batches, idleBatches: v.optional(flag) })),
  compares: v.optional(flag),
};

const sceneFields: Fields<Partial<Scene>> = {
  version: version(SCENE_VERSION),
  data: v.optional(source),
  processed: v.optional(source),
  joined: v.optional(source),
  output: v.optional(source),
  businessKey: v.optional(names),
  recipes: v.optional(listOf(recipe)),
  code: v.optional(whole<Code>(codeFields)),
  tables: v.optional(listOf(whole<NamedTable>({ name: text, source: v.optional(source) }))),
  language: v.optional(language),
  drafts: v.optional(listOf(whole<Draft>({ ...codeFields, isBehind: v.optional(flag) }))),
  keyIsGuessed: v.optional(flag),
  suggested: v.optional(listOf(oneOf(SUGGESTIONS))),
  unfitted: v.optional(
    whole<NonNullable<Scene["unfitted"]>>({
      notes: names,
      settings: v.optional(v.lazy(() => partOf<Settings>(sceneFields as Fields<Settings>))),
    }),
  ),
  streaming: v.optional(flag),
  job: v.optional(oneOf(["batch", "stream"])),
  audit: v.optional(
    partOf<Scene["audit"]>({
      by: names,
      amount: maybeText,
      identities: v.tuple([names, names], "a list of two lists"),
    }),
  ),
  check: v.optional(
    whole<CheckSettings>({
      section: v.optional(oneOf(CHECK_SECTIONS)),
      recipe: v.optional(index),
      open: maybeText,
      join: v.optional(partOf<NonNullable<CheckSettings["join"]>>({ keys: names, rightKeys: names })),
    }),
  ),
  export: v.optional(
    whole<ExportSettings>({
      rows: v.optional(oneOf(["kept", "dropped", "all", "ids"])),
      task: v.optional(oneOf(["deduplicate", "rateAlert", 0, 1])),
      language: v.optional(language),
      form: v.optional(
        everyOf<Exclude<CodeForm, "rateAlert" | "short">>({ snippet: true, job: true, dbt: true, merge: true }),
      ),
      source: v.optional(everyOf<StreamSource>({ file: true, kafka: true })),
    }),
  ),
  view: v.optional(view),
  rows: v.optional(
    whole<Scene["rows"]>({
      filter: text as Schema<RowFilter>,
      grouped: flag,
      search: text,
      query: v.optional(text),
      opensOnRepeats: v.optional(flag),
      showsOutput: v.optional(flag),
      line: v.optional(index),
      finding: v.optional(index),
    }),
  ),
  step: v.optional(whole<Scene["step"]>({ batch: index, rows: v.optional(index) })),
  selectedRow: v.optional(index),
  selectedLine: v.optional(index),
  editing: v.optional(flag),
  quiz: v.optional(whole<NonNullable<Scene["quiz"]>>({ marked: listOf(index), revealed: flag })),
  lesson: v.optional(v.lazy(() => whole<NonNullable<Scene["lesson"]>>({ ...lessonFields, step: index }))),
};

/** The parts that it leaves out get their defaults from `sceneOf`. */
export const scene = partOf<Pick<Scene, "data"> & Partial<Scene>>({ ...sceneFields, data: source });

const textsByLanguage = whole<Exercise["solution"]>({ pyspark: maybeText, sql: maybeText });

const exercise = partOf<Exercise>({
  solution: v.pipe(
    textsByLanguage,
    v.check(({ pyspark, sql }) => Boolean(pyspark || sql), "code under pyspark or sql"),
  ),
  starter: v.optional(textsByLanguage),
  hints: v.optional(listOf(text)),
  mistakes: v.optional(listOf(partOf<NonNullable<Exercise["mistakes"]>[number]>({ code: text, language, says: text }))),
  stream: v.optional(partOf<NonNullable<Exercise["stream"]>>({ batches })),
});

/** Chosen by its shape, so that a fault inside an exercise is told with its place. */
const ask = v.lazy((given): Schema<LessonStep["ask"]> =>
  isRecord(given) && "code" in given
    ? v.object({ code: exercise })
    : v.union(
        [v.literal("survivors"), v.object({ by: names, keys: names })],
        '"survivors", an audit with the lists by and keys, or an exercise under code',
      ),
);

const lessonStep = whole<LessonStep>({
  text,
  set: v.optional(whole<Partial<Scene>>(sceneFields)),
  unset: v.optional(listOf(oneOf((Object.keys(sceneFields) as (keyof Scene)[]).filter((part) => part !== "data")))),
  changes,
  ask: v.optional(ask),
  answer: maybeText,
  showsCode: v.optional(flag),
});

const lessonFields: Fields<Lesson> = {
  id: maybeText,
  fileName: maybeText,
  title: text,
  scene: scene as Schema<Scene>,
  steps: v.pipe(listOf(lessonStep), v.nonEmpty("at least one step")),
};

export const lessonFile = whole<Lesson & { version?: 1 }>({ version: version(LESSON_VERSION), ...lessonFields });

export const isLessonId = (name: string): boolean => /^[a-z0-9-]+$/.test(name);

/** How links and elements name a built-in lesson. */
export const lessonReference = v.object({
  id: v.pipe(text, v.check(isLessonId, "a built-in lesson's")),
  step: index,
});
