// The engine of embeds with code, without the client, which would hide a trap by going to the full engine.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/toolchain.mjs";

const module = new WebAssembly.Module(readFileSync(join(root, "build/wasm/code/code_bg.wasm")));
const programs = globSync(join(root, "tests/programs/{basics,public-pyspark,public-sql,statements}.jsonl"))
  .flatMap((path) => readFileSync(path, "utf8").trim().split("\n"))
  .map(JSON.parse);
const REPORTS_AND_JOBS = /pivot|approx|describe|argparse|import csv|awsglue/i;
/** Region zones, Unicode scripts and Python's `match`. */
const LEFT_OUT = /match-statement|(Africa|America|Asia|Australia|Europe|US)\/|'[PCIJ]ST'|"[PCIJ]ST"|\\[pP]\{Is/;

function call(engine, name, ...args) {
  const running = engine.start(name, args);
  for (;;) {
    const step = running.step();
    if (typeof step !== "boolean") return step[0];
  }
}

function run(engine, { code, language, tables, stream }) {
  const ids = Object.entries(tables).map(([name, csv], id) => {
    const bytes = Buffer.from(csv);
    engine.beginFile(id, name, bytes.length, () => bytes, undefined, {});
    engine.extendFile(id, 0, bytes);
    call(engine, "open", id, {}, false);
    return [name, id];
  });
  const { error } = call(engine, "runCode", ids.length, code, ids, { language, stream });
  if (!error) call(engine, "codeFindings", ids.length);
}

test("the recorded programs need no more than the code engine", async () => {
  const start = (count) => import(`../../build/wasm/code/code.js?${count}`);
  const isUsual = (program) => !LEFT_OUT.test(JSON.stringify(program)) && !REPORTS_AND_JOBS.test(program.code);
  const [needMore, usual] = [[], programs.filter(isUsual)];
  for (const program of usual) {
    const { initSync, Engine } = await start(needMore.length);
    initSync({ module });
    try {
      run(Engine.create(), program);
    } catch (error) {
      needMore.push(`${program.name}: ${error.stack ?? error.message}`);
    }
  }
  assert.ok(usual.length > 250);
  assert.deepEqual(needMore, []);
});
