import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { button, choose, file, LAPTOP, press, rowsOf, setKeys, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();
const numbers = async (page) => (await rowsOf(page)).map(([row]) => Number(row.replaceAll(",", "")));

test("the example is already running, with a reason for the selected row", async (t) => {
  const page = await visit(t);
  const [first, second] = await rowsOf(page);
  assert.deepEqual(first.slice(-3), ["kept arbitrary", "older than 9", "kept"]);
  assert.deepEqual(second.slice(-3), ["same key as 1", "older than 9", "leaked duplicate"]);
  assert.match(await textOf(page.locator("dp-why")), /Row 9 also has order_id "o-1001" and has a later updated_at/);
  assert.deepEqual((await page.locator("dp-grid mark").allInnerTexts()).slice(0, 4), [
    "new",
    "100.00",
    "10:00:00",
    "m01",
  ]);
});

test("filters, search and grouping pick the rows", async (t) => {
  const page = await visit(t);
  await press(page, "Repeated keys");
  assert.deepEqual(await numbers(page), [1, 4, 9, 2, 3, 5, 8]);
  await page.getByLabel("Group by key").uncheck();
  await press(page, "Strategies disagree");
  assert.deepEqual(await numbers(page), [1, 2, 4, 8, 9]);
  await page.getByLabel("Find a value").fill("REFUND");
  await settled(page);
  assert.deepEqual(await numbers(page), [9]);
});

test("a long file opens on its repeats, finds a key exactly, and keeps the reason in view", async (t) => {
  const page = await visit(t, "", { viewport: { width: 1280, height: 720 } });
  const fillers = Array.from({ length: 20 }, (_, at) => `filler${at}`).join();
  const line = (n) => `${2000 + (n % 40)},${1 + (n >= 60)},2024,${"same,".repeat(20)}${n < 40 ? "new" : "paid"}`;
  const lines = [...Array.from({ length: 50 }, (_, n) => line(n)), line(64)];
  await upload(page, file("orders.csv", [`order no,line,year,${fillers},status`, ...lines].join("\n")));
  await setKeys(page, ["order no", "line"]);
  const status = page.locator(".shown-rows");
  assert.match(await textOf(status), /^Only the keys that repeat: 20 of 51 rows/);
  assert.deepEqual((await rowsOf(page))[1].slice(0, 4), ["41", "2000", "1", "paid"]);
  assert.deepEqual(await page.locator(".differs").allInnerTexts(), ["status"]);

  const box = (locator) => locator.boundingBox();
  for (const at of [0, 3]) {
    const row = page.locator("dp-grid [role=row]:not(.head)").nth(at);
    await row.getByRole("gridcell").first().click();
    await settled(page);
    const [why, picked] = [await box(page.locator("dp-why > section")), await box(row)];
    assert.ok(why.y >= 0 && why.y + why.height <= 720);
    assert.ok(why.y >= picked.y + picked.height || why.y + why.height <= picked.y);
  }

  const search = async (text) => (
    await page.getByRole("searchbox", { name: "Find a value" }).fill(text),
    settled(page)
  );
  await search("2024");
  await press(page, "order no = 2024");
  assert.deepEqual(await numbers(page), [25, 51]);
  await search("2003, 1");
  await press(page, "order no = 2003, line = 1");
  assert.deepEqual(await numbers(page), [4, 44]);
  await search("order no = 2003, status: PAI");
  assert.deepEqual(await numbers(page), [4, 44]);
  assert.deepEqual(await page.locator(".hit .number").allInnerTexts(), ["44"]);
  await search("ordr = 1");
  await page.getByText('There is no column "ordr"').waitFor();
  await search("");
  await press(page, "Show all rows");
  assert.deepEqual((await numbers(page)).slice(-2), [7, 47]);
  assert.equal(await button(page, "All rows").getAttribute("aria-pressed"), "true");
});

test("a wide file: every column can be picked, a status stands before a second time, and a reason is said once", async (t) => {
  const page = await visit(t, "", LAPTOP);
  const fillers = Array.from({ length: 18 }, (_, at) => `filler${at}`).join();
  const line = (n) =>
    `${"same,".repeat(18)}${n % 15},2024-03-${10 + (n % 19)} 10:00:00,${n < 20 ? "new" : "paid"},${n}`;
  const lines = Array.from({ length: 25 }, (_, n) => line(n));
  await upload(page, file("orders.csv", [`${fillers},id,loaded_at,status,version`, ...lines].join("\n")));
  await page.getByRole("button", { name: /^and \d+ more$/ }).click();
  await setKeys(page, ["id"]);
  await choose(page, "Order by", "version");
  await page.getByRole("checkbox", { name: "rank", exact: true }).check();
  await settled(page);
  assert.deepEqual((await rowsOf(page))[0].slice(0, 4), ["1", "0", "0", "new"]);
  await page.getByRole("row").nth(2).click();
  await settled(page);
  assert.match(await textOf(page.locator("dp-why dt").last()), /^B row_number C rank kept$/);
});

test("a CSV file: keys, ordering and an anti-join", async (t) => {
  const page = await visit(t);
  await upload(page, file("stock.csv", "shop,item,count\nA,x,9\nA,x,10\nA,y,1\nB,x,2\n"));
  await setKeys(page, ["shop", "item"]);
  await choose(page, "Order by", "count");
  await choose(page, "Direction", "largest first");
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row.at(-1)),
    ["ranks below 2", "kept", "kept", "kept"],
  );
  await upload(page, file("done.csv", "Shop,Item\nA,y\nZ,z\n"), page.getByRole("checkbox", { name: /anti-join/ }));
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row.at(-1)),
    ["kept", "leaked duplicate", "already processed", "kept"],
  );
  assert.match(await textOf(page.locator(".tally").last()), /1 of 2 processed ids matched/);
  await choose(page, "Of a new key, keep", "the best row");
  assert.deepEqual(
    (await rowsOf(page)).map((row) => row.at(-1)),
    ["ranks below 2", "kept", "already processed", "kept"],
  );
});

