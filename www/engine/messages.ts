// What passes between the client and the worker.
import type { Calls } from "./types.generated.js";

/** The lean build reads UTF-8 CSV. The full one reads everything, and loads only when a file needs it. */
export type Build = "lean" | "full";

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

export type Request =
  | { kind: "call"; name: CallName; args: string }
  | { kind: "beginFile"; table: number; name: string; size: number; head: Uint8Array; options: string }
  | { kind: "extendFile"; table: number; chunk: Uint8Array<ArrayBuffer> }
  | { kind: "readBlob"; table: number; blob: Blob };

export type ToWorker =
  | { kind: "start"; build: Build; module: WebAssembly.Module }
  | { kind: "cancel"; id: number }
  | (Request & { id: number });

/** JSON text, a list of rows, or a file's bytes in pieces. */
export type Reply = string | Uint32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>[];

export type FromWorker =
  | { kind: "reply"; id: number; reply: Reply; memory: number }
  | { kind: "failure"; id: number; json: string; memory: number }
  | { kind: "progress"; id: number; progress: Progress }
  | { kind: "crash"; id: number; panic: string | undefined; cause: string };
