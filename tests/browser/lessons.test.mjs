import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertAccessible,
  button,
  file,
  LAPTOP,
  PHONE,
  press,
  rowsOf,
  setKeys,
  settled,
  textOf,
  upload,
  useSite,
} from "./harness.mjs";

const visit = useSite();
const read = (name) =>
  JSON.parse(readFileSync(new URL(`../../www/public/lessons/${name}.json`, import.meta.url), "utf8"));
const course = read("index").flatMap(({ lessons }) => lessons);
const panel = (page) => textOf(page.locator("dp-lesson"));

async function start(t, title) {
  const page = await visit(t);
  await press(page, "Lessons");
  await press(page, title);
  return page;
}

async function openOwn(t, steps, options) {
  const page = await visit(t, "", options);
  const data = { name: "own.csv", text: "id,v\nA,1\nA,2\nB,1\n" };
  const scene = { data, recipes: [{ strategy: "dropDuplicates", keys: ["id"] }] };
  await upload(page, file("lesson.json", JSON.stringify({ version: 1, title: "Own", scene, steps })));
  await page.getByRole("heading", { name: "Own" }).waitFor();
  await settled(page);
  return page;
}

async function answerQuiz(page) {
  await page.getByRole("checkbox", { name: "Row 1 survives" }).click();
  await press(page, "Check my answer");
}

