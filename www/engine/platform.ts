// What hosts do differently: loading the wasm, starting a worker, and letting that worker read a file.
import workerSource from "virtual:worker-source";
import type { Build, FromWorker, ToWorker } from "./messages.js";

export interface Thread {
  post(message: ToWorker, transfer?: Transferable[]): void;
  /** Whether the worker keeps a Node process alive. */
  hold(busy: boolean): void;
  stop(): void;
}

export interface Listeners {
  message(message: FromWorker): void;
  error(cause: string): void;
}

interface NodeWorker {
  postMessage(message: ToWorker, transfer?: Transferable[]): void;
  on<T>(event: string, listener: (value: T) => void): void;
  ref(): void;
  unref(): void;
  terminate(): void;
}

const WASM: Record<Build, URL> = {
  lean: new URL("../../build/wasm/lean/lean_bg.wasm", import.meta.url),
  code: new URL("../../build/wasm/code/code_bg.brotli", import.meta.url),
  full: new URL("../../build/wasm/full/full_bg.brotli", import.meta.url),
};

export const inNode = typeof Worker === "undefined";

// A name in a variable keeps bundlers from looking for it.
const nodeModule = <T>(name: string): Promise<T> =>
  import(/* @vite-ignore */ /* webpackIgnore: true */ `node:${name}`) as Promise<T>;

/** Node can't hand a file's blob to another thread, and not every browser can stream one into a given buffer. */
export function workerReadsBlobs(): boolean {
  try {
    return !inNode && Boolean(new Blob().stream().getReader({ mode: "byob" }));
  } catch {
    return false;
  }
}

export async function compile(build: Build): Promise<WebAssembly.Module> {
  const isPacked = build !== "lean";
  if (inNode) {
    const { readFile } = await nodeModule<{ readFile: (url: URL) => Promise<BufferSource> }>("fs/promises");
    const zlib = await nodeModule<{ brotliDecompressSync(packed: BufferSource): BufferSource }>("zlib");
    const file = await readFile(WASM[build]);
    return WebAssembly.compile(isPacked ? zlib.brotliDecompressSync(file) : file);
  }
  const [response, unpacker] = await Promise.all([
    fetch(WASM[build]),
    isPacked && import("./brotli.js").then(({ unpacker }) => unpacker()),
  ]);
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  const wasm = unpacker ? response.body?.pipeThrough(unpacker) : response.body;
  // Streaming keeps megabytes off the page's thread, but insists on a media type that some servers don't know.
  return WebAssembly.compileStreaming(new Response(wasm, { headers: { "Content-Type": "application/wasm" } }));
}

export function startThread(listeners: Listeners): Promise<Thread> {
  return inNode ? startInNode(listeners) : Promise.resolve(startInBrowser(listeners));
}

interface TrustedTypes {
  createPolicy<Rules>(name: string, rules: Rules): Rules;
}

let workerUrl: string | undefined;

function makeWorkerUrl(): string {
  const url = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  // For pages that require Trusted Types.
  const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
  const rules = { createScriptURL: (own: string) => own };
  return (trustedTypes?.createPolicy("dedup-playground", rules) ?? rules).createScriptURL(url);
}

/** From a blob: a worker's script can't come from another origin, and only a blob inherits the page's policy. */
function startInBrowser(listeners: Listeners): Thread {
  workerUrl ??= makeWorkerUrl();
  const worker = new Worker(workerUrl, { name: "dedup-engine" });
  worker.onmessage = ({ data }: MessageEvent<FromWorker>): void => listeners.message(data);
  worker.onerror = (event): void => listeners.error(event.message || "the page doesn't allow workers from blob: URLs");
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    hold() {},
    stop: () => worker.terminate(),
  };
}

async function startInNode(listeners: Listeners): Promise<Thread> {
  const threads = await nodeModule<{ Worker: new (source: string, options: object) => NodeWorker }>("worker_threads");
  const source = `globalThis.self = require("node:worker_threads").parentPort;\n${workerSource}`;
  const worker = new threads.Worker(source, { eval: true, execArgv: [] });
  worker.on("message", listeners.message);
  worker.on("error", (error: Error) => listeners.error(error.message));
  worker.on("exit", () => listeners.error("it stopped"));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    hold: (busy) => (busy ? worker.ref() : worker.unref()),
    stop: () => worker.terminate(),
  };
}
