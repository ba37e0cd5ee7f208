// Clocks, for the page and for Node.

/** What the stage put in the page's file input. */
export const files = () => [...document.querySelector("input").files];

/** Loads the build that this format needs, as every peer's code is loaded before its clock starts. */
export async function loadEngine(open, format) {
  await (await open(new Blob([format === "csv" ? "id\n1" : '{"id":1}']))).close();
}

/** The engine copies a `File` at its first lull, which would slow whatever is timed next. */
export const untilCopied = () => new Promise((resolve) => setTimeout(resolve, 400));

/** The same for the same numbers in any order, since peers don't sort their rows. */
export function fingerprint(numbers) {
  let sum = 0;
  for (const number of numbers) {
    const mixed = Math.imul(Number(number) + 1, 0x9e3779b1);
    sum = (sum + Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b)) >>> 0;
  }
  return `${numbers.length} numbers, checksum ${sum}`;
}

export async function timed(work) {
  const started = performance.now();
  const answer = await work();
  return { time: performance.now() - started, answer: answer && fingerprint(answer) };
}

/** `time(name, work)` gives the work's result, and notes its milliseconds in `times`. */
export function stopwatch(times = {}) {
  async function time(name, work) {
    const started = performance.now();
    const result = await work();
    times[name] = performance.now() - started;
    return result;
  }
  return { times, time };
}

/** From a file to the numbers of the rows that a recipe keeps. */
export async function timeKept(open, recipe) {
  let table;
  const result = await timed(async () => (await (table = await open()).run(recipe)).keptRows());
  await table.close();
  return result;
}
