// Code that the user opens, drops or pastes, and the files that it reads.
import { DedupError } from "../engine/error.js";
import { withCode, withTable, type Code } from "../scene/code.js";
import { askedIn } from "../scene/lesson.js";
import { mentions, placeOf, tableName } from "../scene/table-names.js";
import type { Scene } from "../scene/scene.js";
import { isRecord } from "../scene/schema.js";
import { withData } from "./opening.js";
import { builtIn } from "./pack.js";
import { itemsIn, sourceOf, type Picked } from "./picked.js";

/** A notebook holds its outputs too. */
const LARGEST_BYTES = 20 << 20;

export async function readCode(file: File): Promise<Code> {
  if (file.size > LARGEST_BYTES) throw new DedupError("too-large", `${file.name} is too large to open as code.`);
  const text = await file.text();
  return {
    language: /\.sql$/i.test(file.name) ? "sql" : "pyspark",
    text: (/\.ipynb$/i.test(file.name) ? cellsOf(text, file.name) : text).replace(/\r\n?/g, "\n"),
  };
}

/** A notebook's code cells, in the form in which Databricks exports them. */
function cellsOf(json: string, name: string): string {
  try {
    const cells = (JSON.parse(json) as { cells: unknown[] }).cells.filter(isRecord);
    return cells
      .filter((cell) => cell.cell_type === "code")
      .map(({ source }) => [source].flat().join("").trim())
      .filter(Boolean)
      .map((cell) =>
        /^%%?(spark)?sql\b/.test(cell) ? cell.replace(/^%+\w+/, "%sql").replace(/^/gm, "# MAGIC ") : cell,
      )
      .join("\n\n# COMMAND ----------\n\n");
  } catch {
    throw new DedupError("damaged", `${name} is not a Jupyter notebook.`);
  }
}

/** New code keeps the tables that it names. In an exercise, it is an answer. */
export function withOpenedCode(scene: Scene, code: Code): Scene {
  if (askedIn(scene).exercise) return { ...scene, code: { ...scene.code, ...code }, selectedLine: undefined };
  const tables = scene.tables?.filter(({ name }) => mentions(code, name));
  const unset = { lesson: undefined, quiz: undefined, selectedRow: undefined };
  return { ...scene, ...withCode(scene, code), ...unset, tables: tables?.length ? tables : undefined };
}

/** Files for one name in the code. They are the Scene's data unless the code reads that as well. */
export function withFilesFor(scene: Scene, code: Code, name: string, files: File[]): Scene {
  const source = sourceOf(files);
  const dataNames = [tableName(scene.data), ...(scene.tables ?? []).flatMap((it) => (it.source ? [] : it.name))];
  const replacesData = dataNames.includes(name) || (builtIn(scene.data.text) && !readsData(scene, code));
  if (!replacesData) return { ...scene, ...withTable(scene, { name, source }), lesson: undefined, quiz: undefined };
  return { ...withData(scene, source), ...(placeOf(tableName(source), name) < 0 && withTable(scene, { name })) };
}

function readsData({ data, tables = [] }: Scene, code: Code): boolean {
  return mentions(code, tableName(data)) || tables.some(({ source }) => !source);
}

/** Each file or folder that the code names is a table of that name. The others are the `missing` table, or else the data. */
export function withTables(scene: Scene, code: Code, files: File[], missing?: string): Scene {
  const place = (item: Picked): number => placeOf(tableName(item), code.text);
  const items = itemsIn(files);
  const named = items.filter((item) => place(item) >= 0).sort((a, b) => place(a) - place(b));
  const others = items.flatMap((item) => (place(item) < 0 ? item.files : []));
  let next = scene;
  if (others.length > 0) next = missing ? withFilesFor(next, code, missing, others) : withData(next, sourceOf(others));
  for (const [at, item] of named.entries()) {
    const isFirst = at === 0 && others.length === 0;
    // The example's name is a common one, and its rows are never what the user's own files go with.
    const isData = isFirst && (!readsData(next, code) || (named.length > 1 && builtIn(next.data.text)));
    next = isData ? withData(next, sourceOf(item.files)) : withFilesFor(next, code, tableName(item), item.files);
  }
  return next;
}