/** Whether its first line is on the screen, and nothing covers it. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(left + 6, top + 6));
  });

test("Next leads through the whole course, and each lesson ends in its question and its picture", async (t) => {
  const page = await visit(t, "#lessons", LAPTOP);
  await press(page, "Start");
  for (const [place, { id, title, level }] of course.entries()) {
    await page.locator("dp-lesson h2", { hasText: title }).waitFor();
    await settled(page);
    const { steps } = read(id);
    if (!level) {
      const { ask, answer } = steps.at(-1);
      await press(page, `Go to step ${steps.length}`);
      assert.ok(await isInView(page.locator(".reading .prose").first()), id);
      if (ask === "survivors") {
        assert.equal(await page.locator(".verdict, .answer").count(), 0, id);
        await answerQuiz(page);
      } else if (ask) await press(page, "Show the answer");
      assert.equal(await page.locator(".answer").count(), answer ? 1 : 0, id);
      assert.ok(await isInView(page.locator(".view")), id);
      assert.equal(await page.getByRole("alert").or(page.getByText("restore them")).count(), 0, id);
      assert.doesNotMatch(await panel(page), /\*\*|\]\(#/, id);
    }
    const next = course[place + 1];
    if (next) await press(page, next.level ? "Next exercise" : "Next lesson");
  }
  assert.match(await panel(page), /The course ends here/);
  await press(page, "Finish");
  assert.equal(await page.locator("dp-lesson").count(), 0);
  await press(page, "Lessons");
  await page.getByText(`${course.filter(({ level }) => !level).length} of ${course.length} done`).waitFor();
});

test("the contents keep progress over a reload, go on where the learner was, and reset", async (t) => {
  const [first, second] = course.filter(({ level }) => !level);
  const page = await visit(t, `#lesson=${first.id}&step=99`);
  await answerQuiz(page);
  // A quiz that is skipped finishes no lesson.
  await page.goto(new URL(`#lesson=${second.id}&step=99`, page.url()).href);
  await press(page, "Show the answer");
  await page.goto(new URL(`#lesson=${second.id}&step=2`, page.url()).href);
  await page.getByText("Step 2 of").waitFor();
  await page.goto(new URL("?again#lessons", page.url()).href);
  await page.getByText(`1 of ${course.length} done`).waitFor();
  assert.equal(await textOf(page.getByRole("listitem").filter({ has: page.getByLabel("Done") })), first.title);
  await press(page, "Continue");
  await page.getByText("Step 2 of").waitFor();
  assert.ok((await panel(page)).includes(second.title));
  await press(page, "Lessons");
  await press(page, "Reset my progress");
  await press(page, "Erase it all");
  await page.getByText(`0 of ${course.length} done`).waitFor();
  await button(page, "Start").waitFor();
});

test("a step shows its code in either language, follows the settings, and says when they are not its own", async (t) => {
  const page = await openOwn(t, [{ text: "One." }, { text: "Two.", showsCode: false }]);
  const code = page.locator("dp-step-code");
  assert.equal(await textOf(code.locator("pre")), 'df = df.dropDuplicates(["id"])');
  await press(page, "SQL", code);
  await press(page, "Repeated keys");
  assert.equal(await page.getByText("restore them").count(), 0);
  await press(page, "Change the settings");
  await setKeys(page, ["v"]);
  assert.match(await textOf(code), /PARTITION BY v/);
  await press(page, "restore them");
  assert.match(await textOf(code), /PARTITION BY id/);
  await press(page, "Next step");
  assert.equal(await code.count(), 0);
});

test("Markdown runs nothing and fetches nothing, and its links keep the open data", async (t) => {
  const text = [
    '<img src="x" onerror="document.title=1"> <b>a*b*c</b> [run](javascript:alert(1)) [data](data:text/html,1.0)',
    "![chart](https://example.org/c.png) [contents](#lessons) [next](#lesson=late-rows&step=2)",
    "| id | **n** |\n|---|--:|\n| `<i>` | {7|kept} |",
    "```sql\nSELECT '<u>'\n```",
  ].join("\n\n");
  const page = await openOwn(t, [{ text }]);
  const prose = page.locator(".prose");
  assert.equal(await prose.locator("img, b, i, u").count(), 0);
  assert.equal(await textOf(prose.locator("p").first()), text.split("\n")[0]);
  assert.deepEqual(await prose.locator("a").evaluateAll((all) => all.map((a) => [a.getAttribute("href"), a.target])), [
    ["https://example.org/c.png", "_blank"],
    ["#lessons", ""],
    ["#lesson=late-rows&step=2", ""],
  ]);
  assert.deepEqual(await prose.locator("td, .keyword").allTextContents(), ["<i>", "7", "SELECT"]);
  await assertAccessible(page);
  await page.getByRole("link", { name: "contents" }).click();
  await press(page, "Close");
  assert.deepEqual([(await rowsOf(page)).length, new URL(page.url()).hash], [3, ""]);
  await page.getByRole("link", { name: "next" }).click();
  await page.getByText("Step 2 of").waitFor();
});

test("on a phone, a quiz's marking and the next step's text come into view", async (t) => {
  const text = "Some words to read.\n\n".repeat(25);
  const page = await openOwn(t, [{ text, ask: "survivors", answer: "Because." }, { text }], PHONE);
  const row = page.getByRole("row").last();
  await row.getByText("B").tap();
  const box = row.getByRole("checkbox", { checked: true });
  assert.ok((await box.boundingBox()).x < (await row.getByText("B").boundingBox()).x);
  await press(page, "Check my answer");
  await page.getByText("Row 1 survives").waitFor();
  await settled(page);
  assert.ok(await isInView(page.getByText("1 mistake")));
  assert.ok(await isInView(page.getByText("Because.")));
  await press(page, "Try again");
  await button(page, "Show the answer").press("Enter");
  await page.locator(".view:focus").waitFor();
  await press(page, "Next step");
  assert.ok(await isInView(page.locator(".prose")));
});

test("an audit's question is answered by setting it up", async (t) => {
  const audit = { by: [], identities: [["id", "v"], []] };
  const page = await openOwn(t, [
    { text: "Count.", set: { view: "audit", audit }, ask: { by: [], keys: ["id"] }, answer: "So." },
  ]);
  await press(page, "Check my audit");
  await page.getByText("Not yet").waitFor();
  await press(page, "id", page.getByRole("group", { name: "Second identity" }));
  await press(page, "Check my audit");
  await page.locator(".answer").waitFor();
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
  await press(page, "Check my answer");
  assert.match(
    await textOf(page.locator(".marking")),
    /^2 mistakes. For 1 key you marked another.*Row 4 does not survive.*Row 10 survives/,
  );
});

test("a lesson opens from a URL, and a broken one says what is wrong", async (t) => {
  const page = await visit(t);
  await press(page, "Lessons");
  await page.getByText("Open your own lesson").click();
  await page.getByLabel("Address").fill("lessons/late-rows.json");
  await press(page, "Open");
  assert.ok((await panel(page)).includes(read("late-rows").title));
  await upload(page, file("lesson.json", JSON.stringify({ ...read("late-rows"), steps: [{ text: 7 }] })));
  assert.match(await textOf(page.getByRole("alert")), /lesson.steps\[0\].text must be text/);
});
