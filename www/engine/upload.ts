// Gets files to the worker without stalling the page. The worker reads a blob itself; bytes go in chunks.
import type { Connection } from "./connection.js";
import { DedupError } from "./error.js";
import type { CallOptions } from "./messages.js";
import { workerReadsBlobs } from "./platform.js";
import type { ReadOptions } from "./types.generated.js";

export type Bytes = Blob | ArrayBuffer | ArrayBufferView;
export type Input = Bytes | { name: string; data: Bytes };

type Chunk = Uint8Array<ArrayBuffer>;

const CHUNK_BYTES = 2 << 20;
const IN_FLIGHT = 4;
const HEAD_BYTES = 16;

/** A `File` only points at the disk, and can't be read once the file there has changed. */
const copies = new WeakMap<Blob, Blob>();

export class Upload {
  readonly name: string;
  readonly size: number;
  #data: Blob | Uint8Array;
  /** Our own copy of what was sent. The caller may change or reuse theirs once the table is open. */
  readonly #sent: Chunk[] = [];

  constructor(input: Input, fallbackName: string) {
    const data = input instanceof Object && "data" in input ? input.data : input;
    this.#data = readable(data);
    this.name = "name" in input && typeof input.name === "string" ? input.name : fallbackName;
    this.size = this.#data instanceof Blob ? this.#data.size : this.#data.length;
  }

  async send(connection: Connection, table: number, read: ReadOptions, options: CallOptions): Promise<void> {
    if (this.#data instanceof Blob) this.#data = copies.get(this.#data) ?? this.#data;
    const { name, size } = this;
    const head = await this.#read(0, HEAD_BYTES);
    await connection.send({ kind: "beginFile", table, name, size, head, options: read }, options);
    if (!(this.#data instanceof Blob && workerReadsBlobs())) return this.#sendChunks(connection, table, options);
    const sent = await connection.send({ kind: "readBlob", table, blob: this.#data }, options);
    if (sent !== size) throw this.#unreadable();
  }

  /** Has the browser copy a file, so that its table can be made again whatever happens on the disk. */
  async keep(): Promise<void> {
    const file = this.#data;
    if (file instanceof File && !copies.has(file))
      copies.set(file, await new Response(file.stream()).blob().catch(() => file));
  }

  async #sendChunks(connection: Connection, table: number, options: CallOptions): Promise<void> {
    const { size } = this;
    const inFlight: Promise<unknown>[] = [];
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const chunk = await this.#read(start, CHUNK_BYTES);
      const sending = connection.send({ kind: "extendFile", table, chunk }, options).then((returned) => {
        this.#sent[start / CHUNK_BYTES] ??= returned as Chunk;
      });
      // Awaited below, unless an earlier chunk fails first.
      sending.catch(() => {});
      inFlight.push(sending);
      if (inFlight.length >= IN_FLIGHT) await inFlight.shift();
      if (start > 0) options.onProgress?.({ stage: "Loading the file", fraction: start / size });
    }
    await Promise.all(inFlight);
    this.#data = new Uint8Array();
  }

  async #read(start: number, length: number): Promise<Chunk> {
    const data = this.#data;
    try {
      if (!(data instanceof Blob)) {
        const sent = this.#sent[start / CHUNK_BYTES];
        if (!sent && data.length !== this.size) throw new RangeError("The buffer was transferred or resized.");
        return new Uint8Array(sent?.subarray(0, length) ?? data.subarray(start, start + length));
      }
      return new Uint8Array(await data.slice(start, start + length).arrayBuffer());
    } catch {
      throw this.#unreadable();
    }
  }

  #unreadable(): DedupError {
    return new DedupError(
      "unavailable",
      `${this.name || "The file"} can't be read. It may be a folder, or have been moved or changed. Open it again.`,
    );
  }
}

function readable(data: unknown): Blob | Uint8Array {
  if (data instanceof Blob) return data;
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new DedupError(
    "invalid-argument",
    "open() takes a Blob, a File, an ArrayBuffer or a Uint8Array. For text, pass new Blob([text]).",
  );
}
