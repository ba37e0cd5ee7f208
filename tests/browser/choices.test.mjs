// The page changes no setting that the user chose, and exports nothing that they didn't.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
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
import { handedOut, kept } from "./hosts.mjs";

const visit = useSite();
const tab = (page, name) => press(page, name, page.getByRole("navigation"));
const keysOf = async (page) =>
  (await page.getByRole("group", { name: "Key columns" }).getByRole("button", { pressed: true }).allInnerTexts()).map(
    (name) => name.trim(),
  );
const codeOf = (page) => page.getByRole("region", { name: "Code", exact: true }).textContent();
const exported = (page) =>
  textOf(page.getByRole("group", { name: "Strategy to export" }).getByRole("button", { pressed: true }));
const notice = (page) => page.locator(".caution.banner");
const antiJoin = (page) => page.getByRole("checkbox", { name: /^anti-join/ });
const selected = (page, name) => page.getByRole("combobox", { name, exact: true }).inputValue();

async function tick(page, name) {
  await page.getByRole("checkbox", { name, exact: true }).click();
  await settled(page);
}

async function fill(page, label, value) {
  await page.getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press("Tab");
  await settled(page);
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path(), "utf8");
}

async function opened(t, name, content, keys) {
  const page = await visit(t);
  await upload(page, file(name, content));
  if (keys) await setKeys(page, keys);
  return page;
}

/** Distinct orders, in no order of time. */
function orders(days) {
  const time = (row) => new Date(Date.UTC(2024, 0, 1) + ((row * 7919) % 1000) * days * 86_400).toISOString();
  return `order_id,updated_at\n${Array.from({ length: 1000 }, (_, row) => `o-${row},${time(row)}`).join("\n")}\n`;
}
const rowsIn = (csv) => csv.trim().split("\n").length - 1;
const PEOPLE = "person,city,seen\nAnn,Oslo,1\nAnn,Bergen,2\nBo,Oslo,3\nCy,Oslo,4\n";

test("a look at Stream leaves Export a batch job, and the first stream loses nothing", async (t) => {
  const page = await opened(t, "orders.csv", orders(30));
  await tab(page, "Stream");
  assert.equal((await page.locator(".totals dd").allInnerTexts()).join(" "), "1,000 0 0 0");
  await tab(page, "Export");
  assert.equal(await selected(page, "Kind of job"), "Batch job");
  assert.equal(rowsIn(await downloaded(page, "Download CSV")), 1000);
  assert.equal(await page.locator("dp-export :is(.caution, .warning)").count(), 0);

  await choose(page, "Kind of job", "Streaming job");
  await upload(page, file("longer.csv", orders(300)));
  await tab(page, "Compare");
  await tab(page, "Export");
  assert.match(await codeOf(page), /withWatermark/);
  assert.equal(rowsIn(await downloaded(page, "Download CSV")), 1000);
});

test("a stream that was set up is exported, with what it loses beside each button", async (t) => {
  const page = await opened(t, "orders.csv", orders(30));
  await tab(page, "Stream");
  await fill(page, "Delay", "10 minutes");
  await tab(page, "Compare");
  await tab(page, "Export");
  const lost = 1000 - rowsIn(await downloaded(page, "Download CSV"));
  assert.ok(lost > 900);
  for (const name of ["Download CSV", "Download recipe", "Download snippet.py"])
    assert.match(
      await textOf(page.locator("section.card", { has: button(page, name) })),
      new RegExp(`loses ${lost} records`),
    );
  await assertAccessible(page);
  await upload(page, file("next.csv", orders(20)));
  assert.match(await codeOf(page), /"10 minutes"/);
  await press(page, "Use a delay that is long enough");
  assert.equal(rowsIn(await downloaded(page, "Download CSV")), 1000);
});

test("a first stream has no watermark where times before 1970 would be lost at any delay", async (t) => {
  const page = await opened(
    t,
    "old.csv",
    "id,event_time\na,1969-03-01 10:00:00\nb,2024-03-01 10:00:00\nc,1955-03-01 10:00:00\n",
  );
  await tab(page, "Stream");
  assert.equal((await page.locator(".totals dd").allInnerTexts()).join(" "), "3 0 0 0");
});

test("a first stream asks how to read its times, and then finds its delay", async (t) => {
  const page = await opened(
    t,
    "days.csv",
    "id,event_time\na,03/04/2024 10:00\nb,01/02/2024 10:00\nc,01/01/2024 10:00\n",
  );
  await tab(page, "Stream");
  await press(page, "Day first (31/12)");
  assert.equal((await page.locator(".totals dd").allInnerTexts()).join(" "), "3 0 0 0");
});

