// The answers in these case files were recorded from Spark, but for the `file-` ones, which are about reading.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { open } from "dedup-playground";

const folder = new URL("../cases/", import.meta.url);
const pick = (object, names) => Object.fromEntries(names.map((name) => [name, object[name]]));

async function runCase({ csv, base64, options, processedCsv, recipe }) {
  const table = await open(base64 ? Buffer.from(base64, "base64") : Buffer.from(csv), options);
  return table.run(recipe, { processed: processedCsv && (await open(Buffer.from(processedCsv))) });
}

async function checkAudit({ csv, audit, expect }) {
  const groups = await (await open(Buffer.from(csv))).audit(audit);
  assert.deepEqual(
    groups.map((group) => pick(group, ["group", "deliveries", "uniqueEvents"])),
    expect.groups,
  );
  for (const group of groups) assert.equal(group.deliveries, group.uniqueEvents + group.replays + group.unkeyedRows);
}

async function checkRun(recorded) {
  const result = await runCase(recorded);
  const { kept, batches } = recorded.expect;
  assert.deepEqual([...(await result.keptRows())], kept);
  const explanations = await Promise.all(Array.from({ length: result.summary.rows }, (_, row) => result.explain(row)));
  for (const [row, { verdict, text }] of explanations.entries()) {
    assert.equal(verdict === "kept", kept.includes(row));
    assert.match(text, /^[A-Z].+\.$/s);
  }
  if (!batches) return;

  const figures = ["inputRows", "watermark", "lateRows", "evictedRows", "stateRows"];
  const withRows = async (batch) => ({ ...pick(batch, figures), emitted: [...(await result.emittedRows(batch.id))] });
  assert.deepEqual(await Promise.all((await result.batches()).map(withRows)), batches);
  assert.deepEqual(pick(result.summary, ["lostKeys", "leakedRows"]), impliedHarm(recorded));
  // Spark counts an aggregation's late groups, not its late rows.
  if (recorded.recipe.strategy === "groupByFirst") return;
  const lateIn = (id) => explanations.filter(({ verdict, batch }) => verdict === "late" && batch === id).length;
  assert.deepEqual(
    batches.map((_, id) => lateIn(id)),
    batches.map((batch) => batch.lateRows),
  );
}

/** Lost keys and leaked rows, worked out from what Spark emitted. */
function impliedHarm({ csv, recipe, expect }) {
  const [header, ...rows] = csv
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const keyOf = (row) =>
    (recipe.keys.length > 0 ? recipe.keys : header).map((name) => rows[row][header.indexOf(name)]).join();
  const emitted = new Set();
  const isUpdate = recipe.keep === "latest" ? updatesInState({ header, rows, keyOf, recipe, expect }) : () => false;
  let leakedRows = 0;
  for (const row of expect.batches.flatMap((batch) => batch.emitted)) {
    if (emitted.has(keyOf(row)) && !isUpdate(row)) leakedRows++;
    emitted.add(keyOf(row));
  }
  return { lostKeys: new Set(rows.map((_, row) => keyOf(row))).size - emitted.size, leakedRows };
}

/** Replays the timeouts against the recorded watermarks, to tell which rows found their key in state. */
function updatesInState({ header, rows, keyOf, recipe, expect }) {
  const [state, updates] = [new Map(), new Set()];
  let [next, cutoff] = [0, 0];
  for (const batch of expect.batches) {
    const watermark = Date.parse(batch.watermark);
    const known = new Set(state.keys());
    for (const end = next + batch.inputRows; next < end; next++) {
      const text = rows[next][header.indexOf("event_time")];
      const time = Date.parse(`${text.slice(0, 19)}Z`) + Number(`0${text.slice(19)}`) * 1000;
      if (time <= cutoff) continue;
      if (known.has(keyOf(next))) updates.add(next);
      const seen = Math.max(Math.floor(time), state.get(keyOf(next))?.seen ?? 0);
      state.set(keyOf(next), { seen, deadline: Math.max(seen + parseInt(recipe.timeout) * 1000, watermark) });
    }
    for (const [key, { deadline }] of state) if (deadline < watermark) state.delete(key);
    cutoff = watermark;
  }
  return (row) => updates.has(row);
}

for (const file of ["computed.jsonl", "edges.jsonl", "everyday.jsonl", "spark.jsonl", "workbooks.jsonl"]) {
  describe(file, () => {
    for (const line of readFileSync(new URL(file, folder), "utf8").trim().split("\n")) {
      const recorded = JSON.parse(line);
      const { errorMatches } = recorded.expect;
      test(recorded.name, () => {
        if (errorMatches) return assert.rejects(runCase(recorded), { message: new RegExp(errorMatches, "i") });
        return recorded.audit ? checkAudit(recorded) : checkRun(recorded);
      });
    }
  });
}
