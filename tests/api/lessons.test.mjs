// Runs every step of every lesson, and checks each number that it states. docs/lessons.md lists the claims.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { open } from "dedup-playground";

const folder = new URL("../../www/public/lessons/", import.meta.url);
const read = (name) => JSON.parse(readFileSync(new URL(name, folder), "utf8"));
const index = read("index.json").flatMap(({ lessons }) => lessons);

const CLAIM = /\{([^{}|]*)\|([^{}]*)\}/g;
const UNCHECKED_NUMBER = /\d|\b(two|three|four|five|six|seven|eight|nine|ten|twice)\b/i;
const clock = (time) => new Date(time).toISOString().slice(11, 16);
const lettered = (letter = "A") => letter.charCodeAt(0) - 65;

async function run(scene, changes) {
  const source = ({ text }) => open(new Blob([text]));
  const table = await (await source(scene.data)).edit(changes);
  const processed = scene.processed && (await source(scene.processed));
  const results = await Promise.all(
    scene.recipes.map((recipe) => table.run({ businessKey: scene.businessKey, ...recipe }, { processed })),
  );
  const grid = await table.grid();
  const cell = async (row, column) => {
    const [{ cells }] = await grid.window([row - 1, Number(row)], [0, table.columns.length]);
    return cells[table.columns.findIndex(({ name }) => name === column)];
  };
  return { scene, table, results, cell };
}

/** Each kind of claim, and the engine's value for it. */
const FACTS = [
  [
    /^(?:delay|timeout|every)$/,
    ({ result: { recipe } }, name) => recipe[name] ?? recipe.stream[name] ?? recipe.stream.batches[name],
  ],
  [/^advice$/, async ({ result }) => (await result.adviseDelay()).delay],
  [/^\w+$/, ({ result }, name) => result.summary[name]],
  [
    /^row ([a-z]+)$/,
    async ({ result, stated }, _, wanted) => {
      const { mark, arbitrary } = await result.explain(stated - 1);
      return mark === wanted || (wanted === "arbitrary" && arbitrary) ? stated : `a row that is ${mark}`;
    },
  ],
  [
    /^row (\d+) (expires|evictedIn)$/,
    async ({ result }, _, row, name) => {
      const { life, step } = await result.place(row - 1);
      const stay = life.findLast(({ fromBatch }) => fromBatch <= step.batch);
      return name === "expires" ? clock(stay.expires) : stay.evictedIn;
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
    /^join ([\w.]+)$/,
    async ({ table, scene }, _, path) => {
      const report = await table.checkJoin(await open(new Blob([scene.joined.text])), scene.check.join);
      return path.split(".").reduce((value, name) => value[name], report);
    },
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

async function checkClaims(text, ran) {
  assert.doesNotMatch(text.replace(CLAIM, "").replace(/`[^`]*`/g, ""), UNCHECKED_NUMBER);
  for (const [whole, stated, claim] of text.matchAll(CLAIM)) {
    const [, letter, fact] = /^(?:([A-Z])\.)?(.*)$/.exec(claim);
    const [pattern, valueOf] =
      FACTS.find(([pattern]) => pattern.test(fact)) ?? assert.fail(`${whole} is no known claim`);
    const value = await valueOf({ ...ran, stated, result: ran.results[lettered(letter)] }, ...pattern.exec(fact));
    assert.equal(String(value), stated, `${whole}: the engine says ${value}`);
  }
}

test("the index lists every lesson under its own title", () => {
  const files = readdirSync(folder).filter((name) => name !== "index.json");
  assert.deepEqual(index.map(({ id }) => `${id}.json`).sort(), files.sort());
  for (const { id, title } of index) assert.equal(read(`${id}.json`).title, title);
});

for (const { id } of index) {
  test(`lesson ${id}`, async () => {
    const lesson = read(`${id}.json`);
    let [scene, changes] = [lesson.scene, []];
    for (const step of lesson.steps) {
      [scene, changes] = [{ ...scene, ...step.set }, step.changes ?? changes];
      await checkClaims(`${step.text} ${step.answer ?? ""}`, await run(scene, changes));
    }
  });
}
