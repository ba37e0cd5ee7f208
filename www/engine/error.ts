import type { Choice, ErrorCode } from "./types.generated.js";

export type FailureCode = ErrorCode | "cancelled" | "crashed" | "unavailable" | "invalid-scene";

/** Every failure of the engine. Its message names the cause, and the line or column. */
export class DedupError extends Error {
  override name = "DedupError";

  constructor(
    readonly code: FailureCode,
    message: string,
    /** Changes of settings that would answer this error. */
    readonly choices: Choice[] = [],
  ) {
    super(message);
  }
}

export function cancelled(): DedupError {
  return Object.assign(new DedupError("cancelled", "Cancelled."), { name: "AbortError" });
}

export function hasCode(error: unknown, code: FailureCode): boolean {
  return error instanceof DedupError && error.code === code;
}
