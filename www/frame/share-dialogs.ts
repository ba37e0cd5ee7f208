// The Share dialog, and what the Embed dialog has in common with it.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import type { Table } from "../engine/index.js";
import { checkbox } from "../parts/controls.js";
import { Loader } from "../parts/loader.js";
import { Part, sheet } from "../parts/part.js";
import { count, listed } from "../scene/words.js";
import { followingChoice } from "../scene/choices.js";
import { sceneAt } from "../scene/lesson.js";
import { tablesIn } from "../scene/outcomes.js";
import { example } from "../scene/example.js";
import { activeRecipes, sceneOf, type Scene } from "../scene/scene.js";
import type { Store } from "../scene/store.js";
import { readsProcessed } from "../scene/strategies.js";
import css from "./share-dialogs.css?inline";
import { withDefaults } from "../share/defaults.js";
import { lessonFields } from "../share/lessons.js";
import { fragmentOf } from "../share/link.js";
import { namesIn } from "../share/names.js";
import {
  andCodeIn,
  andValuesIn,
  codeIn,
  builtIn,
  everything,
  isPrivate,
  onlyShown,
  withhold,
  type Consent,
} from "../share/pack.js";
import { sourcesIn } from "../scene/packed-sources.js";
import { valuesIn } from "../share/values.js";

/** Past this, chat and mail programs start to cut links short. */
const LONG_LINK = 4000;
export const site = new URL(".", location.href).href;

/** An anti-join in another view would have the reader open a file of ids that they don't see. */
function forSharing(scene: Scene, { shown }: Store): Scene {
  const { code, view, rows, step, selectedRow } = scene;
  // Nor does code that holds its rows need the file that happens to be open.
  if (code && !scene.lesson && shown?.ran?.input && !shown.ran.error && shown.ran.run?.sources.length === 0)
    return sceneOf({ data: example.data, code, view, rows, step, selectedRow });
  const isUnseen = scene.processed?.files && ((code && !code.compares) || !activeRecipes(scene).some(readsProcessed));
  const recipes = scene.recipes.filter((recipe) => !readsProcessed(recipe));
  return onlyShown(isUnseen ? followingChoice(scene, { ...scene, recipes }) : scene);
}

/** What goes along with a table's rows, though no view shows it. */
function unseenIn({ folder, files }: Table): string[] {
  return [
    folder?.zip && "every file in the zip",
    folder?.kind === "delta" && "the Delta log, which may quote rows that were deleted",
    files.some(({ sheet }) => sheet) && "every sheet of the workbook",
  ].filter((part) => typeof part === "string");
}

function ownTablesIn(scene: Scene, consent: Consent): string[] {
  const withheld = sourcesIn(withhold(scene, andCodeIn(scene, consent))).filter(({ missing }) => missing);
  return [...new Set(withheld.map(({ name }) => name))];
}

export abstract class Sharing extends Part {
  protected override events = ["change", "step"];
  static override css = sheet(css);

  /** Off each time that the dialog opens. */
  @state() protected withRows = false;
  @state() protected withValues = false;
  @state() protected withCode = false;
  @state() private copied?: string;
  @query("textarea") private output!: HTMLTextAreaElement;

  /** All that could be shared. */
  protected get offered(): Scene {
    return forSharing(this.scene, this.store);
  }

  /** Whether it has data besides its code and the values in its expressions, which have boxes of their own. */
  protected get needsConsent(): boolean {
    const { offered } = this;
    return withhold(offered, andCodeIn(offered, andValuesIn(offered, builtIn))) !== offered;
  }

  /** The code that has a box of its own. A step's code goes with its lesson. */
  protected get ownCode(): string[] {
    const { lesson } = this.scene;
    const lessons = lesson && !lesson.id ? codeIn(sceneAt(lesson, lesson.step)) : [];
    return codeIn(this.offered).filter((piece) => !lessons.includes(piece));
  }

  protected get consented(): Consent {
    const { offered } = this;
    const code: unknown[] = this.ownCode;
    const rest = this.withRows ? everything : this.withValues ? andValuesIn(offered, builtIn) : builtIn;
    return (piece) => (code.includes(piece) ? this.withCode || builtIn(piece) : rest(piece));
  }

  protected get lacksCode(): boolean {
    return !this.ownCode.every(this.consented);
  }

  /** The values in its expressions that are the user's own. */
  protected get ownValues(): string[] {
    return [...valuesIn(this.offered)].filter((value) => !builtIn(value));
  }

  protected get lacksValues(): boolean {
    return !this.ownValues.every(this.consented);
  }

