// A lesson's steps use the same tables again and again. Its JSON holds each of them once.
import { DedupError } from "../engine/error.js";
import { mapSources, sourcesIn } from "../scene/packed-sources.js";

/** For Sources whose content is plain JSON. */
export function withoutRepeats<T>(value: T): T {
  const ids = new Map<unknown, number>();
  let tableId = 0;
  return mapSources(value, (source) => {
    const { text, parts, ...settings } = source;
    const content = text ?? parts;
    if (content === undefined) return source;
    // One file may have been opened twice, so a table that is not known by its identity is looked up by its rows.
    const rows = ids.has(content) ? content : (text ?? JSON.stringify(parts));
    const sameAs = ids.get(rows);
    ids.set(content, sameAs ?? ++tableId).set(rows, sameAs ?? tableId);
    return sameAs === undefined ? { tableId, ...source } : { ...settings, sameAs };
  });
}

export function withRepeats<T>(value: T): T {
  const written = new Map(sourcesIn(value).map((source) => [source.tableId, source]));
  return mapSources(value, (source) => {
    const { tableId, sameAs, ...settings } = source;
    if (sameAs === undefined) return tableId === undefined ? source : settings;
    const { text, parts, url } = written.get(sameAs) ?? {};
    if (text !== undefined || parts || url) return { ...settings, text, parts, url };
    throw new DedupError("invalid-scene", `${source.name} is the same as table ${sameAs}, but none has that tableId.`);
  });
}
