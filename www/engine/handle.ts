// Tables, results and grids live in the shared worker, but each remembers how it was made. So the worker can be
// replaced at any time (after a crash, to load the full build, to give memory back), and what is still open is made
// again there when it is next used.
import { checked } from "./arguments.js";
import { Connection, moduleOf, replaced } from "./connection.js";
import { cancelled, DedupError, hasCode } from "./error.js";
import type { Build, CallName, CallOptions } from "./messages.js";
import type { Calls } from "./types.generated.js";

/** A worker is replaced when its memory passes this size and several times what the open tables should need. */
const SPARE_MEMORY = 512 * 2 ** 20;
const MEMORY_PER_BYTE = 12;
/** The build for code is made small, not fast, so a larger file is worth the full one's download. */
const SLOW_BUILD_BYTES = 8 << 20;

let build: Build = "lean";
let prefersSmall = false;
let isFullAtHand = false;
let current: Connection | undefined;
let nextId = 0;
const live = new Set<Handle>();

function connection(): Connection {
  if (!current?.isAlive) current = new Connection(build);
  return current;
}

/** Starts loading the engine before it is needed. */
export function warmUp(): void {
  connection();
}

/** For the full page. Check and Export need the full build, and moving to it reads every open file again. */
export async function preloadFullEngine(): Promise<void> {
  await lull();
  await moduleOf("full");
  isFullAtHand = true;
}

/** For an embed that has code. The build that only adds code to the lean one is half the download of the full one. */
export function preferSmallEngine(): void {
  prefersSmall = true;
  if (!current && build === "lean") build = "code";
}

/** Only once it has loaded: if the download fails, the worker goes on serving what is open. */
async function moveTo(larger: Build, signal?: AbortSignal): Promise<void> {
  await unlessAborted(moduleOf(larger), signal);
  if (build !== "full") build = larger;
  if (current?.build !== build) current?.stop(replaced());
}

/** Resolves at a lull in the engine's work. One answer often leads to the next call, so it takes two quiet looks. */
export async function lull(): Promise<void> {
  for (let quiet = 0; quiet < 2; quiet = isBusy() ? 0 : quiet + 1)
    await new Promise((resolve) => setTimeout(resolve, 25));
}

export const isBusy = (): boolean => current?.isBusy === true;

/** Runs `use` on the current worker, and again on the next one if that one was replaced under it. */
async function withConnection<T>(use: (connection: Connection) => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    const used = connection();
    try {
      return await use(used);
    } catch (error) {
      if (!hasCode(error, "needs-full-engine") || (used.isAlive && used.build === "full")) throw error;
      if (used.isAlive || used.wantsFullEngine)
        await moveTo(used.build === "lean" && prefersSmall ? "code" : "full", signal);
    }
  }
}

function reclaimMemory(): void {
  const needed = [...live].reduce((bytes, handle) => bytes + handle.memory, 0);
  if (current && current.memory > SPARE_MEMORY + needed) current.stop(replaced());
}

/** Makes the thing in a worker, under `id`. */
export type Make<T> = (connection: Connection, id: number, options: CallOptions) => Promise<T>;

export class Handle {
  readonly id = nextId++;
  /** Called once neither it nor anything that was made from it is open. */
  onRelease?: () => void;
  #closed = false;
  /** Its own user, and each handle that was made from it. */
  #users = 1;
  /** How much the worker's memory grew while it was made. */
  #growth = 0;
  #made?: { connection: Connection; done: Promise<unknown> };

  private constructor(
    private readonly make: Make<unknown>,
    private readonly inputs: Handle[],
    /** Roughly how much data it holds. */
    public bytes = 0,
  ) {
    live.add(this);
    for (const input of inputs) input.#users++;
  }

  static async create<T>(make: Make<T>, inputs: Handle[], given?: CallOptions, bytes = 0): Promise<[Handle, T]> {
    const options = checked(given);
    for (const input of inputs) input.#checkOpen();
    const isLarge = bytes > SLOW_BUILD_BYTES;
    if (isLarge) prefersSmall = false;
    if ((!prefersSmall && build === "code") || (isLarge && isFullAtHand)) await moveTo("full", options.signal);
    const handle = new Handle(make, inputs, bytes);
    try {
      const reply = await withConnection((connection) => {
        handle.#checkOpen();
        return handle.#makeIn(connection, options) as Promise<T>;
      }, options.signal);
      // Its table may have been closed meanwhile.
      handle.#checkOpen();
      return [handle, reply];
    } catch (error) {
      handle.close();
      throw error;
    }
  }

  /** Calls the engine with this handle's id as the first argument. `others` are handles that the rest name. */
  async call<N extends CallName>(
    name: N,
    rest: Parameters<Calls[N]> extends [number, ...infer Rest] ? Rest : never,
    given?: CallOptions,
    others: Handle[] = [],
  ): Promise<ReturnType<Calls[N]>> {
    const options = checked(given);
    return withConnection(async (connection) => {
      for (const handle of [this, ...others]) {
        handle.#checkOpen();
        await unlessAborted(handle.#restore(connection), options.signal);
      }
      return connection.call(name, [this.id, ...rest] as unknown as Parameters<Calls[N]>, options);
    }, options.signal);
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  /** How much memory it may fairly take. */
  get memory(): number {
    return Math.max(this.bytes * MEMORY_PER_BYTE, this.#growth * 2);
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    // A result can't outlive its own table, but may outlive a table of processed ids.
    for (const handle of live) if (handle.inputs[0] === this) handle.close();
    this.#release();
    reclaimMemory();
  }

  #release(): void {
    if (--this.#users > 0) return;
    live.delete(this);
    this.onRelease?.();
    const made = this.#made;
    // Only once it is there: a close that came first would leave it in the worker for ever.
    made?.done.then(() => made.connection.close(this.id)).catch(() => {});
    for (const input of this.inputs) input.#release();
  }

  #checkOpen(): void {
    if (this.#closed) throw new DedupError("closed", "This table or result is closed.");
  }

  #restore(connection: Connection): Promise<unknown> {
    return this.#made?.connection === connection ? this.#made.done : this.#makeIn(connection, {});
  }

  #makeIn(connection: Connection, options: CallOptions): Promise<unknown> {
    const inputs = Promise.all(this.inputs.map((input) => input.#restore(connection)));
    const done = unlessAborted(inputs, options.signal).then(async () => {
      const before = connection.memory;
      const reply = await this.make(connection, this.id, options);
      this.#growth = connection.memory - before;
      return reply;
    });
    // Drop what was half made, and let the next use try again.
    done.catch(() => {
      if (this.#made?.done === done) this.#made = undefined;
      connection.close(this.id);
    });
    this.#made = { connection, done };
    return done;
  }
}

/** Other calls may be waiting for the same work, so an abort stops only the wait. */
function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(cancelled());
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", abort))
      .catch(() => {});
  });
}
