// The picture's layers, each a function of what the engine sent.
import { nothing, svg, type TemplateResult } from "lit";
import type { Lane, PictureMark, RowPlace } from "../../engine/index.js";
import { SHAPES } from "../../parts/controls.js";
import { count, counted } from "../../scene/words.js";
import { beside, labelOf, type Room, type Spot } from "./labels.js";
import { LEFT, TOP, type Scales } from "./scales.js";
import { ticks, timeText } from "./time.js";

const SHADES = 4;

/** A remark at the first of its spots that is free. The cards beside the picture say the same. */
function remark(room: Room, look: string, text: string, spots: Spot[]): unknown {
  const spot = room.take(text, spots);
  return spot && svg`<text class="label ${look}" x=${spot.x} y=${spot.y + 4} text-anchor=${spot.anchor}>${text}</text>`;
}

export function axes(scales: Scales): TemplateResult {
  const { picture, right, bottom, hasNamedLanes } = scales;
  const { times, span, lanes, hasTime } = picture;
  const spansDays = timeText(times[0], times[1]).includes("-");
  const tick = (time: number): TemplateResult => {
    const [x, text] = [scales.x(time), hasTime ? timeText(time, spansDays ? undefined : time) : count(time)];
    return svg`<path class="rule" d="M${x} ${TOP - 4}V${bottom}" />
      <text class="tick" x=${Math.min(x, scales.width - scales.widthOf(text) / 2)} y=${TOP - 10} text-anchor="middle">${text}</text>`;
  };
  const named = ({
    batch,
    rows,
  }: Lane): TemplateResult => svg`<path class="rule faint" d="M0 ${scales.y(batch + 1)}H${right}" />
    <text class="tick ${rows === 0 ? "small" : ""}" x=${LEFT - 10} y=${scales.y(batch + 0.5) + 4} text-anchor="end">${rows === 0 ? `${count(batch)} empty` : `batch ${count(batch)}`}</text>`;
  const numbered = (
    batch: number,
  ): TemplateResult => svg`<path class="rule faint" d="M${LEFT - 4} ${scales.y(batch)}H${right}" />
    <text class="tick" x=${LEFT - 10} y=${scales.y(batch) + 4} text-anchor="end">${count(batch)}</text>`;
  const step = Math.max(1, Number(((span[1] - span[0]) / 7).toPrecision(1)));
  const batches = Array.from({ length: 12 }, (_, at) => (Math.ceil(span[0] / step) + at) * step).filter(
    (batch) => batch < span[1],
  );
  // A date with a time of day needs more room than either does alone.
  const close = ticks(times, (right - LEFT) / 90);
  const areLong = spansDays && close.some((time) => timeText(time).includes(" "));
  return svg`${(areLong ? ticks(times, (right - LEFT) / 160) : close).map(tick)} ${hasNamedLanes ? lanes.map(named) : batches.map(numbered)}`;
}

/** The late cut-off as a staircase, and the eviction watermark where it lies further right. */
export function cutoffs(scales: Scales): TemplateResult {
  const { lanes, span } = scales.picture;
  let [late, evicting, lastTop] = ["", "", undefined as number | undefined];
  for (const [at, { batch, lateCutoff, watermark }] of lanes.entries()) {
    const [top, bottom] = [scales.y(batch), scales.y(lanes[at + 1]?.batch ?? span[1])];
    if (lateCutoff !== null) {
      late += `${lastTop === undefined ? `M${LEFT} ${top}` : ""}H${scales.x(lateCutoff)}V${bottom}`;
      lastTop ??= top;
    }
    if (watermark !== null && watermark !== lateCutoff) evicting += `M${scales.x(watermark)} ${top}V${bottom}`;
  }
  return svg`${late ? svg`<path class="too-late" d="${late}H${LEFT}z" /><path class="cutoff" d=${late} />` : nothing}
    <path class="cutoff evicting" d=${evicting} />`;
}

/** Names one batch's late cut-off and, where that lies further right, its watermark; and the area that is too late. */
export function cutoffLabels(room: Room, batch: number): unknown[] {
  const { scales } = room;
  const { lanes, times } = scales.picture;
  const { lateCutoff = null, watermark = null } = lanes.find((lane) => lane.batch === batch) ?? {};
  const heights = [scales.y(batch) + 9, scales.y(batch + 1) - 8, scales.y(batch) - 8];
  const line = (name: string, time: number | null, isLeftFirst = false): unknown => {
    if (time === null || !scales.hasNamedLanes) return nothing;
    const spotsAt = (y: number): Spot[] =>
      isLeftFirst ? beside(scales.x(time), y).reverse() : beside(scales.x(time), y);
    return remark(room, "accent", `${name} ${timeText(time, times[0])}`, heights.flatMap(spotsAt));
  };
  const hasTwo = watermark !== null && watermark !== lateCutoff;
  const hasLateArea = scales.x(lanes.at(-1)?.lateCutoff ?? null) > LEFT + 64;
  return [
    line("late up to", lateCutoff, hasTwo),
    hasTwo ? line("watermark", watermark) : nothing,
    hasLateArea
      ? remark(room, "accent", "too late", [{ x: LEFT + 8, y: scales.bottom - 10, anchor: "start" }])
      : nothing,
  ];
}

