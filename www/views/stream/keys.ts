import type { LitElement, ReactiveController } from "lit";

/** They have their own use for every key. */
const TAKES_KEYS =
  "dialog, select, textarea, [contenteditable], [role=grid], input:not([type=checkbox], .transport > *)";
/** Space presses these. The open tab has nothing left to do. */
const TAKES_SPACE = "button:not(nav > [aria-current]), summary, [type=checkbox]";

/** Keys that work anywhere in the Stream view, and on the full page wherever they have no other use. */
export class StreamKeys implements ReactiveController {
  constructor(
    private readonly host: LitElement,
    /** By key, with letters in lower case. */
    private readonly actions: Record<string, (event: KeyboardEvent) => void>,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    document.addEventListener("keydown", this.#onKey, true);
  }

  hostDisconnected(): void {
    document.removeEventListener("keydown", this.#onKey, true);
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    const action = this.actions[event.key?.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    const path = event.composedPath();
    const target = path[0] as Element;
    const root = this.host.getRootNode() as ShadowRoot;
    const isOnPage = root.host.hasAttribute("page") && (target === document.body || root.contains(target));
    if (!isOnPage && !path.includes(this.host.closest("dp-stream") as Element)) return;
    if (target.closest(TAKES_KEYS) || target.matches("[role=region]")) return;
    if (event.key === " " && target.matches(TAKES_SPACE)) return;
    event.preventDefault();
    event.stopPropagation();
    action(event);
  };
}
