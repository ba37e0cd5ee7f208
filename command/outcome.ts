// What a check found. `--format json` prints this as it is.
import type * as Api from "dedup-playground";
import { count, counted, keyText, limitPercent, listed } from "../www/scene/words.js";

export interface Outcome {
  status: "passed" | "failed";
  input: Input;
  /** Without a recipe: rows that equal an earlier row in every column. */
  copies?: number;
  likelyKeys?: Api.KeyCandidate[];
  recipe?: Api.Recipe;
  summary?: Api.Summary;
  whatHappened?: string | null;
  /** They inform, and fail nothing. */
  findings?: Pick<Api.Finding, "kind" | "severity" | "count" | "title" | "text">[];
  checks: Check[];
}

export interface Input {
  paths: string[];
  rows: number;
  columns: string[];
  files: number;
  /** Bad rows, and lines among the rows that are no data. */
  setAsideLines: number;
  folder: Api.FolderReport | null;
}

export interface Check {
  name: "rows" | "rate" | "output";
  passed: boolean;
  text: string;
  details: string[];
  /** The API's own report. */
  figures?: Api.RateReport | Api.OutputReport;
}

const LISTED_PERIODS = 10;
const LISTED_EXAMPLES = 3;

const setAsideLines = ({ files }: Api.Table): number => files.reduce((sum, { setAside }) => sum + setAside.count, 0);

export const inputOf = (paths: string[], table?: Api.Table): Input => ({
  paths,
  rows: table?.rowCount ?? 0,
  columns: table?.columns.filter(({ added }) => !added).map(({ name }) => name) ?? [],
  files: table?.files.length ?? 0,
  setAsideLines: table ? setAsideLines(table) : 0,
  folder: table?.folder ?? null,
});

export function rowsCheck(rows: number, filtered: number): Check {
  const passing = rows - filtered;
  const some =
    filtered > 0
      ? `${count(passing)} of ${counted(rows, "row")} pass the recipe's filter.`
      : `${counted(rows, "row")} came in.`;
  return { name: "rows", passed: passing > 0, text: rows > 0 ? some : "There are no rows.", details: [] };
}

export function rateCheck(figures: Api.RateReport, { min, max, per }: Api.ExpectedRate): Check {
  const { overall, periods, periodCount, outsideCount } = figures;
  const range = `the expected ${limitPercent(min)} to ${limitPercent(max)}`;
  const dropped = ({ rowsIn, percent }: Api.Rate): string => `${percent} of ${counted(rowsIn, "row")} dropped`;
  const [one, many] =
    per === "batch" ? ["batch", "batches"] : per && "day" in per ? ["day", "days"] : ["group", "groups"];
  const text =
    periodCount > 0
      ? `${count(outsideCount)} of ${counted(periodCount, one, many)} outside ${range}. In all, ${dropped(overall)}.`
      : `${dropped(overall)}, ${overall.outside ?? "within"} ${range}.`;
  const details = periods
    .filter(({ outside }) => outside)
    .slice(0, LISTED_PERIODS)
    .map((period) => `${keyText(period.period)}: ${dropped(period)}, ${period.outside} the range`);
  if (outsideCount > LISTED_PERIODS) details.push(`and ${count(outsideCount - LISTED_PERIODS)} more`);
  return { name: "rate", passed: !overall.outside && outsideCount === 0, text, details, figures };
}

export function outputCheck(figures: Api.OutputReport, summary: Api.Summary, written: Api.Table): Check {
  const { matches, verdict, mistakes, differences, notes } = figures;
  const details = [
    ...mistakes.map(({ text }) => text),
    ...differences.flatMap(({ examples }) => examples.slice(0, LISTED_EXAMPLES).map(({ reason }) => reason)),
    ...notes,
    ...blindSpots(figures, summary, written),
  ];
  return { name: "output", passed: matches, text: verdict, details, figures };
}

/** What may be wrong with an output, though the comparison can't show it. */
function blindSpots(
  { leftOut }: Api.OutputReport,
  { readings, superseded }: Api.Summary,
  written: Api.Table,
): string[] {
  const ordering = new Set(readings.map(({ column }) => column));
  const unseen = leftOut.map(({ column }) => column).filter((column) => superseded > 0 && ordering.has(column));
  const [lines, strays] = [setAsideLines(written), written.folder?.strayFiles ?? []];
  const named = `${strays.slice(0, LISTED_EXAMPLES).join(", ")}${strays.length > LISTED_EXAMPLES ? " and more" : ""}`;
  return [
    unseen.length > 0 && `Rows are ordered by ${listed(unseen)}. Without that, a wrong survivor may go unseen.`,
    lines > 0 && `Set aside in the output: ${counted(lines, "line")} of notes or bad rows.`,
    strays.length > 0 && `Not read in the output: ${named}.`,
  ].filter((note) => note !== false);
}

/** For an output that has not even columns to compare. */
export function unwrittenCheck(kept: number): Check {
  const text = `The output is empty, and should have ${counted(kept, "row")}.`;
  return { name: "output", passed: kept === 0, text, details: [] };
}
