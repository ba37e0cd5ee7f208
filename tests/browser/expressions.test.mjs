// Computed columns, filters and delete rules in the page.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { changeLog } from "../api/dumps.mjs";
import { assertAccessible, button, choose, file, press, rowsOf, setKeys, settled, textOf, upload } from "./harness.mjs";
import { handedOut, heard, kept, until, useHosts } from "./hosts.mjs";

const hosts = useHosts();
const USERS = `email,phone,status,seen
Ann@x.org,555-0101,live,2024-03-01 10:00:00
 ann@x.org,(555) 0101,live,2024-03-01 11:00:00
bo@x.org,555-0102,zq-secret,2024-03-01 12:00:00
cy@x.org,555-0103,live,2024-03-02 09:00:00
cy@x.org,555-0103,gone,2024-03-02 10:00:00
,555-0104,live,2024-03-02 11:00:00
,555-0105,live,2024-03-02 12:00:00
`;

async function open(t, url = hosts.site) {
  const page = await hosts.visit(t, url);
  await settled(page);
  return page;
}

async function withUsers(t) {
  const page = await open(t);
  await upload(page, file("users.csv", USERS));
  await setKeys(page, ["email"]);
  assert.deepEqual(await kept(page), [5, 5]);
  return page;
}

const editor = (page) => page.getByRole("dialog");
const field = (page) => editor(page).locator(".cm-content");
const status = (page) => editor(page).getByRole("status");
const keys = (page) =>
  page.getByRole("group", { name: "Key columns" }).getByRole("button", { pressed: true }).allInnerTexts();
const textIn = (link) => inflateSync(Buffer.from(/scene=1\.([\w-]+)/.exec(link)[1], "base64url")).toString();

const LOG = changeLog({ read: 20, created: 20, updates: 40, deleted: 8, replays: 5 }).text;

async function withCurrentState(t) {
  const page = await open(t);
  await upload(page, file("log.jsonl", LOG));
  await page.getByRole("button", { name: /^Current state/ }).click();
  await settled(page);
  assert.equal((await kept(page))[1], 52);
  return page;
}

async function save(page) {
  await button(editor(page), "Save").click();
  await editor(page).waitFor({ state: "detached" });
  await settled(page);
}

async function add(page, what, expression, name) {
  await button(page, `+ ${what}`).click();
  await field(page).fill(expression);
  if (name) await editor(page).getByLabel("Name").fill(name);
  await save(page);
}

test("a key column is normalised from a menu, and goes back when that column is removed", async (t) => {
  const page = await withUsers(t);
  await choose(page, "Normalise the key", "email: trimmed and lower-cased");
  assert.deepEqual([await keys(page), await kept(page)], [["email_clean"], [4, 4]]);
  assert.deepEqual((await rowsOf(page))[0].filter((cell) => /ann@/i.test(cell)).sort(), ["Ann@x.org", "ann@x.org"]);
  await press(page, "Remove the column email_clean");
  assert.deepEqual([await keys(page), await kept(page)], [["email"], [5, 5]]);
  await press(page, "Undo");
  assert.deepEqual(await keys(page), ["email_clean"]);

  for (const [column, form, count] of [
    ["phone", "digits only", 5],
    ["seen", "the day", 2],
  ]) {
    await setKeys(page, [column]);
    await choose(page, "Normalise the key", `${column}: ${form}`);
    assert.deepEqual(await kept(page), [count, count]);
  }
  assert.ok(!hosts.requests.some(({ url }) => url.includes("/editor-")), "the editor was never needed");
});

test("the editor completes by keyboard, previews, and saves only what runs", async (t) => {
  const page = await withUsers(t);
  await button(page, "+ column").click();
  await field(page).waitFor();
  for (const [typed, option] of [
    ["uppe", /^upper/],
    ["ema", /^email/],
  ]) {
    await page.keyboard.type(typed);
    await editor(page).getByRole("listbox").getByRole("option", { name: option, selected: true }).waitFor();
    assert.ok(await field(page).getAttribute("aria-activedescendant"));
    // CodeMirror ignores a key that comes within 75 ms of its list.
    await page.waitForTimeout(100);
    await page.keyboard.press("Enter");
  }
  assert.equal(await textOf(field(page)), "upper(email)");
  await editor(page).getByRole("cell", { name: "ANN@X.ORG" }).first().waitFor();
  await settled(page);
  await assertAccessible(page);

  await field(page).fill("upper(emial) ");
  await status(page).getByText(/emial/).waitFor();
  assert.equal(await editor(page).locator(".fault").innerText(), "emial");
  assert.equal(await field(page).getAttribute("aria-invalid"), "true");
  await page.keyboard.press("Enter");
  assert.ok(await button(editor(page), "Save").isDisabled());

  await press(page, "digits only", editor(page));
  await editor(page).getByLabel("Name").fill("Phone");
  assert.match(await textOf(editor(page).getByRole("alert")), /already a column/);
  assert.ok(await button(editor(page), "Save").isDisabled());
  await press(page, "Cancel", editor(page));
  assert.equal(await page.locator("[data-setting]").count(), 0);
});

