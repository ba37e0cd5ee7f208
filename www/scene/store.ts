// Holds one Scene, and keeps its tables and results in step with it. Each page or element has its own.
import { hasCode } from "../engine/error.js";
import type { DedupError, Progress, Recipe, Table } from "../engine/index.js";
import { afterChoice, afterEdits } from "./choices.js";
import type { Code } from "./code.js";
import { runCodeOf, writeCode, type Ran, type Readable } from "./code-runs.js";
import { asDedupError } from "./errors.js";
import { derive, lackingColumns } from "./expressions.js";
import { chosenSettings, fitPairing, fitToData, renaming, withFittingExpressions } from "./fit.js";
import { askedIn } from "./lesson.js";
import { outcomeOf, sideBySide, withoutKey, type Outcome, type Shown } from "./outcomes.js";
import { Lease, Pool } from "./pool.js";
import { activeRecipes, contentOf, partsChanged, withoutUnused, type Scene, type SourceName } from "./scene.js";
import { columnsNamed, leadingRecipe, sharedBy } from "./settings.js";
import { openSource, type Data } from "./sources.js";
import { awaitsKey, lacksDelay, withDelay, withFirstSettings } from "./suggest.js";

const UNDO_STEPS = 100;
/** Typing is one step to undo until it pauses for this long. */
const TYPING_PAUSE_MS = 1000;

/** A Scene that could not be opened, or another failure that belongs to no one result. */
export interface Problem {
  error: DedupError;
  attempt?: { scene: Scene; source: SourceName };
}

/**
 * Fires `change` whenever any of its fields does, and `shown` when new results are in. If only the stream's step has
 * moved it fires `step` instead, so that a seek redraws no more than it must.
 */
export class Store extends EventTarget {
  scene: Scene;
  shown?: Shown;
  problem?: Problem;
  progress?: Partial<Progress>;

  readonly #pool = new Pool((progress) => this.report(progress));
  readonly #tasks = new Set<AbortController>();
  /** `verdicts` holds what the outcomes need. */
  #good?: { scene: Scene; lease: Lease; verdicts: Lease };
  #running?: { lease: Lease; fit: boolean };
  #typedAt = -Infinity;
  #past: Scene[] = [];
  #future: Scene[] = [];

  constructor(scene: Scene) {
    super();
    this.scene = scene;
    void this.#run(false);
  }

  /** Whether `shown` is of an earlier Scene. */
  get isStale(): boolean {
    return this.#running !== undefined;
  }

