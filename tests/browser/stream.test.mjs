import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, button, choose, file, press, rowsOf, settled, textOf, upload, useSite } from "./harness.mjs";
import { centreOf, position, totals, type } from "./streaming.mjs";

const visit = useSite();

async function visitStream(t, options) {
  const page = await visit(t, "", options);
  await press(page, "Stream");
  return page;
}

test("the keyboard steps through rows, batches and problems", async (t) => {
  const page = await visitStream(t);
  await type(page, "Home", "Shift+ArrowRight", "Shift+ArrowRight");
  assert.equal(await position(page), "Batch 0 of 0–7, row 2 of 3");
  assert.equal(await totals(page), "2 0 0 0");
  await type(page, "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight");
  assert.equal(await position(page), "Batch 3 of 0–7, empty");
  const state = await textOf(page.locator("dp-state"));
  assert.match(state, /o-1001 evicted 10:00 10:10 o-1002 evicted 10:01 10:11 o-1003 10:12 10:22 o-1004 10:26 10:36/);
  assert.match(state, /The watermark, 10:16, comes from row 6 ?: 10:26 minus 10 minutes/);
  assert.match(state, /Keys evicted numRowsRemoved 2 Keys in state numRowsTotal 2 watermark 2024-03-01T10:16:00.000Z/);
  await type(page, "n");
  assert.match(await textOf(page.locator("dp-why")), /row 7.*so that record is lost/i);
  await type(page, "n");
  assert.match(await textOf(page.locator("dp-why")), /row 9.*A duplicate leaked/i);
  assert.deepEqual(
    (await rowsOf(page, "Output 1")).map(([row]) => row),
    ["1", "2", "5", "6", "9"],
  );
  await page.locator(".figure-svg").press("Space");
  await page.getByText("Batch 7", { exact: true }).waitFor();
  await button(page, "Play").waitFor();
});

test("operators step together, also one that runs no empty batches", async (t) => {
  const page = await visitStream(t);
  await press(page, "+ compare with another");
  await choose(page, "Operator 2", "anti-join");
  await page.getByRole("slider", { name: "Batch" }).fill("4");
  await settled(page);
  assert.equal(await totals(page), "5 4 1 1 4 5 0 0");
  assert.deepEqual((await rowsOf(page, "Rows of this batch"))[0].slice(-2), ["late, data lost", "emitted"]);
});

test("what-if advises a delay that loses and leaks nothing", async (t) => {
  const page = await visitStream(t);
  await page.getByText(/depends on whether the stream is idle/).waitFor();
  await page.getByRole("button", { name: /^Use 20 minutes/ }).click();
  await settled(page);
  assert.equal(await totals(page), "6 4 0 0");
});

test("an event is dragged to another time and batch, and undo puts it back", async (t) => {
  const page = await visitStream(t);
  const drag = async (from, to) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    await page.mouse.up();
    await settled(page);
  };
  const [lost, inTime] = [await centreOf(page, 6), await centreOf(page, 5)];
  await drag(lost, [inTime[0], lost[1]]);
  assert.equal(await totals(page), "7 3 0 1");
  await press(page, "Undo");
  assert.equal(await totals(page), "6 4 1 1");
  await drag(lost, [lost[0], (await centreOf(page, 3))[1]]);
  assert.match(await textOf(page.locator("dp-why")), /row 4.*Emitted in batch 2/i);
});

test("cells are edited, rows deleted and faults injected", async (t) => {
  const page = await visitStream(t);
  await press(page, "Edit the rows");
  await page.getByLabel("order_id, row 9").fill("o-2000");
  await type(page, "Enter");
  await press(page, "Delete row 7");
  assert.equal(await totals(page), "6 3 0 0");
  await page.getByText("Simulate a fault").click();
  await choose(page, "Fault", "Fast clock");
  await press(page, "Simulate");
  await page.getByText(/ahead of the rows around it/).waitFor();
  await press(page, "reset");
  assert.equal(await totals(page), "6 4 1 1");
});

test("where rows crowd, no label covers another", async (t) => {
  const page = await visit(t);
  const line = (row) => `event_${row % 41},2024-03-01 10:${String(row).padStart(2, "0")}:00`;
  await upload(page, file("crowd.csv", ["event_id,event_time", ...[...Array(60).keys()].map(line)].join("\n")));
  await press(page, "Stream");
  const boxes = await page
    .locator(".event text")
    .evaluateAll((all) => all.map((label) => label.getBoundingClientRect().toJSON()));
  const covers = (a, b) => a !== b && a.left < b.right && b.left < a.right && Math.abs(a.y - b.y) < 10;
  assert.ok(boxes.length >= 15);
  assert.deepEqual(
    boxes.filter((a) => boxes.some((b) => covers(a, b))),
    [],
  );
});

test("a schema change is judged by the key's old spelling", async (t) => {
  const page = await visitStream(t);
  await page.getByText("Simulate a fault").click();
  await choose(page, "Fault", "Schema change");
  await page.getByLabel("Seed").fill("7");
  await press(page, "Simulate");
  assert.equal(await totals(page), "7 5 1 2");
});

test("a large stream is drawn as density, with its one lost row marked", async (t) => {
  const page = await visit(t);
  const time = (row) =>
    new Date(Date.UTC(2024, 2, 1) + (row === 30_000 ? 0 : row * 1000 - (row % 7) * 9000)).toISOString();
  await upload(
    page,
    file(
      "big.csv",
      `id,event_time\n${Array.from({ length: 50_000 }, (_, row) => `e${(row * 7919) % 50_000},${time(row)}`).join("\n")}`,
    ),
  );
  await press(page, "Stream");
  await page.getByLabel("Delay", { exact: true }).fill("10 minutes");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.equal(await page.locator(".event").count(), 1);
  await press(page, "Next problem");
  while ((await page.locator(".density").count()) > 0) await press(page, "Zoom in");
  assert.equal(await page.locator('.event[data-row="30000"] .lost').count(), 1);
});

for (const colorScheme of ["light", "dark"]) {
  for (const width of [375, 1440]) {
    test(`axe finds nothing at ${width} pixels in the ${colorScheme} theme`, async (t) => {
      const page = await visit(t, "", { colorScheme, viewport: { width, height: 900 } });
      const check = async () => {
        await assertAccessible(page);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      };
      await check();
      await press(page, "Stream");
      await press(page, "+ compare with another");
      await press(page, "Edit the rows");
      await page.locator(".advice").waitFor();
      await check();
      await press(page, "Lessons");
      await check();
      await press(page, "Idle or busy");
      await check();
      while (!(await button(page, "Show the answer").isVisible())) await press(page, "Next step");
      await check();
      await button(page, "Show the answer").click();
      await settled(page);
      await check();
    });
  }
}

test("the delay's slider stands where the engine reads a typed delay", async (t) => {
  const page = await visitStream(t);
  const slider = page.getByLabel("Delay, in steps");
  for (const [typed, next] of [
    ["INTERVAL 1 Hour 30 minutes", "2 hours"],
    ["2500 milliseconds", "5 seconds"],
  ]) {
    await page.getByLabel("Delay", { exact: true }).fill(typed);
    await type(page, "Enter");
    await slider.focus();
    await type(page, "ArrowRight");
    assert.equal(await slider.getAttribute("aria-valuetext"), next);
  }
});
