// What Reload brings back of a Scene that may not be in the address. It stays in this tab, and goes with it.
import type { Scene, Source } from "../scene/scene.js";
import { restore } from "./lessons.js";
import { andCodeIn, andValuesIn, asIn, pack, withhold, type Consent } from "./pack.js";
import { mapSources, PASTED, sourcesIn, type PackedSource } from "../scene/packed-sources.js";

const PREFIX = "dedup-playground:pasted:";
/** Browsers give a tab's storage about this many characters. */
const MOST_PASTED = 5_000_000;

type Stored = PackedSource & { storedAs?: string };

/** The keys of pasted data, which is written once and not with each change of settings. */
const keys = new WeakMap<File, string | undefined>();

const pastedIn = ({ name, files }: Source): File | undefined => (name === PASTED ? files?.[0] : undefined);

/** Whether it has pasted data that Reload would lose. */
export function hasUnsavedPaste(scene: Scene): boolean {
  return sourcesIn(scene)
    .map(pastedIn)
    .some((file) => file && keys.has(file) && !keys.get(file));
}

/** For a history entry's state: the settings with their values, the code, and the data that has `consent` or was pasted. */
export async function save(scene: Scene, consent: Consent): Promise<unknown> {
  const pasted = sourcesIn(scene).flatMap((source) => pastedIn(source) ?? []);
  for (const file of pasted) if (!keys.has(file)) keys.set(file, await store(file, pasted));
  const marked = mapSources(scene, (source): Stored => {
    const file = pastedIn(source);
    const storedAs = file && keys.get(file);
    return storedAs ? { ...source, files: undefined, missing: true, storedAs } : source;
  });
  return pack(withhold(marked, andCodeIn(scene, andValuesIn(scene, consent)), { keepsPaths: true }));
}

/** `linked` is the consent that `save` had, but for code, which was never in the address. */
export async function load(saved: unknown): Promise<{ scene: Scene; linked: Consent }> {
  const restored = await restore(saved);
  const scene = mapSources(restored, ({ storedAs, ...source }: Stored) => {
    const text = storedAs === undefined ? null : sessionStorage.getItem(storedAs);
    if (text === null) return source;
    const file = new File([text], PASTED);
    keys.set(file, storedAs);
    return { ...source, missing: undefined, files: [file] };
  });
  return { scene, linked: asIn({ ...restored, code: undefined, drafts: undefined }) };
}

/** Earlier pastes make room, but for those `inUse`. Undefined if it doesn't fit, or storage is switched off. */
async function store(file: File, inUse: File[]): Promise<string | undefined> {
  if (file.size > MOST_PASTED) return undefined;
  const [key, text] = [PREFIX + Math.random(), await file.text()];
  const isSpare = (key: string): boolean => key.startsWith(PREFIX) && !inUse.some((file) => keys.get(file) === key);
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
