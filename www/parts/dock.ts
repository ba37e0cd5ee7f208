import type { LitElement, ReactiveController } from "lit";

/** Where a row can be picked. */
const PICKERS = "[role=grid], dp-picture";
/** Between the panel and the window's edge, and around the spot that was picked. */
const [GAP, CLEARANCE] = [8, 24];

/**
 * Keeps a part's panel in view after a pick. While its own place is out of view, it floats above the rows, or at the
 * edge of the window that is clear of the pick. Nothing scrolls, so it suits a host's page too.
 */
export class Dock implements ReactiveController {
  /** How far down its picker the last pick was. */
  #pick?: { picker: Element; offset: number };
  #listening?: AbortController;

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  hostConnected(): void {
    const { signal } = (this.#listening = new AbortController());
    const view = this.host.closest(".view");
    for (const type of ["pointerup", "keydown", "focusin"])
      view?.addEventListener(type, (event) => this.#onInput(event), { signal, capture: true });
    // A shadow root keeps its scroll events to itself.
    for (const target of [window, this.host.getRootNode()])
      for (const type of ["scroll", "resize"])
        target.addEventListener(type, () => this.#place(), { signal, capture: true });
  }

  hostDisconnected(): void {
    this.#listening?.abort();
  }

  hostUpdated(): void {
    if (this.#pick) requestAnimationFrame(() => this.#place());
  }

  /** Back to its own place, until the next pick. */
  close(): void {
    this.#pick = undefined;
    this.#place();
  }

  #onInput(event: Event): void {
    const target = event.target as Element;
    const { key, clientY } = event as Partial<KeyboardEvent & PointerEvent>;
    const picker = target.closest(PICKERS);
    if (key === "Escape" || (!picker && !this.host.contains(target))) return this.close();
    if (!picker || event.type === "focusin") return;
    this.#pick = { picker, offset: clientY === undefined ? 0 : clientY - picker.getBoundingClientRect().top };
    this.host.requestUpdate();
  }

  /** The height in the window of the row that is picked, if that is in view. */
  get #spot(): number | undefined {
    if (!this.#pick?.picker.isConnected) return undefined;
    const { picker, offset } = this.#pick;
    const row = picker.querySelector("[aria-selected=true]")?.getBoundingClientRect();
    const spot = row ? row.top + row.height / 2 : picker.getBoundingClientRect().top + offset;
    return spot > 0 && spot < innerHeight ? spot : undefined;
  }

  #place(): void {
    const { host } = this;
    const [panel, spot] = [host.querySelector<HTMLElement>(".docks"), this.#spot];
    if (!panel || (spot === undefined && !panel.popover)) return void (host.style.height = "");
    const home = host.getBoundingClientRect();
    const floor = innerHeight - (parseFloat(getComputedStyle(host).getPropertyValue("--covered-below")) || 0);
    const floats = spot !== undefined && (home.top < 0 || home.bottom > floor);
    // The page must not get shorter while the panel is away.
    host.style.height = floats ? `${home.height}px` : "";
    panel.popover = floats ? "manual" : null;
    panel.style.cssText = floats ? `left:${home.left}px;width:${home.width}px` : "";
    if (!floats) return;
    panel.togglePopover(true);
    panel.style.top = `${this.#topFor(panel.offsetHeight, spot, floor)}px`;
  }

  /** Where it covers no row if it can, and never the one at the `spot`. */
  #topFor(height: number, spot: number, floor: number): number {
    const rows = this.#pick?.picker.closest(".card")?.getBoundingClientRect();
    const [atBottom, aboveRows] = [floor - GAP - height, (rows?.top ?? 0) - GAP - height];
    if (aboveRows >= GAP) return aboveRows;
    return spot + CLEARANCE < atBottom ? atBottom : GAP;
  }
}
