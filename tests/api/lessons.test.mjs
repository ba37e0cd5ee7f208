// Holds each built-in lesson to the engine's answers, and the course to its promises. Exercises have their own tests.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { checkClaims, entries, folder, lessons, proseOf, read, run, stepsOf } from "./lesson-claims.mjs";

/** Words that a newcomer doesn't know. Each is set in bold where it is defined. */
const TERMS = [
  "key",
  "null",
  "window",
  "anti-join",
  "micro-batch",
  "state",
  "event time",
  "watermark",
  "evict",
  "sink",
];
const MOST_WORDS = 80;

const manual = (page) => readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), "utf8");
const tableRows = (text) => text.match(/^\|(?!-).*\|$(?!\n\|-)/gm).map((line) => line.slice(2, -2).split(" | "));

/** The Scene points at rows and batches that exist, and a column `batch` numbers them as the picture does. */
async function checkPicture({ scene: { selectedRow = 0, step }, table, results: [result], cell }) {
  assert.ok(selectedRow < table.rowCount);
  if (!result.recipe.stream) return;
  assert.ok(!step || step.batch < result.summary.batches);
  if (result.recipe.stream.batches.column !== "batch") return;
  for (let row = 0; row < table.rowCount; row++)
    assert.equal(await cell(row + 1, "batch"), String((await result.explain(row)).batch), `row ${row + 1}'s batch`);
}

for (const lesson of lessons) {
  for (const [at, step] of stepsOf(lesson).entries()) {
    test(`${lesson.id}, step ${at + 1}, says what the engine does`, async () => {
      const ran = await run(step.scene);
      await checkPicture(ran);
      await checkClaims(proseOf(step), ran);
    });
  }
}

test("the index lists every file once, under its own title", () => {
  const files = readdirSync(folder).filter((name) => name !== "index.json");
  assert.deepEqual(entries.map(({ id }) => `${id}.json`).sort(), files.sort());
  for (const { id, title, level } of entries) {
    assert.equal(read(id).title, title);
    assert.equal(level !== undefined, id.startsWith("exercise-"), id);
  }
});

test("a lesson explains first, and then asks about rows that it has not shown", () => {
  for (const lesson of lessons) {
    const steps = stepsOf(lesson);
    const asked = steps.findIndex(({ ask }) => ask);
    assert.ok(asked >= 2, lesson.id);
    for (const { scene } of steps.slice(0, asked))
      assert.notEqual(scene.data.text, steps[asked].scene.data.text, lesson.id);
  }
});

test("a step is short, and its links lead to lessons", () => {
  for (const { id, steps } of lessons) {
    for (const { text, answer = "" } of steps) {
      const words = `${text} ${answer}`.replace(/\|[^{}]*\}/g, "").split(/\s+/).length;
      assert.ok(words <= MOST_WORDS, `${id} has a step of ${words} words`);
      for (const [, linked] of `${text} ${answer}`.matchAll(/\]\(#lesson=([\w-]+)/g))
        assert.ok(
          entries.some((entry) => entry.id === linked),
          `${id} links to ${linked}`,
        );
    }
  }
});

test("the course defines each term where it first uses it", () => {
  const course = lessons.flatMap(({ steps }) => steps.map(proseOf)).join("\n");
  for (const term of TERMS) {
    const [first] = new RegExp(`.{0,40}?\\b${term}.{0,40}`, "i").exec(course.replace(/\|[^{}]*\}/g, ""));
    assert.match(first, new RegExp(`^(?:(?!${term}).)*\\*\\*${term}`, "i"));
  }
});

test("the manual lists every lesson, and names one for each of Spark's rules", () => {
  const listed = tableRows(/^## The course$[^]*?(?=^## )/m.exec(manual("lessons"))[0]);
  assert.deepEqual(
    listed.map(([id]) => id),
    lessons.map(({ id }) => `\`${id}\``),
  );
  const taught = listed.flatMap(([, , rules]) => rules.toLowerCase().split("; "));
  // A rule is a table's row, or a term in bold below the first heading.
  const page = manual("spark-rules").replace(/^[^]*?^## /m, "");
  const terms = page.match(/\*\*.+?\*\*/g).map((term) => term.replace(/\.?\*\*/g, ""));
  for (const rule of [...tableRows(page).map(([subject]) => subject), ...terms])
    assert.ok(taught.includes(rule.toLowerCase()), `docs/lessons.md names no lesson for "${rule}"`);
});
