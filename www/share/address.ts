// Keeps the page's history entry and its Scene in step, so that Reload and Back keep the settings.
//
// Browsers keep, sync and suggest addresses, and even a column's name may be a cell. So the address says nothing about
// a user's table or code: those settings go in the entry's state.
import { example } from "../scene/example.js";
import { askedIn } from "../scene/lesson.js";
import { contentOf, partsChanged, type Scene } from "../scene/scene.js";
import { Store } from "../scene/store.js";
import { sceneFromOpener } from "./handover.js";
import { CONTENTS, fragmentOf, sceneIn } from "./link.js";
import { asIn, builtIn, codeIn, hasEditsWithout, isPrivate, onlyShown, withhold, type Consent } from "./pack.js";
import { hasUnsavedPaste, load, save } from "./reload.js";
import { valuesIn } from "./values.js";

/** Safari allows 100 changes of address in 10 seconds. */
const PAUSE_MS = 120;

interface Entry {
  scene: Scene;
  /** Rows that came in the address may stay in it. No others go in. */
  linked: Consent;
  /** Set once a user's table, code or value was part of it, since names may outlast their table. */
  isPrivate?: boolean;
}

interface State {
  id?: number;
  saved?: unknown;
}

const state = (): State => (history.state as State | null) ?? {};
const here = (): { url: string; saved: unknown } => ({ url: location.href, saved: state().saved });

/** The page's store, opened on what the address says. */
export async function storeAtAddress(): Promise<Store> {
  const { error, ...entry } = await readAddress();
  const store = new Store(entry.scene);
  if (error) store.fail(error);
  new Address(store, entry).listen();
  sceneFromOpener().then(
    (scene) => store.show(scene),
    (error: unknown) => store.fail(error),
  );
  return store;
}

async function readAddress(fallback = example): Promise<Entry & { error?: unknown }> {
  try {
    const { saved } = state();
    if (saved) return { ...(await load(saved)), isPrivate: true };
    const scene = (await sceneIn(location.hash)) ?? example;
    return { scene, linked: asIn(scene) };
  } catch (error) {
    return { scene: fallback, linked: () => false, error };
  }
}

class Address {
  /** The Scenes of this visit's history entries, with their files, for Back and Forward. */
  readonly #entries = new Map<number | undefined, Entry>();
  #place = here();
  #isWriting = false;
  #isReading = false;

  constructor(
    private readonly store: Store,
    private entry: Entry,
  ) {}

  listen(): void {
    this.#remember(this.entry);
    for (const event of ["change", "step"]) this.store.addEventListener(event, () => void this.#write());
    addEventListener("popstate", () => void this.#read());
    addEventListener("beforeunload", (event) => {
      const { scene } = this.store;
      if (hasEditsWithout(scene, this.#consent) || hasUnsavedPaste(scene)) event.preventDefault();
    });
  }

  readonly #consent: Consent = (piece) => builtIn(piece) || this.entry.linked(piece);

  #remember(entry: Entry, place = here(), isNew = false): void {
    const { url, saved } = (this.#place = place);
    const id = (!isNew && state().id) || Math.random();
    history[isNew ? "pushState" : "replaceState"]({ id, saved }, "", url);
    this.#entries.set(id, (this.entry = entry));
  }

  async #read(): Promise<void> {
    if (location.hash === CONTENTS && !state().id) return this.#remember(this.entry, this.#place);
    this.#isReading = true;
    const [{ href }, { id }] = [location, state()];
    const { error, ...entry }: Entry & { error?: unknown } =
      this.#entries.get(id) ?? (await readAddress(this.store.scene));
    if (href !== location.href || id !== state().id) return;
    this.#isReading = false;
    this.#remember(entry);
    this.store.show(entry.scene);
    if (error) this.store.fail(error);
  }

  async #write(): Promise<void> {
    const { scene, isStale, problem, shown } = this.store;
    const before = this.entry;
    // The store copies a Scene as it runs it. That alone leaves the address as it is.
    const isSame = partsChanged(scene, before.scene).length === 0;
    if (this.#isWriting || this.#isReading || isSame || isStale || problem?.attempt || !shown) return;
    this.#isWriting = true;
    const isSameData = contentOf(scene.data) === contentOf(before.scene.data);
    const isOwn =
      scene.lesson?.fileName !== undefined ||
      isPrivate(scene, this.#consent) ||
      ![...valuesIn(scene), ...codeIn(scene)].every(this.#consent);
    const entry = { ...before, scene, isPrivate: (isSameData && before.isPrivate) || isOwn };
    const place = await this.#placeOf(entry, this.#consent)
      .catch(() => this.#placeOf(entry, builtIn))
      .catch(() => ({ url: bare(), saved: undefined }));
    if (this.entry === before && !this.#isReading)
      this.#remember(entry, place, !isSameData && contentOf(before.scene.data) !== undefined);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    this.#isWriting = false;
    return this.#write();
  }

  async #placeOf({ scene, isPrivate }: Entry, consent: Consent): Promise<{ url: string; saved: unknown }> {
    if (isPrivate) return { url: bare() + exerciseFragment(scene), saved: await save(scene, consent) };
    return { url: await fragmentOf(withhold(onlyShown(scene), consent)), saved: undefined };
  }
}

const bare = (): string => location.pathname + location.search;

/** A built-in exercise can be bookmarked while it is being answered. The answer is not in the address. */
function exerciseFragment(scene: Scene): string {
  const { id, step = 0 } = scene.lesson ?? {};
  return id && askedIn(scene).exercise ? `#lesson=${id}&step=${step + 1}` : "";
}
