// Runs calls a slice at a time, so that cancels and row windows get their turn during long work.
import * as code from "../../build/wasm/code/code.js";
import * as full from "../../build/wasm/full/full.js";
import * as lean from "../../build/wasm/lean/lean.js";
import {
  HEAD_BYTES,
  type Build,
  type FileInBlob,
  type FromWorker,
  type Progress,
  type Request,
  type ToWorker,
} from "./messages.js";
import type { Failure } from "./types.generated.js";

declare const setImmediate: ((run: () => void) => void) | undefined;
declare const FileReaderSync: (new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }) | undefined;

/** In Node, the client defines `self` as the parent's port. */
const port = self as unknown as MessagePort;
const TURN_MS = 4;
const PROGRESS_MS = 50;
const READ_BYTES = 2 << 20;

interface Runtime {
  engine: lean.Engine;
  memory: WebAssembly.Memory;
  lastPanic: () => string | undefined;
  lastFailure: () => Failure | undefined;
}

let runtime: Promise<Runtime>;
const running = new Set<number>();

port.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if (data.kind === "start") runtime = start(data.build, data.module);
  else if (data.kind === "cancel") running.delete(data.id);
  else void answer(data);
};

async function start(build: Build, module: WebAssembly.Module): Promise<Runtime> {
  const bindings = { lean, code, full }[build];
  const { memory } = await bindings.default({ module_or_path: module });
  return { engine: bindings.Engine.create(), memory, lastPanic: bindings.lastPanic, lastFailure: bindings.lastFailure };
}

function post(message: FromWorker, transfer: Transferable[] = []): void {
  port.postMessage(message, transfer);
}

/** The engine's own errors. Anything else that it throws leaves it in an unknown state. */
const isFailure = (error: unknown): error is Failure => error instanceof Object && "choices" in error;

async function answer(request: Request & { id: number }): Promise<void> {
  const { id } = request;
  let started: Runtime | undefined;
  running.add(id);
  try {
    started = await runtime;
    const reply = await perform(started.engine, request);
    const buffers = [reply].flat().flatMap((part) => (ArrayBuffer.isView(part) ? [part.buffer] : []));
    post({ kind: "reply", id, reply, memory: started.memory.buffer.byteLength }, buffers);
  } catch (error) {
    if (isFailure(error)) post({ kind: "failure", id, failure: error, memory: started?.memory.buffer.byteLength ?? 0 });
    else
      post({ kind: "crash", id, panic: started?.lastPanic(), failure: started?.lastFailure(), cause: String(error) });
  } finally {
    running.delete(id);
  }
}

async function perform(engine: lean.Engine, request: Request & { id: number }): Promise<unknown> {
  switch (request.kind) {
    case "beginFiles":
      return beginFiles(engine, request);
    case "extendFiles":
      request.chunks.forEach((chunk, at) => engine.extendFile(request.table, request.files[at] as number, chunk));
      // Back to the client, which keeps them to reopen the table after a crash.
      return request.chunks;
    case "readBlob":
      return readBlob(engine, request);
    case "call":
      return runInSlices(engine.start(request.name, request.args), request.id);
  }
}

/** Returns, for each file, whether the engine wants it streamed. It reads the others by ranges, if at all. */
function beginFiles(engine: lean.Engine, { table, files, options }: Request & { kind: "beginFiles" }): boolean[] {
  return files.map(({ name, size, head, blob }, file) => {
    const begin = (readHead: () => Uint8Array, host?: unknown): boolean =>
      engine.beginFile(table, name, size, readHead, host, options);
    if (head) return begin(() => head);
    if (blob && typeof FileReaderSync === "function")
      return begin(() => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(0, HEAD_BYTES))), blob);
    const read = rangeReader(table, file);
    return begin(() => read(0, Math.min(size, HEAD_BYTES)), read);
  });
}

let shared: SharedArrayBuffer | undefined;

