// Where times and lanes lie in the picture.
import type { Picture } from "../../engine/index.js";

export const LEFT = 70;
export const TOP = 26;
const RIGHT = 14;
const EMPTY_LANE = 20;
const LINEAR_HEIGHT = 420;
const MOST_NAMED_LANES = 26;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

export class Scales {
  readonly right: number;
  readonly bottom: number;
  /** Whether each batch has a lane of its own, with a name and a height that suits its rows. */
  readonly hasNamedLanes: boolean;
  /** The heights at evenly spaced lanes, from the span's start to its end. */
  readonly #edges = [TOP];

  constructor(
    readonly picture: Picture,
    readonly width: number,
    private readonly fontFamily: string,
  ) {
    const { lanes, span, density } = picture;
    this.right = width - RIGHT;
    this.hasNamedLanes = !density && lanes.length <= MOST_NAMED_LANES && span.every(Number.isInteger);
    const tallest = Math.max(84, 360 / lanes.length);
    const heights = this.hasNamedLanes
      ? lanes.map(({ rows }) => (rows === 0 ? EMPTY_LANE : Math.min(Math.max(rows * 19, 34), tallest)))
      : [LINEAR_HEIGHT];
    for (const height of heights) this.#edges.push((this.#edges.at(-1) as number) + height);
    this.bottom = this.#edges.at(-1) as number;
  }

  widthOf(text: string): number {
    ruler.font = `12px ${this.fontFamily}`;
    return ruler.measureText(text).width;
  }

  /** Times outside the view, and missing ones, lie on its edge. */
  x(time: number | null): number {
    const [from, to] = this.picture.times;
    return tenths(LEFT + within(((time ?? from) - from) / (to - from), 0, 1) * (this.right - LEFT));
  }

  time(x: number): number {
    const [from, to] = this.picture.times;
    return from + ((x - LEFT) / (this.right - LEFT)) * (to - from);
  }

  y(lane: number): number {
    const [from, to] = this.picture.span;
    const parts = this.#edges.length - 1;
    const at = within((lane - from) / (to - from), 0, 1) * parts;
    const part = Math.min(Math.floor(at), parts - 1);
    const [top = TOP, bottom = TOP] = this.#edges.slice(part, part + 2);
    return tenths(top + (at - part) * (bottom - top));
  }

  lane(y: number): number {
    const [from, to] = this.picture.span;
    const parts = this.#edges.length - 1;
    const part = within(
      this.#edges.findLastIndex((edge) => edge <= y),
      0,
      parts - 1,
    );
    const [top = TOP, bottom = TOP] = this.#edges.slice(part, part + 2);
    return from + ((part + within((y - top) / (bottom - top), 0, 0.999)) / parts) * (to - from);
  }
}

export const within = (value: number, low: number, high: number): number => Math.max(low, Math.min(value, high));
const tenths = (value: number): number => Math.round(value * 10) / 10;
