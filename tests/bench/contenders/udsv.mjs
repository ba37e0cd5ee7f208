import { inferSchema, initParser } from "udsv";
import { textOf } from "./plain.mjs";

export { queries } from "./plain.mjs";

/** Cells stay text, which is quickest: these times order as they are spelled. */
export async function load(data) {
  const text = await textOf(data);
  const schema = inferSchema(text, { col: ",", row: "\n" });
  const columns = initParser(schema).stringCols(text);
  return Object.fromEntries(schema.cols.map(({ name }, column) => [name, columns[column]]));
}
