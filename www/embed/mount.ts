// The working part of a <dedup-playground>: a playground, its store, and the events that the host page hears.
import { preferSmallEngine } from "../engine/handle.js";
import { DedupError } from "../engine/index.js";
import { Playground } from "../playground.js";
import { askedBy, askedIn } from "../scene/lesson.js";
import type { Scene } from "../scene/scene.js";
import { isLessonId } from "../scene/schema.js";
import { asDedupError } from "../scene/errors.js";
import type { Shown } from "../scene/outcomes.js";
import { Store } from "../scene/store.js";
import { openWith } from "../share/handover.js";
import { fragmentOf } from "../share/link.js";
import {
  andCodeIn,
  andValuesIn,
  asIn,
  builtIn,
  bytesIn,
  isPrivate,
  nameless,
  onlyShown,
  withhold,
  type Consent,
} from "../share/pack.js";
import { fullPage } from "../share/site.js";
import { defaultControls, parseControls, type Control } from "../frame/regions.js";
import { colourScheme, keepKeys, onThemeChange } from "./host.js";
import { lessonOf, position, sceneFor } from "./scene.js";
import type { DedupEvents, Settings } from "./types.js";

/** The author's rows go in the link up to this size. More are handed over when it is clicked. */
const LINKED_BYTES = 100_000;

export class Mount {
  readonly #fallback: Element;
  readonly #message = Object.assign(document.createElement("p"), { role: "alert" });
  readonly #closing = new AbortController();
  readonly #changed = new Set<keyof Settings>();
  #playground?: Playground;
  /** The rows that the page's author published. */
  #published: Consent = builtIn;
  /** Changes of settings are applied one after the other. */
  #applying: Promise<void> = Promise.resolve();
  #failure?: DedupError;
  #told: { scene?: Scene; error?: DedupError } = {};

  constructor(
    private readonly element: HTMLElement & Settings,
    private readonly root: ShadowRoot,
    private readonly defaultSite?: string,
  ) {
    this.#fallback = root.firstElementChild as Element;
    keepKeys(root, this.#closing.signal);
    onThemeChange(() => this.#applyTheme(), this.#closing.signal);
    this.change("scene");
  }

  get scene(): Scene | undefined {
    return this.#playground?.scene;
  }

  /** An error in a learner's answer is no failure of the element. */
  get #isExercise(): boolean {
    return this.scene !== undefined && askedIn(this.scene).exercise !== undefined;
  }

  get #site(): string | undefined {
    const site = this.element.site ?? this.defaultSite;
    const url = site ? new URL(site, document.baseURI) : undefined;
    return url?.protocol.startsWith("http") ? url.href : undefined;
  }

