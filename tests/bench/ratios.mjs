// Times the paths that ought to cost about as much as a plainer one, each beside that one.
import { asRatio, markdownTable, median, milliseconds } from "./figures.mjs";
import { benchFiles, partsOf } from "./files.mjs";
import { everyView } from "./page.mjs";
import { call, onStage } from "./stage.mjs";

const FORMATS = { arrow: "Arrow", parquet: "Parquet", jsonl: "JSON Lines" };
const FILE_TO_ANSWER = ["API", "first"];
const MEMORY = "Peak memory ÷ file, after every view";

const besideCsv = (title, task) => (format) => [
  `${title}, ${FORMATS[format]} ÷ CSV`,
  [`events.${format}`, task],
  ["events.csv", task],
];
const besideFlat = (title, task) => (format) => [
  `${title}, nested ÷ flat ${FORMATS[format]}`,
  [`nested.${format}`, task],
  [`events.${format}`, task],
];

/** A title, and two figures: each a file with one of in-page/tasks.mjs, or a step of the page or the API. */
const LINES = [
  ["Drop to Compare ÷ file to answer", ["page", "Drop to Compare"], FILE_TO_ANSWER],
  ["Drop to key counts ÷ file to answer", ["page", "Drop to each key's counts"], FILE_TO_ANSWER],
  ["First Check ÷ file to answer", ["page", "Check"], FILE_TO_ANSWER],
  ...["arrow", "parquet"].map(besideCsv("Search", "search")),
  ...["arrow", "parquet"].map(besideCsv("Audit", "audit")),
  ...["parquet", "jsonl"].map(besideFlat("Advice", "advice")),
  ...["parquet", "jsonl"].map(besideFlat("Code", "code")),
  ...["parquet", "jsonl"].map(besideFlat("Whole-row key", "wholeRow")),
  ["Opening 200 files ÷ one", ["events.parts", "open"], ["events.csv", "open"]],
  ["Ordering by text ÷ by time", ["events.csv", "byText"], ["events.csv", "byTime"]],
];

export async function timeRatios({ rows = "1000000", rounds = "3" }) {
  const figures = LINES.flatMap(([, ...pair]) => pair).filter(([source]) => source.includes("."));
  const byFile = Map.groupBy(figures, ([name]) => name);
  const [events, ...paths] = benchFiles(Number(rows), "events.csv", ...byFile.keys());
  const runs = {};
  const machine = await onStage(async (visit) => {
    const measure = async (source, where, use) => (runs[source] ??= []).push(await visit(where, use));
    for (let round = 1; round <= Number(rounds); round++) {
      console.error(`Round ${round} of ${rounds}`);
      await measure("API", { files: [events] }, async (page) => {
        await call(page, "race.start", { name: "ours", format: "csv" });
        return { first: (await call(page, "race.fileToAnswer", { format: "csv", from: "file" })).time };
      });
      await measure("page", { path: "" }, (page) => everyView(page, events, Number(rows)));
      for (const [at, [name, wanted]] of [...byFile].entries()) {
        const tasks = [...new Set(wanted.map(([, task]) => task))];
        await measure(name, { files: partsOf(paths[at]) }, (page) => call(page, "tasks.timeTasks", tasks));
      }
    }
  });
  const figure = ([source, name]) => median(runs[source].map((run) => run[name]));
  const line = ([title, ...pair]) => {
    const [time, plain] = pair.map(figure);
    return [title, asRatio(time / plain), [time, plain].map(milliseconds).join("/")];
  };
  const lines = [...LINES.map(line), [MEMORY, asRatio(figure(["page", MEMORY])), ""]];
  return `${markdownTable([`At ${Number(rows).toLocaleString("en")} rows`, "Ratio", "Median ms"], lines)}\n\n${machine}`;
}