test("Export says when survivors are arbitrary, and when rows were set aside", async (t) => {
  const page = await opened(t, "people.csv", PEOPLE, ["person"]);
  await choose(page, "Order by", "seen");
  await tab(page, "Export");
  assert.match(await textOf(page.locator(".downloads")), /1 of the kept rows is arbitrary/);
  await press(page, "row_number", page.getByRole("group", { name: "Strategy to export" }));
  assert.equal(await page.locator("dp-export :is(.caution, .warning)").count(), 0);
  await upload(page, file("bad.csv", `${PEOPLE}Di,"Oslo,5\nEd,Oslo,6\n`));
  await page.getByRole("button", { name: /aside/ }).click();
  await settled(page);
  assert.match(await textOf(page.locator(".downloads")), /leaves out 1 row set aside/);
});

for (const [sample, path] of [
  ["the example", ""],
  ["a lesson", "#lesson=latest-or-most-complete"],
]) {
  test(`the key of ${sample} is not applied to a file with its columns`, async (t) => {
    const page = await visit(t, path);
    if (path) await press(page, "Change the settings");
    const names = (await page.getByRole("group", { name: "Key columns" }).getByRole("button").allInnerTexts()).map(
      (name) => name.trim(),
    );
    const line = (row) => names.map((name, at) => (at === 0 ? "same" : `2024-03-0${row} 10:00:00`)).join();
    await upload(page, file("mine.csv", [names.join(), line(1), line(2), line(3)].join("\n")));
    assert.equal((await kept(page))[0], 3);
    assert.equal(await notice(page).count(), 0);
  });
}

test("an answer about one record is what Export gives, for this file and the next", async (t) => {
  const line = (row) => `A${row % 3},2024-03-${10 + row} 10:00:00,${row * 7}`;
  const accounts = (rows) =>
    `account_id,updated_at,balance\n${Array.from({ length: rows }, (_, row) => line(row)).join("\n")}`;
  const page = await opened(t, "march.csv", accounts(9));
  assert.deepEqual(await kept(page), [9]);
  await page.getByRole("button", { name: /^One account_id, its latest row/ }).click();
  await settled(page);
  await upload(page, file("april.csv", accounts(12)));
  await tab(page, "Export");
  assert.deepEqual((await downloaded(page, "Download CSV")).trim().split("\n").slice(1), [9, 10, 11].map(line));
});

test("the next file keeps each setting that fits, and the page says what didn't", async (t) => {
  const page = await opened(t, "people.csv", PEOPLE, ["city"]);
  await choose(page, "Order by", "seen");
  await choose(page, "Direction", "smallest first");
  await upload(page, file("short.csv", "person,city\nAnn,Oslo\nBo,Oslo\n"));
  assert.deepEqual(await keysOf(page), ["city"]);
  assert.match(
    await textOf(notice(page)),
    /short\.csv lacks the column "seen"\. The ordering now prefers the most complete row\./,
  );
  await assertAccessible(page);

  await upload(page, file("other.csv", "sku,n\nA,1\nB,2\n"));
  assert.match(
    await textOf(notice(page)),
    /other\.csv lacks the columns "city" and "seen"\. The key is now a suggested one/,
  );
  await upload(page, file("people.csv", PEOPLE));
  assert.deepEqual(
    [await keysOf(page), await selected(page, "Order by"), await selected(page, "Direction")],
    [["city"], "seen", "smallest first"],
  );
  assert.equal(await notice(page).count(), 0);
});

test("a key stays on its column while the header or the separator is changed and changed back", async (t) => {
  const page = await opened(t, "people.csv", PEOPLE, ["city"]);
  await page.locator("dp-sidebar summary").first().click();
  await tick(page, "The first line is a header");
  assert.deepEqual(await keysOf(page), ["_c1"]);
  await tick(page, "The first line is a header");
  assert.deepEqual(await keysOf(page), ["city"]);
  await choose(page, "Separator", "pipe");
  await choose(page, "Separator", "comma");
  assert.deepEqual(await keysOf(page), ["city"]);
});

test("the whole row, once chosen, stays the key", async (t) => {
  const page = await opened(t, "people.csv", PEOPLE, ["city"]);
  await press(page, "city", page.getByRole("group", { name: "Key columns" }));
  await upload(page, file("events.csv", "event_id,offset\ne1,1\ne1,2\ne2,3\ne3,4\n"));
  assert.equal((await kept(page))[0], 4);
});

test("how one file is read doesn't carry over to the next, even after a reload", async (t) => {
  const page = await opened(t, "old.csv", Buffer.from("name,v\nn\xe9,1\n", "latin1"));
  await page.getByRole("button", { name: /windows-1252/ }).click();
  await settled(page);
  await page.waitForFunction(() => JSON.stringify(history.state).includes("windows-1252"));
  await upload(page, file("new.csv", "name,v\nné,1\n"));
  assert.equal((await rowsOf(page))[0][1], "né");
  await page.waitForFunction(() => JSON.stringify(history.state).includes("new.csv"));
  await page.goBack();
  await page.getByText("old.csv").waitFor();
  await page.reload();
  await upload(page, file("new.csv", "name,v\nné,1\n"), button(page, "Choose old.csv"));
  assert.equal((await rowsOf(page))[0][1], "né");
});

