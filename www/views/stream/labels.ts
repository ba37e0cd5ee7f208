// Which of the picture's marks have room for their label, and on which side.
import type { PictureMark } from "../../engine/index.js";
import { LEFT, type Scales } from "./scales.js";
import { timeText } from "./time.js";

export const LABEL_GAP = 12;
const MOST_CHARS = 14;
const CHAR = 7;
const LINE = 11;
const MARK = 5;

export interface Label {
  text: string;
  isOnLeft: boolean;
}

interface Box {
  left: number;
  right: number;
  y: number;
}

/** A label that would cover a mark or an earlier label is left out, so `marks` come by importance. */
export function placeLabels(scales: Scales, marks: PictureMark[]): Map<PictureMark, Label> {
  const taken = marks.map(({ time, lane }): Box => {
    const x = scales.x(time);
    return { left: x - MARK, right: x + MARK, y: scales.y(lane) };
  });
  const isFree = ({ left, right, y }: Box): boolean =>
    left >= LEFT &&
    right <= scales.width &&
    taken.every((box) => box.right < left || box.left > right || Math.abs(box.y - y) >= LINE);
  const labels = new Map<PictureMark, Label>();
  for (const mark of marks) {
    const text = textOf(scales, mark);
    if (text === undefined) continue;
    const [x, y, width] = [scales.x(mark.time), scales.y(mark.lane), CHAR * `${mark.row + 1} ${text}`.length];
    const box = [x + LABEL_GAP, x - LABEL_GAP - width].map((left) => ({ left, right: left + width, y })).find(isFree);
    if (!box) continue;
    taken.push(box);
    labels.set(mark, { text, isOnLeft: box.left < x });
  }
  return labels;
}

function textOf({ picture: { times } }: Scales, { label, time, mark }: PictureMark): string | undefined {
  if (label === null) return undefined;
  const key = label.length > MOST_CHARS ? `${label.slice(0, MOST_CHARS - 1)}…` : label;
  // A filtered row's time is never read.
  if (time === null) return `${key} (${mark === "filtered" ? "filtered out" : "no time"})`;
  return time < times[0] || time > times[1] ? `${key} (${timeText(time, times[0])})` : key;
}