test("a renamed column takes its settings and the expressions that read it along", async (t) => {
  const page = await withUsers(t);
  await add(page, "column", "lower(trim(email))", "lower");
  await add(page, "filter", "lower(lower) <> 'lower'");
  await setKeys(page, ["lower"]);
  await page.locator('[data-setting="computed.lower"]').click();
  await editor(page).getByLabel("Name").fill("the address");
  await save(page);
  assert.deepEqual([await keys(page), await kept(page)], [["the address"], [3, 3]]);
  assert.match(await textOf(page.locator('[data-setting="where"]')), /lower\(`the address`\) <> 'lower'/);
});

test("filtered and deleted rows are counted, listed and explained apart from duplicates", async (t) => {
  const page = await withUsers(t);
  await add(page, "filter", "status <> 'zq-secret'");
  await add(page, "delete rule", "status = 'gone'");
  await choose(page, "Order by", "seen");
  await page.getByText("Spaces, case and nulls").click();
  await page.getByRole("checkbox", { name: /null in its key/ }).check();
  await settled(page);
  assert.deepEqual(await kept(page), [5, 4]);
  const latest = page.locator(".tally").nth(1);
  for (const [figure, row, verdict] of [
    ["1 filtered out", "3", /filtered/],
    ["1 deleted", "5", /deleted/],
  ]) {
    await press(page, figure, latest);
    assert.deepEqual(
      (await rowsOf(page)).map(([number]) => number),
      [row],
    );
    await page.getByRole("gridcell", { name: row, exact: true }).click();
    await settled(page);
    assert.match(await textOf(page.locator("dp-why dt").last()), verdict);
  }

  await press(page, "Stream");
  assert.match(await textOf(page.locator(".legend").first()), /filtered out/);
  assert.match(await textOf(page.locator("dp-state")), /1 filtered out/);
});

