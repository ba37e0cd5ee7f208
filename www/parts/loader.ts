import type { ReactiveController } from "lit";
import { hasCode } from "../engine/error.js";
import { lull } from "../engine/handle.js";
import type { CallOptions, DedupError } from "../engine/index.js";
import { asDedupError } from "../scene/errors.js";
import type { Part } from "./part.js";

interface Settings<Inputs, T> {
  /** Loads again when any of these changes, and not at all while they are undefined. */
  inputs: () => Inputs | undefined;
  load: (inputs: Inputs, options: CallOptions) => Promise<T>;
  dispose?: (value: T) => unknown;
  /** Work that the user didn't wait for: no progress bar, and Cancel leaves it alone. */
  quiet?: boolean;
}

/** For work that nobody waits for: lets a view's first rows come first, unless the engine has long work already. */
export const afterFirstRows = (): Promise<unknown> =>
  Promise.race([lull(), new Promise((resolve) => setTimeout(resolve, 300))]);

/** An answer from the engine that a part draws. Only the latest request counts; earlier ones are cancelled. */
export class Loader<const Inputs extends readonly unknown[], T> implements ReactiveController {
  /** The last answer, kept while the next one loads so that nothing flickers. */
  value?: T;
  error?: DedupError;
  isLoading = false;
  #inputs?: Inputs;
  #abort?: AbortController;

  constructor(
    private readonly host: Part,
    private readonly settings: Settings<Inputs, T>,
  ) {
    host.addController(this);
  }

  /** The answer to the present inputs, if it is in. */
  get current(): T | undefined {
    return this.isLoading ? undefined : this.value;
  }

  hostUpdate(): void {
    const [inputs, before] = [this.settings.inputs(), this.#inputs];
    if (inputs?.length === before?.length && (inputs ?? []).every((input, at) => input === before?.[at])) return;
    if (inputs && this.host.isConnected) void this.#load((this.#inputs = inputs));
    else this.hostDisconnected();
  }

  hostDisconnected(): void {
    this.#abort?.abort();
    this.#inputs = this.#abort = undefined;
    this.#settle();
  }

  retry(): void {
    this.#inputs = undefined;
    this.host.requestUpdate();
  }

  async #load(inputs: Inputs): Promise<void> {
    const { load, dispose, quiet } = this.settings;
    const { store } = this.host;
    this.#abort?.abort();
    const abort = (this.#abort = new AbortController());
    this.isLoading = true;
    try {
      const work = load(inputs, {
        signal: abort.signal,
        onProgress: quiet ? undefined : (progress) => store.report(progress),
      });
      const value = await (quiet ? work : store.track(abort, work));
      if (abort === this.#abort) this.#settle(value);
      else dispose?.(value);
    } catch (error) {
      // A closed input is about to be replaced.
      if (abort === this.#abort && !hasCode(error, "closed")) this.#settle(undefined, asDedupError(error));
    }
    this.host.requestUpdate();
  }

  #settle(value?: T, error?: DedupError): void {
    if (this.value !== undefined) this.settings.dispose?.(this.value);
    [this.value, this.error, this.isLoading] = [value, error, false];
  }
}
