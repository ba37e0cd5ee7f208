// Where the picture has room for words. Words that would cover a mark, or other words, are left out.
import type { PictureMark } from "../../engine/index.js";
import { LEFT, TOP, type Scales } from "./scales.js";
import { timeText } from "./time.js";

const LABEL_GAP = 13;
const MOST_CHARS = 14;
/** Half the height of a line of text, and of a mark. */
const [TEXT, MARK] = [6.5, 7];

/** Text is centred on `y`, and starts or ends at `x`. */
export interface Spot {
  x: number;
  y: number;
  anchor: "start" | "end";
}

interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** To the right of a point, or else to its left. */
export const beside = (x: number, y: number, gap = 6): Spot[] => [
  { x: x + gap, y, anchor: "start" },
  { x: x - gap, y, anchor: "end" },
];

export class Room {
  constructor(
    readonly scales: Scales,
    private readonly taken = scales.picture.marks.map(({ time, lane }): Box => {
      const [x, y] = [scales.x(time), scales.y(lane)];
      return { left: x - MARK, right: x + MARK, top: y - MARK, bottom: y + MARK };
    }),
  ) {}

  /** For words that come and go, and must not move those that stay. */
  copy(): Room {
    return new Room(this.scales, [...this.taken]);
  }

  /** Takes the first of the spots at which the text covers nothing. */
  take(text: string, spots: Spot[]): Spot | undefined {
    const width = this.scales.widthOf(text);
    for (const spot of spots) {
      const left = spot.anchor === "start" ? spot.x : spot.x - width;
      const box = { left, right: left + width, top: spot.y - TEXT, bottom: spot.y + TEXT };
      if (!this.#isFree(box)) continue;
      this.taken.push(box);
      return spot;
    }
    return undefined;
  }

  #isFree({ left, right, top, bottom }: Box): boolean {
    const { scales, taken } = this;
    const isInside = left >= LEFT && right <= scales.width && top >= TOP - TEXT && bottom <= scales.bottom + 2;
    return (
      isInside && taken.every((box) => box.right < left || box.left > right || box.bottom <= top || box.top >= bottom)
    );
  }
}

/** A mark's key, which follows its row number. `x` counts from the mark. */
export function labelOf(room: Room, mark: PictureMark): (Omit<Spot, "y"> & { text: string }) | undefined {
  const { scales } = room;
  const [text, x, y] = [textOf(scales, mark), scales.x(mark.time), scales.y(mark.lane)];
  if (text === undefined) return undefined;
  const spot = room.take(`${mark.row + 1} ${text}`, beside(x, y, LABEL_GAP));
  return spot && { text, x: spot.x - x, anchor: spot.anchor };
}

function textOf({ picture: { times } }: Scales, { label, time, mark }: PictureMark): string | undefined {
  if (label === null) return undefined;
  // Long ids tend to differ at their end.
  const key = label.length > MOST_CHARS ? `${label.slice(0, 5)}…${label.slice(6 - MOST_CHARS)}` : label;
  // A filtered row's time is never read.
  if (time === null) return `${key} (${mark === "filtered" ? "filtered out" : "no time"})`;
  return time < times[0] || time > times[1] ? `${key} (${timeText(time, times[0])})` : key;
}
