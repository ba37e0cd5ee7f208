import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, file, press, setKeys, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();

const STATEMENT = file(
  "statement.csv",
  `account_id,date,description,amount
A1,2024-03-01,Coffee,3.50
A2,2024-03-01,Rent,900.00
A1,2024-03-02,Fuel,60.00
A3,2024-03-02,Coffee,3.50
A2,2024-03-03,Grocer,41.00
A2,2024-03-03,Grocer,41.00
A2,2024-03-03,Rent,12.00
A3,2024-03-01,Fuel,48.00
A1,2024-03-03,Coffee,3.50
`,
);
const PAYROLL = file(
  "pay.csv",
  "employee_id,pay_date,gross\nE1,2024-01-28,10.5\nE2,2024-01-28,20.5\nE1,2024-02-28,10.5\nE2,2024-02-28,20.5\n",
);

const card = (page) => page.getByRole("region", { name: "What is one record here?" });
const answer = (page, name) => card(page).getByRole("button", { name });
const kept = (page) => textOf(page.locator(".tally").last());

async function pick(page, name) {
  await answer(page, name).click();
  await settled(page);
}

test("a file opens with only its copies removed, and each answer is one click away", async (t) => {
  const page = await visit(t);
  assert.equal(await card(page).count(), 0);
  await upload(page, STATEMENT);
  assert.equal(await textOf(card(page).getByRole("heading")), "1 of 9 rows is an exact copy. What is one record here?");
  assert.equal(await textOf(answer(page, /^A whole row/)), "A whole row Removes 1 copy, and nothing else.");
  assert.equal(await card(page).getByRole("button", { pressed: true }).count(), 0);
  assert.match(await kept(page), /8 of 9 kept/);

  await pick(page, /^One account_id and date Removes 1 copy, and 1 row that differs in description and amount/);
  assert.match(await kept(page), /7 of 9 kept/);
  await pick(page, /^One account_id, its latest row Removes 1 copy, and 5 rows that differ/);
  assert.match(await kept(page), /row_number.*3 of 9 kept/);
  await pick(page, /^A whole row/);
  assert.match(await textOf(card(page).getByRole("button", { pressed: true })), /^A whole row/);
  assert.match(await kept(page), /8 of 9 kept/);
});

test("no headline judges a key until the user has accepted it", async (t) => {
  const page = await visit(t);
  await upload(page, PAYROLL);
  assert.doesNotMatch(await textOf(page.locator(".view")), /\bduplicates/i);
  await press(page, "Check");
  assert.doesNotMatch(await textOf(page.locator(".view")), /\bduplicates|hazards/i);
  await pick(page, /^One employee_id and pay_date Removes nothing/);
  assert.match(await textOf(page.locator(".view")), /No duplicates on employee_id and pay_date.*No hazards/);
});

test("an answer names the columns in which its copies differ", async (t) => {
  const page = await visit(t);
  const rows = [1, 2, 2, 3, 4].map((event, n) => `e${event},ping,2024-03-01 08:0${n}:00`);
  await upload(page, file("events.csv", `event_id,kind,received_at\n${rows.join("\n")}\n`));
  assert.match(await textOf(card(page)), /One event_id Removes 1 copy, equal in all but received_at\./);
});

test("a large file's answers are counted on every row", async (t) => {
  const page = await visit(t);
  const rows = Array.from({ length: 30_000 }, (_, n) => `o${n % 29_000},${n % 29_500}.50`);
  await upload(page, file("orders.csv", `order_id,total\n${rows.join("\n")}\n`));
  assert.match(await textOf(answer(page, /^One order_id/)), /Removes 1,000 rows that differ in total\./);
});

test("two identical files are copies, and a file that lacks the key is named", async (t) => {
  const page = await visit(t);
  await upload(page, [PAYROLL, { ...PAYROLL, name: "again.csv" }]);
  assert.match(await textOf(card(page)), /^4 of 8 rows are exact copies/);
  await upload(page, [PAYROLL, file("more.csv", "staff,pay_date,gross\nE3,2024-01-28,30.5\n")]);
  await setKeys(page, ["employee_id"]);
  assert.match(
    await textOf(page.locator("dp-keys")),
    /more\.csv lacks employee_id, so that part of the key is null there/,
  );
});

test("the example doesn't download the question", async (t) => {
  const page = await visit(t);
  const loaded = () => page.evaluate(() => customElements.get("dp-question") !== undefined);
  assert.equal(await loaded(), false);
  await upload(page, PAYROLL);
  assert.equal(await loaded(), true);
});

for (const [width, colorScheme] of [
  [375, "dark"],
  [1440, "light"],
]) {
  test(`the question is accessible and fits ${width} pixels, ${colorScheme}`, async (t) => {
    const page = await visit(t, "", { viewport: { width, height: 800 }, colorScheme });
    await upload(page, STATEMENT);
    await assertAccessible(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}
