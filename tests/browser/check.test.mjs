import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  button,
  choose,
  file,
  press,
  rowsOf,
  setKeys,
  settled,
  textOf,
  upload,
  useSite,
} from "./harness.mjs";

const visit = useSite();

const EVENTS = file(
  "events.csv",
  `msg_id,event_id,consumer,status,amount,updated_at
m1,e1,billing,new,10.10,2024-03-01 10:00:00
m2,e2,billing,new,20.20,2024-03-01 10:05:00
m3,e1,billing,<b>paid</b>,10.10,2024-03-02 09:00:00
m4,e3,billing,new,5.00,2024-03-02 09:30:00
m5,E3,billing,new,5.00,2024-03-03 08:00:00
m6,e4,billing,new,1.00,2024-03-03 09:00:00
`,
);
const OWNERS = file("owners.csv", "event_id,owner\ne1,ann\ne1,bo\nE2,cy\n");

const view = (page) => page.locator("dp-check");
const headline = (page) => textOf(page.locator(".headline"));
const kinds = (page) => page.locator("[data-kind]").evaluateAll((items) => items.map((item) => item.dataset.kind));

async function check(t, section, options) {
  const page = await visit(t, "", options);
  await upload(page, EVENTS);
  await setKeys(page, ["event_id"]);
  await press(page, "Check");
  if (section) await press(page, section, view(page));
  return page;
}

async function enter(page, label, value) {
  await page.getByLabel(label).fill(value);
  await page.keyboard.press("Enter");
  await settled(page);
}

test("a file opens with only its copies removed, without waiting for the full engine", async (t) => {
  const page = await visit(t);
  await page.route(/full_bg/, () => {});
  await page.reload();
  await upload(page, EVENTS);
  assert.match(await textOf(page.locator(".tally").first()), /6 of 6 kept/);
});

test("an idle page fetches the full engine and opens a large file in it, so Check needn't read it again", async (t) => {
  const page = await visit(t);
  await page.addInitScript(() => {
    const compile = WebAssembly.compileStreaming;
    globalThis.engines = 0;
    WebAssembly.compileStreaming = (response) => compile(response).finally(() => globalThis.engines++);
  });
  let workers = 0;
  page.on("worker", () => workers++);
  await page.reload();
  while ((await page.evaluate(() => globalThis.engines)) < 2) await page.waitForTimeout(50);
  const rows = Array.from({ length: 9000 }, (_, row) => `${row >> 1},${"x".repeat(1000)}\n`);
  await upload(page, file("large.csv", `id,note\n${rows.join("")}`));
  assert.equal(workers, 2);
  await press(page, "Check");
  assert.ok((await kinds(page)).length > 0);
  assert.equal(workers, 2);
});

test("findings open their rows and are fixed from the keyboard, and undo brings them back", async (t) => {
  const page = await check(t);
  assert.equal(
    await headline(page),
    "1 of 6 rows (16.7%) is a duplicate on event_id: the key repeats, but the rows differ.",
  );
  assert.deepEqual(await kinds(page), ["arbitrarySurvivors", "letterCase", "versions"]);
  const strike = async (target) => {
    await target.press("Enter");
    await settled(page);
  };
  await strike(button(page, "Rows").first());
  const rows = await rowsOf(page, "Behind this finding");
  assert.deepEqual([rows.map(([number]) => number), rows[1][4]], [["1", "3"], "<b>paid</b>"]);

  await strike(button(page, "Keep the latest updated_at"));
  assert.deepEqual(await kinds(page), ["letterCase", "versions"]);
  assert.equal(await textOf(page.locator("dp-check :focus")), "Findings");
  await strike(button(page, "Ignore case in keys"));
  assert.match(await headline(page), /^2 of 6 rows/);
  await page.keyboard.press("ControlOrMeta+z");
  await settled(page);
  assert.deepEqual(await kinds(page), ["letterCase", "versions"]);
});

test("a key of deliveries is flagged, and one click leaves it", async (t) => {
  const page = await check(t, "Keys");
  assert.match(await textOf(page.getByRole("row", { name: /^msg_id/ })), /hide replays\. 0 0%/);
  await press(page, "Use msg_id");
  await press(page, "Findings");
  assert.equal((await kinds(page))[0], "deliveryId");
  await press(page, "Use event_id as the key");
  assert.match(await headline(page), /on event_id/);
});

test("the rate monitor flags the day outside the range, and opens its rows", async (t) => {
  const page = await check(t, "Rate");
  await choose(page, "Measured over", "each day");
  await enter(page, "At most, %", "20");
  assert.equal(await headline(page), "6 rows in, 5 out: 16.7% dropped, within the expected 0% to 20%.");
  assert.match(await textOf(view(page)), /1 of 3 days outside the range.*2024-03-02 2 1 too high 50%/);
  await page.setViewportSize({ width: 1440, height: 600 });
  await press(page, "2024-03-02");
  assert.ok(
    await page.locator("dp-check-rows").evaluate((rows) => rows.getBoundingClientRect().bottom <= innerHeight + 1),
  );
  assert.deepEqual(
    (await rowsOf(page, "2024-03-02")).map(([number]) => number),
    ["3", "4"],
  );
  await press(page, "Findings");
  assert.match(await textOf(page.locator("[data-kind=unexpectedRate]")), /1 of 3 days is outside/);
});

