// A teacher's whole path. tests/api/writer.test.mjs holds the model behind it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { codeOf, ORDERS, retype } from "./coding.mjs";
import {
  assertAccessible,
  button,
  choose,
  file,
  LAPTOP,
  press,
  rowsOf,
  setKeys,
  settled,
  textOf,
  upload,
  useSite,
} from "./harness.mjs";

const visit = useSite();
const SOLUTION = "SELECT DISTINCT order_id FROM orders";

const panelOf = (page) => page.getByRole("region", { name: "Lesson writer" });
const type = (page, name, text) => panelOf(page).getByRole("textbox", { name, exact: true }).fill(text);
const stepsOf = async (page) => (await page.locator(".opening").allInnerTexts()).map((text) => text.trim());

async function startWriting(t) {
  const page = await visit(t, "", LAPTOP);
  await upload(page, file("orders.csv", ORDERS));
  await setKeys(page, ["order_id"]);
  await press(page, "Lessons");
  await press(page, "Write a lesson or an exercise");
  await type(page, "Title", "My orders");
  return page;
}

async function save(page) {
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "Save", panelOf(page))]);
  return file(saved.suggestedFilename(), readFileSync(await saved.path()));
}

async function shared(page, way, label) {
  await press(page, way, panelOf(page));
  await page.getByRole("checkbox", { name: /my rows \(orders.csv\) and my lesson/ }).check();
  await page.getByRole("button", { name: /^Copy/, disabled: false }).waitFor();
  const text = await page.getByRole("textbox", { name: label }).inputValue();
  await press(page, "Close", page.getByRole("dialog"));
  return text;
}

test("a draft outlasts all that happens to the page, and saves with the step that is being typed", async (t) => {
  const page = await startWriting(t);
  await type(page, "This step says", "[Repeats](#lessons) **only**");
  await press(page, "Preview Markdown");
  assert.equal(await textOf(panelOf(page).locator(".prose strong")), "only");
  await press(page, "Add this step");
  await type(page, "This step says", "All rows");
  await press(page, "Add this step");
  await press(page, "Move step 2 up");
  await press(page, "Edit step 2");
  await press(page, "Repeated keys");
  const leaving = panelOf(page).getByRole("button", { name: /^(Save|Preview|Done|Edit step 1)$/, disabled: false });
  assert.equal(await leaving.count(), 0, "each would go on without the page's changes");
  await press(page, "Use this page");
  assert.equal(await leaving.count(), 4);
  await press(page, "Done");
  await press(page, "Remove step 1");
  await press(page, "Bring it back");
  await assertAccessible(page);

  await press(page, "Preview", panelOf(page));
  await press(page, "Next step");
  await press(page, "Finish");
  await press(page, "Undo");
  await press(page, "Lessons");
  await page.getByRole("dialog").getByText("Late rows are lost data").click();
  await press(page, "Edit the lesson on the page");
  assert.match(await textOf(panelOf(page).getByRole("alert")), /"My orders" is not saved/);
  await press(page, "Cancel", panelOf(page));
  await type(page, "This step says", "Only typed");
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify({ ...sessionStorage, ...localStorage })), /A-17/);

  const [warning] = await Promise.all([page.waitForEvent("dialog").then((it) => (it.accept(), it)), page.reload()]);
  assert.equal(warning.type(), "beforeunload");
  await upload(page, file("orders.csv", ORDERS), button(panelOf(page), "Open orders.csv"));
  assert.deepEqual(await stepsOf(page), ["1 All rows", "2 Repeats only"]);
  const saved = await save(page);
  assert.equal(saved.name, "my-orders.json");

  const learner = await visit(t);
  await upload(learner, saved);
  assert.equal((await rowsOf(learner)).length, 8);
  await press(learner, "Next step");
  assert.equal((await rowsOf(learner)).length, 6);
  await press(learner, "Next step");
  await learner.getByText("Only typed").waitFor();
  await learner.waitForFunction(() => history.state.saved?.data.lessonStep === 2);
  await learner.reload();
  await upload(learner, saved, button(learner, "Choose my-orders.json"));
  await learner.getByText("Only typed").waitFor();
});

test("an exercise is made from a solution and data, checked, and handed out as a file, a link and an embed", async (t) => {
  const page = await startWriting(t);
  await choose(page, "The learner", "Writes code");
  await type(page, "The problem", "List each order once.");
  await press(page, "Write SQL");
  await retype(page, SOLUTION);
  await page.getByText("Usual wrong answers").click();
  await press(page, "Add a wrong answer");
  await type(page, "Wrong answer 1", "SELECT order_id FROM orders GROUP BY 1");
  await page.getByText("Wrong answer 1 passes.").waitFor();
  await type(page, "Wrong answer 1", "SELECT order_id FROM orders");
  await type(page, "The learner is told", "That keeps every row.");
  await page.getByText(/The solution passes on \d+ variants of the data, and each wrong answer fails/).waitFor();
  await assertAccessible(page);

  await press(page, "Add this step");
  await press(page, "Edit step 1");
  await retype(page, "SELECT 1");
  await press(page, "Keep the old one");
  page.once("dialog", (warning) => warning.accept());
  await page.reload();
  await upload(page, file("orders.csv", ORDERS), button(panelOf(page), "Open orders.csv"));
  await page.getByRole("grid", { name: "Rows", exact: true }).waitFor();

  const saved = await save(page);
  const link = await shared(page, "Link", "Link");
  const snippet = await shared(page, "Embed", "Snippet");
  const learner = await visit(t);
  const host = new URL("host.html", learner.url()).href;
  await learner.route(host, (route) => route.fulfill({ contentType: "text/html", body: snippet }));
  for (const open of [() => upload(learner, saved), () => learner.goto(host), () => learner.goto(link)]) {
    await open();
    await learner.getByText("List each order once.").waitFor();
    await learner.locator(".cm-line").first().waitFor();
    await settled(learner);
    assert.doesNotMatch(await codeOf(learner), /DISTINCT/i);
    await retype(learner, "select o.order_id from orders o");
    await press(learner, "Submit");
    await learner.getByText("That keeps every row.").waitFor();
  }
});
