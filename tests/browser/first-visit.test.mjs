// What a newcomer sees, on a laptop and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertReadable } from "./clipping.mjs";
import { button, choose, file, LAPTOP, PHONE, press, settled, textOf, upload, useSite } from "./harness.mjs";
import { type } from "./streaming.mjs";

const visit = useSite();

const time = (minutes) => new Date(Date.UTC(2024, 2, 1, 23, 40 + minutes, 17)).toISOString();
const WORDY = [
  "customer_subscription_identifier,event_recorded_at_source_system",
  ...[0, 1, 2, 1, 14, 3, 31, 30, 9, 44, 45, 41].map(
    (at, row) => `WM-7F3A9C1E-52B4-4D08-9E6F-00000${row % 7},${time(at)}`,
  ),
].join("\n");

for (const [name, screen] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  test(`on a ${name}, the first screen has the three ways in and the example's rows`, async (t) => {
    const page = await visit(t, "", screen);
    const { y, height } = await page.getByRole("row").nth(1).boundingBox();
    assert.ok(y + height <= screen.viewport.height, `the first row ends at ${y + height}`);
    assert.equal(await page.getByRole("link", { name: "Manual" }).getAttribute("href"), "./manual/");

    await press(page, "Learn");
    await press(page, "Close", page.getByRole("dialog", { name: "Lessons" }));
    await press(page, "Paste code");
    await page.keyboard.insertText("orders.distinct().show()");
    await assertReadable(page, "Paste code");
    await press(page, "Run this PySpark");
    assert.match(await textOf(page.locator(".main")), /9 of 10 kept/);
    await assertReadable(page, "the editor");
    await press(page, "Undo");
    await upload(page, file("mine.csv", "id\n1\n1\n"), button(page, "Check a file"));
    assert.equal(await page.locator(".welcome").count(), 0);
  });

  test(`on a ${name}, nothing is cut off or printed over`, async (t) => {
    const page = await visit(t, "", screen);
    const look = async (tab) => {
      await press(page, tab);
      await assertReadable(page, tab);
    };
    await look("Stream");
    await upload(page, file("subscription_events_2024_03_01.csv", WORDY));
    for (const tab of ["Compare", "Audit", "Check", "Export", "Stream"]) await look(tab);
    await press(page, "customer_subscription_identifier", page.getByRole("group", { name: "Key columns" }));
    await look("+ compare with another");
    await type(page, "Home");
    for (let batch = 0; batch < 5; batch++) {
      await type(page, "ArrowRight", "Shift+ArrowRight");
      await assertReadable(page, `step ${batch}`);
    }
    await look("Embed");
  });
}

test("the ways in stay hidden once they are closed", async (t) => {
  const page = await visit(t);
  await press(page, "Hide the ways to start");
  await page.reload();
  await settled(page);
  assert.equal(await page.locator(".welcome").count(), 0);
});

test("a phone's picture of several days has dates on its axis", async (t) => {
  const page = await visit(t, "", PHONE);
  await upload(page, file("days.csv", "id,event_time\na,2024-03-01 06:00:00\nb,2024-03-04 04:00:00\n"));
  await press(page, "Stream");
  assert.match(await page.locator(".figure-svg").textContent(), /2024-03-02\s+2024-03-04/);
  await assertReadable(page, "the axis");
});

test("two pictures that differ in one setting have headings that say so", async (t) => {
  const page = await visit(t);
  await press(page, "Stream");
  await press(page, "+ compare with another");
  for (const operator of ["Operator 1", "Operator 2"]) await choose(page, operator, "mapGroupsWithState");
  await page.getByLabel("Timeout").last().fill("1 hour");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.deepEqual(await Promise.all((await page.locator(".operator h2.strategy").all()).map(textOf)), [
    "A mapGroupsWithState keep first · timeout 30 minutes",
    "B mapGroupsWithState keep first · timeout 1 hour",
  ]);
});
