// What happened to a table of several files, and its duplicates by partition and by file.
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { CheckReport, PartCounts, Spread } from "../../engine/index.js";
import { columnChart, legend, stackedBar, type Segment } from "../../parts/charts.js";
import { Part } from "../../parts/part.js";
import { count, counted, listed } from "../../scene/words.js";
import { list, PAGE, type Column } from "./list.js";
import { openedRows, opener, type Scope } from "./rows.js";

const COLUMNS = 120;

export function whatHappened(scope: Scope, { whatHappened, spread }: CheckReport): unknown {
  if (!spread) return nothing;
  const panel = (noun: string, parts: PartCounts[]): unknown =>
    parts.length > 0
      ? html`<dp-check-parts
          .store=${scope.store}
          .scope=${scope}
          .noun=${noun}
          .parts=${parts}
          .snapshots=${spread.snapshots}
        ></dp-check-parts>`
      : nothing;
  const noun = spread.partitions.some(({ name }) => name.includes("=")) ? "partition" : "folder";
  return html`<section class="card stack happened">
    <p class="headline" role="status">${whatHappened}</p>
    <div class="panels">${panel(noun, spread.partitions)} ${panel("file", spread.files)}</div>
    ${key(spread, noun)} ${opened(scope, noun, spread.partitions)} ${opened(scope, "file", spread.files)}
  </section>`;
}

function key({ files, partitions, recurringKey, snapshots }: Spread, noun: string): TemplateResult {
  const unit = snapshots ? "snapshot" : partitions.length > 0 ? noun : undefined;
  const looks = [
    { look: "kept", label: "New" },
    { look: "duplicate", label: unit ? `Duplicate within its ${unit}` : "Duplicate" },
  ];
  if (files.some(({ recurring }) => recurring > 0)) {
    const what = recurringKey.length > 0 ? `its ${listed(recurringKey)}` : "the same row";
    looks.push({ look: recurringLook(snapshots), label: `Seen before: ${what} is in an earlier ${unit}` });
  }
  return legend(looks);
}

const recurringLook = (snapshots: boolean): string => (snapshots ? "recurring" : "arbitrary");

/** An entry goes by its place, so that a link holds no partition's value. */
const idOf = (noun: string, at: number): string => `${noun} ${at}`;

function opened(scope: Scope, noun: string, parts: PartCounts[]): unknown {
  const at = Number(scope.store.scene.check?.open?.split(" ")[1]);
  const part = parts[at];
  return part ? openedRows(scope, idOf(noun, at), part.rows, part.name) : nothing;
}

/** A Spark job's id takes most of a line, and its first digits tell jobs apart. */
const shortName = (name: string): string =>
  name.replace(/([\da-f]{8})(-[\da-f]{4}){3}-[\da-f]{12}.*$/, "$1…") || "The top folder";

@customElement("dp-check-parts")
export class Parts extends Part {
  @property({ attribute: false }) scope!: Scope;
  @property({ attribute: false }) noun = "";
  @property({ attribute: false }) parts: PartCounts[] = [];
  @property({ attribute: false }) snapshots = false;
  @state() private sought = "";

  #repeats({ duplicates, recurring }: PartCounts): number {
    return duplicates + (this.snapshots ? 0 : recurring);
  }

  override render(): TemplateResult {
    const { noun, parts, sought } = this;
    // A few are listed in their own order. Of more, the worst come first.
    const isLong = parts.length > PAGE;
    let found = parts;
    if (isLong) {
      found = found.filter(({ name }) => name.toLowerCase().includes(sought.toLowerCase()));
      found.sort((a, b) => b.duplicates - a.duplicates || this.#repeats(b) - this.#repeats(a));
    }
    const largest = parts.reduce((most, { rowCount }) => Math.max(most, rowCount), 1);
    const hasRecurring = parts.some(({ recurring }) => recurring > 0);
    const line = (part: PartCounts): TemplateResult =>
      html`<tr>
        <th scope="row" title=${part.name}>
          ${opener(this.store, idOf(noun, parts.indexOf(part)), shortName(part.name))}
        </th>
        <td>${count(part.rowCount)}</td>
        <td class=${part.duplicates > 0 ? "flagged" : "none"}>${count(part.duplicates)}</td>
        ${hasRecurring ? html`<td class=${part.recurring > 0 ? "" : "none"}>${count(part.recurring)}</td>` : nothing}
        <td class="share">${stackedBar(this.#segments(part), largest)}</td>
      </tr>`;
    const title = noun.charAt(0).toUpperCase() + noun.slice(1);
    const recurring: Column<PartCounts>[] = hasRecurring ? [["Seen before", "recurring"]] : [];
    const columns: Column<PartCounts>[] = [
      [title, "name"],
      ["Rows", "rowCount"],
      ["Duplicates", "duplicates"],
      ...recurring,
      [""],
    ];
    const seek = ({ target }: { target: HTMLInputElement }): unknown => (this.sought = target.value);
    const affected = parts.filter(({ duplicates }) => duplicates > 0).length;
    return html`${isLong ? this.#chart() : nothing}
    ${list(this.store, { from: found, columns, line, look: "parts", noun: [noun] })}
    ${
      isLong
        ? html`<div class="row spread">
            <p class="note">
              ${sought ? `${count(found.length)} of ${counted(parts.length, noun)} found.` : `Duplicates in ${count(affected)} of ${counted(parts.length, noun)}.`}
            </p>
            <input type="search" aria-label="Find a ${noun}" placeholder="Find a ${noun}" @input=${seek} />
          </div>`
        : nothing
    }`;
  }

  #segments({ rowCount, duplicates, recurring }: PartCounts): Segment[] {
    return [
      { look: "kept", value: rowCount - duplicates - recurring, label: "New" },
      { look: recurringLook(this.snapshots), value: recurring, label: "Seen before" },
      { look: "duplicate", value: duplicates, label: "Duplicates" },
    ];
  }

  /** Where there are more parts than columns, a column shows its worst, so that one bad day stays as tall. */
  #chart(): unknown {
    const { noun, parts } = this;
    const step = Math.ceil(parts.length / COLUMNS);
    const columns = Array.from({ length: Math.ceil(parts.length / step) }, (_, at): Segment => {
      const those = parts.slice(at * step, (at + 1) * step);
      const worst = those.reduce((worst, part) => (this.#repeats(part) > this.#repeats(worst) ? part : worst));
      const value = this.#repeats(worst);
      const look = worst.duplicates * 2 >= value ? "duplicate" : "arbitrary";
      return { value, look, label: `${worst.name}: ${count(value)} of ${counted(worst.rowCount, "row")}` };
    });
    if (columns.every(({ value }) => value === 0)) return nothing;
    const end = (at: number): string => shortName(parts.at(at)?.name ?? "");
    const title = `Repeated rows in each ${noun}${step > 1 ? `, the worst of every ${step}` : ""}`;
    return columnChart({ title, columns, ends: [end(0), end(-1)], format: count });
  }
}
