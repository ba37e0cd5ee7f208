// Event time against arrival. Rows can be selected, dragged to another time or batch, and zoomed in on.
import { html, nothing, svg, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Change, Mark, PictureMark, Result, Snapshot } from "../../engine/index.js";
import { inlineError, marked } from "../../parts/controls.js";
import { Loader } from "../../parts/loader.js";
import { Part } from "../../parts/part.js";
import { Width } from "../../parts/width.js";
import { count } from "../../scene/words.js";
import { isEditable, withChanges } from "../../scene/changes.js";
import { looseName } from "../../scene/settings.js";
import * as layers from "./layers.js";
import { Scales, TOP, within } from "./scales.js";
import { roundLength, timeText } from "./time.js";

type Span = [number, number];
type Point = [x: number, y: number];

const LEGEND: [Mark, string][] = [
  ["kept", "emitted"],
  ["duplicate", "duplicate"],
  ["late", "late copy"],
  ["lost", "data lost"],
  ["leaked", "duplicate got through"],
];
/** In the legend only where they are in the picture. */
const RARE_MARKS: [Mark, string][] = [
  ["processed", "already processed"],
  ["filtered", "filtered out"],
  ["deleted", "deleted"],
];
const DRAG_START = 5;
const ZOOM = 4;

@customElement("dp-picture")
export class StreamPicture extends Part {
  @property({ attribute: false }) result!: Result;
  @property({ attribute: false }) snapshot!: Snapshot;
  @state() private span: Span | null = null;
  /** Of a mark, or else of a range to zoom in on. */
  @state() private drag?: { mark?: PictureMark; from: Point; to: Point };

  readonly #width = new Width(this);
  #scales?: Scales;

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

  #press(event: PointerEvent): void {
    if (event.button !== 0) return;
    const row = (event.target as Element).closest("[data-row]")?.getAttribute("data-row");
    const mark = this.#picture.current?.marks.find((mark) => String(mark.row) === row);
    if (mark) this.store.update({ selectedRow: mark.row });
    if (mark && !isEditable(this.store)) return;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    this.drag = { mark, from: this.#point(event), to: this.#point(event) };
  }

