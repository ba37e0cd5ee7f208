// What a download would lose or leave to chance, to stand beside its button.
import { html, nothing } from "lit";
import type { CallOptions, ReadReport, Result, RowFilter } from "../engine/index.js";
import { link } from "../parts/controls.js";
import { count, counted, listed } from "../scene/words.js";
import { isSuggested, UNFILTERED } from "../scene/scene.js";
import { withSafeDelay, withView } from "../scene/settings.js";
import type { Store } from "../scene/store.js";

const caution = (content: unknown): unknown => html`<p class="caution" role="status">${content}</p>`;

export const mayDropKeyless = ({ summary, recipe }: Result): boolean =>
  summary.duplicate + summary.superseded > 0 && recipe.keys.length > 0;

/** Rows that are no copies, and were dropped because missing keys count as equal. */
export async function keylessRows(result: Result, options: CallOptions): Promise<number> {
  const report = await result.check(options);
  await report.close();
  return report.findings.find(({ kind, severity }) => kind === "nullKeys" && severity === "problem")?.count ?? 0;
}

const dropsKeyless = (rows: number): string => `drops ${counted(rows, "row")} for having no key`;

export function cautions(store: Store, { summary, recipe }: Result, keyless: number): unknown[] {
  const { scene } = store;
  const { lostKeys, late, arbitraryRows } = summary;
  const show = (filter: RowFilter): unknown =>
    link(recipe.stream ? "See the stream" : "See the rows", () =>
      store.update({
        ...withView(scene, recipe.stream ? "stream" : "compare"),
        rows: { ...scene.rows, ...UNFILTERED, filter },
      }),
    );
  const cause =
    late > 0
      ? `${counted(late, "row comes", "rows come")} too late for a delay of ${recipe.stream?.delay}`
      : "the key merges records that the business key tells apart";
  const mayWait = late > 0 && !scene.code && !(isSuggested(scene, "delay") && !scene.data.changes);
  const openCheck = (): void =>
    store.update({ ...withView(scene, "check"), check: { ...scene.check, section: "findings", open: undefined } });
  return [
    keyless > 0
      ? caution(
          html`<strong>This ${dropsKeyless(keyless)}:</strong> Spark takes all missing keys for one.
            ${link("See them in Check", openCheck)}`,
        )
      : nothing,
    lostKeys > 0
      ? caution(
          html`<strong>This loses ${counted(lostKeys, "record")}:</strong> ${cause}.
            ${show("problems")}${mayWait ? html` · ${link("Use a delay that is long enough", () => store.update(withSafeDelay(scene)))}` : nothing}`,
        )
      : nothing,
    arbitraryRows > 0
      ? caution(
          html`<strong
              >${count(arbitraryRows)} of the kept rows ${arbitraryRows === 1 ? "is" : "are"} arbitrary:</strong
            >
            the key has rows that differ, and Spark may keep another. ${show("arbitrary")}`,
        )
      : nothing,
  ];
}

/** The same facts in a line, for what does the job elsewhere. */
export function briefCaution({ summary }: Result, keyless: number, what: "code" | "recipe"): unknown {
  const { lostKeys, arbitraryRows } = summary;
  const harms = [
    ...(keyless > 0 ? [dropsKeyless(keyless)] : []),
    ...(lostKeys > 0 ? [`loses ${counted(lostKeys, "record")}`] : []),
    ...(arbitraryRows > 0 ? [`keeps ${counted(arbitraryRows, "arbitrary row")}`] : []),
  ];
  return harms.length > 0 ? html`<p class="warning">On this file, the ${what} ${listed(harms)}.</p>` : nothing;
}

/** Bad rows, and lines outside the table's bounds, never reached it, so no choice of rows has them. */
export function setAsideCaution({ shown }: Store): unknown {
  const sum = (part: (file: ReadReport) => number | undefined): number =>
    (shown?.data.original.files ?? []).reduce((sum, file) => sum + (part(file) ?? 0), 0);
  const bad = sum(({ setAside, csv }) => setAside.count - (csv?.notes ?? 0));
  const [above, below] = [sum(({ csv }) => csv?.skipLines), sum(({ csv }) => csv?.footerLines)];
  const leftOut = [
    ...(bad > 0 ? [counted(bad, "row")] : []),
    ...(above > 0 ? [`${counted(above, "line")} above the table`] : []),
    ...(below > 0 ? [`${counted(below, "line")} below the table`] : []),
  ];
  return leftOut.length > 0
    ? caution(
        html`<strong>This leaves out ${listed(leftOut)}</strong>${above + below > 0 ? "," : ""} set aside when the file
          was read.`,
      )
    : nothing;
}
