// Runs calls a slice at a time, so that cancels and row windows get their turn during long work.
import * as full from "../../build/wasm/full/full.js";
import * as lean from "../../build/wasm/lean/lean.js";
import type { Build, FromWorker, Reply, Request, ToWorker } from "./messages.js";

declare const setImmediate: ((run: () => void) => void) | undefined;

/** In Node, the client defines `self` as the parent's port. */
const port = self as unknown as MessagePort;
const TURN_MS = 8;
const PROGRESS_MS = 50;

interface Runtime {
  engine: lean.Engine;
  memory: WebAssembly.Memory;
  lastPanic: () => string | undefined;
}

let runtime: Promise<Runtime>;
const running = new Set<number>();

port.onmessage = ({ data }: MessageEvent<ToWorker>): void => {
  if (data.kind === "start") runtime = start(data.build, data.module);
  else if (data.kind === "cancel") running.delete(data.id);
  else void answer(data);
};

async function start(build: Build, module: WebAssembly.Module): Promise<Runtime> {
  const bindings = build === "lean" ? lean : full;
  const { memory } = await bindings.default({ module_or_path: module });
  return { engine: bindings.Engine.create(), memory, lastPanic: bindings.lastPanic };
}

function post(message: FromWorker, transfer: Transferable[] = []): void {
  port.postMessage(message, transfer);
}

async function answer(request: Request & { id: number }): Promise<void> {
  const { id } = request;
  let started: Runtime | undefined;
  running.add(id);
  try {
    started = await runtime;
    const reply = await perform(started.engine, request);
    const buffers = typeof reply === "string" ? [] : [reply].flat().map((part) => part.buffer);
    post({ kind: "reply", id, reply, memory: started.memory.buffer.byteLength }, buffers);
  } catch (error) {
    // The engine throws its own errors as JSON text. Anything else leaves it in an unknown state.
    if (typeof error === "string")
      post({ kind: "failure", id, json: error, memory: started?.memory.buffer.byteLength ?? 0 });
    else post({ kind: "crash", id, panic: started?.lastPanic(), cause: String(error) });
  } finally {
    running.delete(id);
  }
}

async function perform(engine: lean.Engine, request: Request & { id: number }): Promise<Reply> {
  switch (request.kind) {
    case "beginFile":
      engine.beginFile(request.table, request.name, request.size, request.head);
      return "null";
    case "extendFile":
      engine.extendFile(request.table, request.chunk);
      // Back to the client, which keeps it to reopen the table after a crash.
      return [request.chunk];
    case "call":
      return runInSlices(engine.start(request.name, request.args), request.id);
  }
}

async function runInSlices(call: lean.Call, id: number): Promise<Reply> {
  let turnStarted = performance.now();
  let reported = turnStarted;
  let reply: Reply | undefined;
  try {
    while (running.has(id) && (reply = call.step()) === undefined) {
      const now = performance.now();
      if (now - turnStarted < TURN_MS) continue;
      if (now - reported >= PROGRESS_MS) {
        post({ kind: "progress", id, progress: { stage: call.stage(), fraction: call.fraction() } });
        reported = now;
      }
      await nextTurn();
      turnStarted = performance.now();
    }
  } catch (error) {
    // After a trap the call is still borrowed, and freeing it would hide the cause.
    if (typeof error === "string") call.free();
    throw error;
  }
  call.free();
  return reply ?? "null";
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
