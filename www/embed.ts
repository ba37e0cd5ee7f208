// Defines <dedup-playground>. Every page with one loads this file, so all else waits until one nears the viewport.
import type { Mount } from "./embed/mount.js";
import type { DedupEvents, Settings } from "./embed/types.js";
import type { Scene } from "./scene/scene.js";

export type { DedupEvents, Scene, Settings };

const SETTINGS = [
  "lesson",
  "src",
  "csv",
  "processed",
  "recipe",
  "code",
  "language",
  "scene",
  "view",
  "step",
  "theme",
  "controls",
  "site",
] as const;
const NEAR = "400px";

/** A bundler renames this file, and leaves the site behind. */
const site = /^(.*\/)embed\.js([?#].*)?$/.exec(import.meta.url)?.[1];

// A server that renders the host page may import this file too.
const Base = (globalThis.HTMLElement ?? Object) as new () => HTMLElement & Settings;

export class DedupPlayground extends Base {
  static readonly observedAttributes = SETTINGS;

  readonly #settings: Record<string, unknown> = {};
  readonly #root = this.attachShadow({ mode: "open" });
  readonly #nearness = new IntersectionObserver(
    (entries) => {
      // Failures are told by `dedup-error`.
      if (entries.some(({ isIntersecting }) => isIntersecting)) this.load().catch(() => {});
    },
    { rootMargin: NEAR },
  );
  #mounting?: Promise<Mount>;
  #mount?: Mount;

  static {
    for (const name of SETTINGS)
      Object.defineProperty(this.prototype, name, {
        get(this: DedupPlayground) {
          return this.#settings[name];
        },
        set(this: DedupPlayground, value: unknown) {
          if (this.#settings[name] === (value ?? undefined)) return;
          this.#settings[name] = value ?? undefined;
          this.#mount?.change(name);
        },
      });
  }

  constructor() {
    super();
    const styles = new CSSStyleSheet();
    // The slot holds room, so that the page jumps less and the elements further down stay out of reach.
    styles.replaceSync(
      ":host{display:block}:host([hidden]){display:none}slot{display:block;min-height:320px}p+slot{min-height:0}",
    );
    this.#root.adoptedStyleSheets = [styles];
    this.#root.append(document.createElement("slot"));
  }

  /** What it shows now, with the reader's changes. */
  get currentScene(): Scene | undefined {
    return this.#mount?.scene;
  }

  /** Loads now, wherever it is on the page. Resolves once the result is drawn. */
  async load(): Promise<void> {
    await this.#drawn();
  }

  /** Goes back to what the attributes say. */
  async reset(): Promise<void> {
    this.#mount?.change("scene");
    await this.#drawn();
  }

  /** A link to the full playground, in the current state. It holds the page's rows, but never a reader's. */
  async link(): Promise<string> {
    return (await this.#drawn()).link();
  }

  /** The current figure, as an SVG file. */
  async figure(): Promise<Blob> {
    return (await this.#drawn()).figure();
  }

  attributeChangedCallback(name: string, _: string | null, value: string | null): void {
    // A property that was set before the element was defined comes after its attributes.
    if (!Object.hasOwn(this, name)) Reflect.set(this, name, value);
  }

  connectedCallback(): void {
    for (const name of SETTINGS.filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name];
      Reflect.set(this, name, value);
    }
    this.#nearness.observe(this);
  }

  disconnectedCallback(): void {
    this.#nearness.disconnect();
    // An element that is only being moved keeps its state.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#mount?.close();
      this.#mount = this.#mounting = undefined;
    });
  }

  /** Code takes another build of the engine, so that must be known before one is fetched. A link or a lesson hides it. */
  get #mayHaveCode(): boolean {
    const { code, lesson, scene } = this;
    const isInScene = typeof scene === "string" ? /"code"|^[^{]*#/.test(scene) : scene?.code;
    return Boolean(code ?? lesson ?? (isInScene || this.querySelector('pre, script[type="application/json"]')));
  }

  async #drawn(): Promise<Mount> {
    this.#nearness.disconnect();
    // The engine starts while the views' code loads. If it fails, the first call to it says so.
    if (!this.#mounting && !this.#mayHaveCode)
      import("./engine/handle.js").then(({ warmUp }) => warmUp()).catch(() => {});
    const mounting: Promise<Mount> = (this.#mounting ??= import("./embed/mount.js").then(
      ({ Mount }) => {
        if (this.isConnected && this.#mounting === mounting) return (this.#mount = new Mount(this, this.#root, site));
        if (this.#mounting === mounting) this.#mounting = undefined;
        throw Object.assign(new Error("The element is not in the page."), { code: "closed" });
      },
      (error: unknown) => {
        this.#mounting = undefined;
        const detail = { code: "unavailable", message: `The playground could not be loaded: ${String(error)}` };
        this.dispatchEvent(new CustomEvent("dedup-error", { detail, bubbles: true, composed: true }));
        throw Object.assign(new Error(detail.message), detail);
      },
    ));
    const mount = await mounting;
    await mount.drawn();
    return mount;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "dedup-playground": DedupPlayground;
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface GlobalEventHandlersEventMap extends DedupEvents {}
}

// Each snippet on a page brings a script tag, perhaps for another copy of this file.
if (globalThis.customElements && !customElements.get("dedup-playground"))
  customElements.define("dedup-playground", DedupPlayground);
