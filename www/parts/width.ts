import type { LitElement, ReactiveController } from "lit";

/** An element's width in pixels. It redraws when that changes. */
export class Width implements ReactiveController {
  value = 0;
  readonly #observer = new ResizeObserver(() => {
    if (this.host.clientWidth === this.value) return;
    this.value = this.host.clientWidth;
    // Redrawing changes the height, which must not happen while observers are being told.
    setTimeout(() => this.host.requestUpdate());
  });

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  hostConnected(): void {
    this.value = this.host.clientWidth;
    this.#observer.observe(this.host);
  }

  hostDisconnected(): void {
    this.#observer.disconnect();
  }
}
