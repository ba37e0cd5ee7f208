import type { Progress } from "dedup-playground";

/** A quick check shows nothing. */
const QUIET_MS = 300;
const REDRAW_MS = 100;

/** Shows the work's progress on one line of stderr, if that is a terminal, and clears the line afterwards. */
export async function withProgress<T>(work: (onProgress?: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return work();
  const draw = (text: string): unknown => stderr.write(`\r${text.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  let due = performance.now() + QUIET_MS;
  try {
    return await work(({ stage, fraction }) => {
      if (performance.now() < due) return;
      due = performance.now() + REDRAW_MS;
      draw(`${stage}… ${Math.floor(fraction * 100)}%`);
    });
  } finally {
    draw("");
  }
}
