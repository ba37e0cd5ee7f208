// Event time against arrival. Rows can be selected, dragged to another time or batch, and zoomed in on.
import { html, nothing, svg, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Mark, PictureMark, Result, Snapshot } from "../../engine/index.js";
import { inlineError, marked } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { Width } from "../../parts/width.js";
import { count } from "../../scene/words.js";
import { isEditable, withChanges } from "../../scene/changes.js";
import { stepIn } from "../../scene/scene.js";
import { StreamKeys } from "./keys.js";
import { Room } from "./labels.js";
import * as layers from "./layers.js";
import { changesToMove, markNear, rowAt, timeAt, type Point } from "./moving.js";
import { Scales, TOP, within } from "./scales.js";
import { timeText } from "./time.js";

type Span = [number, number];

const LEGEND: [Mark, string][] = [
  ["kept", "emitted"],
  ["duplicate", "dropped duplicate"],
  ["late", "dropped late"],
  ["lost", "record lost"],
  ["leaked", "leaked duplicate"],
];
/** In the legend only where they are in the picture. */
const RARE_MARKS: [Mark, string][] = [
  ["processed", "already processed"],
  ["filtered", "filtered out"],
  ["deleted", "deleted"],
];
const DRAG_START = 5;
/** How near to a mark a press must be to take it. */
const REACH = { mouse: 11, touch: 18 };
const ZOOM = 4;

@customElement("dp-picture")
export class StreamPicture extends Part {
  @property({ attribute: false }) result!: Result;
  @property({ attribute: false }) snapshot!: Snapshot;
  @state() private span: Span | null = null;
  /** Of a mark, or else of a range to zoom in on. */
  @state() private drag?: { mark?: PictureMark; from: Point; to: Point };

  readonly #width = new Width(this);
  /** What changes only with the picture and its width. */
  #drawn?: { room: Room; marks: TemplateResult[] };

