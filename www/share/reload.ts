// What Reload brings back of a Scene that may not be in the address. It stays in this tab, and goes with it.
import type { Scene, Source } from "../scene/scene.js";
import { restore } from "./lessons.js";
import { andCodeIn, andValuesIn, asIn, pack, withhold, type Consent } from "./pack.js";
import { mapSources, PASTED, sourcesIn, type PackedSource } from "../scene/packed-sources.js";

const PREFIX = "dedup-playground:pasted:";
/** The lesson that is being written. */
export const DRAFT_KEY = "dedup-playground:draft";
/** Browsers give a tab's storage about this many characters. */
const MOST_PASTED = 5_000_000;

type Stored = PackedSource & { storedAs?: string };

/** The keys of pasted data, which is written once and not with each change of settings. */
const keys = new WeakMap<File, string | undefined>();
const inUse = new Map<string, File[]>();

const pastedIn = ({ name, files }: Source): File | undefined => (name === PASTED ? files?.[0] : undefined);

/** Whether it has pasted data that Reload would lose. */
export function hasUnsavedPaste(scene: Scene): boolean {
  return sourcesIn(scene)
    .map(pastedIn)
    .some((file) => file && keys.has(file) && !keys.get(file));
}

export function hasDraft(): boolean {
  try {
    return DRAFT_KEY in sessionStorage;
  } catch {
    return false;
  }
}

/** Writes the pasted data in `value` to the tab's storage, where it stays for as long as its `user` has it. */
export async function storePastes(user: string, value: unknown): Promise<void> {
  const pasted = sourcesIn(value).flatMap((source) => pastedIn(source) ?? []);
  inUse.set(user, pasted);
  for (const file of pasted) if (!keys.has(file)) keys.set(file, await store(file));
}

/** With the key of each stored paste in place of its rows. */
export function withoutPastes<T>(value: T): T {
  return mapSources(value, (source): Stored => {
    const file = pastedIn(source);
    const storedAs = file && keys.get(file);
    return storedAs ? { ...source, files: undefined, missing: true, storedAs } : source;
  });
}

export function withPastes<T>(value: T): T {
  const read = new Map<string | undefined, File[]>();
  return mapSources(value, ({ storedAs, ...source }: Stored) => {
    const text = storedAs === undefined ? null : sessionStorage.getItem(storedAs);
    if (text === null) return source;
    const files = read.get(storedAs) ?? [new File([text], PASTED)];
    read.set(storedAs, files);
    keys.set(files[0] as File, storedAs);
    return { ...source, missing: undefined, files };
  });
}

/** For a history entry's state: the settings with their values, the code, and the data that has `consent` or was pasted. */
export async function save(scene: Scene, consent: Consent): Promise<unknown> {
  const { fileName: name, step: lessonStep } = scene.lesson ?? {};
  // A lesson's file is asked for as any other file is. Its learner has no file of its tables.
  if (name !== undefined) return { data: { name, missing: true, lessonStep } satisfies PackedSource };
  await storePastes("page", scene);
  return pack(withhold(withoutPastes(scene), andCodeIn(scene, andValuesIn(scene, consent)), { keepsPaths: true }));
}

/** `linked` is the consent that `save` had, but for code, which was never in the address. */
export async function load(saved: unknown): Promise<{ scene: Scene; linked: Consent }> {
  const restored = await restore(saved);
  return { scene: withPastes(restored), linked: asIn({ ...restored, code: undefined, drafts: undefined }) };
}

/** Earlier pastes make room, but for those `inUse`. Undefined if it doesn't fit, or storage is switched off. */
async function store(file: File): Promise<string | undefined> {
  if (file.size > MOST_PASTED) return undefined;
  const [key, text] = [PREFIX + Math.random(), await file.text()];
  const needed = [...inUse.values()].flat().map((file) => keys.get(file));
  const isSpare = (key: string): boolean => key.startsWith(PREFIX) && !needed.includes(key);
  for (const makesRoom of [false, true]) {
    try {
      if (makesRoom) for (const old of Object.keys(sessionStorage).filter(isSpare)) sessionStorage.removeItem(old);
      sessionStorage.setItem(key, text);
      return key;
    } catch {
      continue;
    }
  }
  return undefined;
}
