// The draft, and all that its author can do to it. It lives apart from the Scene, so nothing on the page can lose it.
import { DedupError } from "../../engine/error.js";
import { openLesson, type Lesson } from "../../scene/lesson.js";
import type { Scene } from "../../scene/scene.js";
import type { Store } from "../../scene/store.js";
import { listed } from "../../scene/words.js";
import { lessonFile } from "../../share/lesson-files.js";
import { BLANK, draftOf, EMPTY, isTyped, lessonOf, type DraftStep, type LessonDraft, type Wording } from "./draft.js";
import { solutionOf } from "./exercise.js";
import { isOnPage, pageOf, withPage } from "./page-step.js";
import { keep, kept } from "./storage.js";
import { copyFiles, missingIn, withCopies, withRowsFrom } from "./tables.js";

/** What Reload brings back. */
export interface WriterState {
  draft: LessonDraft;
  isSaved: boolean;
  isOpen: boolean;
  /** The key of the step that is open for editing. */
  editing?: number;
}

/** Fires `writer` on its store whenever it changes. */
export class Writer {
  state: WriterState = kept() ?? { draft: EMPTY, isSaved: true, isOpen: false };
  /** Whether the tab's storage took the latest state. */
  isKept = true;
  /** Another draft, which waits for the author to say what becomes of this one. */
  waiting?: LessonDraft;
  /** The latest last. */
  removed: { step: DraftStep; at: number }[] = [];
  #previewed?: Lesson;
  /** What the page showed before it was lent to a step or a preview. */
  #aside?: Scene;

  constructor(private readonly store: Store) {
    const findRows = (): void => this.mend(withRowsFrom(this.draft, store.scene));
    store.addEventListener("shown", findRows);
    findRows();
  }

  get draft(): LessonDraft {
    return this.state.draft;
  }

  get edited(): DraftStep | undefined {
    return this.draft.steps.find(({ key }) => key === this.state.editing);
  }

  /** Whether the page has changes that the edited step lacks. A step without its rows never got on the page. */
  get hasPageChanges(): boolean {
    const { edited } = this;
    return edited !== undefined && missingIn(edited).length === 0 && !isOnPage(edited, this.store);
  }

  get hasUnsavedWork(): boolean {
    const { title, steps, next } = this.draft;
    return !this.state.isSaved && (title !== "" || steps.length > 0 || isTyped(next));
  }

  get isPreviewing(): boolean {
    return this.#previewed !== undefined && this.store.scene.lesson?.steps === this.#previewed.steps;
  }

  setOpen(isOpen: boolean): void {
    this.#set({ isOpen });
  }

  /** With unsaved work, it only starts `waiting`. */
  start(draft: LessonDraft, { discards = false } = {}): void {
    this.waiting = this.hasUnsavedWork && !discards ? draft : undefined;
    if (this.waiting) return this.setOpen(true);
    this.removed = [];
    this.#aside = this.#previewed = undefined;
    this.#set({ draft, isSaved: true, isOpen: true, editing: undefined });
  }

