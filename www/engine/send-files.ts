// Gets a table's files to the worker without stalling the page. Text is streamed to it, and large Parquet stays put.
import { CHUNK_BYTES, type Chunk } from "./chunks.js";
import type { Connection } from "./connection.js";
import type { CallOptions } from "./messages.js";
import { workerReadsBlobs } from "./platform.js";
import type { ReadOptions } from "./types.generated.js";
import { SMALL_BYTES, type Upload } from "./upload.js";

/** Messages that are being read or on their way. One read alone would mostly wait for the disk. */
const IN_FLIGHT = 8;
/** Small files share a message. Each is open while it is read. */
const FILES_A_MESSAGE = 16;
/** A browser may hold all of a blob's files open. */
const FILES_A_BLOB = 100;

type Numbered = [file: number, upload: Upload];

/** Where a chunk comes from. */
interface Piece {
  upload: Upload;
  file: number;
  start: number;
}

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
  uploads.forEach((upload, file) => (upload.isStreamed = areStreamed[file] === true));
  const streamed = [...uploads.entries()].filter(([, upload]) => upload.isStreamed);
  const isSmall = uploads.reduce((bytes, { size }) => bytes + size, 0) <= SMALL_BYTES;
  const canStream = workerReadsBlobs();
  // A small file of a small table is read once, both to be sent and to be kept.
  const goesAsBlob = ([, { blob, size }]: Numbered): boolean =>
    !!blob && canStream && (size >= CHUNK_BYTES || !isSmall);
  const [blobs, chunked] = [streamed.filter(goesAsBlob), streamed.filter((file) => !goesAsBlob(file))];
  for (let at = 0; at < blobs.length; at += FILES_A_BLOB)
    await sendBlobs(blobs.slice(at, at + FILES_A_BLOB), connection, table, options);
  await sendChunks(inMessages(chunked), connection, table, options);
}

/** As one blob, which the worker reads by itself. In Chromium each stream costs as much as a megabyte does. */
async function sendBlobs(
  files: Numbered[],
  connection: Connection,
  table: number,
  options: CallOptions,
): Promise<void> {
  let end = 0;
  const parts = files.map(([file, { size }]) => ({ file, end: (end += size) }));
  const blob = new Blob(files.map(([, upload]) => upload.blob as Blob));
  const sent = (await connection.send({ kind: "readBlob", table, parts, blob }, options)) as number;
  if (sent === end) return;
  // A browser may refuse the whole blob for one file's sake.
  for (const [, upload] of files) await upload.read(0, 1);
  throw (files[parts.findIndex((part) => part.end > sent)] as Numbered)[1].unreadable();
}

function inMessages(files: Numbered[]): Piece[][] {
  const messages: Piece[][] = [];
  let room = 0;
  for (const [file, upload] of files) {
    for (let start = 0; start < upload.size; start += CHUNK_BYTES) {
      if (room <= 0) {
        messages.push([]);
        room = CHUNK_BYTES;
      }
      room -= Math.max(upload.size - start, CHUNK_BYTES / FILES_A_MESSAGE);
      messages.at(-1)?.push({ upload, file, start });
    }
  }
  return messages;
}

/** Reads several messages at once, and posts them in order. */
async function sendChunks(
  messages: Piece[][],
  connection: Connection,
  table: number,
  options: CallOptions,
): Promise<void> {
  const inFlight: Promise<void>[] = [];
  let read: Promise<Chunk[]> | undefined;
  for (const [done, pieces] of messages.entries()) {
    const reads = Promise.all(pieces.map(({ upload, start }) => upload.chunk(start)));
    read = Promise.all([reads, read]).then(([chunks]) => chunks);
    const sending = read.then(async (chunks) => {
      const files = pieces.map(({ file }) => file);
      const returned = (await connection.send({ kind: "extendFiles", table, files, chunks }, options)) as Chunk[];
      pieces.forEach(({ upload, start }, at) => upload.keepChunk(start, returned[at] as Chunk));
    });
    // Awaited below, unless an earlier message fails first.
    sending.catch(() => {});
    inFlight.push(sending);
    // Bytes are copied with no wait, so the worker would get none until several messages were ready.
    if (pieces.every(({ upload }) => !upload.blob)) await read;
    if (inFlight.length >= IN_FLIGHT) await inFlight.shift();
    if (done > 1) options.onProgress?.({ stage: "Loading the file", fraction: done / messages.length });
  }
  await Promise.all(inFlight);
}
