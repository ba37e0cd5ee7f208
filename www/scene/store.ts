// Holds one Scene, and keeps its tables and results in step with it. Each page or element has its own.
import { hasCode } from "../engine/error.js";
import { DedupError, type Progress, type Recipe, type Result, type Table } from "../engine/index.js";
import { afterChoice, afterEdits } from "./choices.js";
import { derive, lackingColumns } from "./expressions.js";
import { chosenSettings, fitPairing, fitToData, partnersIn, renaming, withFittingExpressions } from "./fit.js";
import { Lease, Pool } from "./pool.js";
import { activeRecipes, contentOf, partsChanged, withoutUnused, type Scene, type SourceName } from "./scene.js";
import { columnsNamed, leadingRecipe, sharedBy } from "./settings.js";
import { openSource, type Data } from "./sources.js";
import { readsProcessed } from "./strategies.js";
import { lacksDelay, withDelay, withFirstSettings } from "./suggest.js";

const UNDO_STEPS = 100;

export interface Outcome {
  /** As the Scene has it. */
  recipe: Recipe;
  result?: Result;
  error?: DedupError;
}

/** What the last Scene that ran gave. All its parts belong together. */
export interface Shown {
  data: Data;
  table: Table;
  processed?: Table;
  joined?: Data;
  outcomes: Outcome[];
  /** Of the outcomes that have one. */
  results: Result[];
}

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
  progress?: Progress;

  readonly #pool = new Pool((progress) => this.report(progress));
  readonly #tasks = new Set<AbortController>();
  #good?: { scene: Scene; lease: Lease };
  #running?: { lease: Lease; fit: boolean };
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

  /** With `fit`, the data is new, and settings that name columns which it lacks give way to suggested ones. */
  show(scene: Scene, { fit = false } = {}): void {
    if (!fit && scene.data === this.scene.data && scene.lesson === this.scene.lesson)
      scene = afterChoice(this.scene, scene, this.shown?.data.advice);
    const before = this.#good?.scene;
    if (before && !this.isStale && !sameInputs(before, scene)) {
      this.#past = [...this.#past.slice(1 - UNDO_STEPS), before];
      this.#future = [];
    }
    this.#set(scene, fit);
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

  report(progress: Progress): void {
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
    this.#set(scene, false);
  }

  #set(scene: Scene, fit: boolean): void {
    const isSameWork = sameInputs(this.scene, scene) && this.scene.streaming === scene.streaming;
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
      const data = await this.#openData(fit, lease);
      if (lease.isOver) return;
      const { scene } = this;
      source = "processed";
      const processed = scene.processed && (await openSource(scene.processed, this.#pool, lease)).table;
      source = "joined";
      const joined = scene.joined && (await openSource(scene.joined, this.#pool, lease));
      if (lease.isOver) return;
      if (processed && this.shown && processed !== this.shown.processed)
        this.scene = fitPairing(this.scene, processed, this.#renamed("processed", this.shown.processed, processed));
      const noDelay = await this.#findDelay(data, lease);
      if (lease.isOver) return;
      const running = activeRecipes(this.scene).map(async (recipe): Promise<Outcome> =>
        noDelay && lacksDelay(this.scene, recipe)
          ? { recipe, error: noDelay }
          : this.#outcome(recipe, data.table, processed, lease),
      );
      this.#pool.keepOnly(lease, this.#good?.lease);
      const outcomes = await Promise.all(running);
      if (lease.isOver) return;
      const results = outcomes.flatMap(({ result }) => result ?? []);
      this.shown = { data, table: data.table, processed, joined, outcomes, results };
      this.#good = { scene: this.scene, lease };
      this.#giveUp();
      this.#changed("shown");
    } catch (error) {
      if (lease.isOver) return;
      if (!hasCode(error, "cancelled"))
        this.problem = { error: asDedupError(error), attempt: { scene: this.scene, source } };
      this.#giveUp();
    }
  }

  /** Opens the data, gives the Scene the settings that it needs for it, and adds their computed columns. */
  async #openData(fit: boolean, lease: Lease): Promise<Data> {
    const { recipes, keyIsGuessed } = this.scene;
    // An embed whose author chose flat columns keeps to the lean engine.
    const isFlat = recipes.length > 0 && !recipes.flatMap(columnsNamed).some((name) => name.includes("."));
    const stored = await openSource(this.scene.data, this.#pool, lease, fit || keyIsGuessed === true || !isFlat);
    const derived = (scene: Scene): Promise<Data> => derive(stored, leadingRecipe(scene), this.#pool, lease);
    const lacking = fit ? await lackingColumns(stored.table, chosenSettings(this.scene).recipes) : undefined;
    const data = await derived(lacking ? withFittingExpressions(this.scene, lacking) : this.scene);
    if (lease.isOver) return data;
    this.scene = lacking
      ? fitToData(this.scene, data, this.#renamed("data", this.shown?.table, data.table), lacking)
      : withFirstSettings(afterEdits(this.scene, data.advice), data);
    if (this.#running) this.#running.fit = false;
    // A suggested key may bring a column of its own.
    return derived(this.scene);
  }

  /** The new names of a table's columns, if it is the same file, read another way. */
  #renamed(source: SourceName, before: Table | undefined, after: Table): Map<string, string> {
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

  async #outcome(recipe: Recipe, table: Table, ids: Table | undefined, lease: Lease): Promise<Outcome> {
    const processed = readsProcessed(recipe) ? ids : undefined;
    const processedKeys = processed ? partnersIn(processed, table, recipe) : recipe.processedKeys;
    const job = { businessKey: this.scene.businessKey, ...recipe, processedKeys };
    try {
      const run = this.#pool.get(lease, [table, processed, JSON.stringify(job)], (options) =>
        table.run(job, { processed, ...options }),
      );
      return { recipe, result: await run };
    } catch (error) {
      return { recipe, error: asDedupError(error) };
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

/** Whether two Scenes have the same tables and recipes. */
function sameInputs(a: Scene, b: Scene): boolean {
  return (["data", "processed", "joined", "recipes", "businessKey"] as const).every((part) => a[part] === b[part]);
}

export function asDedupError(error: unknown): DedupError {
  return error instanceof DedupError
    ? error
    : new DedupError("crashed", error instanceof Error ? error.message : String(error));
}