export function density(scales: Scales): unknown {
  const grid = scales.picture.density;
  if (!grid) return nothing;
  const most = Math.max(...grid.map((line) => Math.max(...line)));
  const paths = Array<string>(SHADES).fill("");
  for (const [y, line] of grid.entries()) {
    for (const [x, rows] of line.entries()) {
      if (rows > 0) paths[Math.ceil((SHADES * Math.log1p(rows)) / Math.log1p(most)) - 1] += `M${x} ${y}h1v1h-1z`;
    }
  }
  const scale = [scales.right - LEFT, scales.bottom - TOP].map((size) => size / grid.length).join(" ");
  return svg`<g class="density" transform="translate(${LEFT} ${TOP}) scale(${scale})">
    ${paths.map((path, shade) => svg`<path d=${path} fill-opacity=${0.3 + (0.7 * shade) / (SHADES - 1)} />`)}
  </g>`;
}

export function marks(room: Room): TemplateResult[] {
  const { scales } = room;
  const { marks, hasTime } = scales.picture;
  const size = marks.length > 120 ? 0.7 : 1.1;
  const isProblem = ({ mark }: PictureMark): number => Number(mark === "lost" || mark === "leaked");
  // Problems go on top, and are the first to get a label.
  const layered = marks.toSorted((a, b) => isProblem(a) - isProblem(b));
  const labels = new Map(layered.toReversed().map((mark) => [mark, labelOf(room, mark)]));
  return layered.map((drawn) => {
    const [{ row, lane, time, mark, rows }, label] = [drawn, labels.get(drawn)];
    const title = `Row ${count(row + 1)}${hasTime && time !== null ? `, ${timeText(time)}` : ""}${rows > 1 ? `, and ${counted(rows - 1, "more like it", "more like it")}` : ""}`;
    return svg`<g class="event" data-row=${row} transform="translate(${scales.x(time)} ${scales.y(lane)})">
      <title>${title}</title>
      <circle class="target" r=${10 * size} />
      <path class="mark ${mark}" d=${SHAPES[mark]} transform="scale(${size})" />
      ${label ? svg`<text class="label" x=${label.x} y="4" text-anchor=${label.anchor}><tspan class="tick small">${row + 1}</tspan> ${label.text}</text>` : nothing}
    </g>`;
  });
}

export interface Selection {
  place: RowPlace;
  /** The row that decided its fate. */
  decider?: RowPlace;
}

/** The selected row, its link to the row that decided, and its key's stays in state. */
export function selection(room: Room, { place, decider }: Selection): { under: unknown; over: unknown } {
  const { scales } = room;
  const { marks, span, hasTime } = scales.picture;
  const at = ({ time, lane }: RowPlace): [number, number] => [scales.x(time), scales.y(lane)];
  const [x, y] = at(place);
  const told = place.life.findLast(({ fromBatch }) => fromBatch < place.step.batch) ?? place.life[0];
  const stays = place.life.map((stay, index) => {
    const top = scales.y(
      marks.find(({ row, lane }) => row === stay.row && Math.floor(lane) === stay.fromBatch)?.lane ??
        stay.fromBatch + 0.5,
    );
    const until = stay.evictedIn === null ? (place.life[index + 1]?.fromBatch ?? span[1]) : stay.evictedIn + 1;
    const [from, to, bottom] = [
      scales.x(stay.time),
      stay.expires === null ? scales.right : scales.x(stay.expires),
      scales.y(until),
    ];
    if (!hasTime || bottom <= top) return nothing;
    const words =
      stay.expires === null ? "in state for ever" : `in state until ${timeText(stay.expires, scales.picture.times[0])}`;
    const spots = [0, 15, 30].flatMap((down) => (top + down <= bottom ? beside(to, top + down) : []));
    return svg`<rect class="stay" x=${from} y=${top} width=${Math.max(to - from, 2)} height=${bottom - top} />
      ${stay === told ? remark(room, "leaked", words, spots) : nothing}`;
  });
  const [fromX, fromY] = decider ? at(decider) : [x, y];
  const link =
    decider &&
    svg`<path class="link-line" d="M${fromX} ${fromY}C${fromX} ${(fromY + y) / 2} ${x} ${(fromY + y) / 2} ${x} ${y}" />`;
  const isInView = place.lane >= span[0] && place.lane <= span[1];
  return { under: [stays, link], over: isInView ? svg`<circle class="ring" cx=${x} cy=${y} r="10" />` : nothing };
}
