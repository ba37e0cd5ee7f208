import { LitElement, unsafeCSS, type CSSResult } from "lit";
import { property } from "lit/decorators.js";
import type { Scene } from "../scene/scene.js";
import type { Store } from "../scene/store.js";

export const sheet = (css: string): CSSResult => unsafeCSS(css);

/**
 * A piece of the playground that draws its store, again on each change.
 *
 * Parts have no shadow root of their own. They share the playground's, so labels, ids and base styles reach across.
 * Set inline styles with `.style=`, which a content security policy allows, and never with `style=`.
 */
export abstract class Part extends LitElement {
  /** Added to the shared root when the part first appears. */
  static css?: CSSResult;

  @property({ attribute: false }) store!: Store;
  protected events = ["change"];
  #listening?: AbortController;

  get scene(): Scene {
    return this.store.scene;
  }

  /** Only a part with `styles` is a root, as the playground is. */
  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    return (this.constructor as typeof Part).styles ? super.createRenderRoot() : this;
  }

  override connectedCallback(): void {
    // Before the controllers connect, since they may measure the part.
    const root = this.getRootNode() as ShadowRoot;
    const styles = (this.constructor as typeof Part).css?.styleSheet;
    if (styles && !root.adoptedStyleSheets.includes(styles))
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];
    super.connectedCallback();
    this.requestUpdate("store", undefined);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
  }

  protected override update(changed: Map<PropertyKey, unknown>): void {
    if (changed.has("store")) {
      this.#listening?.abort();
      const { signal } = (this.#listening = new AbortController());
      for (const event of this.events) this.store.addEventListener(event, () => this.requestUpdate(), { signal });
    }
    super.update(changed);
  }
}
