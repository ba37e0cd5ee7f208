// A Scene as plain JSON, and back. This is the one place that decides which of a user's data leaves the page.
import { DedupError } from "../engine/error.js";
import type { Change } from "../engine/index.js";
import { ALL_INPUT, type Code } from "../scene/code.js";
import { askedIn, sceneAt, type Lesson } from "../scene/lesson.js";
import { example } from "../scene/example.js";
import { contentOf, sceneOf, withoutUnused, type Scene, type Source } from "../scene/scene.js";
import * as schema from "../scene/schema.js";
import { fetchOk, filesInUse } from "../scene/sources.js";
import { mapSources, sourcesIn, WANTED, type PackedSource } from "../scene/packed-sources.js";
import { isLoose, sizesOf } from "./picked.js";
import { withoutRepeats, withRepeats } from "./repeats.js";
import { fromBase64, LARGEST_JSON, toBase64, tooLarge } from "./token.js";
import { valuesIn, withoutValues } from "./values.js";

const MOST_RECIPES = 26;
const WITHOUT_VALUES: Change["kind"][] = ["add", "delete", "move"];

type Part = NonNullable<PackedSource["parts"]>[number];
export type Packed = Partial<Scene> & { data: PackedSource };

/** Whether a piece of data may go in: a table's content, an edit, a lesson, code, or a value in a setting. */
export type Consent = (piece: unknown) => boolean;

export const everything: Consent = () => true;

function piecesOf(scene: Scene): Set<unknown> {
  const pieces = new Set();
  withhold(scene, (piece) => Boolean(pieces.add(piece)));
  return pieces;
}

/** Consent for the data that this Scene holds, wherever it turns up again. */
export function asIn(scene: Scene): Consent {
  const pieces = piecesOf(scene);
  return (piece) => pieces.has(piece);
}

/** The same consent, and also for the values in this Scene's expressions. */
export function andValuesIn(scene: Scene, consent: Consent): Consent {
  const values: Set<unknown> = valuesIn(scene);
  return (piece) => values.has(piece) || consent(piece);
}

/** Code may hold rows, paths and secrets, and so may its arguments. */
const pieceOf = (code: Code): string => JSON.stringify([code.text, code.arguments]);

export const codeIn = ({ code, drafts = [] }: Scene): string[] => [...(code ? [code] : []), ...drafts].map(pieceOf);

/** The same consent, and also for this Scene's code. */
export function andCodeIn(scene: Scene, consent: Consent): Consent {
  const pieces: unknown[] = codeIn(scene);
  return (piece) => pieces.includes(piece) || consent(piece);
}

const builtInPieces = piecesOf(example);

/** The data that comes with the playground: the example's, and that of the built-in lessons seen so far. */
export const builtIn: Consent = (piece) => builtInPieces.has(piece);

function noteBuiltIn(lesson: Lesson): void {
  const scenes = [lesson.scene, ...lesson.steps.map((_, step) => sceneAt(lesson, step))];
  for (const scene of scenes) for (const piece of piecesOf({ ...scene, lesson: undefined })) builtInPieces.add(piece);
}

/** The Scene without the data that lacks consent. Only what stays in this tab `keepsPaths`. */
export function withhold(scene: Scene, consent: Consent, { keepsPaths = false } = {}): Scene {
  const { code, drafts, check, lesson } = scene;
  if (lesson?.id) noteBuiltIn(lesson);
  let rest = withoutValues(scene, consent);
  if (drafts?.some((draft) => !consent(pieceOf(draft)))) rest = { ...rest, drafts: undefined };
  const isExercise = lesson && askedIn(scene).exercise && (lesson.id || consent(lesson.steps));
  const withholdsCode = code && !consent(pieceOf(code));
  // Without its answer, an exercise is as it starts.
  if (withholdsCode && isExercise) rest = withoutValues(sceneAt(lesson, lesson.step), consent);
  else if (withholdsCode)
    rest = {
      ...rest,
      code: undefined,
      tables: undefined,
      selectedLine: undefined,
      rows: { ...rest.rows, ...ALL_INPUT },
    };
  const { rows } = rest;
  if (lesson && !lesson.id && !consent(lesson.steps)) rest = { ...rest, lesson: undefined };
  const sought = rows.search + (rows.query ?? "");
  if (sought !== "" && !consent(sought)) rest = { ...rest, rows: { ...rows, search: "", query: undefined } };
  // A period is named by the values of its cells.
  if (check?.section === "rate" && check.open !== undefined && !consent(check.open))
    rest = { ...rest, check: { ...check, open: undefined } };
  return mapSources(rest, (source) => {
    const { files } = source;
    const { name, read } = keepsPaths ? source : withoutPaths(source);
    const changes = changesIn(source, consent);
    if (isWithheld(source, consent))
      return { name, read, changes, missing: true, sizes: read && files && sizesOf(files) };
    return changes === source.changes ? source : { ...source, changes };
  });
}

/** A path may hold a partition's value, which is a cell. So the reading options that name one are left out. */
function withoutPaths({ name, read }: Source): Source {
  const files = Object.entries(read?.files ?? {}).filter(([name]) => isLoose({ name }));
  return {
    name: name.replace(/=.*(\/|\.zip)$/s, "=…$1"),
    read: read && { ...read, path: undefined, files: files.length > 0 ? Object.fromEntries(files) : undefined },
  };
}

function isWithheld(source: Source, consent: Consent): boolean {
  const content = contentOf(source);
  return content !== undefined && !consent(content);
}

