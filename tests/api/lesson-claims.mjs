// Reads the built-in lessons, runs their steps, and checks the numbers that they state. docs/testing.md lists the claims.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { open, runCode } from "dedup-playground";

export const folder = new URL("../../www/public/lessons/", import.meta.url);
export const read = (id) => JSON.parse(readFileSync(new URL(`${id}.json`, folder), "utf8"));
export const entries = read("index").flatMap(({ lessons }) => lessons);
/** In the course's order, without the exercises. */
export const lessons = entries.filter(({ level }) => !level).map(({ id }) => ({ id, ...read(id) }));

const CLAIM = /\{([^{}|]*)\|([^{}]*)\}/g;
const UNCHECKED_NUMBER = /\d|\b(two|three|four|five|six|seven|eight|nine|ten|twice)\b/i;
const DAY_MS = 86_400_000;
const clock = (time) => new Date(time).toISOString().slice(11, 16);
const year = (time) => new Date(time).getUTCFullYear();
const lettered = (letter = "A") => letter.charCodeAt(0) - 65;

/** What a step says, without its code, its links' addresses and its lists' numbers. */
export const proseOf = ({ text, answer = "" }) =>
  `${text}\n\n${answer}`.replace(/(`+)[^]*?\1|(?<=\])\(.*?\)|^\d\. /gm, "");

/** Each step, with the Scene that it shows. */
export function stepsOf({ scene, steps }) {
  return steps.map((step) => {
    scene = { ...scene, ...step.set };
    for (const part of step.unset ?? []) delete scene[part];
    if (step.changes) scene.data = { ...scene.data, changes: step.changes };
    return { ...step, scene };
  });
}

const opened = ({ name, text }) => open({ name, data: new Blob([text]) });

async function runJobs({ data, code, tables = [], recipes, businessKey, processed }, table) {
  if (!code) {
    const options = { processed: processed && (await opened(processed)) };
    return { results: await Promise.all(recipes.map((recipe) => table.run({ businessKey, ...recipe }, options))) };
  }
  const named = { [data.name.split(".")[0]]: table };
  for (const { name, source } of tables) named[name] = await opened(source);
  const ran = await runCode(code.text, { language: code.language, tables: named });
  return { code: ran, results: [ran.result] };
}

export async function run(scene) {
  const table = await (await opened(scene.data)).edit(scene.data.changes ?? []);
  const grid = await table.grid();
  const cell = async (row, column) => {
    const [{ cells }] = await grid.window([row - 1, Number(row)], [0, table.columns.length]);
    return cells[table.columns.findIndex(({ name }) => name === column)];
  };
  return { scene, table, cell, ...(await runJobs(scene, table)) };
}

/** Each kind of claim, and the engine's value for it. */
const FACTS = [
  [
    /^(?:delay|timeout|retention|every)$/,
    ({ result: { recipe } }, name) => recipe[name] ?? recipe.stream[name] ?? recipe.stream.batches[name],
  ],
  [/^advice$/, async ({ result }) => (await result.adviseDelay()).delay],
  [/^delayDays$/, ({ result }) => `${result.summary.delayMs / DAY_MS} days`],
  [/^startYear$/, async ({ result }) => year((await result.batches())[0].watermark)],
  [/^outputRows$/, async ({ code }) => (await code.output()).rows.length],
  [/^records$/, ({ result: { summary } }) => summary.kept - summary.leakedRows + summary.lostKeys],
  [/^\w+$/, ({ result }, name) => result.summary[name]],
  [
    /^row ([a-z]+)$/,
    async ({ result, stated }, _, wanted) => {
      const { mark, arbitrary } = await result.explain(stated - 1);
      return mark === wanted || (wanted === "arbitrary" && arbitrary) ? stated : `a row that is ${mark}`;
    },
  ],
  [
    /^row (\d+) (expires|expiryYear|evictedIn)$/,
    async ({ result }, _, row, name) => {
      const { life, step } = await result.place(row - 1);
      const { expires, evictedIn } = life.findLast(({ fromBatch }) => fromBatch <= step.batch);
      return name === "evictedIn" ? evictedIn : (name === "expires" ? clock : year)(expires);
    },
  ],
  [/^row (\d+) (\w+)$/, async ({ cell }, _, row, column) => (await cell(row, column)).replace(/^\S+ /, "")],
  [
    /^span (\d+) (\d+) (\w+)$/,
    async ({ cell }, _, from, to, column) =>
      `${(Date.parse(await cell(to, column)) - Date.parse(await cell(from, column))) / 60_000} minutes`,
  ],
  [
    /^batch (\d+|last) (\w+)$/,
    async ({ result }, _, batch, name) => {
      const value = (await result.batches()).at(batch === "last" ? -1 : batch)[name];
      return typeof value === "string" ? clock(value) : value;
    },
  ],
  [
    /^audit ([AB]) (\w+)$/,
    async ({ table, scene: { audit } }, _, identity, name) => {
      const report = await table.auditReport({ by: audit.by, keys: audit.identities[lettered(identity)] });
      return report[name] ?? report.total[name];
    },
  ],
  [
    /^finding (\w+)$/,
    async ({ result }, _, kind) => (await result.check()).findings.find((finding) => finding.kind === kind)?.count,
  ],
  [
    /^rate (\S+)$/,
    async ({ result }, _, name) => {
      const report = { ...result.recipe.expectedRate, ...(await result.rates()) };
      const value = report[name] ?? report.periods.find(({ period }) => period[0] === name).rate;
      return name.endsWith("Count") ? value : `${Math.round(value * 100)}%`;
    },
  ],
];

export async function checkClaims(text, ran) {
  assert.doesNotMatch(text.replace(CLAIM, ""), UNCHECKED_NUMBER);
  for (const [whole, stated, claim] of text.matchAll(CLAIM)) {
    const [, letter, fact] = /^(?:([A-Z])\.)?(.*)$/.exec(claim);
    const [pattern, valueOf] =
      FACTS.find(([pattern]) => pattern.test(fact)) ?? assert.fail(`${whole} is no known claim`);
    const value = await valueOf({ ...ran, stated, result: ran.results[lettered(letter)] }, ...pattern.exec(fact));
    assert.equal(String(value), stated.replace(/^(no|nothing)$/i, "0"), `${whole}: the engine says ${value}`);
  }
}
