// Lists dropped folders. Hidden files are listed too: the engine decides what to skip, and needs `_delta_log`.
import { cancelled, DedupError } from "../engine/error.js";
import type { Store } from "../scene/store.js";
import { counted } from "../scene/words.js";
import { withPath } from "../share/picked.js";

/** Each entry is a round trip to the browser's own process, so this many are asked for together. */
const AT_ONCE = 64;

const pathOf = ({ fullPath }: FileSystemEntry): string => fullPath.replace(/^\//, "");

export async function filesBelow(dropped: FileSystemEntry[], store: Store, signal: AbortSignal): Promise<File[]> {
  const files: File[] = [];
  const waiting = [...dropped];
  const visit = async (entry: FileSystemEntry): Promise<void> => {
    try {
      if (entry.isFile) return void files.push(withPath(await fileOf(entry as FileSystemFileEntry), pathOf(entry)));
      // A reader gives its entries in batches, and then an empty one.
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      for (let batch; !signal.aborted && (batch = await nextBatch(reader)).length > 0;)
        for (const child of batch) waiting.push(child);
    } catch {
      throw new DedupError("unavailable", `${pathOf(entry)} can't be read. It may have moved, or be closed to you.`);
    }
  };
  while (waiting.length > 0) {
    await Promise.all(waiting.splice(-AT_ONCE).map(visit));
    if (signal.aborted) throw cancelled();
    store.report({ stage: `Found ${counted(files.length, "file")}` });
  }
  return files;
}

const fileOf = (entry: FileSystemFileEntry): Promise<File> =>
  new Promise((resolve, reject) => entry.file(resolve, reject));

const nextBatch = (reader: FileSystemDirectoryReader): Promise<FileSystemEntry[]> =>
  new Promise((resolve, reject) => reader.readEntries(resolve, reject));
