// Keeps the page's address and its Scene in step, so that Reload and Back keep the settings.
import { example } from "../scene/example.js";
import { partsChanged, type Scene } from "../scene/scene.js";
import { Store } from "../scene/store.js";
import { sceneFromOpener } from "./handover.js";
import { fragmentOf, sceneIn } from "./link.js";
import { asIn, builtIn, hasEditsWithout, withhold, type Consent } from "./pack.js";
import { contentOf } from "./sources.js";

/** Safari allows 100 changes of address in 10 seconds. */
const PAUSE_MS = 120;

interface Entry {
  scene: Scene;
  /** Rows that came in the address may stay in it. No others go in. */
  linked: Consent;
}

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
    const scene = (await sceneIn(location.hash)) ?? example;
    return { scene, linked: asIn(scene) };
  } catch (error) {
    return { scene: fallback, linked: () => false, error };
  }
}

class Address {
  /** The Scenes of this visit's history entries, with their files, for Back and Forward. */
  readonly #entries = new Map<unknown, Entry>();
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
    addEventListener(
      "beforeunload",
      (event) => hasEditsWithout(this.store.scene, this.#consent) && event.preventDefault(),
    );
  }

  readonly #consent: Consent = (piece) => builtIn(piece) || this.entry.linked(piece);

  #remember(entry: Entry, fragment = location.href, isNew = false): void {
    const id = !isNew && this.#entries.has(history.state) ? (history.state as number) : Math.random();
    history[isNew ? "pushState" : "replaceState"](id, "", fragment);
    this.#entries.set(id, (this.entry = entry));
  }

  async #read(): Promise<void> {
    this.#isReading = true;
    const { href } = location;
    const { error, ...entry }: Entry & { error?: unknown } =
      this.#entries.get(history.state) ?? (await readAddress(this.store.scene));
    if (href !== location.href) return;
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
    const fragment = await fragmentOf(withhold(scene, this.#consent))
      .catch(() => fragmentOf(withhold(scene, builtIn)))
      .catch(() => "#");
    if (this.entry === before && !this.#isReading) {
      const hadRows = contentOf(before.scene.data) !== undefined;
      this.#remember({ ...before, scene }, fragment, hadRows && contentOf(scene.data) !== contentOf(before.scene.data));
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    this.#isWriting = false;
    return this.#write();
  }
}
