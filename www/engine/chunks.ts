// The pieces in which bytes go to the worker. New memory costs a page fault for every 4 KB, so they are used again.
export type Chunk = Uint8Array<ArrayBuffer>;

/** A smaller file is one chunk. The engine takes most of those whole (`SMALL_BYTES` in `read/file.rs`). */
export const CHUNK_BYTES = 1 << 20;
const MOST_SPARES = 128;

const spares: Chunk[] = [];

/** Its bytes may be anything. */
export function newChunk(length: number): Chunk {
  return (length === CHUNK_BYTES && spares.pop()) || new Uint8Array(length);
}

export function recycle(chunk: Chunk): void {
  if (chunk.length === CHUNK_BYTES && spares.length < MOST_SPARES) spares.push(chunk);
}
