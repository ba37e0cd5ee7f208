// Names and numbers as the page writes them.
import type { BatchCut, OrderTerm, Recipe, ValueFormat, ValueOptions } from "../engine/index.js";
import type { Outcome } from "./outcomes.js";
import { intervalsOf, notesOn, strategyName, usesOrder } from "./strategies.js";

export { strategyName };

const numbers = new Intl.NumberFormat("en");
const lists = new Intl.ListFormat("en-GB");

export const count = (n: number): string => numbers.format(n);
const shares = new Intl.NumberFormat("en", {
  style: "percent",
  maximumFractionDigits: 1,
  maximumSignificantDigits: 2,
  roundingPriority: "morePrecision",
});

/** Only everything is 100%. */
export const percent = (share: number): string => shares.format(share < 1 ? Math.min(share, 0.999) : share);
/** With all the digits that the user typed. */
export const limitPercent = (share: number): string =>
  share.toLocaleString("en", { style: "percent", maximumFractionDigits: 12 });

export const keyText = (values: (string | null)[]): string => values.map((value) => value ?? "null").join(", ");
export const listed = (items: string[]): string => lists.format(items);

/** "1 row", "2 rows". */
export const counted = (n: number, one: string, many = `${one}s`): string => `${count(n)} ${n === 1 ? one : many}`;

const NAMED = 3;

/** The first few of `names`, as a sentence lists them. */
export function someOf(names: string[], kind = "column"): string {
  const more = names.length - NAMED;
  return listed(more > 1 ? [...names.slice(0, NAMED), counted(more, `more ${kind}`)] : names);
}

export const columnList = (names: string[]): string => (names.length > 0 ? names.join(", ") : "all columns");

const words = (...parts: unknown[]): string => parts.filter(Boolean).join(" ");

function readingText({ type, format, unreadable }: ValueOptions): string {
  const way = typeof format === "object" ? format.pattern : format ? FORMATS[format] : type;
  return words(way && `as ${way}`, unreadable === "null" && "or null");
}

function termText(term: OrderTerm): string {
  const { column, completeness = [], direction = "asc", nulls } = term;
  const subject = column ?? `filled cells of ${columnList(completeness)}`;
  return words(subject, readingText(term), direction, nulls && `nulls ${nulls}`);
}

const cutText = ({ rows, column, arrivalTime, every, format }: BatchCut): string =>
  rows
    ? `batches of ${rows}`
    : words("batches by", column ?? arrivalTime, readingText({ format }), every && `every ${every}`);

const eachOf = <T>(named: Record<string, T> = {}, text: (value: T) => string): string =>
  Object.entries(named)
    .map(([name, value]) => `${name} ${text(value)}`)
    .join(", ");

/** A setting in words. It is falsy where there is nothing to say. */
type Trait = (recipe: Recipe) => string | false | undefined;

const SHARED_TRAITS: Trait[] = [
  ({ keys }) => `by ${columnList(keys)}`,
  ({ match }) => match?.trim && "spaces trimmed",
  ({ match }) => match?.ignoreCase && "case ignored",
  ({ businessKey }) => businessKey && `mistakes counted by ${columnList(businessKey)}`,
  ({ computed }) => eachOf(computed, (expression) => `= ${expression}`),
  ({ readAs }) => eachOf(readAs, readingText),
  ({ where }) => (where === undefined ? "all rows" : `where ${where}`),
  ({ deleteWhen }) => (deleteWhen === undefined ? "no deletes" : `deletes when ${deleteWhen}`),
  ({ nullKeys }) => (nullKeys === "keep" ? "null keys pass" : "null is a key"),
  ({ stream }) => stream?.eventTime && words("time from", stream.eventTime, readingText(stream)),
  ({ stream }) => stream && (stream.delay ? `delay ${stream.delay}` : "no watermark"),
  ({ stream }) => stream && cutText(stream.batches),
  ({ stream }) => stream && (stream.idleBatches === false ? "busy" : "idle"),
];

/** Settings that only some strategies have. They set a recipe apart only from others of its strategy. */
const OWN_TRAITS: Trait[] = [
  (recipe) => intervalsOf(recipe).join(", "),
  (recipe) => usesOrder(recipe) && `order by ${recipe.orderBy?.map(termText).join(", ") ?? "nothing"}`,
  ({ processedKeys }) => processedKeys && `ids in ${columnList(processedKeys)}`,
  ({ nullSafe }) => nullSafe && "null matches null",
];

/** The settings in which a recipe differs from the others that it is shown beside. */
export function differences(recipe: Recipe, all: Recipe[]): string[] {
  const against = (others: Recipe[], traits: Trait[]): string[] =>
    traits.flatMap((trait) => {
      const text = trait(recipe);
      return text && others.some((other) => trait(other) !== text) ? text : [];
    });
  const peers = all.filter(({ strategy }) => strategy === recipe.strategy);
  return [...against(peers, OWN_TRAITS), ...against(all, SHARED_TRAITS)];
}

export const letter = (index: number): string => String.fromCharCode(65 + index);

type Job = Pick<Outcome, "recipe" | "ran">;

export const nameOf = ({ recipe, ran }: Job): string =>
  ran && !("outcome" in ran) ? "Your code" : strategyName(recipe);

/** What sets a job apart from the others that it is shown beside. */
export function detailOf({ recipe, ran }: Job, all: Job[]): string {
  const recipes = all.flatMap((job) => (job.ran ? [] : job.recipe));
  return ran ? "" : [...notesOn(recipe), ...differences(recipe, recipes)].join(" · ");
}

export const fullNameOf = (job: Job, all: Job[]): string =>
  [nameOf(job), detailOf(job, all)].filter(Boolean).join(" · ");

/** A short title for each result: its strategy, or its letter and what sets it apart where strategies repeat. */
export function titlesOf(outcomes: Outcome[]): string[] {
  const jobs = outcomes.filter(({ result }) => result);
  const isRepeated = new Set(jobs.map(nameOf)).size < jobs.length;
  return jobs.map((job, at) => (isRepeated ? `${letter(at)} ${detailOf(job, jobs) || nameOf(job)}` : nameOf(job)));
}

export type NamedFormat = Extract<ValueFormat, string>;

export const TIME_FORMATS = {
  dayFirst: "time, day first",
  monthFirst: "time, month first",
  compactDate: "time, like 20241231",
  epochSeconds: "seconds since 1970",
  epochMilliseconds: "milliseconds since 1970",
  epochMicroseconds: "microseconds since 1970",
  epochNanoseconds: "nanoseconds since 1970",
  epochMixed: "mixed units since 1970",
};

export const FORMATS: Record<NamedFormat, string> = {
  decimalPoint: "number, decimal point",
  decimalComma: "number, decimal comma",
  unitsDecimalPoint: "amount, like 1.5 GB",
  unitsDecimalComma: "amount, like 1,5 GB",
  natural: "digits as numbers",
  version: "version",
  hexadecimal: "hexadecimal",
  json: "JSON value",
  ...TIME_FORMATS,
};

export const isTimeFormat = (format: ValueFormat): boolean => typeof format === "object" || format in TIME_FORMATS;