/** Where a worker can't read a blob while it waits, the client's thread reads it. The bytes last until the next read. */
function rangeReader(table: number, file: number): (start: number, end: number) => Uint8Array {
  const announce = (start: number, end: number): void => post({ kind: "announce", table, file, start, end });
  const read = (start: number, end: number): Uint8Array => {
    // Shared memory is copied a word at a time only if the bytes are aligned.
    const size = 8 + end - start;
    if (!shared || shared.byteLength < size) shared = new SharedArrayBuffer(2 * size);
    const [outcome, bytes] = [new Int32Array(shared, 0, 1).fill(0), new Uint8Array(shared, 8, end - start)];
    post({ kind: "range", table, file, start, bytes, outcome });
    // A wake-up may be left over from the read before.
    while (Atomics.load(outcome, 0) === 0) Atomics.wait(outcome, 0, 0);
    if (outcome[0] !== 1) throw new Error("The file can't be read.");
    return bytes;
  };
  return Object.assign(read, { announce });
}

/** For long work to call between its steps. Once its turn is over or given up, it returns a wait for the next one. */
function pacer(id: number, progress: () => Progress): (givesUpTurn?: boolean) => Promise<void> | undefined {
  let turnStarted = performance.now();
  let reported = turnStarted;
  return (givesUpTurn) => {
    const now = performance.now();
    if (!givesUpTurn && now - turnStarted < TURN_MS) return;
    if (now - reported >= PROGRESS_MS) {
      post({ kind: "progress", id, progress: progress() });
      reported = now;
    }
    return nextTurn().then(() => void (turnStarted = performance.now()));
  };
}

/** Chromium may collect a reader that only its own pending read refers to, and that read then never ends. */
const readers = new Set<ReadableStreamBYOBReader>();

/** Returns how many bytes could be read. The browser fetches the next ones while the engine scans these. */
async function readBlob(
  engine: lean.Engine,
  { id, table, parts, blob }: Request & { kind: "readBlob"; id: number },
): Promise<number> {
  // Into one buffer, again and again: new ones would cost a page fault for every 4 KB.
  const reader = blob.stream().getReader({ mode: "byob" });
  readers.add(reader);
  let [bytes, part, buffer] = [0, 0, new ArrayBuffer(Math.min(blob.size + 1, READ_BYTES))];
  const pace = pacer(id, () => ({ stage: "Loading the file", fraction: bytes / blob.size }));
  try {
    for (;;) {
      const read = await reader.read(new Uint8Array(buffer)).catch(() => undefined);
      if (!read || read.done || !running.has(id)) return bytes;
      for (let rest = read.value; rest.length > 0;) {
        const { file, end } = parts[part] as FileInBlob;
        const own = rest.subarray(0, end - bytes);
        engine.extendFile(table, file, own);
        [bytes, rest] = [bytes + own.length, rest.subarray(own.length)];
        if (bytes === end) part++;
      }
      buffer = read.value.buffer;
      await pace();
    }
  } finally {
    readers.delete(reader);
    reader.cancel().catch(() => {});
  }
}

async function runInSlices(call: lean.Call, id: number): Promise<unknown> {
  const pace = pacer(id, () => ({ stage: call.stage(), fraction: call.fraction() }));
  let step: [reply: unknown] | boolean = false;
  try {
    while (running.has(id) && typeof (step = call.step()) === "boolean") await pace(step);
  } catch (error) {
    // After a trap the call is still borrowed, and freeing it would hide the cause.
    if (isFailure(error)) call.free();
    throw error;
  }
  call.free();
  return typeof step === "boolean" ? null : step[0];
}

const waiting: (() => void)[] = [];
const turns = new MessageChannel();
turns.port1.onmessage = (): void => waiting.shift()?.();

/** Lets other messages in. Timers would add 4 ms each, and Node drains one port before it looks at another. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof setImmediate === "function") return setImmediate(resolve);
    waiting.push(resolve);
    turns.port2.postMessage(null);
  });
}
