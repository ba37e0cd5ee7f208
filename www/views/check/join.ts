// What a join with a second file would produce.
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import type { Finding, JoinAdvice, JoinKey, JoinReport, Pairing, Recipe, Relation, Table } from "../../engine/index.js";
import { columnOptions, columnPicker } from "../../parts/column-picker.js";
import { checkbox, inlineError, link, selectField } from "../../parts/controls.js";
import { dropInto, filePicker } from "../../parts/file-picker.js";
import { Loader } from "../../parts/loader.js";
import { Part, sheet } from "../../parts/part.js";
import { count, counted, keyText } from "../../scene/words.js";
import { sourceOf } from "../../share/picked.js";
import { sceneOf, type CheckSettings } from "../../scene/scene.js";
import type { Store } from "../../scene/store.js";
import { columnNamed, looseName } from "../../scene/settings.js";
import { howItWasRead } from "../../sidebar/data.js";
import { findingList, type Action } from "./findings.js";
import css from "./join.css?inline";
import { list } from "./list.js";
import { keyId, openedRows, opener, withOthers, type Scope } from "./rows.js";
import { setCheck } from "./state.js";
import { figureTable } from "./table.js";

type On = NonNullable<CheckSettings["join"]>;

const RELATIONS: Record<Relation, string> = {
  "1:1": "Each row meets at most one.",
  "n:1": "Left rows share right rows, and none is multiplied.",
  "1:n": "Left rows meet several right rows.",
  "n:m": "Keys repeat on both sides, so rows multiply.",
};

const find = (table: Table, name: string): string | undefined => table.column(name)?.name;

const pairsOf = ({ keys, rightKeys }: On): string[] => keys.map((key, at) => `${key} = ${rightKeys[at]}`);
const isSame = (a: On, b: On): boolean => looseName(pairsOf(a).sort().join()) === looseName(pairsOf(b).sort().join());

@customElement("dp-check-join")
export class Join extends Part {
  static override css = sheet(css);

