// The rows that an answer goes wrong on, as a Scene for the usual views.
import type { Counterexample } from "../engine/index.js";
import { sceneOf, type Scene, type Source } from "../scene/scene.js";

/** Quotes tell empty text from null. */
const field = (text: string | null): string => (text === null ? "" : `"${text.replaceAll('"', '""')}"`);

const sourceOf = ({ name, columns, rows }: Counterexample["tables"][number]): Source => ({
  name: `${name}.csv`,
  text: [columns, ...rows].map((cells) => `${cells.map(field).join(",")}\n`).join(""),
  // A few rows are too few to guess from.
  read: { delimiter: ",", header: true, skipLines: 0, footerLines: 0, keepNotes: true },
});

export function sceneOfRows({ data, code, lesson, view }: Scene, { tables, stream }: Counterexample): Scene {
  const [main, ...others] = tables;
  return sceneOf({
    data: main ? sourceOf(main) : data,
    tables: others.map((table) => ({ name: table.name, source: sourceOf(table) })),
    code: code && { ...code, arrival: stream },
    lesson,
    view,
  });
}