  get isBusy(): boolean {
    return this.isStale || this.#tasks.size > 0;
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  update(change: Partial<Scene>): void {
    this.show({ ...this.scene, ...change });
  }

  /**
   * With `fit`, the data is new, and settings that name columns which it lacks give way to suggested ones. With `asIs`,
   * it is a Scene that was put aside, and nothing follows from how it differs from this one.
   */
  show(scene: Scene, { fit = false, asIs = false } = {}): void {
    if (!fit && !asIs && scene.data === this.scene.data && scene.lesson === this.scene.lesson)
      scene = afterChoice(this.scene, scene, this.shown?.data.advice);
    const before = this.#good?.scene;
    if (before && !this.isStale && !sameInputs(before, scene)) {
      this.#past = [...this.#past.slice(1 - UNDO_STEPS), before];
      this.#future = [];
    }
    if (!sameInputs(this.scene, scene)) this.#typedAt = -Infinity;
    this.#set(scene, fit);
  }

  /** A change by a key in the code editor. */
  type(change: Partial<Scene>): void {
    if (performance.now() - this.#typedAt < TYPING_PAUSE_MS) this.#set({ ...this.scene, ...change }, false);
    else this.update(change);
    this.#typedAt = performance.now();
  }

  undo(): void {
    this.#travel(this.#past, this.#future);
  }

  redo(): void {
    this.#travel(this.#future, this.#past);
  }

  /** Stops all work, and goes back to the last Scene that ran. */
  cancel(): void {
    for (const task of this.#tasks) task.abort();
    // What was typed stays.
    if (this.#good && this.#typedAt > -Infinity) this.#good.scene = { ...this.#good.scene, code: this.scene.code };
    this.#giveUp();
  }

  fail(error: unknown): void {
    this.problem = error === undefined ? undefined : { error: asDedupError(error) };
    this.#changed();
  }

  /** Shows a view's own work as progress, and lets Cancel stop it. */
  async track<T>(abort: AbortController, work: Promise<T>): Promise<T> {
    this.#tasks.add(abort);
    this.#changed("progress");
    try {
      return await work;
    } finally {
      this.#tasks.delete(abort);
      if (!this.isBusy) this.progress = undefined;
      this.#changed("progress");
    }
  }

  report(progress: Partial<Progress>): void {
    this.progress = progress;
    this.#changed("progress");
  }

  /** Frees the tables. */
  close(): void {
    this.#good = this.shown = undefined;
    this.cancel();
  }

  #travel(from: Scene[], to: Scene[]): void {
    const scene = from.pop();
    if (!scene) return;
    to.push(this.scene);
    this.#typedAt = -Infinity;
    this.#set(scene, false);
  }

  #set(scene: Scene, fit: boolean): void {
    const isSameWork = sameInputs(this.scene, scene) && workOf(this.scene) === workOf(scene);
    const needsWork = fit || !isSameWork || (!this.shown && !this.isStale);
    const isStep = !needsWork && partsChanged(this.scene, scene).join() === "step";
    this.scene = scene;
    if (needsWork) void this.#run(fit || (this.#running?.fit ?? false));
    else if (this.#good && !this.isStale) this.#good.scene = scene;
    this.#changed(isStep ? "step" : "change");
  }

  async #run(fit: boolean): Promise<void> {
    const lease = new Lease();
    if (this.#running) this.#running.lease.isOver = true;
    this.#running = { lease, fit };
    this.problem = undefined;
    let source: SourceName = "data";
    try {
      // A link asks only for the files that it shows.
      this.scene = withoutUnused(this.scene, (source) => contentOf(source) === undefined);
      const [own, data] = await this.#openData(fit, lease);
      if (lease.isOver) return;
      const { scene } = this;
      source = "processed";
      const processed = scene.processed && (await openSource(scene.processed, this.#pool, lease)).table;
      source = "joined";
      const joined = scene.joined && (await openSource(scene.joined, this.#pool, lease));
      source = "output";
      const output = scene.output && (await openSource(scene.output, this.#pool, lease));
      const named: Data[] = [];
      for (const [at, table] of (scene.code ? (scene.tables ?? []) : []).entries()) {
        source = at;
        named.push(table.source ? await openSource(table.source, this.#pool, lease) : own);
      }
      source = "data";
      if (lease.isOver) return;
      if (processed && this.shown && processed !== this.shown.processed)
        this.scene = fitPairing(this.scene, processed, this.#renamed("processed", this.shown.processed, processed));
      const readable = { own, processed, named };
      const [ran, ofRecipes] = await Promise.all([
        scene.code && this.#runCode(scene.code, readable, lease),
        scene.code && !scene.code.compares ? [] : this.#runRecipes(data, processed, lease),
      ]);
      const chosen = ofRecipes[this.scene.check?.recipe ?? 0] ?? ofRecipes[0];
      const { language } = this.scene;
      const written =
        !ran && language && chosen
          ? await writeCode(this.scene, language, chosen, readable, this.#pool, lease)
          : undefined;
      if (lease.isOver) return;
      const [before, good] = [this.shown, this.#good];
      // Half a word may leave code without a result. The last verdicts then stay, so that the rows don't jump about.
      const waits = before?.outcomes[0]?.ran && good && ran && !ran.input && this.#typedAt > -Infinity;
      if (waits) lease.borrow(good.verdicts);
      this.shown = {
        ...(waits ? before : sideBySide(data, own, ofRecipes, ran)),
        processed,
        joined,
        output,
        readable,
        ran,
        written,
      };
      this.#good = { scene: this.scene, lease, verdicts: waits ? good.verdicts : lease };
      this.#giveUp();
      this.#changed("shown");
    } catch (error) {
      if (lease.isOver) return;
      if (!hasCode(error, "cancelled"))
        this.problem = { error: asDedupError(error), attempt: { scene: this.scene, source } };
      this.#giveUp();
    }
  }

  #runCode(code: Code, readable: Readable, lease: Lease): Promise<Ran> {
    const running = runCodeOf(this.scene, code, readable, this.#pool, lease);
    if (!code.compares) this.#pool.keepOnly(lease, this.#good?.lease);
    return running;
  }

  async #runRecipes(data: Data, processed: Table | undefined, lease: Lease): Promise<Outcome[]> {
    if (awaitsKey(this.scene, data.advice)) return activeRecipes(this.scene).map(withoutKey);
    const noDelay = await this.#findDelay(data, lease);
    if (lease.isOver) return [];
    const running = activeRecipes(this.scene).map(async (recipe): Promise<Outcome> =>
      noDelay && lacksDelay(this.scene, recipe)
        ? { recipe, error: noDelay }
        : outcomeOf(this.scene, recipe, data.table, processed, this.#pool, lease),
    );
    this.#pool.keepOnly(lease, this.#good?.lease);
    return Promise.all(running);
  }

  /** Opens the data, gives the Scene the settings that it needs for it, and adds their computed columns. */
  async #openData(fit: boolean, lease: Lease): Promise<[stored: Data, derived: Data]> {
    const { recipes, keyIsGuessed } = this.scene;
    // An embed whose author chose flat columns keeps to the lean engine.
    const isFlat = recipes.length > 0 && !recipes.flatMap(columnsNamed).some((name) => name.includes("."));
    const stored = await openSource(this.scene.data, this.#pool, lease, fit || keyIsGuessed === true || !isFlat);
    // An exercise has no Settings, so none are suggested.
    if (askedIn(this.scene).exercise) return [stored, stored];
    const derived = (scene: Scene): Promise<Data> => derive(stored, leadingRecipe(scene), this.#pool, lease);
    const lacking = fit ? await lackingColumns(stored.table, chosenSettings(this.scene).recipes) : undefined;
    const data = await derived(lacking ? withFittingExpressions(this.scene, lacking) : this.scene);
    if (lease.isOver) return [stored, data];
    this.scene = lacking
      ? fitToData(
          this.scene,
          data,
          this.#renamed("data", this.shown?.ran ? this.shown.readable.own.table : this.shown?.table, data.table),
          lacking,
        )
      : withFirstSettings(afterEdits(this.scene, data.advice), data);
    if (this.#running) this.#running.fit = false;
    // A suggested key may bring a column of its own.
    return [stored, await derived(this.scene)];
  }

  /** The new names of a table's columns, if it is the same file, read another way. */
  #renamed(source: "data" | "processed", before: Table | undefined, after: Table): Map<string, string> {
    const [was, is] = [this.#good?.scene[source], this.scene[source]];
    return before && was && is && contentOf(was) === contentOf(is)
      ? renaming(before, after)
      : new Map<string, string>();
  }

  /** Gives a stream that waits for one a delay that loses nothing, or says why its times can't be read. */
  async #findDelay({ table, advice }: Data, lease: Lease): Promise<DedupError | undefined> {
    const recipe = activeRecipes(this.scene).find((recipe) => lacksDelay(this.scene, recipe));
    if (!recipe?.stream) return undefined;
    const { strategy } = advice.firstSettings.withoutWatermark;
    const probe: Recipe = { strategy, ...sharedBy(recipe), stream: { ...recipe.stream, delay: "0 seconds" } };
    try {
      const found = await this.#pool.get(lease, [table, "delay", JSON.stringify(probe)], async (options) => ({
        ...(await table.safeDelay(probe, options)),
        close: async (): Promise<void> => {},
      }));
      if (!lease.isOver) this.scene = { ...this.scene, ...withDelay(this.scene, found, advice) };
      return undefined;
    } catch (error) {
      return asDedupError(error);
    }
  }

  /** Ends the run in progress, leaving the last Scene that ran. */
  #giveUp(): void {
    if (this.#running) this.#running.lease.isOver = true;
    this.#running = this.progress = undefined;
    if (this.#good) this.scene = this.#good.scene;
    if (this.#past.at(-1) === this.scene) this.#past.pop();
    this.#pool.keepOnly(this.#good?.lease);
    this.#changed();
  }

  #changed(event = "change"): void {
    this.dispatchEvent(new Event(event));
  }
}

/** What else decides which results a Scene has. */
const workOf = ({ streaming, language, check }: Scene): string =>
  [streaming, language, language && check?.recipe].join();

const INPUTS = ["data", "processed", "joined", "output", "tables", "recipes", "businessKey", "code"] as const;

/** Whether two Scenes have the same tables, recipes and code. */
function sameInputs(a: Scene, b: Scene): boolean {
  return INPUTS.every((part) => a[part] === b[part]);
}