  readonly #advice = new Loader(this, {
    inputs: () => {
      const { data, joined } = this.store.shown ?? {};
      return data && joined && [data.table, joined.table];
    },
    load: ([left, right], options) => left.adviseJoin(right, options),
  });

  readonly #report = new Loader(this, {
    inputs: () => {
      const [{ data, joined } = {}, on] = [this.store.shown, this.#on];
      return data && joined && on?.keys.length ? [data, joined, on] : undefined;
    },
    load: async ([left, right, { keys, rightKeys, match }], options) => {
      const on = { keys, rightKeys, match };
      return { left, right, on, report: await left.table.checkJoin(right.table, on, options) };
    },
    dispose: ({ report }) => report.close(),
  });

  /** The user's columns, while both tables have them. */
  get #chosen(): On | undefined {
    const [{ data, joined } = {}, chosen] = [this.store.shown, this.scene.check?.join];
    const has = (table: Table, names: string[]): boolean => names.every((name) => find(table, name) !== undefined);
    return data && joined && chosen && has(data.table, chosen.keys) && has(joined.table, chosen.rightKeys)
      ? chosen
      : undefined;
  }

  /** Nothing is counted on a pairing that we are unsure of. */
  get #on(): On | undefined {
    const advice = this.#advice.current;
    return this.#chosen ?? (advice?.isSure ? advice.pairings[0] : undefined);
  }

  get #name(): string {
    const { ran, readable } = this.store.shown ?? {};
    return ran?.input && ran.input !== readable?.own ? "your code's input" : this.scene.data.name;
  }

  override render(): unknown {
    const { store, scene } = this;
    const { data, joined } = store.shown ?? {};
    const use = (files: File[]): void => store.update({ joined: sourceOf(files) });
    if (!data || !joined || !scene.joined)
      return html`<section class="card stack" data-drop @drop=${dropInto(store, use)}>
        <h2>Join check</h2>
        <p>
          A join multiplies rows wherever a key repeats. Choose the table that you would join ${this.#name} with, to
          count the result without building it.
        </p>
        <div class="row">${filePicker(store, use, ["Choose a second file", "Choose a folder"], "primary")}</div>
      </section>`;

    const { keys = [], rightKeys = [], match } = this.#on ?? {};
    const [on, advice] = [{ keys, rightKeys, match }, this.#advice.current];
    const set = (change: Partial<On>): void => setCheck(store, { join: { ...on, ...change }, open: undefined });
    const partnerOf = (key: string): string =>
      rightKeys[keys.findIndex((own) => columnNamed(data.table, own) === key)] ??
      advice?.pairings.find(({ keys }) => keys.length === 1 && keys[0] === key)?.rightKeys[0] ??
      find(joined.table, key) ??
      joined.advice.keys[0]?.columns[0] ??
      (joined.table.columns[0]?.name as string);
    const pairing = (key: string, at: number): TemplateResult =>
      selectField(
        `${key} matches`,
        columnOptions(joined.table),
        columnNamed(joined.table, rightKeys[at] ?? key),
        (name) => set({ rightKeys: rightKeys.with(at, name) }),
      );
    const actionsOf = ({ kind, fixes }: Finding): Action[] =>
      kind === "fanOut"
        ? [{ label: `Open ${scene.joined?.name} instead, to deduplicate it`, apply: () => openRight(store, on) }]
        : fixes.map(({ label, change }) => ({ label, apply: () => set({ match: change.match }) }));
    const { value, error, isLoading } = this.#report;
    const results =
      value &&
      figures(
        { store, report: value.report, data: value.left, keys: value.on.keys },
        { store, report: value.report, data: value.right, keys: value.on.rightKeys },
        actionsOf,
      );
    return html`<div class="stack">
      ${this.#advice.error ? inlineError(store, this.#advice.error, () => this.#advice.retry()) : nothing}
      <section class="card stack" aria-busy=${this.#advice.isLoading}>
        <h2>Which columns do the tables join on?</h2>
        ${advice ? this.#pairings(advice, data.table, set) : html`<p class="note">Looking for values that match…</p>`}
      </section>
      ${value ? html`<div aria-busy=${isLoading}>${headline(value.report)}</div>` : nothing}
      <div class="tallies">
        <section class="card">
          <h2>Left</h2>
          <p><strong>${this.#name}</strong></p>
          ${columnPicker("Join on", data.table, keys, (keys) => set({ keys, rightKeys: keys.map(partnerOf) }))}
        </section>
        <section class="card" data-drop @drop=${dropInto(store, use)}>
          <h2>Right</h2>
          <div class="fields">
            <p>
              <strong>${scene.joined.name}</strong> · ${filePicker(store, use, ["choose another", "a folder"], "link")}
              · ${link("remove", () => store.update({ joined: undefined }))}
            </p>
            ${scene.joined.files ? html`<div>${howItWasRead(store, "joined", joined.table)}</div>` : nothing}
            ${keys.map(pairing)}
            ${checkbox("Trim keys and ignore case", match?.ignoreCase ?? false, (on) => set({ match: { trim: on, ignoreCase: on } }))}
          </div>
        </section>
      </div>
      ${error ? inlineError(store, error, () => this.#report.retry()) : nothing}
      ${results ? html`<div class="stack" aria-busy=${isLoading}>${results}</div>` : nothing}
    </div>`;
  }

  #pairings({ pairings, isSure }: JoinAdvice, left: Table, set: (change: Partial<On>) => void): TemplateResult {
    if (pairings.length === 0)
      return html`<p>No column's values were found in the other table. Choose the columns below.</p>`;
    const on = this.#on;
    const choice = ({ keys, rightKeys, matchedRows }: Pairing): TemplateResult =>
      html`<button
        aria-pressed=${on !== undefined && isSame(on, { keys, rightKeys })}
        @click=${() => set({ keys, rightKeys })}
      >
        <strong>${pairsOf({ keys, rightKeys }).join(" and ")}</strong>
        <span
          >${count(matchedRows)} of ${counted(left.rowCount, "left row")}
          ${matchedRows === 1 ? "matches" : "match"}</span
        >
      </button>`;
    const hint = isSure
      ? "Our guess, from the values that match. Pick another"
      : "The values don't settle it. Pick one";
    return html`<div class="pairings" role="group" aria-label="Likely pairings">${pairings.map(choice)}</div>
      ${this.#chosen ? nothing : html`<p class="note">${hint}, or choose the columns below.</p>`}`;
  }
}

