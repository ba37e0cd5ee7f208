// Times every feature: by size through the API, the command, the element and the page, and by the file's shape.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "../../scripts/toolchain.mjs";
import { markdownTable, milliseconds } from "./figures.mjs";
import { benchFiles, jobFile, tourFiles } from "./files.mjs";
import { latest } from "./in-page/jobs.mjs";
import { stopwatch } from "./in-page/timing.mjs";
import { throughElement, throughPage } from "./page.mjs";
import { call, onStage } from "./stage.mjs";

const SIZES = "1000,1000000,10000000";
/** Past this, a tour leaves out the lines that only repeat another. */
const FULL_TOUR_ROWS = 1_000_000;
/** Wide and long rows come in a tenth of the count, to make a file of like size. */
const SHAPES = {
  wide: { table: "wide", share: 0.1 },
  prose: { table: "prose", share: 0.1 },
  composite: { keys: ["user_id", "event_type", "consumer"] },
  integers: { table: "integers" },
  distinct: { table: "distinct" },
  "one-key": { table: "one-key" },
  "row-batches": { batchRows: 1 },
};

/** A case that fails leaves its column empty, so that the minutes spent on the others are not lost. */
function failed(error) {
  console.error(error);
  process.exitCode = 1;
  return {};
}

/** One column for each case, and one row for each figure that `measure` returns for the first. */
async function tabulate(title, cases, measure) {
  const columns = [];
  const machine = await onStage(async (visit) => {
    for (const [, settings] of cases) columns.push(await measure(visit, settings).catch(failed));
  });
  const row = (figure) => [figure, ...columns.map((column) => (figure in column ? milliseconds(column[figure]) : ""))];
  return `${markdownTable([title, ...cases.map(([name]) => name)], Object.keys(columns[0]).map(row))}\n\n${machine}`;
}

function bySize(title, measure) {
  const sized = (rows) => [rows.toLocaleString("en"), { rows, isBrief: rows > FULL_TOUR_ROWS }];
  return ({ rows = SIZES }) => tabulate(`${title}, ms by rows`, rows.split(",").map(Number).map(sized), measure);
}

async function throughApi(visit, { rows, isBrief }) {
  const { events, processed, output, parts } = tourFiles(rows);
  const { times, time } = stopwatch({
    ...(await visit({ files: [events, processed] }, (page) => call(page, "tour.tour", { isBrief }))),
    ...(await visit({ files: [events, output, ...parts] }, (page) => call(page, "tour.secondTables"))),
  });
  const command = join(root, "build/command/main.js");
  const check = (...flags) => execFileSync(process.execPath, [command, "check", events, ...flags]);
  if (!isBrief) await time("Command", () => check());
  await time("Command, with an output", () => check("--recipe", jobFile("latest.json", latest), "--output", output));
  return times;
}

export const timeApi = bySize("API", throughApi);
export const timeElement = bySize("Element", throughElement);
export const timePage = bySize("Page", throughPage);

export function timeShapes({ rows = "1000000", only }) {
  const cases = (only?.split(",") ?? Object.keys(SHAPES)).map((name) => [name, SHAPES[name]]);
  return tabulate("API, ms by shape", cases, (visit, { table = "events", share = 1, ...options }) => {
    const files = benchFiles(Math.ceil(rows * share), `${table}.csv`, "processed.csv");
    return visit({ files }, (page) => call(page, "tour.tour", { ...options, isBrief: true }));
  });
}
