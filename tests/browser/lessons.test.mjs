import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { file, press, rowsOf, setKeys, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const read = (name) =>
  JSON.parse(readFileSync(new URL(`../../www/public/lessons/${name}.json`, import.meta.url), "utf8"));
const plain = (text) => text.replace(/\{([^{}|]*)\|[^{}]*\}/g, "$1").replaceAll("`", "");
const panel = (page) => textOf(page.locator("dp-lesson"));

async function start(t, title) {
  const page = await visit(t);
  await press(page, "Lessons");
  await press(page, title);
  return page;
}

async function answerAudit(page, { by, keys }) {
  await press(page, "Check my audit");
  await page.getByText("Not yet").waitFor();
  const second = page.getByRole("group", { name: "Second identity" });
  await second.getByRole("button", { pressed: true }).click();
  for (const name of keys) await press(page, name, second);
  for (const name of by) await press(page, name, page.getByRole("group", { name: "Group by" }));
  await press(page, "Check my audit");
  await page.locator(".answer").waitFor();
}

for (const { id, title } of read("index").flatMap(({ lessons }) => lessons)) {
  test(`lesson ${id} runs to its end`, async (t) => {
    const page = await start(t, title);
    const { steps } = read(id);
    for (const [at, { text, ask, answer }] of steps.entries()) {
      assert.ok((await panel(page)).includes(plain(text)));
      if (ask === "survivors") {
        assert.equal(await page.locator(".verdict, .answer").count(), 0);
        await press(page, "Show the answer");
      } else if (ask) await answerAudit(page, ask);
      if (answer) assert.ok((await panel(page)).includes(plain(answer)));
      assert.equal(await page.getByRole("alert").or(page.getByText("restore them")).count(), 0);
      await press(page, at === steps.length - 1 ? "Finish" : "Next step");
    }
    assert.equal(await page.locator("dp-lesson section").count(), 0);
  });
}

test("a lesson's last step leads to the next lesson", async (t) => {
  const [first, second] = read("index").flatMap(({ lessons }) => lessons);
  const page = await start(t, first.title);
  for (let step = 1; step < read(first.id).steps.length; step++) await press(page, "Next step");
  await press(page, "Next lesson");
  assert.ok((await panel(page)).includes(plain(read(second.id).steps[0].text)));
});

test("a lesson says when the settings are no longer its own, and keeps the keyboard's place", async (t) => {
  const page = await start(t, "Idle or busy");
  await page.getByRole("button", { name: "Show the answer" }).press("Enter");
  await page.locator(".view:focus").waitFor();
  await page.getByLabel("Stream goes idle").check();
  await press(page, "restore them");
  assert.equal(await page.getByLabel("Stream goes idle").isChecked(), false);
});

test("any scene becomes a quiz, taken by keyboard, that accepts either of two equal rows", async (t) => {
  const page = await start(t, "Quiz me on what is open");
  const grid = page.getByRole("grid");
  await grid.press("Home");
  // Row 3 stands in for row 2, row 4 is wrong, and row 10 is missed.
  for (let row = 1; row <= 7; row++) {
    if (row !== 2) await grid.press("Space");
    await grid.press("ArrowDown");
  }
  await press(page, "Show the answer");
  assert.match(
    await textOf(page.locator(".marking")),
    /^2 mistakes. For 1 key you marked another.*Row 4 does not survive.*Row 10 survives/,
  );
});

test("the open data and steps save as a lesson, which opens from its file", async (t) => {
  const page = await visit(t);
  await upload(page, file("mine.csv", "id,v\nA,1\nA,2\nB,1\n"));
  await setKeys(page, ["id"]);
  for (const text of ["First words", "Second words"]) {
    await press(page, "Lessons");
    if (text === "First words") await page.getByText("Write a lesson").click();
    await page.getByLabel("Title").fill("Mine");
    await page.getByLabel("This step says").fill(text);
    await press(page, "Add what is open as a step");
    await press(page, "Repeated keys");
  }
  await press(page, "Lessons");
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Save the lesson (2 steps)")]);

  const json = readFileSync(await saved.path());
  const [{ version, match }] = JSON.parse(json).scene.recipes;
  assert.deepEqual([version, match], [1, { trim: false, ignoreCase: false }], "defaults are spelled out");

  const fresh = await visit(t);
  await upload(fresh, file("lesson.json", json));
  await fresh.getByText("First words").waitFor();
  await settled(fresh);
  assert.equal((await rowsOf(fresh)).length, 3);
  await press(fresh, "Next step");
  assert.equal((await rowsOf(fresh)).length, 2);
});

test("a lesson opens from a URL, and a broken one says what is wrong", async (t) => {
  const page = await visit(t);
  await press(page, "Lessons");
  await page.getByText("Open your own lesson").click();
  await page.getByLabel("Address").fill("lessons/late-rows.json");
  await press(page, "Open");
  assert.match(await panel(page), /Late rows are lost data/i);
  await upload(page, file("lesson.json", JSON.stringify({ ...read("late-rows"), steps: [{ text: 7 }] })));
  assert.match(await textOf(page.getByRole("alert")), /lesson.steps\[0\].text must be text/);
});
