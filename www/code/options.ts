// Around the editor: whose code it is, the tables that it reads, and how it is run.
import { html, nothing, type TemplateResult } from "lit";
import { checkbox, link, select, type Option } from "../parts/controls.js";
import { dropInto, filePicker } from "../parts/file-picker.js";
import { arrivalOf } from "../scene/code-runs.js";
import { ALL_INPUT, LANGUAGES, speaksOfStreams, type Code, type Draft } from "../scene/code.js";
import { tableName } from "../scene/table-names.js";
import { LAST_STEP, type SourceName } from "../scene/scene.js";
import type { Shown } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";
import { counted, fullNameOf } from "../scene/words.js";
import { withFilesFor } from "../share/code-files.js";
import { showWithFiles } from "../share/opening.js";
import { microBatches } from "../sidebar/batches.js";
import { howItWasRead } from "../sidebar/data.js";
import { withCodeChange } from "./changes.js";
import { argumentField } from "./questions.js";
import { withDraft, withSettings } from "./switch.js";

/** Says that the code is the Settings', and which strategy's. */
export function origin(store: Store): unknown {
  const { scene, shown } = store;
  if (scene.code || !shown?.written?.code.text) return nothing;
  const { outcomes, written } = shown;
  const names = outcomes.map((outcome, at): Option<number> => [at, fullNameOf(outcome, outcomes)]);
  const pick = (recipe: number): void =>
    store.update({
      check: { ...scene.check, recipe, open: undefined },
      rows: { ...scene.rows, ...ALL_INPUT },
      selectedLine: undefined,
    });
  const menu = html`for
    <span class="menu">${select("Strategy to show", names, outcomes.indexOf(written.outcome), pick)}</span>`;
  return html`<p class="note">
    The Settings' code${outcomes.length > 1 ? html` ${menu}` : nothing}.
    ${written.isReadOnly ? "It is read-only, since the playground can't run an edited copy." : "Edit it, or paste your own."}
  </p>`;
}

export function codeOptions(store: Store): unknown {
  const { scene, shown } = store;
  const { code } = scene;
  if (!shown) return nothing;
  if (!code) return drafts(store);
  const { run, input } = shown.outcomes[0]?.ran ?? {};
  const set = (change: Partial<Code>): void => store.update(withCodeChange(store, change));
  const arrival = arrivalOf(scene, shown.readable);
  const cut = (change: Partial<typeof arrival>): void =>
    store.update({ ...withCodeChange(store, { arrival: { ...arrival, ...change } }), step: LAST_STEP });
  const canCompare = input === shown.readable.own && run?.isStream === scene.streaming;
  const startOver = (): void => store.show(withSettings(store, code.language));
  return html`${Object.entries(code.arguments ?? {}).map(([name, value]) => argumentField(store, name, value))}
    <div class="stack" data-control="settings">
      ${canCompare ? checkbox("Compare with the Settings' strategies", code.compares ?? false, (on) => set({ compares: on || undefined })) : nothing}
      ${run?.isStream || speaksOfStreams(code) ? microBatches(shown, { ...run?.result?.recipe.stream, ...arrival }, cut) : nothing}
      ${tables(store, shown, code)} ${drafts(store)}
      <p class="note">${link("Start again from the Settings' code", startOver)}</p>
    </div>`;
}

/** Each name that the code reads, and the file that stands for it. */
function tables(store: Store, { outcomes, readable, processed }: Shown, code: Code): unknown {
  const { scene } = store;
  const sources = outcomes[0]?.ran?.run?.sources ?? [];
  const item = (given: string): unknown => {
    const at = scene.tables?.findIndex(({ name, source }) => name === given && source) ?? -1;
    const isIds = scene.processed && given === tableName(scene.processed) && given !== tableName(scene.data);
    const which: SourceName = at >= 0 ? at : isIds ? "processed" : "data";
    const source = typeof which === "number" ? scene.tables?.[at]?.source : scene[which];
    const table = which === "processed" ? processed : (readable.named[at] ?? readable.own).original;
    const names = sources.filter(({ name, table }) => table === given && name !== source?.name);
    const use = (files: File[]): void => showWithFiles(store, withFilesFor(store.scene, code, given, files));
    // Lines that were set aside must not pass unseen.
    return html`<details
      class="code-table"
      data-drop
      @drop=${dropInto(store, use)}
      ?open=${table?.files.some(({ setAside }) => setAside.count > 0)}
    >
      <summary>
        ${names.map(({ name }) => html`<code>${name}</code> `)}${names.length > 0 ? "→ " : ""}<strong>${source?.name}</strong>${table && `, ${counted(table.rowCount, "row")}`}
      </summary>
      <p class="note">${filePicker(store, use, ["Choose another file", "a folder"], "link")}</p>
      ${table && howItWasRead(store, which, table)}
      ${which === "data" && outcomes[0]?.ran?.input === readable.own ? html`<dp-faults .store=${store}></dp-faults>` : nothing}
    </details>`;
  };
  if (sources.length === 0) return nothing;
  return html`<section>
    <h2>Tables</h2>
    ${[...new Set(sources.map(({ table }) => table))].map(item)}
  </section>`;
}

/** Those that the switch doesn't bring back by itself. */
function drafts(store: Store): unknown {
  const { scene } = store;
  const language = scene.code?.language ?? scene.language;
  const earlier = scene.drafts?.filter((draft) => draft.language === language).toReversed() ?? [];
  const item = (draft: Draft): TemplateResult => {
    const lines = draft.text.trim().split("\n");
    const label = `Bring back your ${LANGUAGES[draft.language]} of ${counted(lines.length, "line")}`;
    return html`<p class="note draft">
      ${link(label, () => store.show(withDraft(store.scene, draft)))} <code>…${lines.at(-1)?.trim()}</code>
    </p>`;
  };
  return earlier.map(item);
}
