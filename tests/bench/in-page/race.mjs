// Times one contender on the files in the file input.
import { show } from "./element.mjs";
import { first } from "./jobs.mjs";
import { files, timed } from "./timing.mjs";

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
export const embed = () => timed(() => show({ src: URL.createObjectURL(files()[0]), recipe: first }));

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
