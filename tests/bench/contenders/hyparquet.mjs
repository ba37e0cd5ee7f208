import { parquetRead } from "hyparquet";
import { bytesOf } from "./plain.mjs";

export { queries } from "./plain.mjs";

/** Decodes only the columns that keep-latest needs, and makes no `Date`s. */
export async function load(data) {
  const chunks = { event_id: [], event_time: [] };
  await parquetRead({
    file: (await bytesOf(data)).buffer,
    columns: Object.keys(chunks),
    parsers: { timestampFromMicroseconds: Number },
    onChunk: (chunk) => chunks[chunk.columnName].push(chunk),
  });
  const joined = (parts) => [].concat(...parts.sort((a, b) => a.rowStart - b.rowStart).map((part) => part.columnData));
  return { event_id: joined(chunks.event_id), event_time: joined(chunks.event_time) };
}