test("a minimum above the maximum changes nothing until one of them is corrected", async (t) => {
  const page = await check(t, "Rate");
  assert.match(await textOf(view(page)), /“Rate alert” in Export/);
  await enter(page, "At most, %", "20");
  await enter(page, "At least, %", "30");
  assert.match(await textOf(view(page).getByRole("alert")), /minimum is above the maximum/);
  assert.match(await headline(page), /expected 0% to 20%/);
  await enter(page, "At most, %", "40");
  assert.match(await headline(page), /below the expected 30% to 40%/);
  assert.equal(await view(page).getByRole("alert").count(), 0);
});

test("the join check counts, repairs near misses, and opens the table that fans out", async (t) => {
  const page = await check(t, "Join");
  await upload(page, OWNERS, button(page, "Choose a second file"));
  assert.equal(await headline(page), "n:m 6 rows on the left become 4 in an inner join, and 8 in a left join.");
  await press(page, "Rows", page.locator("[data-kind=fanOut]"));
  assert.deepEqual(
    (await rowsOf(page, "Behind this finding")).map((row) => row[2]),
    ["ann", "bo"],
  );
  assert.deepEqual(await page.locator(".grid .key").allInnerTexts(), ["event_id"]);
  await press(page, "Trim keys and ignore case");
  assert.match(await headline(page), /become 5 in an inner join/);
  await press(page, "Open owners.csv instead, to deduplicate it");
  assert.match(await headline(page), /^1 of 3 rows .* on event_id/);
  await page.keyboard.press("ControlOrMeta+z");
  await settled(page);
  assert.match(await headline(page), /6 rows on the left become 5/);
  await press(page, "Open owners.csv instead, to deduplicate it");
  await press(page, "Join", view(page));
  assert.match(await textOf(view(page)), /Choose the table that you would join owners\.csv with/);
});

test("the audit says why rows are unkeyed, and pads amounts to equal decimals", async (t) => {
  const page = await visit(t);
  await upload(page, file("gaps.csv", "event_id,note,amount\ne1,,0.25\ne1,,0.25\ne2,x,1000.5\n"));
  await press(page, "Audit");
  assert.match(await textOf(page.locator("dp-audit")), /By all columns, 2 rows are unkeyed: .* a null in any column/);
  await choose(page, "Amount", "amount");
  const total = page.getByRole("region", { name: "Totals of amount" }).locator("tfoot");
  assert.match(await textOf(total), /^Total 1,001\.00 .*1,000\.75/);
});

test("the audit draws its groups and totals an amount exactly", async (t) => {
  const page = await visit(t);
  await upload(page, EVENTS);
  await setKeys(page, ["event_id"]);
  await press(page, "Audit");
  assert.match(await textOf(page.locator(".audit-chart").last()), /By event_id billing 16\.7% replays/);
  await choose(page, "Amount", "amount");
  const total = page.getByRole("region", { name: "Totals of amount" }).locator("tfoot");
  assert.equal(await textOf(total), "Total 51.4 51.4 – 41.3 +24.5%");
});

for (const [width, colorScheme] of [
  [375, "dark"],
  [375, "light"],
  [1440, "dark"],
  [1440, "light"],
]) {
  test(`every check is accessible and fits ${width} pixels, ${colorScheme}`, async (t) => {
    const page = await check(t, undefined, { viewport: { width, height: 800 }, colorScheme });
    const byDay = async () => {
      await choose(page, "Measured over", "each day");
      await enter(page, "At most, %", "20");
    };
    for (const [section, prepare] of [
      ["Findings", () => press(page, "Rows", page.locator("[data-kind=letterCase]"))],
      ["Keys"],
      ["Strategy"],
      ["Rate", byDay],
      ["Join", () => upload(page, OWNERS, button(page, "Choose a second file"))],
    ]) {
      await press(page, section, view(page));
      await prepare?.();
      await assertAccessible(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), section);
    }
  });
}

test("each view keeps its layout once the others' styles have loaded", async (t) => {
  const heightOf = async (page, view) => {
    await press(page, view, page.getByRole("navigation", { name: "Views" }));
    return (await page.locator(".view > *").boundingBox()).height;
  };
  const toured = await visit(t);
  for (const view of ["Stream", "Audit", "Check", "Export", "Compare"]) await heightOf(toured, view);
  for (const view of ["Audit", "Check", "Export"])
    assert.equal(await heightOf(toured, view), await heightOf(await visit(t), view), view);
});
