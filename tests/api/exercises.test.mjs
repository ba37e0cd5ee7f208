// Each built-in exercise passes right answers, and fails wrong ones with rows that show why.
import assert from "node:assert/strict";
import { test } from "node:test";
import { markAnswer } from "dedup-playground";
import { exercises, opened } from "./exercises.mjs";

for (const { name, exercise, texts, solutions, right, wrong } of exercises) {
  test(`exercise ${name}`, async (t) => {
    const tables = await opened(texts);
    const submit = ({ code, language }) => markAnswer(code, { language, exercise, tables, hidden: true });

    await t.test("passes its solutions, and answers that are written another way", async () => {
      assert.ok(right.length >= 2);
      for (const answer of [...solutions, ...right]) {
        const { outcome, mistake, smallest, error } = await submit(answer);
        assert.equal(outcome, "passed", `${answer.code}\n${error?.message ?? JSON.stringify([mistake, smallest])}`);
      }
    });

    await t.test("names each usual mistake", async () => {
      for (const usual of exercise.mistakes) assert.equal((await submit(usual)).mistake?.text, usual.says, usual.code);
    });

    await t.test("fails other wrong answers", async () => {
      for (const answer of wrong) {
        const { outcome, mistake, smallest } = await submit(answer);
        assert.equal(outcome, "wrong", answer.code);
        assert.ok(mistake.text && smallest.tables.some(({ rows }) => rows.length > 0), answer.code);
      }
    });
  });
}
