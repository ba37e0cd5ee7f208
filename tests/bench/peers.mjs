// Times us beside the peers. Each round gives every contender new pages, in turn, and all answers must agree.
import assert from "node:assert/strict";
import { benchFile } from "./files.mjs";
import { markdownTable, median, milliseconds, onStage } from "./stage.mjs";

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
  async run(call, record) {
    for (const run of ["first run", "again"])
      record(`${title}, ${run}`, "latest", [await call("fileToAnswer", { format, from })]);
  },
});
const PARTS = {
  start: {
    format: "csv",
    rows: 100,
    isStartUp: true,
    contenders: ["ours", "duckdb"],
    run: async (call, record, name) =>
      record("Embed's result, or start-up", "start", [await call(name === "ours" ? "embed" : "start", { name })]),
  },
  file: fileToAnswer("csv", "file", "CSV `File` to latest"),
  bytes: fileToAnswer("csv", "bytes", "CSV bytes to latest"),
  queries: {
    format: "csv",
    contenders: ["ours", "duckdb", "udsv", "arquero"],
    async run(call, record, name) {
      for (const [query, title] of Object.entries({ ...QUERIES, ...(name === "ours" && { stream: "Stream" }) })) {
        // Once to warm the compiler, as it would be after a person's first few clicks.
        if (query === "first") await call("onOpenTable", "latest");
        record(title, query, await call("onOpenTable", query));
      }
    },
  },
  arrow: fileToAnswer("arrow", "file", "Arrow `File` to latest"),
  parquet: fileToAnswer("parquet", "file", "Parquet `File` to latest"),
};

const callerOf =
  (page) =>
  (...args) =>
    page.evaluate(async ([step, input]) => (await import("/race.js"))[step](input), args);

export async function comparePeers({ rows = "1000000", rounds = "3", only, peers }) {
  const names = Object.keys(TITLES).filter((name) => name === "ours" || (peers?.split(",").includes(name) ?? true));
  const parts = (only?.split(",") ?? Object.keys(PARTS)).map((part) => PARTS[part]);
  const files = new Map();
  for (const part of parts) {
    const size = part.rows ?? Number(rows);
    files.set(part, [await benchFile(size, "events", part.format), await benchFile(size, "processed")]);
  }

  const [times, answers] = [{}, {}];
  const race = (part, name) => async (page) => {
    const call = callerOf(page);
    const record = (title, question, spellings) =>
      spellings.forEach(({ time, answer }, spelling) => {
        assert.equal(answer, (answers[question] ??= answer), `${name} disagrees on "${title}"`);
        (((times[title] ??= {})[name] ??= [])[spelling] ??= []).push(time);
      });
    if (!part.isStartUp) await call("start", { name, format: part.format });
    await part.run(call, record, name);
  };
  const modules = ["race.mjs", ...names.map((name) => `contenders/${name}.mjs`)];
  const machine = await onStage(modules, async (visit) => {
    for (let round = 1; round <= Number(rounds); round++) {
      console.error(`Round ${round} of ${rounds}`);
      for (const part of parts) {
        for (const name of part.contenders.filter((name) => names.includes(name)))
          await visit({ files: files.get(part) }, race(part, name));
      }
    }
  });
  return `${report(names, times)}\n\n${machine} All answers agree, in each of ${rounds} rounds.`;
}

/** Us beside ourselves: a million rows and ten million, in turn. */
export async function compareSizes({ rounds = "5" }) {
  const sizes = [1_000_000, 10_000_000].map((rows) => ({ rows, times: [] }));
  const machine = await onStage(["race.mjs", "contenders/ours.mjs"], async (visit) => {
    for (let round = 1; round <= Number(rounds); round++) {
      for (const { rows, times } of sizes) {
        await visit({ files: [await benchFile(rows)] }, async (page) => {
          await callerOf(page)("start", { name: "ours", format: "csv" });
          times.push((await callerOf(page)("fileToAnswer", { format: "csv", from: "file" })).time);
        });
      }
    }
  });
  const [small, large] = sizes.map(({ times }) => median(times));
  const head = ["Median ms by rows", ...sizes.map(({ rows }) => rows.toLocaleString("en"))];
  const row = [
    "CSV `File` to latest, first run",
    milliseconds(small),
    `${milliseconds(large)} (${(large / small).toFixed(1)}×)`,
  ];
  return `${markdownTable(head, [row])}\n\n${machine}`;
}

function report(names, times) {
  const cells = (byName) => {
    const best = (name) => Math.min(...byName[name].map(median));
    const ratio = (name) => (name === "ours" ? "" : ` (${(best(name) / best("ours")).toFixed(1)}×)`);
    return names.map((name) => (byName[name] ? milliseconds(best(name)) + ratio(name) : ""));
  };
  return markdownTable(
    ["Median ms (× ours)", ...names.map((name) => TITLES[name])],
    Object.entries(times).map(([title, byName]) => [title, ...cells(byName)]),
  );
}