test("matching and the rate's range reach each strategy and operator that is added later", async (t) => {
  const page = await opened(t, "names.csv", "name,event_time\nAnn,2024-03-01 10:00:00\n ann,2024-03-01 10:01:00\n", [
    "name",
  ]);
  await page.getByText("Spaces, case and nulls").click();
  await tick(page, "Trim spaces");
  await tick(page, "Ignore letter case");
  await tab(page, "Check");
  await press(page, "Rate");
  await fill(page, "At most, %", "5");
  const assertShared = async (strategy) => {
    await tab(page, "Export");
    await page.getByRole("group", { name: "Strategy to export" }).getByRole("button", { name: strategy }).click();
    await settled(page);
    const { match, expectedRate } = JSON.parse(await downloaded(page, "Download recipe"));
    assert.deepEqual(
      [match, expectedRate],
      [
        { trim: true, ignoreCase: true },
        { min: 0, max: 0.05 },
      ],
    );
  };
  await tick(page, "rank");
  await assertShared(/^rank/);
  await choose(page, "Kind of job", "Streaming job");
  await assertShared(/WithinWatermark/);
  await press(page, "+ compare with another");
  await choose(page, "Operator 2", "mapGroupsWithState");
  await assertShared(/mapGroups/);
});

test("ticking and unticking other strategies leaves the exported one alone", async (t) => {
  const page = await visit(t);
  await tab(page, "Export");
  await press(page, "row_number", page.getByRole("group", { name: "Strategy to export" }));
  for (const other of ["dropDuplicates", "rank", "dropDuplicates", "anti-join"]) {
    await tick(page, other);
    assert.equal(await exported(page), "row_number");
  }
  await tab(page, "Stream");
  await tab(page, "Export");
  assert.equal(await exported(page), "row_number");
});

test("an anti-join's pairs follow their columns when either side changes", async (t) => {
  const page = await opened(t, "people.csv", PEOPLE, ["city"]);
  await upload(page, file("done.csv", "who,town\nAnn,Oslo\n"), antiJoin(page));
  await choose(page, "city matches", "town");
  await press(page, "person", page.getByRole("group", { name: "Key columns" }));
  await choose(page, "person matches", "who");
  assert.equal((await kept(page)).at(-1), 3);
  await press(page, "city", page.getByRole("group", { name: "Key columns" }));
  assert.equal((await kept(page)).at(-1), 2);

  await upload(page, file("later.csv", "person,n\nBo,1\n"), button(page, "change"));
  assert.match(await textOf(notice(page)), /later\.csv lacks the column "who"/);
  assert.equal(await selected(page, "person matches"), "person");
  assert.equal((await kept(page)).at(-1), 3);

  await choose(page, "person matches", "n");
  await upload(page, file("stock.csv", "n\n1\n2\n"));
  assert.match(await textOf(page.locator(".tally").last()), /1 of 1 processed id matched/);
});

test("an anti-join on the whole row offers the ids' columns as the key", async (t) => {
  const page = await opened(t, "people.csv", PEOPLE, ["city"]);
  await press(page, "city", page.getByRole("group", { name: "Key columns" }));
  await upload(page, file("done.csv", "person\nAnn\n"), antiJoin(page));
  await press(page, "Make person the key");
  assert.equal((await kept(page)).at(-1), 2);
});

for (const [kind, ids] of [
  ["a bare list", [file("done.txt", "1002\n1003\n1009\n")]],
  ["two bare lists", [file("a.txt", "1002\n1009\n"), file("b.txt", "1003\n1009\n")]],
  ["a list with a header", [file("done.csv", "id\n1002\n1003\n1009\n")]],
]) {
  test(`a bare list of ids is anti-joined with ${kind}`, async (t) => {
    const page = await visit(t);
    const answer = async () => (await page.getByRole("alert").count()) > 0 && press(page, "There is no header");
    await upload(page, file("all.txt", "1001\n1002\n1003\n1004\n"));
    await answer();
    await upload(page, ids, antiJoin(page));
    await answer();
    assert.match(await textOf(page.locator(".tally").last()), /2 of 4 kept 2 of 3 processed ids matched/);
  });
}