  /** A bundler leaves the built-in lessons behind, so then they come from `site`. */
  get #lesson(): string | undefined {
    const lesson = lessonOf(this.element);
    if (lesson === undefined || this.defaultSite || !isLessonId(lesson)) return lesson;
    if (!this.#site)
      throw new DedupError("unavailable", "Set site to the address of a playground that has the lessons.");
    return new URL(`lessons/${lesson}.json`, this.#site).href;
  }

  change(name: keyof Settings): void {
    this.#changed.add(name);
    this.#applying = this.#applying.then(() => this.#apply()).catch((error: unknown) => this.#fail(error));
  }

  /** Rejects if there is no result to draw. */
  async drawn(): Promise<void> {
    for (let applied; applied !== this.#applying;) {
      await (applied = this.#applying);
      await this.#reveal(this.#playground);
    }
    const { problem, shown } = this.#playground?.store ?? {};
    const failure = shown?.results.length ? undefined : shown?.outcomes[0]?.error;
    const error = this.#failure ?? problem?.error ?? (this.#isExercise ? undefined : (shown?.ran?.error ?? failure));
    if (error || !shown) throw error ?? new DedupError("closed", "The element was stopped before it had a result.");
  }

  async link(): Promise<string> {
    if (!this.#site) throw new DedupError("unavailable", "Set site to the address of the full playground.");
    return this.#site + (await fragmentOf(this.#linked(onlyShown(this.scene as Scene))));
  }

  figure(): Promise<Blob> {
    return (this.#playground as Playground).figure();
  }

  close(): void {
    this.#closing.abort();
    this.#show(this.#fallback);
  }

  async #apply(): Promise<void> {
    const changed = [...this.#changed];
    this.#changed.clear();
    if (changed.length === 0) return;
    const controls = this.element.controls === undefined ? undefined : parseControls(this.element.controls);
    const moves = changed.filter((name) => !["theme", "controls", "site"].includes(name));
    const inPlace = lessonOf(this.element) === undefined ? ["view", "step"] : ["view"];
    const store = this.#playground?.store;
    if (!store || moves.some((name) => !inPlace.includes(name))) await this.#open(controls);
    else if (moves.length > 0)
      store.update(position(Object.fromEntries(moves.map((name) => [name, this.element[name]])), store.scene));
    if (!this.#playground) return;
    this.#playground.controls = controls ?? defaultControls(this.#playground.scene);
    this.#applyTheme();
    void this.#updateLink();
  }

  async #open(controls?: Control[]): Promise<void> {
    if (!this.defaultSite) fullPage.url = this.#site ?? fullPage.url;
    const scene = await sceneFor(this.element, this.#lesson);
    if (this.#closing.signal.aborted) return;
    if (scene.code || scene.lesson?.steps.some((step) => step.set?.code ?? askedBy(step).exercise)) preferSmallEngine();
    const authors = asIn(scene);
    this.#published = (piece) => builtIn(piece) || authors(piece);
    this.#failure = undefined;
    this.#told = { scene };
    const playground = Object.assign(new Playground(), { controls: controls ?? defaultControls(scene) });
    const store = (playground.store = new Store(scene));
    // A listing stays readable while the engine loads.
    const waits = scene.code && this.#fallback.isConnected && this.element.querySelector("pre");
    if (waits) playground.style.cssText = "height:0;overflow:hidden;visibility:hidden";
    this.#show(playground, ...(waits ? [this.#fallback] : []));
    this.#playground = playground;
    if (waits) void this.#reveal(playground);
    for (const event of ["change", "step"]) store.addEventListener(event, () => this.#tellChange(playground));
    store.addEventListener("shown", () => void this.#tellResult(playground, store.shown as Shown));
  }

  /** Once it is drawn, it takes the place of the listing. If it has nothing to show, its error stands above that. */
  async #reveal(playground?: Playground): Promise<void> {
    await playground?.drawn();
    if (!playground || playground !== this.#playground) return;
    for (const property of ["height", "overflow", "visibility"]) playground.style.removeProperty(property);
    if (playground.store.shown) this.#fallback.remove();
  }

  #show(...content: Element[]): void {
    const before = this.#playground;
    this.#playground = undefined;
    this.root.replaceChildren(...content);
    before?.store.close();
  }

  #fail(error: unknown): void {
    if (this.#closing.signal.aborted) return;
    this.#failure = asDedupError(error);
    this.#message.textContent = `This example can't be shown. ${this.#failure.message}`;
    this.#show(this.#message, this.#fallback);
    this.#tellError(this.#failure);
  }

  #applyTheme(): void {
    this.#playground?.style.setProperty("color-scheme", colourScheme(this.element.theme));
  }

  #linked(scene: Scene): Scene {
    if (isPrivate(scene, this.#published)) return nameless(scene);
    const published = withhold(scene, this.#published);
    return bytesIn(published) > LINKED_BYTES
      ? withhold(published, andCodeIn(published, andValuesIn(published, builtIn)))
      : published;
  }

  async #updateLink(): Promise<void> {
    const [playground, scene] = [this.#playground, this.scene];
    if (!playground?.controls.includes("links") || !scene) return;
    const href = await this.link().catch(() => undefined);
    if (scene !== this.scene) return;
    const open = (event: Event): void => {
      const shown = onlyShown(scene);
      if (href && this.#linked(shown) !== shown && openWith(href, shown)) event.preventDefault();
    };
    playground.fullPage = href === undefined ? undefined : { href, open };
  }

  #tellChange(playground: Playground): void {
    if (playground !== this.#playground) return;
    const { scene, problem, isStale } = playground.store;
    if (problem && problem.error !== this.#told.error) this.#tellError((this.#told.error = problem.error));
    if (isStale || scene === this.#told.scene) return;
    this.#told.scene = scene;
    this.#tell("dedup-change", { scene });
    void this.#updateLink();
  }

  async #tellResult(playground: Playground, shown: Shown): Promise<void> {
    await this.#reveal(playground);
    if (playground !== this.#playground || shown !== playground.store.shown) return;
    for (const outcome of [shown.ran, ...shown.outcomes])
      if (outcome?.error && !this.#isExercise) this.#tellError(outcome.error);
    const results = shown.results.map(({ recipe, summary }) => ({ recipe, summary }));
    if (results[0] && !shown.ran?.error) this.#tell("dedup-result", { summary: results[0].summary, results });
  }

  #tellError({ code, message }: DedupError): void {
    this.#tell("dedup-error", { code, message });
  }

  #tell<Name extends keyof DedupEvents>(name: Name, detail: DedupEvents[Name]["detail"]): void {
    this.element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
  }
}
