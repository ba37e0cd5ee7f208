// Times us beside the peers. Each round gives every contender new pages, in turn, and all answers must agree.
import assert from "node:assert/strict";
import { benchFile } from "./files.mjs";
import { median, milliseconds, openStage, printTable } from "./stage.mjs";

const CONTENDERS = {
  ours: { title: "Ours", formats: ["csv", "arrow", "parquet"] },
  duckdb: { title: "DuckDB-Wasm", formats: ["csv", "arrow"] },
  "duckdb-one-shot": { title: "DuckDB, one query", formats: ["csv"], keepsNoTable: true },
  udsv: { title: "uDSV + Map", formats: ["csv"] },
  arquero: { title: "Arquero", formats: ["csv", "arrow"] },
  flechette: { title: "Flechette + Map", formats: ["arrow"] },
  hyparquet: { title: "hyparquet + Map", formats: ["parquet"] },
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
  async run(call, record) {
    for (const run of ["first run", "again"])
      record(`${title}, ${run}`, "latest", [await call("fileToAnswer", { format, from })]);
  },
});
const PARTS = {
  file: fileToAnswer("csv", "file", "CSV `File` to latest"),
  bytes: fileToAnswer("csv", "bytes", "CSV bytes to latest"),
  queries: {
    format: "csv",
    needsTable: true,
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

export async function comparePeers({ rows = "1000000", rounds = "3", only, peers }) {
  const names = Object.keys(CONTENDERS).filter((name) => name === "ours" || (peers?.split(",").includes(name) ?? true));
  const parts = (only?.split(",") ?? Object.keys(PARTS)).map((part) => PARTS[part]);
  const files = {};
  for (const { format } of parts)
    files[format] = [await benchFile(Number(rows), "events", format), await benchFile(Number(rows), "processed")];

  const stage = await openStage(["race.mjs", ...names.map((name) => `contenders/${name}.mjs`)]);
  const [times, answers] = [{}, {}];
  const race = (part, name) => async (page) => {
    const call = (...args) => page.evaluate(async ([step, input]) => (await import("/race.js"))[step](input), args);
    const record = (title, question, spellings) =>
      spellings.forEach(({ time, answer }, spelling) => {
        assert.equal(answer, (answers[question] ??= answer), `${name} disagrees on "${title}"`);
        (((times[title] ??= {})[name] ??= [])[spelling] ??= []).push(time);
      });
    record("Start-up", "start", [await call("start", name)]);
    await part.run(call, record, name);
  };
  try {
    for (let round = 1; round <= Number(rounds); round++) {
      console.error(`Round ${round} of ${rounds}`);
      for (const part of parts) {
        for (const name of names) {
          const { formats, keepsNoTable } = CONTENDERS[name];
          if (formats.includes(part.format) && !(keepsNoTable && part.needsTable))
            await stage.visit({ files: files[part.format] }, race(part, name));
        }
      }
    }
  } finally {
    await stage.close();
  }
  report(names, times);
}

function report(names, times) {
  const cells = (byName) => {
    const best = (name) => Math.min(...byName[name].map(median));
    const ratio = (name) => (name === "ours" ? "" : ` (${(best(name) / best("ours")).toFixed(1)}×)`);
    return names.map((name) => (byName[name] ? milliseconds(best(name)) + ratio(name) : ""));
  };
  printTable(
    ["Median ms (× ours)", ...names.map((name) => CONTENDERS[name].title)],
    Object.entries(times).map(([title, byName]) => [title, ...cells(byName)]),
  );
  console.log("\nAll answers agree.");
}