test("Export says beside each download how many rows go for having no key", async (t) => {
  const page = await opened(t, "jan.csv", "order_id,seen\na,1\nb,2\n,3\n,4\n,4\n,5\n", ["order_id"]);
  await tab(page, "Export");
  const assertDropped = async (rows) => {
    for (const name of ["Download CSV", "Download recipe", "Download snippet.py"])
      assert.match(
        await textOf(page.locator("section.card", { has: button(page, name) })),
        new RegExp(`drops ${rows} for having no key`),
      );
  };
  await assertDropped("2 rows");
  await upload(page, [file("jan.csv", "order_id,seen\na,1\nb,2\n"), file("feb.csv", "OrderNo,seen\nc,3\nd,4\n")]);
  await press(page, "row_number", page.getByRole("group", { name: "Strategy to export" }));
  await assertDropped("1 row");
  assert.match(await textOf(page.locator("dp-sidebar")), /Stacked in order of name: feb\.csv first, jan\.csv last/);
  await press(page, "See them in Check");
  assert.match(await textOf(page.locator("[data-kind=nullKeys]")), /1 row is dropped for having no key/);
});

test("Export says which lines were cut off above and below the table", async (t) => {
  const page = await opened(t, "report.csv", "Report,Orders\n\nid,v\n1,5\n2,6\n3,7\n4,8\nChecked,Ann\n");
  await page.getByLabel("Header: line 3", { exact: true }).click();
  await page.getByLabel("Last row: line 5").click();
  await press(page, "Open as picked");
  await tab(page, "Export");
  assert.match(await textOf(page.locator(".downloads")), /leaves out 2 lines above the table and 3 lines below/);
});

test("a guessed key is guessed again after an edit, and a chosen one stays", async (t) => {
  const line = (row) => `E00${row % 4},Person ${row % 4},2024-0${1 + (row >> 2)}-28,${3000 + 7 * row}`;
  const payroll = `employee_id,name,pay_date,gross\n${Array.from({ length: 12 }, (_, row) => line(row)).join("\n")}`;
  const page = await opened(t, "payroll.csv", payroll);
  const guess = await keysOf(page);
  assert.ok(guess.includes("employee_id"));
  await press(page, "Edit the rows");
  await fill(page, "employee_id, row 2", "E000");
  assert.deepEqual(new Set(await kept(page)), new Set([12]));
  assert.match(await textOf(page.locator("dp-question")), /only copies are removed/);
  await setKeys(page, guess);
  await fill(page, "employee_id, row 3", "E000");
  assert.deepEqual([await keysOf(page), (await kept(page))[0]], [guess, 10]);
});

test("one key meets a file's only column, and any other unpaired key leads to its menu", async (t) => {
  const page = await opened(t, "all.csv", "id\n1\n2\n3\n4\n");
  await upload(page, file("done.csv", "uid\n3\n4\n5\n"), antiJoin(page));
  assert.deepEqual([await selected(page, "id matches"), (await kept(page)).at(-1)], ["uid", 2]);
  await upload(page, file("next.csv", "n,v\n3,a\n8,b\n9,c\n"));
  await setKeys(page, ["n"]);
  assert.deepEqual([await selected(page, "n matches"), (await kept(page)).at(-1)], ["uid", 2]);

  // These ids are named for another column than the key.
  await upload(page, file("both.csv", "n,uid\n3,1\n4,2\n"));
  await press(page, "Pair the columns");
  assert.equal(await page.locator("select:focus").getAttribute("aria-label"), "n matches");
  await choose(page, "n matches", "uid");
  assert.equal((await kept(page)).at(-1), 0);
});

test("a link from Join asks for the join's columns, and for no others", async (t) => {
  const page = await opened(t, "orders.csv", "id,customer_id\n1,c1\n2,c1\n3,c2\n", ["id"]);
  await tab(page, "Check");
  await press(page, "Join");
  await upload(page, file("customers.csv", "code,city\nc1,Oslo\nc2,Rome\n"), button(page, "Choose a second file"));
  const asked = async () => textOf((await visit(t, new URL(await handedOut(page, "Share")).hash)).locator(".wanted"));
  assert.doesNotMatch(await asked(), /"id"/);
  await page.getByRole("group", { name: "Likely pairings" }).getByRole("button").first().click();
  assert.match(await asked(), /For orders\.csv, any file with the column "customer_id".*customers\.csv, .* "code"/);
});

test("the ordering's menus show their whole choice", async (t) => {
  const page = await visit(t, "", { viewport: { width: 1360, height: 900 } });
  await choose(page, "Order by", "(most complete)");
  const shortfall = (select) => {
    const given = select.offsetWidth;
    select.style.cssText = "flex:none;width:max-content;max-width:none";
    return select.offsetWidth - given;
  };
  for (const name of ["Order by", "Direction"])
    assert.ok((await page.getByRole("combobox", { name, exact: true }).evaluate(shortfall)) <= 0);
});
