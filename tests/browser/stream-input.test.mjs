// Every key that the manual names for the Stream view, and the picture under a finger.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./hosts.mjs";
import { button, PHONE, press, settled, textOf, useSite } from "./harness.mjs";
import { centreOf, position, totals, type } from "./streaming.mjs";

const visit = useSite();

test("the keys work right after a click on the tab or in the sidebar", async (t) => {
  const page = await visit(t);
  await press(page, "Stream");
  const lanes = () => page.locator(".figure-svg .rule.faint").count();
  for (const [key, count] of Object.entries({ "+": 2, "-": 8 })) {
    await type(page, key);
    assert.equal(await lanes(), count, key);
  }
  await type(page, "Space");
  assert.ok(await button(page, "Pause").isVisible());
  await type(page, "Space");
  await page.getByLabel("Stream goes idle between batches").focus();
  for (const [key, place] of [
    ["Home", "Batch 0 of 0–7, row 0 of 3"],
    ["Shift+N", "Batch 4 of 0–7, row 1 of 3"],
    ["Shift+ArrowRight", "Batch 4 of 0–7, row 2 of 3"],
    ["Shift+ArrowLeft", "Batch 4 of 0–7, row 1 of 3"],
    ["ArrowLeft", "Batch 3 of 0–7, empty"],
    ["End", "Batch 7 of 0–7, empty"],
  ]) {
    await type(page, key);
    assert.equal(await position(page), place, key);
  }
});

test("a stream that was taken to its end stays there when it grows", async (t) => {
  const page = await visit(t);
  await press(page, "Stream");
  const idle = page.getByLabel("Stream goes idle between batches");
  for (const toEnd of [
    () => type(page, "End"),
    () => type(page, ...Array(5).fill("ArrowRight")),
    () => page.getByRole("slider", { name: "Batch" }).fill("4"),
  ]) {
    await idle.uncheck();
    await page.locator(".figure-svg").focus();
    await type(page, "Home");
    await toEnd();
    await until(async () => (await position(page)).startsWith("Batch 4 of 0–4"));
    await idle.check();
    await settled(page);
    assert.equal(await position(page), "Batch 7 of 0–7, empty");
  }
});

test("Ctrl+Z in a cell or a setting takes back what was typed, and then the last change", async (t) => {
  const page = await visit(t);
  await press(page, "Stream");
  await press(page, "Edit the rows");
  for (const [name, was, text, after] of [
    ["order_id, row 9", "o-1001", "o-2000", "6 4 1 0"],
    ["Delay", "10 minutes", "1 hour", "6 4 0 0"],
  ]) {
    const field = page.getByLabel(name, { exact: true });
    const shown = async () => [await field.inputValue(), await totals(page)];
    await field.selectText();
    await page.keyboard.type(text);
    await type(page, "Enter", "x", "Control+z");
    assert.deepEqual(await shown(), [text, after]);
    await type(page, "Control+z");
    assert.deepEqual(await shown(), [was, "6 4 1 1"]);
    await type(page, "Control+Shift+Z");
    assert.deepEqual(await shown(), [text, after]);
    await type(page, "Control+z");
  }
});

test("a finger drags a row, and elsewhere in the picture scrolls the page", async (t) => {
  const page = await visit(t, "", PHONE);
  await press(page, "Stream");
  await page.locator(".figure-svg").evaluate((picture) => picture.scrollIntoView({ block: "center" }));
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const swipe = async ([x, from], to) => {
    await touch("touchStart", { x, y: from });
    for (let part = 1; part <= 5; part++) await touch("touchMove", { x, y: from + ((to - from) * part) / 5 });
    await touch("touchEnd");
    await settled(page);
  };
  const scrolled = () => page.evaluate(() => scrollY);
  const [before, [x, y]] = [await scrolled(), await centreOf(page, 6)];
  await swipe([x - 14, y], (await centreOf(page, 3))[1]);
  assert.match(await textOf(page.locator("dp-why")), /row 4.*Emitted in batch 2/i);
  assert.equal(await scrolled(), before);
  await swipe([50, y], y - 100);
  await until(async () => (await scrolled()) > before);
});
