// Times us beside other engines for browsers. Each round gives every contender new pages, in turn, and all answers must agree.
import assert from "node:assert/strict";
import { markdownTable, median, milliseconds, withRatio } from "./figures.mjs";
import { benchFiles } from "./files.mjs";
import { call, onStage } from "./stage.mjs";

const TITLES = {
  ours: "Ours",
  duckdb: "DuckDB-Wasm",
  "duckdb-one-shot": "DuckDB, one query",
  udsv: "uDSV + Map",
  arquero: "Arquero",
  flechette: "Flechette + Map",
  hyparquet: "hyparquet + Map",
};
const READERS = {
  csv: ["ours", "duckdb", "duckdb-one-shot", "udsv", "arquero"],
  arrow: ["ours", "duckdb", "arquero", "flechette"],
  parquet: ["ours", "hyparquet"],
};
const QUERIES = {
  first: "First per key",
  latest: "Latest per key",
  rank: "Rank, with ties",
  antiJoin: "Anti-join",
  audit: "Audit",
};

/** Each part visits one new page. `record` takes a row's title, the question answered, and what was timed. */
const fileToAnswer = (format, from, title) => ({
  format,
  contenders: READERS[format],
  async run(page, record) {
    for (const run of ["first run", "again"])
      record(`${title}, ${run}`, "latest", [await call(page, "race.fileToAnswer", { format, from })]);
  },
});
const PARTS = {
  start: {
    format: "csv",
    rows: 100,
    isStartUp: true,
    contenders: ["ours", "duckdb"],
    run: async (page, record, name) =>
      record("Embed's result, or start-up", "start", [
        await call(page, name === "ours" ? "race.embed" : "race.start", { name }),
      ]),
  },
  file: fileToAnswer("csv", "file", "CSV `File` to latest"),
  bytes: fileToAnswer("csv", "bytes", "CSV bytes to latest"),
  queries: {
    format: "csv",
    contenders: ["ours", "duckdb", "udsv", "arquero"],
    async run(page, record, name) {
      for (const [query, title] of Object.entries({ ...QUERIES, ...(name === "ours" && { stream: "Stream" }) })) {
        // Once to warm the compiler, as it would be after a person's first few clicks.
        if (query === "first") await call(page, "race.onOpenTable", "latest");
        record(title, query, await call(page, "race.onOpenTable", query));
      }
    },
  },
  arrow: fileToAnswer("arrow", "file", "Arrow `File` to latest"),
  parquet: fileToAnswer("parquet", "file", "Parquet `File` to latest"),
};

export async function comparePeers({ rows = "1000000", rounds = "3", only, peers }) {
  const names = Object.keys(TITLES).filter((name) => name === "ours" || (peers?.split(",").includes(name) ?? true));
  const parts = (only?.split(",") ?? Object.keys(PARTS)).map((part) => PARTS[part]);
  const [times, answers] = [{}, {}];
  const race = (part, name) => async (page) => {
    const record = (title, question, spellings) =>
      spellings.forEach(({ time, answer }, spelling) => {
        assert.equal(answer, (answers[question] ??= answer), `${name} disagrees on "${title}"`);
        (((times[title] ??= {})[name] ??= [])[spelling] ??= []).push(time);
      });
    if (!part.isStartUp) await call(page, "race.start", { name, format: part.format });
    await part.run(page, record, name);
  };
  const machine = await onStage(async (visit) => {
    for (let round = 1; round <= Number(rounds); round++) {
      console.error(`Round ${round} of ${rounds}`);
      for (const part of parts) {
        const files = benchFiles(part.rows ?? Number(rows), `events.${part.format}`, "processed.csv");
        for (const name of part.contenders.filter((name) => names.includes(name)))
          await visit({ files }, race(part, name));
      }
    }
  });
  return `${report(names, times)}\n\n${machine}`;
}

function report(names, times) {
  const cells = (byName) => {
    const best = (name) => Math.min(...byName[name].map(median));
    const cell = (name) =>
      name === "ours" ? milliseconds(best(name)) : withRatio(best(name), best(name) / best("ours"));
    return names.map((name) => (byName[name] ? cell(name) : ""));
  };
  return markdownTable(
    ["Median ms (× ours)", ...names.map((name) => TITLES[name])],
    Object.entries(times).map(([title, byName]) => [title, ...cells(byName)]),
  );
}
