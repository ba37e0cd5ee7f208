// Gets files to the worker without stalling the page. Text is streamed to it, and Parquet stays where it is.
import type { Connection } from "./connection.js";
import { DedupError } from "./error.js";
import { HEAD_BYTES, type CallOptions, type OfferedFile } from "./messages.js";
import { inNode, workerReadsBlobs } from "./platform.js";
import type { ReadOptions } from "./types.generated.js";

export type Bytes = Blob | ArrayBuffer | ArrayBufferView;
export type Input = Bytes | { name: string; data: Bytes };

type Chunk = Uint8Array<ArrayBuffer>;

const CHUNK_BYTES = 2 << 20;
const IN_FLIGHT = 4;

/** A `File` only points at the disk, and can't be read once the file there has changed. */
const copies = new WeakMap<Blob, Blob>();

/** One request offers all of a table's files. Only those that the engine wants whole take more. */
export async function sendFiles(
  uploads: Upload[],
  connection: Connection,
  table: number,
  read: ReadOptions,
  options: CallOptions,
): Promise<void> {
  const files = await Promise.all(uploads.map((upload) => upload.offer()));
  connection.lend(table, uploads);
  const areStreamed = (await connection.send(
    { kind: "beginFiles", table, files, options: read },
    options,
  )) as boolean[];
  for (const [file, upload] of uploads.entries()) {
    upload.isStreamed = areStreamed[file] === true;
    if (upload.isStreamed) await upload.stream(connection, { table, file }, options);
  }
}

interface Target {
  table: number;
  file: number;
}

export class Upload {
  readonly name: string;
  readonly size: number;
  isStreamed = true;
  #data: Blob | Uint8Array;
  /** Our own copy of what was sent. The caller may change or reuse theirs once the table is open. */
  readonly #sent: Chunk[] = [];

  constructor(input: Input, fallbackName: string) {
    const data = input instanceof Object && "data" in input ? input.data : input;
    this.#data = readable(data);
    this.name = "name" in input && typeof input.name === "string" ? input.name : fallbackName;
    this.size = this.#data instanceof Blob ? this.#data.size : this.#data.length;
  }

  async offer(): Promise<OfferedFile> {
    const { name, size } = this;
    if (!(this.#data instanceof Blob)) return { name, size, head: await this.read(0, HEAD_BYTES) };
    this.#data = copies.get(this.#data) ?? this.#data;
    return inNode ? { name, size } : { name, size, blob: this.#data };
  }

  async stream(connection: Connection, target: Target, options: CallOptions): Promise<void> {
    if (!(this.#data instanceof Blob && workerReadsBlobs())) return this.#sendChunks(connection, target, options);
    const sent = await connection.send({ kind: "readBlob", ...target, blob: this.#data }, options);
    if (sent !== this.size) throw this.#unreadable();
  }

  /** Copies a file that may be on the disk, so that its table works whatever happens there. */
  async keep(): Promise<void> {
    const file = this.#data;
    // Node's `openAsBlob` gives a plain blob. What is streamed from one is kept as it goes.
    const mayChange = file instanceof File || (file instanceof Blob && inNode && !this.isStreamed);
    if (!mayChange || copies.has(file)) return;
    copies.set(file, await new Response(file.stream()).blob().catch(() => file));
  }

  async #sendChunks(connection: Connection, target: Target, options: CallOptions): Promise<void> {
    const { size } = this;
    const inFlight: Promise<unknown>[] = [];
    for (let start = 0; start < size; start += CHUNK_BYTES) {
      const chunk = await this.read(start, CHUNK_BYTES);
      const sending = connection.send({ kind: "extendFile", ...target, chunk }, options).then((returned) => {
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

  async read(start: number, length: number): Promise<Chunk> {
    const data = this.#data;
    try {
      if (!(data instanceof Blob)) {
        const sent = this.#sent[start / CHUNK_BYTES];
        if (!sent && data.length !== this.size) throw new RangeError("The buffer was transferred or resized.");
        return new Uint8Array(sent?.subarray(0, length) ?? data.subarray(start, start + length));
      }
      return new Uint8Array(await (copies.get(data) ?? data).slice(start, start + length).arrayBuffer());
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