test("a file that lacks an expression's column sets it aside, and one that has it brings it back", async (t) => {
  const page = await withUsers(t);
  await choose(page, "Normalise the key", "email: trimmed and lower-cased");
  await add(page, "filter", "status <> 'zq-secret'");
  await upload(page, file("other.csv", "id,status\n1,live\n1,live\n2,zq-secret\n"));
  assert.match(await textOf(page.locator(".caution")), /other\.csv lacks a column for “nullif\(lower\(trim\(email/);
  assert.equal((await kept(page))[0], 2, "the filter goes with the key");
  await upload(page, file("users.csv", USERS));
  assert.deepEqual([await keys(page), await kept(page)], [["email_clean"], [3, 3]]);
});

test("a filter that fits stays with a key that fits", async (t) => {
  const page = await withUsers(t);
  await add(page, "filter", "status <> 'zq-secret'");
  await upload(page, file("other.csv", "email,status\na,live\nb,zq-secret\n"));
  assert.deepEqual(await kept(page), [1, 1]);
});

test("another table's change log loses no delete to the last one's rule", async (t) => {
  const page = await withCurrentState(t);
  await upload(page, file("other.jsonl", LOG.replace(/"(customer_)?id":/g, '"sku":')));
  const changes = LOG.trim().split("\n").length - 5;
  assert.deepEqual(await kept(page), [changes, changes]);
  assert.match(await textOf(page.locator(".caution")), /only copies, so “op IN .*” and “op = 'd'” are set aside/);

  await upload(page, file("users.csv", USERS));
  assert.equal((await textOf(page.locator(".caution"))).match(/set aside/g).length, 1);
  await upload(page, file("log.jsonl", LOG));
  assert.equal((await kept(page))[1], 52);
});

test("values of which a normal form leaves nothing are null, and not one key", async (t) => {
  const page = await open(t);
  await upload(page, file("blank.csv", 'name,email,phone\nBob," ",n/a\nCy,"  ",none\nDi,di@x.org,1\n'));
  await page.getByText("Spaces, case and nulls").click();
  await page.getByRole("checkbox", { name: /null in its key/ }).check();
  for (const [column, form] of [
    ["email", "trimmed and lower-cased"],
    ["phone", "digits only"],
  ]) {
    await setKeys(page, [column]);
    await choose(page, "Normalise the key", `${column}: ${form}`);
    assert.deepEqual(await kept(page), [3, 3]);
  }
});

test("the editor finds no fault with half a word, and hints at what Spark reads another way", async (t) => {
  const page = await withCurrentState(t);
  await button(page, "+ column").click();
  await field(page).pressSequentially("source.ls");
  await editor(page)
    .getByRole("option", { name: /^source\.lsn\s*nested field$/ })
    .waitFor();
  await settled(page);
  assert.match(await textOf(status(page)), /^Spark SQL/);
  await page.keyboard.press("Escape");
  await editor(page).locator(".fault").waitFor();

  for (const [text, hint] of [
    ['lower("op")', /For the column, write op\.$/],
    [String.raw`regexp_replace(op, '\D', '')`, /write \\\\D\.$/],
    [String.raw`regexp_replace(op, '\\D', 'op')`, /^Its type is STRING\.$/],
  ]) {
    await field(page).fill(text);
    await settled(page);
    assert.match(await textOf(status(page)), hint);
  }
});

test("a change log's rows come before what they were, and a click brings the reason into view", async (t) => {
  const page = await withCurrentState(t);
  await page.setViewportSize({ width: 1280, height: 800 });
  await settled(page);
  const parents = await page.locator(".parent").allInnerTexts();
  assert.equal(
    parents.map((name) => name.trim()).find((name) => name !== "source"),
    "after",
  );
  await page.getByRole("gridcell").first().click();
  await page.locator(".reasons").waitFor();
  const why = page.locator("dp-why > section");
  await until(() => why.evaluate((why) => why.getBoundingClientRect().bottom <= innerHeight));
  assert.ok((await page.getByRole("grid").boundingBox()).y >= 0);
});

test("a click on a row doesn't scroll a page that embeds us", async (t) => {
  const element = `<dedup-playground controls="why"><script type="text/csv">${USERS}</script></dedup-playground>`;
  const page = await open(t, hosts.publish(element));
  const cell = page.getByRole("gridcell").first();
  await page.setViewportSize({ width: 1280, height: Math.ceil((await cell.boundingBox()).y) + 60 });
  await cell.click();
  await page.locator(".reasons").waitFor();
  await settled(page);
  assert.equal(await page.evaluate(() => scrollY), 0);
});

test("a link leaves out an expression's values, and gives no result until they are typed", async (t) => {
  const page = await withUsers(t);
  await add(page, "filter", "status <> 'zq-secret' /* zq-secret */ AND length(phone) < 9137");
  const link = await handedOut(page, "Share");
  for (const text of [textIn(link), await handedOut(page, "Embed")]) assert.doesNotMatch(text, /zq-secret|9137/);

  const other = await open(t, link);
  await upload(other, file("users.csv", USERS));
  assert.equal(await other.locator(".tally .figure").count(), 0);
  await button(other, "Edit the expression").first().click();
  await field(other).fill("status <> 'zq-secret'");
  await save(other);
  assert.deepEqual(await kept(other), [4, 4]);

  const tick = (dialog) => dialog.getByRole("checkbox", { name: /^Include the values/ }).check();
  const whole = textIn(await handedOut(page, "Share", tick));
  assert.match(whole, /'zq-secret'.*9137/);
  assert.doesNotMatch(whole, /x\.org/);
});

test("a link to a change log's current state needs no consent to work", async (t) => {
  const page = await withCurrentState(t);
  const other = await open(t, await handedOut(page, "Share"));
  await upload(other, file("log.jsonl", LOG));
  assert.deepEqual(await kept(other), await kept(page));
});

test("a value typed over the example stays out of the address, and survives a reload", async (t) => {
  const page = await open(t);
  await add(page, "filter", "status <> 'void'");
  await until(() => page.evaluate(() => JSON.stringify(history.state).includes("'void'")));
  assert.equal(page.url(), hosts.site);
  await page.reload();
  await settled(page);
  assert.match(await textOf(page.locator(".tally").first()), /1 filtered out/);
});

test("an embed runs expressions under a strict policy, and its link carries its author's values", async (t) => {
  // Together, these two names are also the shape of a table in a Scene.
  const recipe = {
    strategy: "dropDuplicates",
    computed: { name: "lower(trim(email))", url: "'x'" },
    where: "status <> 'gone'",
    keys: ["name"],
  };
  const attribute = JSON.stringify(recipe).replaceAll("'", "&#39;");
  const element = `<dedup-playground controls="settings" recipe='${attribute}'><script type="text/csv">${USERS}</script></dedup-playground>`;
  const policy = `default-src 'none'; script-src ${hosts.site} 'wasm-unsafe-eval'; connect-src ${hosts.site}; worker-src blob:; require-trusted-types-for 'script'; trusted-types lit-html dedup-playground`;
  const headers = { "Content-Security-Policy": policy };
  const page = await hosts.visit(t, hosts.publish(element, { headers }));
  const [{ summary }] = await heard(page, "dedup-result");
  assert.deepEqual([summary.kept, summary.duplicate, summary.filtered], [4, 2, 1]);
  const link = await page.locator("dedup-playground").evaluate((element) => element.link());
  assert.deepEqual(await kept(await open(t, link)), [4]);

  await page.locator('[data-setting="where"]').click();
  await field(page).fill("status <> 'live'");
  await save(page);
  assert.deepEqual(await kept(page), [2]);
  assert.deepEqual(
    (await page.evaluate(() => window.heard)).filter(({ blockedURI }) => blockedURI !== undefined),
    [],
  );
  assert.doesNotMatch(textIn(await page.locator("dedup-playground").evaluate((element) => element.link())), /'live'/);
});

test("a strategy from the catalogue gets its box, the ordering and its reasons", async (t) => {
  const page = await open(t);
  await upload(page, file("people.csv", "id,city,seen\n1,Oslo,1\n1,,2\n"));
  await setKeys(page, ["id"]);
  await page.getByRole("checkbox", { name: "fillGaps" }).check();
  await settled(page);
  await choose(page, "Order by", "seen");
  await page.getByRole("gridcell", { name: "null" }).click();
  await settled(page);
  assert.match(await textOf(page.locator("dp-why dd").last()), /Row 1 gives it city/);
});

test("however a value is written, a link holds a ? in its place", async (t) => {
  const cases = [
    [String.raw`id = 'a\'zq' OR id = "zq" OR id = 'it''s zq'`, "id = ? OR id = ? OR id = ?"],
    [String.raw`id = r'\' OR id = 'zq'`, "id = ? OR id = ?"],
    ["col_2 IN (7, 1.5e3, X'2A')", "col_2 IN (?, ?, X?)"],
    ["`it's 1` IS NULL -- zq", "`it's 1` IS NULL  "],
    ["id /* a /* b */ zq */ IS NULL", "id ?"],
    ["id = 'zq", "id = ?"],
    ["id IN ('d', 'zq''d', 1, -1)", "id IN ('d', ?, ?, -?)"],
    ["substring_index(id, ':', -1) = 1", "substring_index(id, ':', -1) = ?"],
    ["regexp_replace(id, '[^0-9]', '') = id", "regexp_replace(id, '[^0-9]', '') = id"],
  ];
  const recipes = cases.map(([where]) => ({ strategy: "dropDuplicates", keys: ["id"], where }));
  const scene = JSON.stringify({ data: { name: "a.csv", text: "id\n1\n" }, recipes });
  const page = await open(t, `${hosts.site}#scene=1.${deflateSync(scene).toString("base64url")}`);
  assert.deepEqual(
    JSON.parse(textIn(await handedOut(page, "Share"))).recipes.map(({ where }) => where),
    cases.map(([, shared]) => shared),
  );
});

test("the editor asks how to read a date, and the answer stays with the expression", async (t) => {
  const page = await open(t);
  await upload(page, file("days.csv", "id,day\n1,01/02/2024\n2,02/01/2024\n3,03/01/2024\n"));
  await button(page, "+ filter").click();
  await field(page).fill("day > date '2024-01-15'");
  await editor(page)
    .getByRole("button", { name: /day first/i })
    .click();
  await status(page).getByText("True for 1 of 3 rows.").waitFor();
  await save(page);
  assert.equal((await kept(page))[0], 1);
  await press(page, "ask again");
  await page
    .locator(".tally")
    .getByRole("button", { name: /month first/i })
    .first()
    .click();
  await settled(page);
  assert.equal((await kept(page))[0], 2);
});
