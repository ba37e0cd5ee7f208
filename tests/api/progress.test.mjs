import assert from "node:assert/strict";
import { test } from "node:test";

const lesson = { id: "a", title: "A", steps: [{ text: "one" }, { text: "two" }], step: 0 };
let visits = 0;

/** The module as a new visit to the page has it. */
function visit(storage) {
  Object.defineProperty(globalThis, "localStorage", { configurable: true, get: storage });
  return import(`../../www/lessons/progress.ts?${visits++}`);
}

function storageOf(text = null) {
  const storage = { getItem: () => text, setItem: (_, next) => (text = next) };
  return () => storage;
}

function refuse() {
  throw new Error("refused");
}

test("progress outlasts a visit, two tabs add to it, and a reset clears it", async () => {
  const storage = storageOf();
  const [one, other] = [await visit(storage), await visit(storage)];
  one.noteVisit({ ...lesson, step: 1 }, true);
  other.noteWork(lesson, { answers: { sql: "SELECT 1" }, language: "sql", attempts: 2 });
  one.noteVisit(lesson, false);
  const later = await visit(storage);
  assert.deepEqual(later.readProgress().lessons, { a: { step: 0, isDone: true } });
  assert.equal(later.readProgress().language, "sql");
  assert.equal(later.workOn(lesson).answers.sql, "SELECT 1");
  later.resetProgress();
  assert.deepEqual(one.readProgress(), { lessons: {}, exercises: {} });
});

test("it lasts for the visit where storage is denied, full or damaged", async () => {
  const full = () => ({ getItem: () => null, setItem: refuse });
  for (const storage of [refuse, full, storageOf("{"), storageOf('{"lessons":7}')]) {
    const { noteWork, workOn } = await visit(storage);
    assert.equal(workOn(lesson).attempts, 0);
    noteWork(lesson, { attempts: 1 });
    noteWork(lesson, { passed: true });
    assert.deepEqual([workOn(lesson).attempts, workOn(lesson).passed], [1, true]);
  }
});

test("teachers' exercises of one title are kept apart, without their tables or text", async () => {
  const storage = storageOf();
  const { noteVisit, noteWork, workOn } = await visit(storage);
  const own = (text) => ({ title: "Week 1", scene: { data: { text: "secret" } }, steps: [{ text }], step: 0 });
  noteWork(own("secret one"), { passed: true });
  noteVisit(own("secret one"), true);
  assert.deepEqual([workOn(own("secret one")).passed, workOn(own("secret two")).passed], [true, false]);
  assert.doesNotMatch(storage().getItem(), /secret/);
});

test("an exercise is done once it has passed, however often it was seen or tried", async () => {
  const { isDone, noteVisit, noteWork, readProgress } = await visit(storageOf());
  noteVisit(lesson, false);
  noteWork(lesson, { attempts: 3, sawSolution: true });
  assert.equal(isDone(readProgress(), "a"), false);
  noteWork(lesson, { passed: true });
  assert.equal(isDone(readProgress(), "a"), true);
});