  readonly #picture = new Loader(this, {
    inputs: () => [this.result, this.span],
    load: ([result, span], options) => result.picture(span, options),
    quiet: true,
  });

  readonly #selection = new Loader(this, {
    inputs: () => {
      const row = this.scene.selectedRow;
      return row !== undefined && row < this.result.summary.rows ? [this.result, row] : undefined;
    },
    load: async ([result, row], options): Promise<layers.Selection> => {
      const [place, { relatedRow }] = await Promise.all([result.place(row, options), result.explain(row, options)]);
      return { place, decider: relatedRow === null ? undefined : await result.place(relatedRow, options) };
    },
    quiet: true,
  });

  constructor() {
    super();
    const zoomIn = (): unknown => this.#hasDetail && this.#zoomBy(1 / ZOOM);
    new StreamKeys(this, { "+": zoomIn, "=": zoomIn, "-": () => this.#zoomBy(ZOOM) });
  }

  /** Whether there is more to see by zooming in. */
  get #hasDetail(): boolean {
    const { density, marks = [] } = this.#picture.value ?? {};
    return Boolean(density) || marks.length >= 8;
  }

  get #batches(): number {
    return this.result.summary.batches ?? 0;
  }

  /** How far down the stream has run. */
  get #now(): number {
    const { step, batch } = this.snapshot;
    return step.batch + (step.rows === undefined ? 1 : step.rows / batch.inputRows);
  }

  override willUpdate(changed: Map<PropertyKey, unknown>): void {
    const [span, now] = [this.span, this.#now];
    if (span && changed.has("snapshot") && (now < span[0] || now > span[1])) this.#zoomTo(now, span[1] - span[0]);
  }

  #zoomTo(centre: number, size: number): void {
    const fit = (value: number): number => (size >= 2 ? Math.round(value) : value);
    const top = within(fit(centre - size / 2), 0, this.#batches - fit(size));
    this.span = size >= this.#batches ? null : [top, top + fit(size)];
  }

  #zoomBy(factor: number): void {
    const [top, bottom] = this.span ?? [0, this.#batches];
    this.#zoomTo(within(this.#now, top, bottom), (bottom - top) * factor);
  }

  #point(event: PointerEvent): Point {
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #press(event: PointerEvent, scales: Scales): void {
    if (event.button !== 0) return;
    const reach = event.pointerType === "touch" ? REACH.touch : REACH.mouse;
    const mark = this.#picture.isLoading ? undefined : markNear(scales, this.#point(event), reach);
    if (mark) this.store.update({ selectedRow: mark.row });
    if (mark && !isEditable(this.store)) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.drag = { mark, from: this.#point(event), to: this.#point(event) };
  }

  /** A finger on a row moves the row, and elsewhere the page. Browsers ignore `touch-action` on the parts of an SVG. */
  readonly #holdPage = {
    handleEvent: (event: TouchEvent): void => this.drag?.mark && event.preventDefault(),
    passive: false,
  };

  #release(scales: Scales): void {
    const { mark, from, to } = this.drag ?? {};
    this.drag = undefined;
    if (!from || !to) return;
    const [top = 0, bottom = 0] = [from[1], to[1]].map((y) => scales.lane(y));
    const moved = [0, 1].map((axis) => Math.abs((to[axis] as number) - (from[axis] as number)) > DRAG_START);
    if (mark)
      this.#move(
        mark.row,
        moved[1] ? rowAt(scales, mark, bottom) : mark.row,
        moved[0] ? timeAt(scales, to[0]) : undefined,
      );
    else if (moved[1] && !scales.hasNamedLanes) this.#zoomTo((top + bottom) / 2, Math.abs(bottom - top));
    else this.store.update({ step: stepIn(this.#batches, { batch: Math.floor(bottom) }) });
  }

  #move(row: number, to: number, time?: number): void {
    const { shown } = this.store;
    const changes = shown ? changesToMove(shown.table, this.result, row, to, time) : [];
    if (changes.length > 0) this.store.update({ ...withChanges(this.scene, ...changes), selectedRow: to });
  }

  override render(): unknown {
    const { value: picture, error } = this.#picture;
    if (error) return inlineError(this.store, error, () => this.#picture.retry());
    if (!picture || this.#width.value === 0) return html`<div class="picture-space" aria-busy="true"></div>`;
    if (this.#drawn?.room.scales.picture !== picture || this.#drawn.room.scales.width !== this.#width.value) {
      const room = new Room(new Scales(picture, this.#width.value, getComputedStyle(this).fontFamily));
      this.#drawn = { room, marks: layers.marks(room) };
    }
    const { hasNamedLanes } = this.#drawn.room.scales;
    const { hasTime, lanes, density, marks } = picture;
    const canZoom = this.span !== null || !hasNamedLanes || marks[0]?.label === null;
    const has = (line: "lateCutoff" | "watermark"): boolean => lanes.some((lane) => lane[line] !== null);
    return html`<div class="row spread">
        <h2>→ ${hasTime ? "Event time (UTC)" : "Row"} · ↓ ${hasNamedLanes ? "Order of arrival" : "Batch"}</h2>
        ${
          canZoom
            ? html`<div class="row" role="group" aria-label="Zoom" data-control="steps">
                <button
                  class="icon"
                  aria-label="Zoom in"
                  title="Key: +"
                  ?disabled=${!this.#hasDetail}
                  @click=${() => this.#zoomBy(1 / ZOOM)}
                >
                  +
                </button>
                <button
                  class="icon"
                  aria-label="Zoom out"
                  title="Key: −"
                  ?disabled=${!this.span}
                  @click=${() => this.#zoomBy(ZOOM)}
                >
                  −
                </button>
              </div>`
            : nothing
        }
      </div>
      ${this.#figure(this.#drawn.room.copy(), this.#drawn.marks)}
      <p class="row legend">
        ${density ? html`<span><i class="swatch"></i> all rows, stronger where dense</span>` : nothing}
        ${LEGEND.slice(density ? 3 : 0).map(([mark, label]) => marked(mark, label))}
        ${RARE_MARKS.map(([rare, label]) => (marks.some(({ mark }) => mark === rare) ? marked(rare, label) : nothing))}
        ${has("lateCutoff") ? html`<span><i class="line"></i> late cut-off</span>` : nothing}
        ${has("watermark") ? html`<span><i class="line dashed"></i> watermark: evicts state up to here</span>` : nothing}
      </p>`;
  }

  #figure(room: Room, allMarks: TemplateResult[]): TemplateResult {
    const { scales } = room;
    const { snapshot, drag } = this;
    const { width, bottom, picture } = scales;
    const [batch, now] = [snapshot.step.batch, scales.y(this.#now)];
    const cutoffLabels = layers.cutoffLabels(room, batch);
    const selected = this.#selection.value && layers.selection(room, this.#selection.value);
    const { emittedRows, lostKeys, leakedRows } = snapshot.soFar;
    const description = `The stream at batch ${count(batch)}: ${count(emittedRows)} emitted, ${count(lostKeys)} lost, ${count(leakedRows)} leaked.`;
    // Among many rows only the problems are marked, and those stay plain to see before they arrive.
    const marks = guard([scales], () => allMarks);
    const isDragging = drag && Math.hypot(drag.to[0] - drag.from[0], drag.to[1] - drag.from[1]) > DRAG_START;
    const dragged = (): unknown => {
      if (!isDragging) return nothing;
      const [[, from], [x, y]] = [drag.from, drag.to];
      if (!drag.mark)
        return scales.hasNamedLanes
          ? nothing
          : svg`<rect class="stay" width=${width} y=${Math.min(from, y)} height=${Math.abs(y - from)} />`;
      return svg`<circle class="ring" cx=${x} cy=${y} r="7" />
        <text class="label" x=${x} y=${y - 12} text-anchor="middle">${picture.hasTime ? timeText(timeAt(scales, x), picture.times[0]) : ""}</text>`;
    };
    return html`<svg
      class="figure-svg ${isEditable(this.store) ? "editable" : ""}"
      width=${width}
      height=${bottom + 2}
      role="img"
      tabindex="0"
      aria-label=${description}
      aria-busy=${this.#picture.isLoading}
      @pointerdown=${(event: PointerEvent) => this.#press(event, scales)}
      @touchstart=${this.#holdPage}
      @pointermove=${(event: PointerEvent) => this.drag && (this.drag = { ...this.drag, to: this.#point(event) })}
      @pointerup=${() => this.#release(scales)}
      @pointercancel=${() => (this.drag = undefined)}
    >
      <rect
        class="current"
        y=${scales.y(batch)}
        width=${width}
        height=${Math.max(scales.y(batch + 1) - scales.y(batch), 0)}
        rx="4"
      />
      ${guard([scales], () => [layers.axes(scales), layers.density(scales), layers.cutoffs(scales)])} ${selected?.under}
      ${cutoffLabels} ${picture.density ? nothing : marks}
      <rect class="future" y=${now} width=${width} height=${bottom + 2 - now} />
      ${picture.density ? marks : nothing}
      ${now > TOP && now < bottom ? svg`<path class="now" d="M0 ${now}H${width}" />` : nothing} ${selected?.over}
      ${dragged()}
    </svg>`;
  }
}
