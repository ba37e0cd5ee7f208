// An exercise on the page and in the element: feedback, saved answers, the event, and the file that is handed in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { codeOf, editor, paste, retype } from "./coding.mjs";
import { assertAccessible, button, file, LAPTOP, PHONE, press, rowsOf, settled, textOf, upload } from "./harness.mjs";
import { handedOut, heard, until, useHosts } from "./hosts.mjs";

const hosts = useHosts();

const latestBy = (order) => `SELECT * EXCEPT (n)
FROM (SELECT *, row_number() OVER (PARTITION BY order_id ORDER BY ${order}) AS n FROM orders)
WHERE n = 1`;
const [OLDEST, LUCKY, RIGHT] = ["updated_at, change_no", "change_no DESC", "updated_at DESC, change_no DESC"].map(
  latestBy,
);

const DISTINCT = "SELECT DISTINCT * FROM visits";
const teachers = (text) =>
  JSON.stringify({
    title: "Week *1*",
    scene: { data: { name: "visits.csv", text: "who,page\nann,a\nbo,b\nann,a\nann,b\n" } },
    steps: [{ text, ask: { code: { solution: { sql: DISTINCT } } }, answer: "Copies are equal rows." }],
  });

async function open(t, url, options = LAPTOP) {
  const page = await hosts.visit(t, url, options);
  await ready(page);
  return page;
}

async function ready(page) {
  await editor(page).first().waitFor();
  await settled(page);
}

const outcome = (scope) => textOf(scope.locator(".marking-words"));
const cellsOf = (scope, name) =>
  scope
    .getByRole("group", { name, exact: true })
    .first()
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())));
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom, left } = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(left + 8, bottom - 4)) && top >= 0;
  });

