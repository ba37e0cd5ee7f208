// The audit, the rate monitor and the join check, on files that once misled them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, button, choose, file, press, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const table = (name, header, count, line) =>
  file(name, [header, ...Array.from({ length: count }, (_, n) => line(n + 1))].join("\n") + "\n");
const headline = (page) => textOf(page.locator("dp-check .headline"));

async function opened(t, data, view, section) {
  const page = await visit(t);
  await upload(page, data);
  await press(page, view);
  if (section) await press(page, section, page.locator("dp-check"));
  return page;
}

async function joined(t, left, right) {
  const page = await opened(t, left, "Check", "Join");
  await upload(page, right, button(page, "Choose a second file"));
  return [page, page.getByRole("group", { name: "Likely pairings" })];
}

test("the join check pairs columns by their values, and shows the other pairings", async (t) => {
  const orders = table(
    "orders.csv",
    "id,customer_id,amount",
    120,
    (n) => `${n},${n <= 110 ? (n % 50) + 1 : 77},${n}.5`,
  );
  const [page, pairings] = await joined(
    t,
    orders,
    table("customers.csv", "id,name", 50, (n) => `${n},Name ${n}`),
  );
  assert.equal(
    await textOf(pairings.getByRole("button", { pressed: true })),
    "customer_id = id 110 of 120 left rows match",
  );
  assert.match(await headline(page), /^n:1 120 rows on the left become 110/);
  assert.match(await textOf(page.locator("dp-check-join")), /Our guess/);
  await assertAccessible(page);
  await pairings.getByRole("button", { name: /^id = id/ }).click();
  await settled(page);
  assert.match(await headline(page), /^1:1 120 rows on the left become 50/);
});

test("the join check counts nothing until an open question is answered", async (t) => {
  const transfers = table(
    "transfers.csv",
    "n,sender,receiver",
    60,
    (n) => `${n},u${(n % 10) + 1},u${((n * 3) % 10) + 1}`,
  );
  const [page, pairings] = await joined(
    t,
    transfers,
    table("users.csv", "id,age", 10, (n) => `u${n},${100 + n}`),
  );
  assert.equal(await pairings.getByRole("button", { pressed: true }).count(), 0);
  assert.equal(await page.locator("dp-check .headline").count(), 0);
  await pairings.getByRole("button", { name: /^receiver = id/ }).click();
  await settled(page);
  assert.match(await headline(page), /become 60 in an inner join/);
});

test("the daily rate gets past a bad timestamp, says UTC, and shows a share above its limit as above it", async (t) => {
  const line = (n) => `${Math.max(n, 252)},${n === 2500 || n === 300 ? "soon" : "2024-03-01 10:00:00"}`;
  const page = await opened(t, table("events.csv", "event_id,at", 2500, line), "Check", "Rate");
  await page.getByLabel("At most, %").fill("10");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.match(await headline(page), /10\.04% dropped, above the expected 0% to 10%\./);
  await choose(page, "Measured over", "each day");
  await press(page, "Count them as missing", page.locator("dp-check"));
  const rates = await textOf(page.locator("dp-check-rates"));
  assert.match(
    rates,
    /median day has 10\.05% dropped.*Day \(UTC\).*No time 2 2 0% 2024-03-01 2,498 2,247 too high 10\.05%/,
  );
});

test("the audit starts with the worst group, and totals an amount with a pending cell", async (t) => {
  const line = (n) => (n <= 300 ? `e${n},c${n},${n === 5 ? "pending" : 1}` : "e999,zed,10");
  const page = await opened(t, table("events.csv", "event_id,consumer,amount", 304, line), "Audit");
  const groupBy = page.getByRole("group", { name: "Group by" });
  if ((await groupBy.getByRole("button", { name: "consumer", pressed: true }).count()) === 0)
    await press(page, "consumer", groupBy);
  const first = page.getByRole("region", { name: "Audit" }).locator("tbody tr").first();
  assert.match(await textOf(first), /^zed 4 1 3/);
  assert.match(await textOf(page.locator(".audit-chart").first()), /zed 75% replays/);
  await choose(page, "Amount", "amount");
  assert.match(await textOf(first), /^zed/);
  await press(page, "Count them as missing", page.locator("dp-audit"));
  assert.match(await textOf(page.getByRole("region", { name: "Totals of amount" }).locator("tfoot")), /^Total 339 309/);

  const counts = page.getByRole("region", { name: "Audit" });
  await press(page, "Sort by consumer", counts);
  assert.match(await textOf(first), /^c1 /);
  await button(page, "Last page").first().click();
  await settled(page);
  assert.match(await textOf(first), /^zed/);
  assert.equal(await textOf(page.locator(".pager p").first()), "301–301 of 301 groups");
});
