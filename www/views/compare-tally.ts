// One strategy's count of kept rows, and what is wrong with them.
import { html, nothing, type TemplateResult } from "lit";
import type { Result, RowFilter } from "../engine/index.js";
import { inlineError, link } from "../parts/controls.js";
import { strategyHeading } from "../parts/heading.js";
import type { Outcome } from "../scene/outcomes.js";
import type { Store } from "../scene/store.js";
import { count, counted } from "../scene/words.js";
import { addOrderTerm } from "../sidebar/ordering.js";

export function setFilter(store: Store, filter: RowFilter): void {
  store.update({ rows: { ...store.scene.rows, filter, opensOnRepeats: undefined } });
}

const noteOf = (remarks: unknown[]): unknown =>
  remarks.length > 0
    ? html`<p class="note remarks">${remarks.map((remark) => html`<span>${remark}</span> `)}</p>`
    : nothing;

export function tally(store: Store, outcome: Outcome): TemplateResult {
  const { result, error } = outcome;
  const heading = store.shown && strategyHeading(store.shown, outcome);
  if (!result) return html`<section class="card tally">${heading}${error && inlineError(store, error)}</section>`;
  const { kept, rows } = result.summary;
  return html`<section class="card tally">
    ${heading}
    <p><strong class="figure">${count(kept)}</strong> <span class="note">of ${count(rows)} kept</span></p>
    <div class="meter"><div .style=${`width:${(100 * kept) / (rows || 1)}%`}></div></div>
    ${[setApart(store, result), outcome.ran ? [] : remarksOn(store, result)].map(noteOf)}
  </section>`;
}

function remarksOn(store: Store, { recipe, summary }: Result): unknown[] {
  const { arbitraryRows, leakedRows, lostKeys, matchedIds, processedIds, rows, kept, filtered, deleted } = summary;
  const isRanked = Boolean(recipe.orderBy?.length);
  const remarks = [
    matchedIds !== undefined && `${count(matchedIds)} of ${counted(processedIds ?? 0, "processed id")} matched`,
    arbitraryRows > 0 &&
      show(
        store,
        "arbitrary",
        isRanked
          ? counted(arbitraryRows, "tie") + (summary.tiesUncompared ? "" : " between rows that differ")
          : `${counted(arbitraryRows, "key")} where Spark may keep another row`,
      ),
    arbitraryRows > 0 && isRanked && link("add a tie-break", () => addOrderTerm(store)),
    leakedRows > 0 &&
      show(
        store,
        "problems",
        recipe.function === "rank"
          ? counted(leakedRows, "tied row leaks", "tied rows leak")
          : counted(leakedRows, "duplicate leaks", "duplicates leak"),
      ),
    lostKeys > 0 && show(store, "problems", `${counted(lostKeys, "record")} lost`),
  ].filter(Boolean);
  const none = store.scene.keyIsGuessed && kept === rows ? "Nothing dropped" : "No duplicates";
  return remarks.length > 0 ? remarks : [kept + filtered + deleted === rows ? none : "The same result on every run"];
}

/** Rows that the recipe's conditions took out, which are no duplicates. */
function setApart(store: Store, { summary: { filtered, deleted } }: Result): unknown[] {
  return [
    filtered > 0 && show(store, "filtered", `${count(filtered)} filtered out`),
    deleted > 0 && show(store, "deleted", `${count(deleted)} deleted`),
  ].filter(Boolean);
}

function show(store: Store, filter: RowFilter, label: string): TemplateResult {
  return link(label, () => setFilter(store, filter === store.scene.rows.filter ? "all" : filter));
}