async function savedAnswers(page, scope = page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(scope, "Save my answers").click()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

test("a learner goes from a wrong answer, by a lucky one, to a pass, and a teacher marks it again", async (t) => {
  const page = await open(t, `${hosts.site}#lesson=exercise-latest-row`);
  const tables = ["orders", "Expected"].map((name) => page.getByRole("group", { name, exact: true }));
  for (const part of [...tables, editor(page), button(page, "Run"), button(page, "Submit")])
    assert.ok(await isInView(part), String(part));
  assert.ok(await page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  assert.equal(await page.locator(".sidebar").count(), 0);
  assert.equal((await cellsOf(page, "Expected")).length, 3);

  await press(page, "Run");
  assert.match(await outcome(page), /Row 1 of orders should give way to row 2/);
  assert.ok(await isInView(page.locator(".smallest").getByRole("group", { name: "orders" })));

  await press(page, "SQL");
  await retype(page, OLDEST);
  assert.equal(await page.locator(".code-finding, .doubt").count(), 0);
  await page.keyboard.press("ControlOrMeta+Enter");
  await settled(page);
  assert.equal(await codeOf(page), OLDEST);
  assert.match(await outcome(page), /^Not yet.*You kept the oldest row/);
  assert.deepEqual(
    (await cellsOf(page, "Your output")).map(([label, order]) => `${label} ${order}`),
    ["extra A", "missing A", "extra B", "missing B", "extra C", "missing C", "right D"],
  );
  assert.equal((await rowsOf(page)).filter((row) => /line 3/.test(row.at(-1))).length, 4);
  await assertAccessible(page);

  await retype(page, LUCKY);
  assert.match(await outcome(page), /about your code as it was/);
  await press(page, "Run");
  assert.match(await outcome(page), /^Right on these tables/);
  await press(page, "Submit");
  assert.match(await outcome(page), /^Fails on a hidden variant.*`?change_no`? first/);
  assert.equal((await cellsOf(page.locator(".smallest"), "orders")).length, 2);
  await press(page, "Follow them through my code");
  assert.equal((await rowsOf(page)).length, 2);
  await assertAccessible(page);

  await press(page, "Get a hint");
  await button(page, "Show hint 2 of 3").waitFor();
  assert.equal(await page.locator(".hints > li").count(), 1);
  await press(page, "Solution");
  assert.equal(await page.locator(".listing").count(), 0);
  await retype(page, RIGHT);
  await press(page, "Submit");
  assert.match(await outcome(page), /^Passed/);
  await press(page, "Compare with the worked solution");
  assert.equal(await page.locator(".listing").count(), 2);

  // What passed is handed in, whatever was typed since.
  await retype(page, "SELECT 1");
  await press(page, "Lessons");
  await page.getByRole("textbox", { name: "Your name" }).fill("Ann <b> Lee");
  const { name, text } = await savedAnswers(page);
  assert.equal(name, "answers-Ann-b-Lee.md");
  assert.match(text, /- Result: passed\n- Effort: 2 submissions, 1 hint\n/);
  assert.ok(text.includes(RIGHT));

  const teacher = await open(t, `${hosts.site}#lesson=exercise-exact-copies`);
  const progress = () => teacher.evaluate(() => JSON.stringify(localStorage));
  const before = await progress();
  await upload(teacher, [file(name, text), file("forged.md", text.replace(RIGHT, LUCKY).replace("Ann", "Bo"))]);
  await teacher.locator("dialog summary").first().waitFor();
  const report = await textOf(teacher.getByRole("dialog"));
  assert.match(report, /Ann <b> Lee 1 of 1 passed.* Bo <b> Lee 0 of 1 passed.*Failed.*The file says that it passed/);
  assert.equal(await progress(), before);
  await assertAccessible(teacher);
});

test("an answer outlasts Start over, Undo, a reload, another lesson and a file, and stays out of links", async (t) => {
  const page = await open(t, `${hosts.site}#lesson=exercise-latest-row`);
  const [starter, python] = [await codeOf(page), 'spark.table("orders").distinct()'];
  await retype(page, python);
  await press(page, "SQL");
  await retype(page, LUCKY);
  await press(page, "PySpark");
  assert.equal(await codeOf(page), python);
  await press(page, "Start over");
  assert.equal(await codeOf(page), starter);
  await retype(page, "orders");
  await press(page, "Bring back my earlier answer");
  assert.equal(await codeOf(page), python);

  await press(page, "SQL");
  await until(() => page.evaluate(() => history.state?.saved?.code?.language === "sql"));
  assert.equal(page.url(), `${hosts.site}#lesson=exercise-latest-row&step=1`);
  await page.reload();
  await ready(page);
  assert.equal(await codeOf(page), LUCKY);
  assert.equal(await handedOut(page, "Share"), `${hosts.site}#lesson=exercise-latest-row&step=1`);

  await page.getByRole("region", { name: "Problem" }).click();
  await paste(page, OLDEST);
  assert.equal(await codeOf(page), OLDEST);
  await press(page, "Undo");
  assert.equal(await codeOf(page), LUCKY);

  await upload(page, [file("mine.csv", "order_id,change_no\nA,1\nA,2\n")]);
  assert.equal((await rowsOf(page)).length, 2);
  await page.goto(`${hosts.site}#lesson=exercise-exact-copies`);
  await page.getByRole("region", { name: "Problem" }).waitFor();
  await ready(page);
  assert.match(await codeOf(page), /^SELECT \*/);
  await page.goto(`${hosts.site}#lesson=exercise-latest-row`);
  await until(async () => (await codeOf(page)) === LUCKY);
});

test("an embedded stream exercise needs only the small engine, and shows its feedback on a phone", async (t) => {
  const element = `<dedup-playground lesson="exercise-bounded-stream"></dedup-playground>`;
  const page = await open(t, hosts.publish(element), PHONE);
  assert.equal(await button(page, "SQL").count(), 0);
  await retype(page, 'spark.readStream.table("clicks").dropDuplicates(["click_id"]).writeStream.start()');
  await press(page, "Submit");
  assert.ok(await isInView(page.locator(".mark-card")));
  await page.locator("dp-picture svg").first().waitFor();
  assert.deepEqual([await page.locator("dp-state").count(), await page.locator("dp-what-if").count()], [1, 0]);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const engines = hosts.requests.flatMap(({ url }) => /(lean|code|full)_bg/.exec(url)?.[1] ?? []);
  assert.deepEqual(engines, ["code"]);
});

test("a teacher's exercises, inline and by URL, keep their own answers and report their results", async (t) => {
  hosts.files.set("/week.json", { body: teachers("Drop the copies."), type: "application/json" });
  const inline = `<script type="application/json">${teachers("Each visit once.")}</script>`;
  const url = hosts.publish(
    `<dedup-playground>${inline}</dedup-playground><dedup-playground lesson="week.json"></dedup-playground>`,
  );
  const page = await open(t, url, { viewport: { width: 1280, height: 1600 } });
  const [first, second] = [0, 1].map((at) => page.locator("dedup-playground").nth(at));
  await editor(first).fill(DISTINCT);
  await press(page, "Solution", first);
  await press(page, "Show the solution", first);
  await press(page, "Submit", first);
  await editor(second).fill("SELECT nope FROM visits");
  await press(page, "Run", second);
  const [passed, failed] = await heard(page, "dedup-exercise", 2);
  const { lesson, step, language, code, attempts, hintsUsed, sawSolution } = passed;
  assert.deepEqual(
    [lesson.title, step, passed.passed, passed.submitted, language, code, attempts, hintsUsed, sawSolution],
    ["Week *1*", 1, true, true, "sql", DISTINCT, 1, 0, true],
  );
  assert.deepEqual([failed.passed, failed.submitted, failed.attempts, failed.sawSolution], [false, false, 0, false]);
  assert.match(failed.mistake.text, /nope/);
  assert.deepEqual(await page.evaluate(() => window.heard.filter(({ type }) => type === "dedup-error")), []);

  await page.reload();
  await until(async () => (await codeOf(page)) === `${DISTINCT}\nSELECT nope FROM visits`);
  await press(page, "Hand in", first);
  const { name, text } = await savedAnswers(page, first);

  const opening = page.waitForEvent("popup");
  await first.getByRole("link", { name: "Open in the full playground" }).click();
  const full = await opening;
  await until(async () => (await codeOf(full)) === DISTINCT);
  assert.match(await textOf(full.getByRole("region", { name: "Problem" })), /Each visit once/);

  await page.goto(hosts.site);
  await settled(page);
  await upload(page, [file(name, text)]);
  await button(page, "Open the lesson's file").waitFor();
  assert.match(await textOf(page.getByRole("dialog")), /Not marked Week \*1\*/);
  await upload(page, [file("week.json", teachers("Each visit once."))], button(page, "Open the lesson's file"));
  assert.match(await textOf(page.getByRole("dialog")), /1 of 1 passed/);
});
