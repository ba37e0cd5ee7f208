// Lost keys, leaked duplicates and peak state against the delay.
import { html, nothing, svg, type TemplateResult } from "lit";
import type { DelayOutcome, Harm } from "../../engine/index.js";
import { count } from "../../scene/words.js";
import { lengthText, ticks } from "./time.js";

const [HARM_TOP, HARM_BOTTOM, STATE_TOP, STATE_BOTTOM, HEIGHT] = [8, 88, 110, 150, 172];

export interface DelayChart {
  /** By delay, ascending. */
  points: DelayOutcome[];
  longestMs: number;
  currentMs: number;
  mode: "idle" | "busy";
  width: number;
  pick(delay: string): void;
}

const isSafe = ({ idle, busy }: DelayOutcome): boolean =>
  idle.lostKeys + idle.leakedRows + busy.lostKeys + busy.leakedRows === 0;

export function delayChart({ points, longestMs, currentMs, mode, width, pick }: DelayChart): TemplateResult {
  const highest = (...figures: (keyof Harm)[]): number =>
    Math.max(1, ...points.flatMap(({ idle, busy }) => figures.flatMap((figure) => [idle[figure], busy[figure]])));
  const [mostHarm, mostState] = [highest("lostKeys", "leakedRows"), highest("peakStateRows")];
  const [left, right] = [14 + 7 * count(Math.max(mostHarm, mostState)).length, width - 20];
  const x = (delay: number): number => left + (Math.min(delay, longestMs) / longestMs) * (right - left);
  const endOf = (at: number): number => x(points[at + 1]?.delayMs ?? longestMs);

  // Otherwise thousands of leaks would lie flat beside the losses at a delay of zero.
  const isLogarithmic = mostHarm > 100;

  const series = (figure: keyof Harm, look: string, most: number, top: number, bottom: number): TemplateResult[] =>
    (["idle", "busy"] as const).map((own) => {
      const size = isLogarithmic && figure !== "peakStateRows" ? Math.log1p : Number;
      const y = (point: DelayOutcome): number => bottom - (size(point[own][figure]) / size(most)) * (bottom - top);
      const path = points.map((point, at) => `${at === 0 ? `M${left} ` : "V"}${y(point)}H${endOf(at)}`).join("");
      return svg`<path class="series ${look} ${own === mode ? "" : "other"}" d=${path} />`;
    });
  const scale = (
    most: number,
    top: number,
    bottom: number,
  ): TemplateResult => svg`<path class="rule" d="M${left} ${bottom}H${right}" />
    <text class="tick" x=${left - 6} y=${top + 4} text-anchor="end">${count(most)}</text>
    <text class="tick" x=${left - 6} y=${bottom + 4} text-anchor="end">0</text>`;
  const column = (point: DelayOutcome, at: number): TemplateResult => {
    const { lostKeys, leakedRows, peakStateRows } = point[mode];
    return svg`<rect class="delay ${isSafe(point) ? "safe" : ""}" x=${x(point.delayMs)} width=${endOf(at) - x(point.delayMs)} height=${STATE_BOTTOM} @click=${() => pick(point.delay)}>
      <title>${point.delay}: ${count(lostKeys)} lost, ${count(leakedRows)} leaked, at most ${count(peakStateRows)} in state</title>
    </rect>`;
  };
  return html`<svg
    class="chart"
    width=${width}
    height=${HEIGHT}
    role="img"
    aria-label="Lost records, leaked duplicates and the most keys in state, against the delay"
  >
    ${points.map(column)}
    ${isLogarithmic ? svg`<text class="tick" x=${right - 4} y=${HARM_TOP + 6} text-anchor="end">log scale</text>` : nothing}
    ${scale(mostHarm, HARM_TOP, HARM_BOTTOM)} ${scale(mostState, STATE_TOP, STATE_BOTTOM)}
    ${ticks([0, longestMs], (right - left) / 70).map((delay) => svg`<text class="tick" x=${x(delay)} y=${HEIGHT - 4} text-anchor="middle">${lengthText(delay)}</text>`)}
    ${series("peakStateRows", "duplicate", mostState, STATE_TOP, STATE_BOTTOM)}
    ${series("leakedRows", "leaked", mostHarm, HARM_TOP - 1, HARM_BOTTOM - 1)}
    ${series("lostKeys", "lost", mostHarm, HARM_TOP + 1, HARM_BOTTOM + 1)}
    ${currentMs <= longestMs ? svg`<path class="now" d="M${x(currentMs)} 0V${STATE_BOTTOM}" />` : nothing}
  </svg>`;
}
