// A lesson's current step, above the view.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { AuditGroup, AuditOptions, Recipe } from "../engine/index.js";
import { Loader } from "../parts/loader.js";
import { markdown } from "../parts/markdown.js";
import { Part, sheet } from "../parts/part.js";
import { count } from "../scene/words.js";
import { link } from "../parts/controls.js";
import { expressionsIn } from "../scene/expressions.js";
import { activeRecipes, type Scene } from "../scene/scene.js";
import { builtInLessons, loadLesson } from "../share/lesson-files.js";
import { askedIn, openLesson, sceneAt } from "../scene/lesson.js";
import css from "./lessons.css?inline";

const MOST_GROUPS = 20;

/** Whether a Scene departs from what a step sets. A link adds each recipe's defaults, and those don't count. */
function strays(scene: Scene, step: Scene): boolean {
  const stated = activeRecipes(step);
  const actual = activeRecipes({ ...scene, streaming: step.streaming });
  const asStated = actual.map((recipe, at) =>
    Object.keys(stated[at] ?? {}).map((field) => recipe[field as keyof Recipe]),
  );
  const rest = ({ businessKey, data, recipes: [first] }: Scene): unknown[] => [
    [businessKey, data.changes, data.read],
    [expressionsIn(first), first?.nullKeys === "keep"],
  ];
  return (
    stated.length > 0 &&
    JSON.stringify([asStated, rest(scene)]) !== JSON.stringify([stated.map(Object.values), rest(step)])
  );
}

@customElement("dp-lesson")
export class LessonPanel extends Part {
  static override css = sheet(css);

  /** The audit that the learner last tried in vain. */
  @state() private missed?: unknown;

  readonly #expected = new Loader(this, {
    inputs: () => {
      const { audit } = askedIn(this.scene);
      return audit && this.store.shown && !this.store.isStale ? [this.store.shown.table, audit] : undefined;
    },
    load: ([, ask]) => this.#audit(ask),
  });

  /** The built-in lesson after this one. An embed shows only what its author chose. */
  readonly #next = new Loader(this, {
    inputs: () => (this.#isOnPage && this.scene.lesson?.id ? [this.scene.lesson.id] : undefined),
    load: async ([own]) => (await builtInLessons()).find((_, at, all) => all[at - 1]?.id === own)?.id,
    quiet: true,
  });

  get #isOnPage(): boolean {
    return (this.getRootNode() as ShadowRoot).host?.hasAttribute("page");
  }

  async #open(id: string): Promise<void> {
    await loadLesson(id).then(
      (lesson) => openLesson(this.store, lesson),
      (error: unknown) => this.store.fail(error),
    );
  }

  async #audit(audit: AuditOptions): Promise<AuditGroup[]> {
    return (await this.store.shown?.table.auditReport(audit, { limit: MOST_GROUPS }))?.groups ?? [];
  }

  override firstUpdated(): void {
    // An embed must not take the focus from its page.
    if (this.#isOnPage) this.querySelector("section")?.focus();
  }

  override render(): unknown {
    const { store, scene } = this;
    const { lesson, quiz } = scene;
    const step = lesson?.steps[lesson.step];
    if (!lesson || !step) return nothing;
    const isLast = lesson.step === lesson.steps.length - 1;
    const isAsking = step.ask !== undefined && quiz?.revealed === false;
    const isChanged = strays(scene, sceneAt(lesson, lesson.step));
    const next = isLast ? this.#next.current : undefined;
    const leave = (): void => store.update({ lesson: undefined, quiz: undefined });
    return html`<section class="card lesson" aria-label="Lesson" tabindex="-1">
      <div class="stack" aria-live="polite">
        <h2>${lesson.title} <span class="note">· step ${lesson.step + 1} of ${lesson.steps.length}</span></h2>
        ${markdown(step.text)} ${askedIn(scene).audit && isAsking ? this.#auditExercise() : nothing}
        ${step.answer && !isAsking ? html`<div class="answer">${markdown(step.answer)}</div>` : nothing}
        ${isChanged ? html`<div class="warning">This text is about other settings than yours · ${link("restore them", () => openLesson(store, lesson, lesson.step))}</div>` : nothing}
      </div>
      <div class="row">
        <button ?disabled=${lesson.step === 0} @click=${() => openLesson(store, lesson, lesson.step - 1)}>
          Previous step
        </button>
        <button
          class=${isAsking || next ? "" : "primary"}
          @click=${() => (isLast ? leave() : openLesson(store, lesson, lesson.step + 1))}
        >
          ${isLast ? "Finish" : "Next step"}
        </button>
        ${next ? html`<button class=${isAsking ? "" : "primary"} @click=${() => this.#open(next)}>Next lesson</button>` : nothing}
        ${isLast ? nothing : html`<button class="icon" data-control="files" aria-label="Leave the lesson" @click=${leave}>×</button>`}
      </div>
    </section>`;
  }

  #auditExercise(): TemplateResult {
    const expected = this.#expected.value ?? [];
    const reveal = (): void => this.store.update({ quiz: { marked: [], revealed: true } });
    const check = async (): Promise<void> => {
      const { audit } = this.scene;
      const tables = await Promise.all(audit.identities.map((keys) => this.#audit({ by: audit.by, keys })));
      if (tables.some((groups) => JSON.stringify(groups) === JSON.stringify(expected))) reveal();
      else this.missed = audit;
    };
    const line = ({ group, deliveries, uniqueEvents, replays, unkeyedRows }: AuditGroup): TemplateResult =>
      html`<tr>
        <th scope="row">${group.join(", ")}</th>
        ${[deliveries, uniqueEvents, replays, unkeyedRows].map((figure) => html`<td>${count(figure)}</td>`)}
      </tr>`;
    return html`<div class="scrolls" tabindex="0" role="region" aria-label="Expected table">
        <table class="figures">
          <thead>
            <tr>
              ${["Expected", "Deliveries", "Unique", "Replays", "Unkeyed"].map((title) => html`<th scope="col">${title}</th>`)}
            </tr>
          </thead>
          <tbody>
            ${expected.map(line)}
          </tbody>
        </table>
      </div>
      <div class="row">
        <button class="primary" @click=${() => check().catch((error: unknown) => this.store.fail(error))}>
          Check my audit
        </button>
        ${this.missed === this.scene.audit ? html`<span class="warning">Not yet: neither identity gives this table with that group.</span>` : nothing}
      </div>`;
  }
}