/** Opens the right table alone, keyed on the join's columns. The reverse join would advise the opposite. */
function openRight(store: Store, { rightKeys, match }: On): void {
  const { joined } = store.scene;
  if (!joined) return;
  const recipes: Recipe[] = [{ strategy: "dropDuplicates", keys: rightKeys, match }];
  store.show(sceneOf({ data: joined, recipes, view: "check" }));
}

function headline({ relation, left, innerRows, leftJoinRows, matchedKeys }: JoinReport): TemplateResult {
  return html`<section class="card tally">
    <p class="headline" role="status">
      ${matchedKeys > 0 ? html`<span class="tag is-note">${relation}</span>` : nothing} ${counted(left.rows, "row")} on
      the left ${left.rows === 1 ? "becomes" : "become"} ${count(innerRows)} in an inner join, and
      ${count(leftJoinRows)} in a left join.
    </p>
    <p class="note">
      ${matchedKeys > 0 ? `${counted(matchedKeys, "key matches", "keys match")}. ${RELATIONS[relation]}` : "No key matches."}
    </p>
  </section>`;
}

function figures(
  scope: Scope<JoinKey> & { report: JoinReport },
  right: Scope,
  actionsOf: (finding: Finding) => Action[],
): TemplateResult {
  const { report } = scope;
  const { innerRows, matchedKeys, findings } = report;
  return html` ${findingList(scope, findings, { actionsOf, scopeOf: ({ kind }) => (report.rightFindings.includes(kind) ? right : scope) })}
  ${innerRows > matchedKeys ? beforeOrAfter(report) : nothing} ${worstKeys(scope, right, report.worstKeys)}`;
}

function beforeOrAfter({ innerRows, left, deduplicated }: JoinReport): TemplateResult {
  const { rightBefore, leftBefore, wholeRowsAfter, keyAfter } = deduplicated;
  const merged = left.matchedRows - keyAfter;
  const ways: [string, number, number, string][] = [
    ["Before, on the right", rightBefore, rightBefore, "Each left row that matches comes out once."],
    ["Before, on the left", leftBefore, leftBefore, "Each right row that matches comes out once."],
    ["After, on every column", innerRows, wholeRowsAfter, "Only exact copies go."],
    ["After, on the join key", innerRows, keyAfter, merged > 0 ? `It also drops ${counted(merged, "left row")}.` : ""],
  ];
  const line = ([name, built, out, effect]: (typeof ways)[number]): TemplateResult =>
    html`<tr>
      <th scope="row">
        ${name}
        <p class="note">${effect}</p>
      </th>
      <td>${count(built)}</td>
      <td>${count(out)}</td>
    </tr>`;
  return html`<section class="card">
    <h2>Deduplicate before or after the inner join</h2>
    ${figureTable("advice", ["Drop duplicates", "Rows joined", "Rows out"], ways.map(line))}
  </section>`;
}

function worstKeys(scope: Scope<JoinKey>, right: Scope, worst: JoinKey[]): unknown {
  if (worst.length === 0) return nothing;
  const idOf = (key: JoinKey): string =>
    keyId(
      key.leftRows,
      worst.map(({ leftRows }) => leftRows),
    );
  const line = (key: JoinKey): TemplateResult =>
    html`<tr>
      <th scope="row">${opener(scope.store, idOf(key), keyText(key.values))}</th>
      ${[key.leftCount, key.rightCount, key.joinedCount].map((rows) => html`<td>${count(rows)}</td>`)}
    </tr>`;
  const sides = (key: JoinKey): unknown[] => [
    openedRows(scope, idOf(key), key.leftRows, `${keyText(key.values)} on the left`),
    openedRows(right, idOf(key), key.rightRows, `${keyText(key.values)} on the right`),
  ];
  return html`<section class="card stack">
    <h2>The keys responsible</h2>
    ${list<JoinKey>(scope.store, {
      from: scope.report,
      columns: [
        ["Key", "name"],
        ["Left", "leftCount"],
        ["Right", "rightCount"],
        ["Joined", "joinedCount"],
      ],
      line,
      below: (shown) => withOthers(shown, worst, idOf).map(sides),
      look: "periods",
      noun: ["key"],
    })}
  </section>`;
}