  #release(scales: Scales): void {
    const { mark, from, to } = this.drag ?? {};
    this.drag = undefined;
    if (!from || !to) return;
    const [top = 0, bottom = 0] = [from[1], to[1]].map((y) => scales.lane(y));
    const moved = [0, 1].map((axis) => Math.abs((to[axis] as number) - (from[axis] as number)) > DRAG_START);
    if (mark) this.#moveMark(mark, moved[0] ? this.#timeAt(scales, to[0]) : undefined, moved[1] ? bottom : mark.lane);
    else if (moved[1] && !scales.hasNamedLanes) this.#zoomTo((top + bottom) / 2, Math.abs(bottom - top));
    else this.store.update({ step: { batch: Math.floor(bottom) } });
  }

  #timeAt(scales: Scales, x: number): number {
    const [from, to] = scales.picture.times;
    const unit = roundLength((to - from) / 80);
    return Math.round(scales.time(x) / unit) * unit;
  }

  #moveMark(mark: PictureMark, time: number | undefined, lane: number): void {
    const { eventTime: column, batches } = this.result.recipe.stream ?? {};
    const format = this.result.summary.readings.find((reading) => reading.column === column)?.format ?? undefined;
    const [nearest = mark] = (this.#picture.value?.marks ?? []).toSorted(
      (a, b) => Math.abs(a.lane - lane) - Math.abs(b.lane - lane),
    );
    const to = Math.floor(nearest.lane) === Math.floor(mark.lane) ? mark.row : nearest.row;
    // A path or a computed column has no cell of its own to edit.
    const isStored = (name?: string): name is string =>
      this.store.shown?.table.columns.some((column) => looseName(column.name) === looseName(name ?? "")) ?? false;
    const carry = [batches?.column, batches?.arrivalTime].filter(isStored);
    const changes: Change[] = [];
    if (time !== undefined && isStored(column)) changes.push({ kind: "setTime", row: mark.row, column, time, format });
    if (to !== mark.row) changes.push({ kind: "move", row: mark.row, to, carry });
    if (changes.length > 0) this.store.update({ ...withChanges(this.scene, ...changes), selectedRow: to });
  }

  override render(): unknown {
    const { value: picture, error } = this.#picture;
    if (error) return inlineError(this.store, error, () => this.#picture.retry());
    if (!picture || this.#width.value === 0) return html`<div class="picture-space" aria-busy="true"></div>`;
    if (this.#scales?.picture !== picture || this.#scales.width !== this.#width.value)
      this.#scales = new Scales(picture, this.#width.value);
    const { hasTime, lanes, density, marks } = picture;
    const canZoom = this.span !== null || !this.#scales.hasNamedLanes || marks[0]?.label === null;
    const has = (line: "lateCutoff" | "watermark"): boolean => lanes.some((lane) => lane[line] !== null);
    return html`<div class="row spread">
        <h2>${hasTime ? "Event time (UTC)" : "Row"} → ${this.#scales.hasNamedLanes ? "arrival" : "batch"} ↓</h2>
        ${
          canZoom
            ? html`<div class="row" role="group" aria-label="Zoom" data-control="steps">
                <button
                  class="icon"
                  aria-label="Zoom in"
                  ?disabled=${!density && marks.length < 8}
                  @click=${() => this.#zoomBy(1 / ZOOM)}
                >
                  +
                </button>
                <button class="icon" aria-label="Zoom out" ?disabled=${!this.span} @click=${() => this.#zoomBy(ZOOM)}>
                  −
                </button>
              </div>`
            : nothing
        }
      </div>
      ${this.#figure(this.#scales)}
      <p class="row legend">
        ${density ? html`<span><i class="swatch"></i> all rows, stronger where dense</span>` : nothing}
        ${LEGEND.slice(density ? 3 : 0).map(([mark, label]) => marked(mark, label))}
        ${RARE_MARKS.map(([rare, label]) => (marks.some(({ mark }) => mark === rare) ? marked(rare, label) : nothing))}
        ${has("lateCutoff") ? html`<span><i class="line"></i> late cut-off</span>` : nothing}
        ${has("watermark") ? html`<span><i class="line dashed"></i> evicts up to here</span>` : nothing}
      </p>`;
  }

  #figure(scales: Scales): TemplateResult {
    const { snapshot, drag } = this;
    const { width, bottom, picture } = scales;
    const [batch, now] = [snapshot.step.batch, scales.y(this.#now)];
    const selected = this.#selection.value && layers.selection(scales, this.#selection.value);
    const { emittedRows, lostKeys, leakedRows } = snapshot.soFar;
    const description = `The stream at batch ${count(batch)}: ${count(emittedRows)} emitted, ${count(lostKeys)} lost, ${count(leakedRows)} got through.`;
    // Among many rows only the problems are marked, and those stay plain to see before they arrive.
    const marks = guard([scales], () => layers.marks(scales));
    const isDragging = drag && Math.hypot(drag.to[0] - drag.from[0], drag.to[1] - drag.from[1]) > DRAG_START;
    const dragged = (): unknown => {
      if (!isDragging) return nothing;
      const [[, from], [x, y]] = [drag.from, drag.to];
      if (!drag.mark)
        return scales.hasNamedLanes
          ? nothing
          : svg`<rect class="stay" width=${width} y=${Math.min(from, y)} height=${Math.abs(y - from)} />`;
      return svg`<circle class="ring" cx=${x} cy=${y} r="7" />
        <text class="label" x=${x} y=${y - 12} text-anchor="middle">${picture.hasTime ? timeText(this.#timeAt(scales, x), picture.times[0]) : ""}</text>`;
    };
    return html`<svg
      class="figure-svg ${isEditable(this.store) ? "editable" : ""}"
      width=${width}
      height=${bottom + 2}
      role="img"
      tabindex="0"
      aria-label=${description}
      aria-busy=${this.#picture.isLoading}
      @pointerdown=${this.#press}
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
      ${layers.cutoffLabel(scales, batch)} ${picture.density ? nothing : marks}
      <rect class="future" y=${now} width=${width} height=${bottom + 2 - now} />
      ${picture.density ? marks : nothing}
      ${now > TOP && now < bottom ? svg`<path class="now" d="M0 ${now}H${width}" />` : nothing} ${selected?.over}
      ${dragged()}
    </svg>`;
  }
}
