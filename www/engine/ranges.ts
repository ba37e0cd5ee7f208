// Reads files by ranges for a worker that can't, as in Node. What it announces is read while it works on.
import type { RangeRequest } from "./messages.js";

/** A file whose ranges the worker may ask for. */
export interface Lent {
  read(start: number, length: number): Promise<Uint8Array>;
}

interface Announced {
  file: Lent;
  start: number;
  end: number;
  blocks: Promise<Uint8Array | void>[];
}

const BLOCK_BYTES = 1 << 20;
const AHEAD_BYTES = 16 << 20;
/** Node reads a file's blob 64 KB at a time, so several reads at once are quicker than one. */
const AT_ONCE = 3;

export class Ranges {
  /** The range that the worker is busy with, and the next. */
  #announced: Announced[] = [];
  #reading: Promise<unknown>[] = [];

  announce(file: Lent, start: number, wantedEnd: number): void {
    const [end, blocks]: [number, Announced["blocks"]] = [Math.min(wantedEnd, start + AHEAD_BYTES), []];
    for (let at = start; at < end; at += BLOCK_BYTES) {
      const turn = Promise.resolve(this.#reading.length < AT_ONCE || this.#reading.shift());
      const block = turn.then(() => file.read(at, Math.min(BLOCK_BYTES, end - at))).catch(() => {});
      blocks.push(block);
      this.#reading.push(block);
    }
    this.#announced = [...this.#announced.slice(-1), { file, start, end, blocks }];
  }

  async answer(file: Lent | undefined, { start, bytes, outcome }: RangeRequest): Promise<void> {
    let filled = 0;
    while (file && filled < bytes.length) {
      const part = await this.#read(file, start + filled, bytes.length - filled).catch(() => {});
      if (!part?.length) break;
      bytes.set(part, filled);
      filled += part.length;
    }
    Atomics.store(outcome, 0, file && filled === bytes.length ? 1 : -1);
    Atomics.notify(outcome, 0);
  }

  forget(): void {
    [this.#announced, this.#reading] = [[], []];
  }

  /** Some bytes from `start`, and at most `length`. */
  async #read(file: Lent, start: number, length: number): Promise<Uint8Array | undefined> {
    const range = this.#announced.find((range) => range.file === file && range.start <= start && start < range.end);
    if (!range) return file.read(start, length);
    const offset = (start - range.start) % BLOCK_BYTES;
    return (await range.blocks[(start - range.start - offset) / BLOCK_BYTES])?.subarray(offset, offset + length);
  }
}
