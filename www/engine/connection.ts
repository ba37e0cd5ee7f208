// One worker, and the requests that wait on it. None is left waiting when the worker fails.
import { plainCopy } from "./arguments.js";
import { cancelled, DedupError, fromEngine } from "./error.js";
import type { Build, CallName, CallOptions, FromWorker, Request } from "./messages.js";
import { compile, startThread, type Thread } from "./platform.js";
import { Ranges, type Lent } from "./ranges.js";
import type { Calls } from "./types.generated.js";

interface Pending extends CallOptions {
  request: Request;
  resolve(reply: unknown): void;
  reject(error: DedupError): void;
}

/** Compiled once, so that a replaced worker starts at once and needs no network. */
const modules = new Map<Build, Promise<WebAssembly.Module>>();

export function moduleOf(build: Build): Promise<WebAssembly.Module> {
  const module =
    modules.get(build) ??
    compile(build).catch((error: unknown) => {
      modules.delete(build);
      throw new DedupError("unavailable", `The engine could not be loaded: ${String(error)}`);
    });
  modules.set(build, module);
  return module;
}

/** Stops a worker whose calls should go on in the next one. */
export function replaced(): DedupError {
  return new DedupError("needs-full-engine", "The worker was replaced.");
}

export class Connection {
  /** The size of the wasm memory, which never shrinks. */
  memory = 0;
  wantsFullEngine = false;
  /** By table. */
  readonly #lent = new Map<number, Lent[]>();
  readonly #ranges = new Ranges();
  readonly #closed = new Set<number>();
  #failure?: DedupError;
  #nextId = 0;
  readonly #pending = new Map<number, Pending>();
  readonly #thread: Promise<Thread>;
  readonly #ready: Promise<Thread>;

  constructor(readonly build: Build) {
    // The download takes longer than the worker, so it starts first.
    const module = moduleOf(build);
    this.#thread = startThread({
      message: (message) => this.#receive(message),
      error: (cause) => this.stop(new DedupError("crashed", `The engine's worker failed: ${cause}.`)),
    });
    this.#ready = Promise.all([this.#thread, module]).then(([thread, module]) => {
      thread.post({ kind: "start", build, module });
      thread.hold(this.#pending.size > 0);
      return thread;
    });
    this.#ready.catch((error: unknown) =>
      this.stop(error instanceof DedupError ? error : new DedupError("unavailable", String(error))),
    );
  }

  get isAlive(): boolean {
    return !this.#failure;
  }

  get isBusy(): boolean {
    return this.#pending.size > 0;
  }

  async call<N extends CallName>(
    name: N,
    args: Parameters<Calls[N]>,
    options?: CallOptions,
  ): Promise<ReturnType<Calls[N]>> {
    return (await this.send({ kind: "call", name, args: plainCopy(args) }, options)) as ReturnType<Calls[N]>;
  }

  send(request: Request, { signal, onProgress }: CallOptions = {}): Promise<unknown> {
    if (this.#failure || signal?.aborted) return Promise.reject(this.#failure ?? cancelled());
    const id = this.#nextId++;
    const cancel = (): void => {
      this.#take(id)?.reject(cancelled());
      this.#withThread((thread) => thread.post({ kind: "cancel", id }));
    };
    signal?.addEventListener("abort", cancel);
    this.#withThread((thread) => {
      thread.hold(this.#pending.size > 0);
      thread.post({ ...request, id }, request.kind === "extendFiles" ? request.chunks.map(({ buffer }) => buffer) : []);
    });
    return new Promise<unknown>((resolve, reject) => {
      this.#pending.set(id, { request, onProgress, resolve, reject });
    }).finally(() => signal?.removeEventListener("abort", cancel));
  }

  lend(table: number, files: Lent[]): void {
    this.#lent.set(table, files);
    this.#closed.delete(table);
  }

  /** Closes what the worker has under `id`, if it is still there. */
  close(id: number): void {
    this.#closed.add(id);
    this.call("close", [id]).catch(() => {});
  }

  /** Ends the worker, and fails every call that waits on it. */
  stop(failure: DedupError): void {
    this.#failure ??= failure;
    this.#thread.then((thread) => thread.stop()).catch(() => {});
    for (const id of [...this.#pending.keys()]) this.#take(id)?.reject(failure);
  }

  #withThread(use: (thread: Thread) => void): void {
    // A failure to start has already rejected the pending calls.
    this.#ready.then(use, () => {});
  }

  #take(id: number): Pending | undefined {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    // A call may go on reading a table that was closed under it.
    if (!this.isBusy) {
      for (const table of this.#closed) this.#lent.delete(table);
      this.#closed.clear();
      this.#ranges.forget();
    }
    this.#withThread((thread) => thread.hold(this.#pending.size > 0));
    return pending;
  }

  #receive(message: FromWorker): void {
    if (message.kind === "range" || message.kind === "announce") {
      const file = this.#lent.get(message.table)?.[message.file];
      if (message.kind === "range") return void this.#ranges.answer(file, message);
      return file && this.#ranges.announce(file, message.start, message.end);
    }
    if (message.kind === "progress") return this.#pending.get(message.id)?.onProgress?.(message.progress);
    const pending = this.#take(message.id);
    if (message.kind === "crash") {
      // The code build has a trap in place of each part that it leaves to the full one, panics included.
      const isLeftOut = this.build === "code" && /unreachable/i.test(message.cause);
      this.wantsFullEngine ||= isLeftOut;
      pending?.reject(isLeftOut ? replaced() : crashError(pending.request, message));
      // The other calls did no harm, so they run again.
      return this.stop(replaced());
    }
    this.memory = message.memory;
    if (message.kind === "reply") return pending?.resolve(message.reply);
    pending?.reject(fromEngine(message.failure));
  }
}

function crashError(request: Request, { panic, failure, cause }: Extract<FromWorker, { kind: "crash" }>): DedupError {
  if (failure) return fromEngine(failure);
  const isOpening = request.kind === "call" && request.name === "open";
  // Rust aborts without a panic when it can't allocate.
  if (panic ? /capacity overflow|alloc/i.test(panic) : /unreachable|out of memory|alloc/i.test(cause)) {
    const advice = isOpening
      ? "Close other tables, or open a part of the file."
      : "Try a smaller part of the data, or fewer strategies at once.";
    return new DedupError("out-of-memory", `The engine ran out of memory. ${advice}`);
  }
  const detail = panic?.split("\n").at(-1) ?? cause;
  const task = isOpening ? " while reading this file" : "";
  return new DedupError("crashed", `The engine failed${task} (${detail}). The open tables are intact.`);
}