  /** The lesson that is being previewed is this draft already. */
  startFrom(lesson: Lesson): void {
    if (lesson.steps !== this.#previewed?.steps) return this.start(draftOf(lesson));
    this.done();
    this.setOpen(true);
  }

  stopWaiting(): void {
    this.waiting = undefined;
    this.#set({});
  }

  setTitle(title: string): void {
    this.#change({ title });
  }

  /** In the step that is being edited, or else in the next one. */
  type(change: Partial<Wording>): void {
    if (this.edited) this.#change(this.#with({ ...this.edited, ...change }));
    else this.#change({ next: { ...this.draft.next, ...change } });
  }

  /** Makes a step of what is typed and what the page shows. The page stays as it is. */
  async addStep(): Promise<void> {
    await this.#settled();
    const { steps, next } = this.draft;
    if (isTyped(next)) this.#change({ steps: [...steps, withPage(next, this.store)], next: BLANK });
    await this.#copyFiles();
  }

  /** Opens a step's form, and shows its Scene. What was typed for the next step is added first, while it has its page. */
  async edit(key: number): Promise<void> {
    await this.#borrowPage();
    this.#set({ editing: key });
    const step = this.edited;
    if (!step) return;
    this.store.show(pageOf(step), { asIs: true });
    if (step.asks === "code" || step.scene.recipes.length > 0) return;
    // The page suggests recipes for a step that has none, which is no change of its author's.
    await this.#settled();
    if (this.edited?.key === key && !this.store.problem) this.mend(this.#with(withPage(this.edited, this.store)));
  }

  /** The step that is being edited shows the page as it is now. */
  async takePage(): Promise<void> {
    await this.#settled();
    if (this.edited) this.#change(this.#with(withPage(this.edited, this.store)));
    await this.#copyFiles();
  }

  /** Ends an edit or a preview, and gives the page back. */
  done(): void {
    if (this.#aside) this.store.show(this.#aside, { asIs: true });
    this.#aside = this.#previewed = undefined;
    this.#set({ editing: undefined });
  }

  move(from: number, to: number): void {
    const { steps } = this.draft;
    this.#change({ steps: steps.toSpliced(from, 1).toSpliced(to, 0, steps[from] as DraftStep) });
  }

  remove(at: number): void {
    const step = this.draft.steps[at] as DraftStep;
    if (step === this.edited) this.done();
    this.removed.push({ step, at });
    this.#change({ steps: this.draft.steps.toSpliced(at, 1) });
  }

  undoRemoval(): void {
    const last = this.removed.pop();
    if (last) this.#change({ steps: this.draft.steps.toSpliced(last.at, 0, last.step) });
  }

  /** Takes the same draft with its tables' rows from another place, which is no change to the lesson. */
  mend(draft: LessonDraft): void {
    if (draft !== this.draft) this.#set({ draft });
  }

  /** Shows the lesson as a learner gets it. */
  async preview(step = 0): Promise<void> {
    const lesson = await this.#lesson();
    await this.#borrowPage();
    openLesson(this.store, (this.#previewed = lesson), step);
    this.#set({ editing: undefined });
    await this.#settled();
  }

  async save(): Promise<File> {
    const lesson = await this.#lesson();
    const { draft } = this;
    const file = await lessonFile(lesson);
    this.#set({ isSaved: draft === this.draft });
    const words = lesson.title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["lesson"];
    return new File([file], `${words.slice(0, 8).join("-")}.json`, { type: file.type });
  }

  /** With the step that is being typed. */
  async #lesson(): Promise<Lesson> {
    await this.addStep();
    const { steps } = this.draft;
    const missing = missingIn(steps).map(({ name }) => name);
    const unsolved = steps.findIndex((step) => step.asks === "code" && !solutionOf(step));
    if (steps.length === 0) refuse("Write what the first step says.");
    if (missing.length > 0) refuse(`Open ${listed(missing)} again first.`);
    if (unsolved >= 0) refuse(`Step ${unsolved + 1} asks for code, so it needs a solution.`);
    return lessonOf(this.draft);
  }

  async #borrowPage(): Promise<void> {
    await this.addStep();
    if (!this.edited && !this.isPreviewing) this.#aside = this.store.scene;
  }

  /** Until then, the Scene may lack settings that the engine is about to suggest. */
  async #settled(): Promise<void> {
    while (this.store.isStale)
      await new Promise((resolve) => this.store.addEventListener("change", resolve, { once: true }));
  }

  async #copyFiles(): Promise<void> {
    await copyFiles(this.draft);
    this.mend(withCopies(this.draft));
  }

  #with(step: DraftStep): LessonDraft {
    return { ...this.draft, steps: this.draft.steps.map((other) => (other.key === step.key ? step : other)) };
  }

  #change(change: Partial<LessonDraft>): void {
    this.#set({ draft: { ...this.draft, ...change }, isSaved: false });
  }

  #set(change: Partial<WriterState>): void {
    this.state = { ...this.state, ...change };
    this.store.dispatchEvent(new Event("writer"));
    void keep(() => this.state).then((isKept) => {
      if (isKept === this.isKept) return;
      this.isKept = isKept;
      this.store.dispatchEvent(new Event("writer"));
    });
  }
}

function refuse(message: string): never {
  throw new DedupError("invalid-scene", message);
}
