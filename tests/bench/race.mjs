// Runs in the page: times one contender on the files in the file input.

/** The same for the same numbers in any order, since peers don't sort their rows. */
function fingerprint(numbers) {
  let sum = 0;
  for (const number of numbers) {
    const mixed = Math.imul(Number(number) + 1, 0x9e3779b1);
    sum = (sum + Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b)) >>> 0;
  }
  return `${numbers.length} numbers, checksum ${sum}`;
}

async function timed(work) {
  const started = performance.now();
  const answer = await work();
  return { time: performance.now() - started, answer: answer && fingerprint(answer) };
}

const files = () => document.querySelector("input").files;
let contender;

export const start = ({ name, format }) =>
  timed(async () => {
    contender = await import(/* @vite-ignore */ `/${name}.js`);
    await contender.start?.(format);
  });

/** From a `File` on disk, or from its bytes in memory, to the latest row of each key. */
export async function fileToAnswer({ format, from }) {
  const data = from === "bytes" ? new Uint8Array(await files()[0].arrayBuffer()) : files()[0];
  const [latest] = [contender.queries.latest].flat();
  let table;
  const result = await timed(async () => latest((table = await contender.load(data, format))));
  await contender.close?.(table);
  return result;
}

/** From adding an element to a page that has loaded nothing, to its drawn result. */
export const embed = () =>
  timed(async () => {
    const recipe = JSON.stringify({ strategy: "dropDuplicates", keys: ["event_id"] });
    const drawn = new Promise((resolve) => addEventListener("dedup-result", () => resolve()));
    const element = document.createElement("dedup-playground");
    element.setAttribute("src", URL.createObjectURL(files()[0]));
    element.setAttribute("recipe", recipe);
    document.body.append(
      element,
      Object.assign(document.createElement("script"), { type: "module", src: "/embed.js" }),
    );
    await drawn;
  });

let tables;

/** One result for each spelling of the query. */
export async function onOpenTable(query) {
  const results = [];
  for (const run of [contender.queries[query]].flat()) {
    tables ??= [await contender.load(files()[0], "csv"), await contender.load(files()[1], "csv")];
    results.push(await timed(() => run(...tables)));
    if (!contender.remembers) continue;
    await Promise.all(tables.map(contender.close));
    tables = undefined;
  }
  return results;
}
