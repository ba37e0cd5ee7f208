// One of a table's files, and our own copy of it, from which the table is opened again in a new worker.
import { CHUNK_BYTES, newChunk, recycle, type Chunk } from "./chunks.js";
import { DedupError } from "./error.js";
import { HEAD_BYTES, type OfferedFile } from "./messages.js";
import { inNode } from "./platform.js";

export type Bytes = Blob | ArrayBuffer | ArrayBufferView;
export type Input = Bytes | { name: string; data: Bytes };

/** The files of a table up to this size are copied as it opens, and any others in lulls. */
export const SMALL_BYTES = 8 << 20;
const COPIED_AT_ONCE = 4 << 20;

/** A `File` only points at the disk, and can't be read once the file there has changed. */
const copies = new WeakMap<Blob, Blob | Chunk>();

export class Upload {
  readonly name: string;
  readonly size: number;
  isStreamed = true;
  #data: Blob | Uint8Array;
  /** The chunks that have been to the worker. The caller may change or reuse their bytes once the table is open. */
  readonly #sent: Chunk[] = [];

  constructor(input: Input, fallbackName: string) {
    const data = input instanceof Object && "data" in input ? input.data : input;
    this.#data = readable(data);
    this.name = "name" in input && typeof input.name === "string" ? input.name : fallbackName;
    this.size = this.#data instanceof Blob ? this.#data.size : this.#data.length;
  }

  /** Unless its bytes are at hand. */
  get blob(): Blob | undefined {
    return this.#data instanceof Blob ? this.#data : undefined;
  }

  async offer(): Promise<OfferedFile> {
    const { name, size } = this;
    if (this.#data instanceof Blob) this.#data = copies.get(this.#data) ?? this.#data;
    if (!(this.#data instanceof Blob)) return { name, size, head: await this.read(0, HEAD_BYTES) };
    return inNode ? { name, size } : { name, size, blob: this.#data };
  }

  /** Copies a file that may be on the disk, so that its table works whatever happens there. `goesOn` paces that. */
  async keep(goesOn?: () => Promise<boolean>): Promise<void> {
    const file = this.#data;
    // Node's `openAsBlob` gives a plain blob. What is streamed from one is kept as it goes.
    const mayChange = file instanceof File || (file instanceof Blob && inNode && !this.isStreamed);
    if (!mayChange || copies.has(file)) return;
    const isWanted = async (): Promise<boolean> => (await goesOn?.()) !== false && !copies.has(file);
    const parts: Blob[] = [];
    try {
      if (this.size < CHUNK_BYTES) {
        if (await isWanted()) copies.set(file, await this.read(0, this.size));
        return;
      }
      for (let start = 0; start < this.size; start += COPIED_AT_ONCE) {
        if (!(await isWanted())) return;
        parts.push(await new Response(file.slice(start, start + COPIED_AT_ONCE).stream()).blob());
      }
      copies.set(file, new Blob(parts));
    } catch {
      // Whatever needs the file will say that it can't be read.
    }
  }

  /** A chunk that is the caller's to transfer. */
  async chunk(start: number): Promise<Chunk> {
    const data = this.#data;
    // Node reads a file in small pieces, which `read` would join in new memory.
    if (!(inNode && data instanceof Blob) || this.size - start < CHUNK_BYTES) return this.read(start, CHUNK_BYTES);
    const chunk = newChunk(CHUNK_BYTES);
    const pieces = data.slice(start, start + CHUNK_BYTES).stream();
    let filled = 0;
    try {
      for await (const piece of pieces) {
        chunk.set(piece, filled);
        filled += piece.length;
      }
    } catch {
      // It is short of its size.
    }
    if (filled < CHUNK_BYTES) throw this.unreadable();
    return chunk;
  }

  /** Takes back a chunk that the worker has read. They come in order. */
  keepChunk(start: number, chunk: Chunk): void {
    if (this.#sent[start / CHUNK_BYTES]) return recycle(chunk);
    this.#sent[start / CHUNK_BYTES] = chunk;
    if (start + CHUNK_BYTES < this.size) return;
    if (this.#data instanceof File && this.size < CHUNK_BYTES) copies.set(this.#data, chunk);
    this.#data = new Uint8Array();
  }

  /** Once its table is gone. */
  release(): void {
    this.#sent.splice(0).forEach(recycle);
  }

  async read(start: number, length: number): Promise<Chunk> {
    const data = this.#data instanceof Blob ? (copies.get(this.#data) ?? this.#data) : this.#data;
    try {
      if (data instanceof Blob) {
        // In Chromium a slice costs as much as a read.
        const part = start === 0 && length >= this.size ? data : data.slice(start, start + length);
        return new Uint8Array(await part.arrayBuffer());
      }
      const sent = this.#sent[start / CHUNK_BYTES];
      if (!sent && data.length !== this.size) throw new RangeError("The buffer was transferred or resized.");
      const bytes = sent?.subarray(0, length) ?? data.subarray(start, start + length);
      const chunk = newChunk(bytes.length);
      chunk.set(bytes);
      return chunk;
    } catch {
      throw this.unreadable();
    }
  }

  unreadable(): DedupError {
    return new DedupError(
      "unavailable",
      `${this.name || "The file"} can't be read. It may be a folder, or have been moved or changed. Open it again.`,
    );
  }
}

function readable(data: unknown): Blob | Uint8Array {
  if (data instanceof Blob) return data;
  if (data instanceof ArrayBuffer) return readable(new Uint8Array(data));
  if (ArrayBuffer.isView(data)) {
    const bytes = new Uint8Array(data.buffer as ArrayBuffer, data.byteOffset, data.byteLength);
    // Our one copy of a Parquet file or a zip is a blob, from which the engine takes only what it needs.
    return /^P(AR1|K\W)/.test(String.fromCharCode(...bytes.subarray(0, 4))) ? new Blob([bytes]) : bytes;
  }
  throw new DedupError(
    "invalid-argument",
    "open() takes a Blob, a File, an ArrayBuffer or a Uint8Array. For text, pass new Blob([text]).",
  );
}
