// Event times on axes and in tables. They are always UTC.

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const ROUND_LENGTHS = [
  [1, 2, 5, 10, 20, 50, 100, 200, 500],
  [1, 2, 5, 10, 15, 30].map((n) => n * SECOND),
  [1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  [1, 2, 3, 6, 12].map((n) => n * HOUR),
  [1, 2, 4, 7, 14, 30, 91, 182, 365].map((n) => n * DAY),
].flat();

/** The smallest round length of time that is at least `least` milliseconds. */
export function roundLength(least: number): number {
  return ROUND_LENGTHS.find((length) => length >= least) ?? Math.ceil(least / (365 * DAY)) * 365 * DAY;
}

/** At most about `most` round times in a range. */
export function ticks([from, to]: [number, number], most: number): number[] {
  const step = roundLength((to - from) / Math.max(1, most));
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.max(0, Math.floor(to / step) - first + 1) }, (_, at) => (first + at) * step);
}

/** As short as it can be: the date is left out if it is that of `near`. */
export function timeText(time: number, near?: number): string {
  const [date = "", clock = ""] = new Date(time).toJSON()?.split(/[TZ]/) ?? ["far future"];
  const short = clock.replace(/\.000$/, "").replace(/(?<=:\d\d):00$/, "");
  if (near !== undefined && Math.floor(time / DAY) === Math.floor(near / DAY)) return short;
  return short === "00:00" ? date : `${date} ${short}`;
}

export function lengthText(length: number): string {
  const units = [
    [DAY, "d"],
    [HOUR, "h"],
    [MINUTE, "min"],
    [SECOND, "s"],
    [1, "ms"],
  ] as const;
  const [size, name] = units.find(([size]) => length % size === 0) ?? units[4];
  return length === 0 ? "0" : `${length / size} ${name}`;
}
