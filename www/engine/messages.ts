// What passes between the client and the worker.
import type { Calls, Failure, ReadOptions } from "./types.generated.js";

/** The lean build reads UTF-8 CSV. The full one reads everything, and loads only when a file needs it. */
export type Build = "lean" | "code" | "full";

export type CallName = keyof Calls;

export interface Progress {
  stage: string;
  /** Of this stage, from 0 to 1. */
  fraction: number;
}

export interface CallOptions {
  /** Aborting rejects the call with an error whose code is `"cancelled"`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A file for the engine. With its `head` it can only be streamed. With neither, the worker asks for its ranges. */
export interface OfferedFile {
  name: string;
  size: number;
  head?: Uint8Array;
  blob?: Blob;
}

/** One of the files that lie end to end in a blob. */
export interface FileInBlob {
  file: number;
  /** Where it ends in the blob. */
  end: number;
}

/** Enough to know a format by. */
export const HEAD_BYTES = 64;

export type Request =
  | { kind: "call"; name: CallName; args: unknown[] }
  | { kind: "beginFiles"; table: number; files: OfferedFile[]; options: ReadOptions }
  | { kind: "extendFiles"; table: number; files: number[]; chunks: Uint8Array<ArrayBuffer>[] }
  | { kind: "readBlob"; table: number; parts: FileInBlob[]; blob: Blob };

/** The worker waits until `outcome` is 1, with the file's bytes from `start` in `bytes`, or -1. Both are shared. */
export interface RangeRequest {
  kind: "range";
  table: number;
  file: number;
  start: number;
  bytes: Uint8Array;
  outcome: Int32Array;
}

export type ToWorker =
  | { kind: "start"; build: Build; module: WebAssembly.Module }
  | { kind: "cancel"; id: number }
  | (Request & { id: number });

export type FromWorker =
  | { kind: "reply"; id: number; reply: unknown; memory: number }
  | { kind: "failure"; id: number; failure: Failure; memory: number }
  | { kind: "progress"; id: number; progress: Progress }
  | { kind: "crash"; id: number; panic: string | undefined; failure: Failure | undefined; cause: string }
  | { kind: "announce"; table: number; file: number; start: number; end: number }
  | RangeRequest;