/** Whether it has a table that lacks consent. The names in its settings may then be that table's, or its cells. */
export function isPrivate(scene: Scene, consent: Consent): boolean {
  if (scene.lesson?.id) noteBuiltIn(scene.lesson);
  return sourcesIn(scene).some((source) => isWithheld(source, consent));
}

/** A Scene that only asks for a file, for a URL that the user has not been shown. */
export const nameless = ({ view }: Scene): Scene => sceneOf({ data: WANTED, view });

/** The Scene without the files, and the names from them, that it holds on to but doesn't show, or only checks. */
export function onlyShown(scene: Scene): Scene {
  if (scene.lesson?.id) noteBuiltIn(scene.lesson);
  const rest = withoutUnused(scene, (source) => !builtIn(contentOf(source)));
  const tables = rest.code && rest.tables;
  const hasMore = rest.unfitted || rest.drafts || rest.output || tables !== rest.tables;
  return hasMore ? { ...rest, unfitted: undefined, drafts: undefined, output: undefined, tables } : rest;
}

/** Whether `withhold` would leave out an edit, which the user has no file of. */
export function hasEditsWithout(scene: Scene, consent: Consent): boolean {
  if (scene.lesson?.id) noteBuiltIn(scene.lesson);
  return sourcesIn(scene).some((source) => changesIn(source, consent) !== source.changes);
}

/** An edit counts on the rows and on the edits before it. Where one of those is left out, only the faults stay. */
function changesIn(source: Source, consent: Consent): Change[] | undefined {
  const { changes } = source;
  const hasRows = !isWithheld(source, consent);
  const stays = (change: Change): boolean =>
    change.kind === "fault" || (hasRows && (WITHOUT_VALUES.includes(change.kind) || consent(JSON.stringify(change))));
  const first = changes?.findIndex((change) => !stays(change)) ?? -1;
  return first < 0 ? changes : changes?.filter(({ kind }, at) => at < first || kind === "fault");
}

/** For `postMessage` and the element's `scene` property, which take files as they are. */
export async function packWithFiles(scene: Scene): Promise<Packed> {
  const { id, step } = scene.lesson ?? {};
  return mapEachSource(
    id ? { ...scene, lesson: { id, step } as Scene["lesson"] } : scene,
    async ({ files, url, ...source }) => {
      const fetched = url === undefined ? undefined : [await fetchFile(url, source.name)];
      return { ...source, parts: files ?? fetched ?? source.parts };
    },
  );
}

export async function pack(scene: Scene): Promise<Packed> {
  if (bytesIn(scene) > LARGEST_JSON) throw tooLarge();
  const packed = await packFiles(await packWithFiles(scene));
  if (!packed.lesson?.steps) return packed;
  // The lesson comes first and holds the rows, since an element's attributes may replace the Scene's own data.
  const [lesson, rest] = withoutRepeats([
    { ...packed.lesson, fileName: undefined },
    { ...packed, lesson: undefined },
  ] as const);
  return { ...rest, lesson };
}

/** Turns the files that `packWithFiles` left into text, reading each once. */
export function packFiles<T>(value: T): Promise<T> {
  const read = memoized((files: File[]) => Promise.all(filesInUse(files).map(packFile)));
  return mapEachSource(value, async (source) => ({
    ...source,
    parts: source.parts && (await read(source.parts as File[])),
  }));
}

/** A table counts once, however many steps of a lesson use it. */
export function bytesIn(value: unknown): number {
  const contents = new Set(sourcesIn(value).map(({ files, text }) => files ?? text ?? ""));
  const sizes = [...contents].flatMap((content) =>
    typeof content === "string" ? content.length : sizesOf(filesInUse(content)),
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

export async function fetchFile(url: string, name: string): Promise<File> {
  return new File([await (await fetchOk(url)).blob()], name);
}

async function packFile(file: File): Promise<{ name: string; text?: string; base64?: string }> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  // Text deflates far better than its base64.
  return text.includes("\ufffd") ? { name: file.name, base64: toBase64(bytes) } : { name: file.name, text };
}

async function mapEachSource<T>(value: T, change: (source: PackedSource) => Promise<PackedSource>): Promise<T> {
  const changed = new Map<Source, PackedSource>();
  for (const source of sourcesIn(value)) changed.set(source, await change(source));
  return mapSources(value, (source) => changed.get(source) ?? source);
}

/** Checks JSON from outside. With `mayFetch` off, a Source that names a URL is refused. */
export function unpack(json: unknown, { mayFetch = false } = {}): Scene {
  schema.check(schema.scene, json, "scene");
  const scene = sceneOf(json);
  if (scene.recipes.length > MOST_RECIPES) refuse(`scene.recipes must be at most ${MOST_RECIPES}.`);
  const filesOf = memoized((parts: Part[]) => parts.map(unpackFile));
  return mapSources(withRepeats(scene), (packed) => {
    schema.check(schema.source, packed, packed.name);
    const { parts, ...source } = packed;
    if (source.url !== undefined && !mayFetch) refuse("A link may not load data from a URL.");
    return parts ? { ...source, files: filesOf(parts) } : source;
  });
}

function memoized<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => known.get(key) ?? (known.set(key, make(key)).get(key) as Value);
}

function refuse(message: string): never {
  throw new DedupError("invalid-scene", message);
}

function unpackFile(part: Part): File {
  if (part instanceof File) return part;
  return new File([part.text ?? fromBase64(part.base64 ?? "")], part.name);
}
