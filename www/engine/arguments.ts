// Callers may be plain JavaScript. The engine checks the values that reach it; these check what must get them there.
import { DedupError } from "./error.js";
import type { CallOptions } from "./messages.js";

const invalid = (message: string): DedupError => new DedupError("invalid-argument", message);

/** A copy that can go to the worker, without `undefined` members. The caller may go on changing theirs. */
export function plainCopy<T>(value: T): T {
  const refuseNaN = (name: string, member: unknown): unknown => {
    if (Number.isNaN(member)) throw new RangeError(`"${name}" is NaN`);
    return member;
  };
  try {
    return JSON.parse(JSON.stringify(value ?? null, refuseNaN)) as T;
  } catch (error) {
    throw invalid(`An argument is not plain data: ${(error as Error).message}.`);
  }
}

/** A call's last argument, once its signal and its listener are known to work. */
export function checked<T extends CallOptions>(options: T | undefined): T {
  const given = options ?? ({} as T);
  if (typeof given !== "object") throw invalid("The options must be an object.");
  if (given.signal != null && !given.signal.addEventListener) throw invalid("signal must be an AbortSignal.");
  if (given.onProgress != null && typeof given.onProgress !== "function")
    throw invalid("onProgress must be a function.");
  return given;
}

export function instance<T>(name: string, value: unknown, type: abstract new (...args: never[]) => T, of: string): T {
  if (value instanceof type) return value;
  throw invalid(`${name} must be ${of}.`);
}