  /** What is shared, before anything is withheld. */
  protected get published(): Scene {
    return lessonFields(this.scene) ? this.scene : forSharing(withDefaults(this.store), this.store);
  }

  protected get shared(): Scene {
    return withhold(this.published, this.consented);
  }

  /** The names of the user's own tables. */
  protected get ownTables(): string[] {
    return ownTablesIn(this.offered, builtIn);
  }

  /** A file without a header gives cells for names, so each is shown before it can be copied. */
  protected names(what: string): unknown {
    if (this.withRows || !isPrivate(this.offered, builtIn)) return nothing;
    const names = namesIn(this.shared, this.store.shown).map((name) => `"${name}"`);
    return html`<p class="caution">The ${what} holds these names from your files: ${listed(names)}.</p>`;
  }

  protected consent(what: string): unknown {
    if (!this.needsConsent) return nothing;
    const { lesson } = this.scene;
    // A lesson brings the tables of its other steps too.
    const tables = ownTablesIn(this.offered, (piece) => piece === lesson?.steps || builtIn(piece));
    const own = [
      ...(tables.length > 0 ? [`my rows (${listed(tables)})`] : []),
      ...(lesson && !lesson.id ? ["my lesson"] : []),
    ];
    const label = `Put ${listed(own) || "the values that I typed or picked"} in the ${what}, for anyone who has it to read.`;
    const unseen = [...new Set(tablesIn(this.store.shown).flatMap(unseenIn))];
    return html`${checkbox(label, this.withRows, (on) => (this.withRows = on))}
    ${lesson && !lesson.id && !this.withRows ? html`<p class="warning">Without that, the ${what} has no lesson.</p>` : nothing}
    ${this.withRows && unseen.length > 0 ? html`<p class="warning">That includes ${listed(unseen)}.</p>` : nothing}`;
  }

  protected codeConsent(what: string): unknown {
    if (this.ownCode.every(builtIn)) return nothing;
    const label = `Include my code, with any rows, paths or secrets in it, for anyone who has the ${what} to read.`;
    return html`${checkbox(label, this.withCode, (on) => (this.withCode = on))}
    ${this.lacksCode ? html`<p class="warning">Without it, the ${what} shows the Settings, not your code's result.</p>` : nothing}`;
  }

  protected valueConsent(): unknown {
    if (this.withRows || this.ownValues.length === 0) return nothing;
    const label = html`Include the values in my expressions: <code>${this.ownValues.join(", ")}</code>`;
    return html`${checkbox(label, this.withValues, (on) => (this.withValues = on))}
    ${this.lacksValues ? html`<p class="warning">Without them, the reader has to type each one before there is a result.</p>` : nothing}`;
  }

  protected copyable(label: string, { current, error }: { current?: string; error?: Error }): TemplateResult {
    if (error) return html`<div class="error" role="alert">${error.message}</div>`;
    const copy = async (): Promise<void> => {
      // Where the clipboard is refused, the text is at least ready for Ctrl+C.
      this.output.select();
      await navigator.clipboard.writeText(this.output.value);
      this.copied = current;
    };
    return html`<textarea readonly rows="4" aria-label=${label} .value=${current ?? ""}></textarea>
      <div class="row">
        <button class="primary" ?disabled=${!current} @click=${() => copy().catch(() => {})}>
          Copy ${label.toLowerCase()}
        </button>
        <span class="note" role="status">${current && current === this.copied ? "Copied." : nothing}</span>
      </div>`;
  }
}

@customElement("dp-share")
export class Share extends Sharing {
  readonly #link = new Loader(this, {
    inputs: () => [this.scene, this.withRows, this.withValues, this.withCode],
    load: async () => site + (await fragmentOf(this.shared)),
    quiet: true,
  });

  override render(): TemplateResult {
    const { length } = this.#link.current ?? "";
    const hasRows = this.withRows || !(this.needsConsent || this.lacksValues);
    const whole = this.lacksCode ? "The link leaves out your code." : "The link opens what you see now.";
    const asks = this.ownTables.length > 0 ? " It asks its reader for the data." : "";
    return html`<div class="stack">
      <p>
        ${hasRows ? whole : `The link holds your settings, but none of your rows or edits.${asks}`} Nothing is uploaded.
      </p>
      ${this.codeConsent("link")} ${this.names("link")} ${this.valueConsent()} ${this.consent("link")}
      ${this.copyable("Link", this.#link)}
      ${length > LONG_LINK ? html`<p class="warning">It has ${count(length)} characters. Some chat and mail programs cut such a link short.</p>` : nothing}
    </div>`;
  }
}