test("a Feather file, as a batch and then as a stream", async (t) => {
  const page = await visit(t);
  await upload(page, fileURLToPath(new URL("files/readings.feather", import.meta.url)));
  await setKeys(page, ["sensor"]);
  await choose(page, "Order by", "reading");
  assert.deepEqual(
    (await rowsOf(page)).filter((row) => row.at(-1) === "kept").map(([row]) => row),
    ["2", "3", "5"],
  );
  await press(page, "Stream");
  await page.getByLabel("Delay", { exact: true }).fill("10 minutes");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.deepEqual(await rowsOf(page, "Rows of this batch"), [
    ["4", "3", "a", "7", "2024-03-01 10:25:00", "leaked duplicate"],
    ["5", "3", "c", "1", "2024-03-01 10:02:00", "late, data lost"],
  ]);
  await press(page, "Back");
  await press(page, "Back");
  assert.deepEqual(await rowsOf(page, "Rows of this batch"), [["3", "2", "b", "5", "2024-03-01 10:30:00", "emitted"]]);
});

test("the grid reaches the last row past the height cap, and the last of 300 columns", async (t) => {
  const page = await visit(t);
  const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at));
  await upload(page, file("tall.csv", `id,n\n${lines(600_000, (row) => `k${row},${row}`).join("\n")}`));
  const grid = page.getByRole("grid");
  await grid.evaluate((element) => element.scrollTo(0, 1e9));
  await settled(page);
  assert.equal((await numbers(page)).at(-1), 600_000);
  await grid.press("Home");
  await grid.press("ArrowDown");
  await page.getByText("Why row 2?").waitFor();

  await upload(
    page,
    file("wide.csv", ["c", "a", "b"].map((start) => lines(300, (at) => start + at).join()).join("\n")),
  );
  await press(page, "Line 1 is the header");
  await grid.evaluate((element) => element.scrollTo(1e9, 0));
  await settled(page);
  const [row] = await rowsOf(page);
  assert.equal(
    row.findLast((cell) => cell !== "kept"),
    "a299",
  );
  assert.ok(row.length < 40);
});

test("the key and the ordering move to the front where they would be out of view", async (t) => {
  const page = await visit(t);
  const csv = (fillers) => {
    const line = (filler, ...cells) => [...Array.from({ length: fillers }, (_, at) => filler + at), ...cells].join();
    return [line("c", "order_id", "version"), line("x", "A", 7), line("x", "A", 8), line("y", "B", 9)].join("\n");
  };
  const starts = async () => (await rowsOf(page)).map((row) => row.slice(1, 4).join());
  await upload(page, file("narrow.csv", csv(1)));
  await setKeys(page, ["order_id"]);
  await choose(page, "Order by", "version");
  assert.deepEqual(await starts(), ["x0,A,7", "x0,A,8", "y0,B,9"]);
  await upload(page, file("wide.csv", csv(40)));
  assert.deepEqual(await starts(), ["A,7,x0", "A,8,x0", "B,9,y0"]);
  await page.getByRole("grid").evaluate((element) => element.scrollTo(1e9, 0));
  await settled(page);
  assert.equal((await rowsOf(page))[2].at(-3), "y39");
});

test("the next file takes over a key that was chosen, but not one that was only suggested", async (t) => {
  const page = await visit(t);
  const replays = file("replays.csv", "event_id,user_id,offset\ne1,u1,1\ne2,u2,2\ne1,u1,3\ne3,u4,4");
  const events = file("events.csv", "event_id,user_id,offset\ne1,u1,1\ne2,u2,2\ne1,u3,3\ne3,u4,4");
  const keys = () =>
    page.getByRole("group", { name: "Key columns" }).getByRole("button", { pressed: true }).allInnerTexts();
  await upload(page, replays);
  assert.deepEqual(await keys(), ["event_id"]);
  await upload(page, events);
  assert.deepEqual(await keys(), []);
  await setKeys(page, ["user_id"]);
  await upload(page, events);
  assert.deepEqual(await keys(), ["user_id"]);
});

test("the next file takes over an audit that was set up", async (t) => {
  const page = await visit(t);
  const sales = file("sales.csv", "sale_id,price\ns1,1\ns2,2\ns1,1");
  await upload(page, sales);
  await press(page, "Audit");
  await choose(page, "Amount", "price");
  await upload(page, sales);
  assert.equal(await page.getByRole("region", { name: "Totals of price" }).count(), 1);
});

test("quick changes of settings end on the last one's result, and undo goes back", async (t) => {
  const page = await visit(t);
  const chips = page.getByRole("group", { name: "Key columns" });
  await chips.evaluate(async (group) => {
    for (const at of [1, 2, 1, 3, 2, 0, 3, 5]) {
      group.querySelectorAll("button")[at].click();
      await new Promise((resolve) => setTimeout(resolve));
    }
  });
  await settled(page);
  assert.deepEqual(await chips.getByRole("button", { pressed: true }).allInnerTexts(), ["consumer"]);
  assert.match(await textOf(page.locator(".tally").first()), /2 of 10 kept/);
  while (await button(page, "Undo").isEnabled()) await press(page, "Undo");
  assert.match(await textOf(page.locator(".tally").first()), /6 of 10 kept/);
});
