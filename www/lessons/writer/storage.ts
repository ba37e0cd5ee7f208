// Keeps the writer's state for Reload, by the page's own rule: in this tab only, and never with the rows of a user's file.
import { mapSources, sourcesIn } from "../../scene/packed-sources.js";
import { builtIn } from "../../share/pack.js";
import { DRAFT_KEY, storePastes, withoutPastes, withPastes } from "../../share/reload.js";
import { withoutRepeats, withRepeats } from "../../share/repeats.js";
import { withoutRows } from "./tables.js";
import type { WriterState } from "./writer.js";

/** After a reload the page no longer knows these for a built-in lesson's. */
const storedBefore = new Set<string | undefined>();

/** False if storage is full or switched off. */
export async function keep(latest: () => WriterState): Promise<boolean> {
  // At once, since the page may be about to go, and again when new pastes have their keys.
  write(latest());
  await storePastes("writer", latest());
  return write(latest());
}

function write(state: WriterState): boolean {
  const storable = mapSources(withoutPastes(state), (source) => {
    const { files, text } = source;
    return files || (text !== undefined && !builtIn(text) && !storedBefore.has(text)) ? withoutRows(source) : source;
  });
  try {
    sessionStorage.setItem(DRAFT_KEY, JSON.stringify(withoutRepeats(storable)));
    return true;
  } catch {
    return false;
  }
}

export function kept(): WriterState | undefined {
  try {
    const state = withRepeats(JSON.parse(sessionStorage.getItem(DRAFT_KEY) ?? "") as WriterState);
    for (const { text } of sourcesIn(state)) storedBefore.add(text);
    return withPastes(state);
  } catch {
    return undefined;
  }
}
