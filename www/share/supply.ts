// Gives a link that came without rows the files that it asks for.
import type { ReadOptions } from "../engine/index.js";
import { openFiles, showWithFiles } from "./opening.js";
import { itemsIn, sizesOf, sourceOf, type Picked } from "./picked.js";
import { contentOf, sourceAt, type Scene, type Source } from "../scene/scene.js";
import type { Problem, Store } from "../scene/store.js";
import { mapSources, PASTED, sourcesIn, WANTED, type PackedSource } from "../scene/packed-sources.js";

/** Files that came together and whose names don't say which is which. */
export const unsorted = new WeakMap<
  Problem,
  { files: File[]; given: Map<PackedSource, File[]>; asked: PackedSource; choices: Picked[] }
>();

const supplied = new WeakSet<Source>();

/** The Sources whose files a link asks for, while they keep its Scene from opening. */
export function wantedSources({ problem }: Store): PackedSource[] {
  const { scene, source } = problem?.attempt ?? {};
  const failed = scene && source !== undefined ? sourceAt(scene, source) : undefined;
  const isWaiting = failed && contentOf(failed) === undefined;
  return isWaiting ? [...new Set([failed, ...sourcesIn(scene).filter(({ missing }) => missing)])] : [];
}

/** Files that the user opened, dropped or pasted: those that a link asked for, or else new data. */
export function receiveFiles(store: Store, files: File[]): void {
  const claim = (): boolean => {
    const isWaiting = wantedSources(store).length > 0;
    if (isWaiting) supply(store, files);
    return isWaiting;
  };
  // If the file that a link got can't be opened, its settings wait for the next.
  const failed = store.problem?.attempt?.scene;
  void openFiles(store, files, claim, failed && supplied.has(failed.data) ? failed : undefined);
}

/** Opens the Scene that waited. Each file or folder goes to the Source of its name, and the rest to the one that is left. */
export function supply(store: Store, files: File[], given = new Map<PackedSource, File[]>()): void {
  const problem = store.problem as Problem;
  const wanted = wantedSources(store).filter((source) => !given.has(source));
  const items = itemsIn(files);
  const isFree = ({ files }: Picked): boolean => ![...given.values()].some((own) => own.includes(files[0] as File));
  for (const source of wanted) {
    const own = items.filter((item) => item.name === source.name && isFree(item));
    if (own.length > 0) given.set(source, filesIn(own));
  }
  const waiting = problem.attempt?.scene as Scene;
  const open = new Set(sourcesIn(waiting).flatMap(({ files = [] }) => itemsIn(files).map(({ name }) => name)));
  const rest = items.filter((item) => isFree(item) && (item.name === PASTED || !open.has(item.name)));
  const [next, ...others] = wanted.filter((source) => !given.has(source));
  if (next && rest.length > 1 && others.length > 0 && next.name !== sourceOf(filesIn(rest)).name) {
    unsorted.set(problem, { files, given, asked: next, choices: rest });
    store.dispatchEvent(new Event("change"));
    return;
  }
  // Files beyond those that it asked for are more parts of its data.
  const taker = next ?? wanted[0];
  if (taker && rest.length > 0) given.set(taker, [...(given.get(taker) ?? []), ...filesIn(rest)]);

  const scene = mapSources(waiting, (source) =>
    given.has(source) ? filled(source, given.get(source) as File[]) : source,
  );
  const hadEdits = [...given.keys()].some(({ changes }) => changes?.some(({ kind }) => kind !== "fault"));
  const unfitted = hadEdits
    ? { notes: ["The link's edits were left out, since they were made to the rows of another file."] }
    : scene.unfitted;
  // A recipe file is run as it is written, or not at all.
  const fit = given.has(waiting.data) && !(waiting.data.name === WANTED.name && waiting.recipes.length > 0);
  if (given.has(waiting.data)) supplied.add(scene.data);
  store.show({ ...scene, unfitted }, { fit });
}

/** Files take the place of the table of their name, which has changed on disk. Its reading options stay too. */
export function reopen(store: Store, scene: Scene, files: File[]): void {
  const { name } = sourceOf(files);
  const next = mapSources(scene, (source) => (source.files && source.name === name ? filled(source, files) : source));
  if (next === scene) receiveFiles(store, files);
  else showWithFiles(store, { ...next, selectedRow: undefined });
}

const filesIn = (items: Picked[]): File[] => items.flatMap(({ files }) => files);

function filled(wanted: PackedSource, files: File[]): Source {
  const source = sourceOf(files);
  const faults = wanted.changes?.filter(({ kind }) => kind === "fault");
  return { ...source, read: readingFor(source.files, wanted), changes: faults?.length ? faults : undefined };
}

/** Reading options belong to a file, which may have been renamed. A link without `sizes` states them for any file. */
function readingFor(files: File[], { read, sizes }: PackedSource): ReadOptions | undefined {
  return !sizes || sizes.join() === sizesOf(files).join() ? read : undefined;
}
