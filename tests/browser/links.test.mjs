import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync, gzipSync, inflateSync } from "node:zlib";
import { assertAccessible, button, choose, file, press, rowsOf, setKeys, settled, textOf, upload } from "./harness.mjs";
import { handedOut, kept, until, useHosts, withRows } from "./hosts.mjs";

const hosts = useHosts();
const SECRET = "zq-secret";
const PEOPLE = `person_id,city,seen\n${SECRET}-1,Oslo,1\n${SECRET}-1,Bergen,2\n${SECRET}-2,Oslo,3\n${SECRET}-3,Oslo,4\n`;

const fragmentOf = (json) => `#scene=1.${deflateSync(JSON.stringify(json)).toString("base64url")}`;
const textIn = (link) => inflateSync(Buffer.from(/scene=1\.([\w-]+)/.exec(link)[1], "base64url")).toString();
const addressHas = (page, text) => until(() => page.url().includes("#scene") && textIn(page.url()).includes(text));
const stateHas = (page, text) => page.waitForFunction((text) => JSON.stringify(history.state).includes(text), text);

async function open(t, url = hosts.site) {
  const page = await hosts.visit(t, url);
  await settled(page);
  return page;
}

/** A user's file, deduplicated by city, which is not what the page would suggest. */
async function withPeople(t, content = PEOPLE) {
  const page = await open(t);
  await upload(page, file("people.csv", content));
  await setKeys(page, ["city"]);
  assert.deepEqual(await kept(page), [2, 2]);
  return page;
}

test("a link to the example brings back its settings", async (t) => {
  const page = await open(t);
  assert.equal(page.url(), hosts.site);
  await press(page, "Repeated keys");
  await page.getByRole("checkbox", { name: "rank", exact: true }).check();
  await settled(page);
  const link = await handedOut(page, "Share");
  assert.ok(link.startsWith(`${hosts.site}#scene=1.`));
  assert.deepEqual(await rowsOf(await open(t, link)), await rowsOf(page));
});

for (const [kind, content] of [
  ["text", `\ufeff${PEOPLE}`],
  ["binary", gzipSync(PEOPLE)],
]) {
  test(`with the box ticked, a link carries a ${kind} file, and survives a reload`, async (t) => {
    const page = await withPeople(t, content);
    const other = await open(t, await handedOut(page, "Share", withRows));
    assert.deepEqual(await rowsOf(other), await rowsOf(page));
    await press(other, "Repeated keys");
    await addressHas(other, "repeated");
    await other.reload();
    await settled(other);
    assert.equal((await rowsOf(other)).length, 3);
    assert.match(textIn(await handedOut(other, "Share")), /"missing":true/, "passing it on needs the box again");
  });
}

test("without the box, a link asks for each file and then applies the settings", async (t) => {
  const page = await withPeople(t);
  const ids = file("done.csv", `city\nBergen\n${SECRET}\n`);
  await upload(page, ids, page.getByRole("checkbox", { name: /^anti-join/ }));
  const link = await handedOut(page, "Share");
  assert.doesNotMatch(textIn(link), new RegExp(`${SECRET}|Oslo|Bergen`));

  const other = await open(t, link);
  assert.match(await textOf(other.getByRole("alert")), /Open people\.csv and done\.csv to see the result/);
  await assertAccessible(other);
  await upload(other, file("renamed.csv", PEOPLE), button(other, "Choose people.csv"));
  await upload(other, ids);
  assert.deepEqual(await kept(other), [2, 2, 3]);
});

test("no request, address or default snippet carries a user's data", async (t) => {
  const page = await withPeople(t);
  const seen = [];
  page.context().on("request", (request) => seen.push(request.url()));
  await page.getByRole("searchbox").fill(SECRET);
  await press(page, "Repeated keys");
  await stateHas(page, "repeated");
  const texts = [textIn(await handedOut(page, "Share")), await handedOut(page, "Embed")];
  await handedOut(page, "Embed", withRows);
  assert.match(textIn(await handedOut(page, "Share", withRows)), new RegExp(`"query":"${SECRET}"`));
  for (const tab of await page.getByRole("navigation").getByRole("button").all()) {
    await tab.click();
    await settled(page);
  }
  const stored = await page.evaluate(() =>
    JSON.stringify([history.state, localStorage, sessionStorage, document.cookie]),
  );
  for (const text of [...texts, page.url(), stored]) assert.doesNotMatch(text, new RegExp(`${SECRET}|Oslo`));

  // Each request is a plain GET of one of the site's own files.
  assert.deepEqual(
    seen.filter((url) => !url.startsWith(hosts.site) && !url.startsWith("blob:")),
    [],
  );
  for (const { method, url, headers } of hosts.requests) {
    assert.equal(method, "GET");
    assert.match(url, /^\/tools\/dedup\/((assets|lessons)\/[\w.-]+|embed\.js|icon\.svg|.*\.tgz\.sha256)?$/);
    assert.doesNotMatch(JSON.stringify(headers), /secret|people|scene=/);
  }
});

test("a link names a built-in lesson, and needs no box", async (t) => {
  const page = await open(t, `${hosts.site}#lesson=anti-join`);
  await press(page, "Next step");
  assert.equal(await handedOut(page, "Share"), `${hosts.site}#lesson=anti-join&step=2`);
  assert.match(await handedOut(page, "Embed"), /<dedup-playground lesson="anti-join" step="2">/);
  await press(page, "Repeated keys");
  const link = await handedOut(page, "Share");
  assert.deepEqual(JSON.parse(textIn(link)).lesson, { id: "anti-join", step: 1 });
  const other = await open(t, link);
  assert.equal(await textOf(other.locator(".frame")), await textOf(page.locator(".frame")));
});

test("a user's own lesson goes in a link only with the box", async (t) => {
  const page = await open(t);
  const scene = { data: { name: "own.csv", text: PEOPLE } };
  await upload(
    page,
    file("lesson.json", JSON.stringify({ version: 1, title: "Mine", scene, steps: [{ text: SECRET }] })),
  );
  await stateHas(page, "lesson.json");
  assert.equal(page.url(), hosts.site);
  assert.doesNotMatch(textIn(await handedOut(page, "Share")), new RegExp(SECRET));
  const other = await open(t, await handedOut(page, "Share", withRows));
  assert.match(await textOf(other.getByRole("region", { name: "Lesson" })), new RegExp(SECRET));
});

test("edits stay out of a link, and injected faults go in", async (t) => {
  const fault = { kind: "fault", fault: "retries", seed: 1 };
  const changes = [
    { kind: "add" },
    { kind: "set", row: 0, column: "id", value: SECRET },
    { kind: "delete", row: 1 },
    fault,
  ];
  const page = await open(t, hosts.site + fragmentOf({ data: { ...data, changes } }));
  assert.deepEqual(JSON.parse(textIn(await handedOut(page, "Share"))).data.changes, [fault]);
  assert.deepEqual(JSON.parse(textIn(await handedOut(page, "Share", withRows))).data.changes, changes);
});

test("a period that is open in the rate monitor stays out of the link", async (t) => {
  const page = await open(t, hosts.site + fragmentOf({ data, check: { section: "rate", open: SECRET } }));
  assert.deepEqual(JSON.parse(textIn(await handedOut(page, "Share"))).check, { section: "rate" });
});

test("the page's policy stops the page and its worker from reaching another host", async (t) => {
  const page = await open(t);
  const reach = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "reached",
      () => "stopped",
    );
  for (const scope of [page, page.workers()[0]]) {
    assert.equal(await scope.evaluate(reach, `${hosts.site}icon.svg`), "reached");
    assert.equal(await scope.evaluate(reach, `${hosts.author}events.csv`), "stopped");
  }
});

test("Reload asks for the file and keeps the settings", async (t) => {
  const page = await withPeople(t);
  await stateHas(page, '"keys":["city"]');
  await page.reload();
  await upload(page, file("people.csv", PEOPLE), button(page, "Choose people.csv"));
  assert.deepEqual(await kept(page), [2, 2]);
});

test("Reload asks first only if it would lose edited cells", async (t) => {
  const page = await open(t);
  const asked = [];
  page.on("dialog", (dialog) => (asked.push(dialog.type()), dialog.accept()));
  await press(page, "Edit the rows");
  await press(page, "Delete row 7");
  await addressHas(page, "delete");
  await page.reload();
  assert.deepEqual(asked, []);
  await page.getByLabel("order_id, row 1", { exact: true }).fill(SECRET);
  await page.keyboard.press("Enter");
  await page.reload();
  assert.deepEqual(asked, ["beforeunload"]);
});

test("Back and Forward bring back each table with its settings", async (t) => {
  const page = await withPeople(t);
  await stateHas(page, '"keys":["city"]');
  await page.goBack();
  await page.getByText("orders.csv").waitFor();
  await settled(page);
  assert.deepEqual(await kept(page), [6, 6, 8]);
  await press(page, "Repeated keys");
  await addressHas(page, "repeated");
  await page.goForward();
  await page.getByText("people.csv").waitFor();
  await settled(page);
  assert.deepEqual(await kept(page), [2, 2]);

  await page.goBack();
  await page.goto(hosts.publish("Elsewhere"));
  await page.goBack();
  await settled(page);
  assert.equal(await button(page, "Repeated keys").getAttribute("aria-pressed"), "true");
});

const data = { name: "a.csv", text: "id\n1\n1\n" };
const good = fragmentOf({ data });

test("a link that is pasted over an open page opens, or leaves the page as it was", async (t) => {
  const page = await open(t);
  await page.goto(hosts.site + good);
  await page.getByText("a.csv").waitFor();
  await page.goto(hosts.site + good.slice(0, -6));
  await page.getByText("This link is damaged").waitFor();
  assert.deepEqual(await kept(page), [1, 1]);
});

for (const [kind, fragment, message] of [
  ["cut short", () => good.slice(0, -3), /damaged.*cut short/],
  ["mistyped", () => good.replace(/(?<=^.{30})./, (char) => (char === "A" ? "B" : "A")), /damaged/],
  ["not in base64", () => "#scene=1.%%%", /damaged/],
  ["left empty", () => "#scene=", /damaged/],
  ["in a newer format", () => good.replace("=1.", "=2."), /newer Dedup Playground/],
  ["of a newer Scene", () => fragmentOf({ version: 2, data }), /newer Dedup Playground/],
  ["of the wrong shape", () => fragmentOf({ data, recipes: [{ strategy: "window", keys: 7 }] }), /keys must be a list/],
  ["with a bad file", () => fragmentOf({ data: { name: "a", parts: [{ name: "a", base64: "*" }] } }), /damaged/],
  ["too large once inflated", () => fragmentOf({ data: { name: "a", text: "a".repeat(9 << 20) } }), /too large/],
  ["too long to open", () => `#scene=1.${deflateSync(randomBytes(400_000)).toString("base64url")}`, /too large/],
  ["naming a URL", () => fragmentOf({ data: { name: "a", url: `${hosts.author}events.csv` } }), /may not load/],
  ["to an unknown lesson", () => "#lesson=no-such", /no-such.*404/],
  ["to a lesson elsewhere", () => `#lesson=${hosts.author}events.csv`, /another host/],
  [
    "with a URL for a lesson's id",
    () => fragmentOf({ data, lesson: { id: `${hosts.author}events.csv`, step: 0 } }),
    /built-in/,
  ],
  ["naming a URL deep down", () => fragmentOf({ data, other: [{ name: "a", url: "icon.svg" }] }), /may not load/],
]) {
  test(`a link ${kind} gets a message, over a page that works`, async (t) => {
    const page = await open(t, hosts.site + fragment());
    assert.match(await textOf(page.getByRole("alert")), message);
    assert.deepEqual(await kept(page), [6, 6, 8]);
    assert.ok(!hosts.requests.some(({ url }) => url.includes("events")));
  });
}

test("rows that don't fit in a link are refused with advice", async (t) => {
  const page = await open(t);
  await upload(page, file("noise.csv", `id\n${randomBytes(600_000).toString("hex").replace(/.{64}/g, "x$&\n")}`));
  await button(page, "Share").click();
  await withRows(page);
  await page.getByText("This is too much for a link. Leave the rows out").waitFor();
  await assertAccessible(page);
});

test("parts of a Scene that links know nothing of go through, and their Sources need the box too", async (t) => {
  const extra = { depth: 3, tables: [{ name: "b.csv", text: SECRET }] };
  const page = await open(t, hosts.site + fragmentOf({ data, extra }));
  assert.deepEqual(JSON.parse(textIn(await handedOut(page, "Share", withRows))).extra, extra);
  assert.deepEqual(JSON.parse(textIn(await handedOut(page, "Share"))).extra.tables, [{ name: "b.csv", missing: true }]);
});

const PATIENTS = "Ann Lee,Oslo,diabetes\nBo Ek,Bergen,asthma\nCy Dahl,Oslo,gout\n";

async function withPatients(page) {
  await upload(page, file("patients.csv", PATIENTS));
  await press(page, "Line 1 is the header");
  await setKeys(page, ["Ann Lee"]);
}

test("names from a file reach no address, and Share and Embed show them first", async (t) => {
  const page = await open(t);
  await press(page, "Repeated keys");
  await addressHas(page, "repeated");
  const addresses = [];
  page.on("framenavigated", (frame) => addresses.push(frame.url()));
  await withPatients(page);
  await page.getByText("Count mistakes by another key").click();
  await press(page, "diabetes", page.getByRole("group", { name: "Business key" }));
  for (const tab of await page.getByRole("navigation").getByRole("button").all()) {
    await tab.click();
    await settled(page);
  }
  await stateHas(page, '"view":"export"');
  assert.deepEqual([...new Set(addresses)], [hosts.site]);
  for (const title of ["Share", "Embed"]) {
    await button(page, title).click();
    const dialog = page.getByRole("dialog", { name: title });
    assert.match(await textOf(dialog.locator(".caution").first()), /"patients\.csv", "Ann Lee".*"diabetes"/);
    if (title === "Embed") await dialog.getByText("Download the figure as SVG").waitFor({ state: "attached" });
    assert.equal(await dialog.locator("a[href]").count(), 0);
    await button(dialog, "Close").click();
  }
});

test("names from a file of ids stay out of the example's address", async (t) => {
  const page = await open(t);
  await upload(page, file("done.csv", `${SECRET},n\no-1001,1\n`), button(page, "change"));
  await choose(page, "order_id matches", SECRET);
  await stateHas(page, `["${SECRET}"]`);
  assert.equal(page.url(), hosts.site);
});

test("an embed's link to the playground has no name from a reader's file, which is handed over", async (t) => {
  const page = await open(t, hosts.publish('<dedup-playground controls="all"></dedup-playground>'));
  await withPatients(page);
  const link = page.getByRole("link", { name: "Open in the full playground" });
  await until(async () => textIn(await link.getAttribute("href")).includes("missing"));
  assert.doesNotMatch(textIn(await link.getAttribute("href")), /Ann|patients/);
  const [full] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await stateHas(full, "Ann Lee");
  await settled(full);
  assert.equal(full.url(), hosts.site);
  assert.deepEqual(await rowsOf(full), await rowsOf(page));
});

test("Reload keeps pasted data and its settings, outside the address", async (t) => {
  const page = await open(t);
  await press(page, "Paste");
  await page.getByRole("textbox", { name: "Rows" }).fill(PEOPLE);
  await press(page, "Use this data");
  await setKeys(page, ["city"]);
  for (const filter of ["Repeated keys", "All rows"]) {
    await press(page, filter);
    await stateHas(page, `"filter":"${filter.split(" ")[0].toLowerCase()}"`);
    const rows = await rowsOf(page);
    await page.reload();
    await settled(page);
    assert.deepEqual([page.url(), await kept(page), await rowsOf(page)], [hosts.site, [2, 2], rows]);
  }
  assert.doesNotMatch(textIn(await handedOut(page, "Share")), new RegExp(`${SECRET}|storedAs`));
});

test("a file that was tried in Join or an anti-join is in no later link or snippet", async (t) => {
  const page = await withPeople(t);
  const tried = (name) => file(name, "city,tried\nTromsø,1\n");
  const antiJoin = page.getByRole("checkbox", { name: /^anti-join/ });
  await upload(page, tried("tried-ids.csv"), antiJoin);
  await antiJoin.click();
  await press(page, "Stream");
  await choose(page, "Operator 1", "anti-join");
  await upload(page, tried("tried-store.csv"), button(page, "Start from a file of ids…"));
  await press(page, "Check");
  await press(page, "Join");
  await upload(page, tried("tried-right.csv"), button(page, "Choose a second file"));
  assert.match(textIn(await handedOut(page, "Share")), /tried-right/);
  await press(page, "Compare");
  for (const adjust of [undefined, withRows]) {
    assert.doesNotMatch(textIn(await handedOut(page, "Share", adjust)), /tried|Tromsø/);
    assert.doesNotMatch(await handedOut(page, "Embed", adjust), /tried|Tromsø/);
  }
});

test("a link doesn't ask for a file that it doesn't show", async (t) => {
  const unseen = { name: "tried.csv", missing: true };
  const page = await open(t, hosts.site + fragmentOf({ data, joined: unseen, processed: unseen }));
  assert.equal((await kept(page))[0], 1);
});

test("a link that is pasted into an open tab applies its settings to a file of any name", async (t) => {
  const link = await handedOut(await withPeople(t), "Share");
  const page = await open(t);
  await page.goto(link);
  await button(page, "Choose people.csv").waitFor();
  await upload(page, file("people (1).csv", PEOPLE));
  assert.deepEqual(await kept(page), [2, 2]);

  const other = await open(t);
  await other.goto(link);
  await button(other, "Choose people.csv").waitFor();
  await upload(other, file("cut.csv.gz", gzipSync(PEOPLE).subarray(0, 20)));
  await upload(other, file("whole.csv", PEOPLE));
  assert.deepEqual(await kept(other), [2, 2], "a file that fails to open doesn't use up the link");
});

test("a link's two files, opened together, each go to their place", async (t) => {
  const page = await withPeople(t);
  const ids = "city\nBergen\n";
  await upload(page, file("done.csv", ids), page.getByRole("checkbox", { name: /^anti-join/ }));
  const link = await handedOut(page, "Share");
  for (const [first, second, answer] of [
    ["done.csv", "people.csv"],
    ["done.csv", "renamed.csv"],
    ["a.csv", "b.csv", "b.csv"],
  ]) {
    const other = await open(t, link);
    await upload(other, [file(first, ids), file(second, PEOPLE)]);
    if (answer) await press(other, answer);
    assert.deepEqual(await kept(other), [2, 2, 3]);
  }
});

test("a file that a link already has is not stacked on the one that it still asks for", async (t) => {
  const recipes = [{ strategy: "antiJoin", keys: ["city"] }];
  const [data, processed] = ["people.csv", "done.csv"].map((name) => ({ name, missing: true }));
  const page = await open(t, hosts.site + fragmentOf({ data, processed, recipes }));
  await upload(page, file("people.csv", PEOPLE));
  await upload(page, [file("people.csv", PEOPLE), file("done.csv", "city\nBergen\n")]);
  assert.deepEqual(await kept(page), [3]);
});

test("Share names the files and paths in a drop's reading options", async (t) => {
  const read = { files: { "ward 7.json": { records: "/Ann Lee" } } };
  const parts = [
    { name: "ward 7.json", text: '{"Ann Lee": [{"id": 1}]}' },
    { name: "b.csv", text: "id\n2\n" },
  ];
  const page = await open(t, hosts.site + fragmentOf({ data: { name: "2 files", parts, read } }));
  await button(page, "Share").click();
  assert.match(await textOf(page.locator("dialog .caution")), /"ward 7\.json".*"\/Ann Lee"/);
});

test("a link or a snippet from Export opens the same code and rows", async (t) => {
  const page = await open(t);
  const codeOf = (page) => page.getByRole("region", { name: "Code", exact: true }).textContent();
  await press(page, "Export");
  await press(page, "row_number", page.getByRole("group", { name: "Strategy to export" }));
  await choose(page, "Rows to export", "Dropped rows (4)");
  for (const choices of [
    { Language: "Spark SQL", Form: "Whole job" },
    { Task: "Audit by msg_id" },
    { Task: "Deduplicate", "Kind of job": "Streaming job", Source: "From Kafka" },
  ]) {
    for (const [name, option] of Object.entries(choices)) await choose(page, name, option);
    for (const url of [await handedOut(page, "Share"), hosts.publish(await handedOut(page, "Embed"), { script: "" })]) {
      const other = await open(t, url);
      assert.equal(await codeOf(other), await codeOf(page));
      assert.match(await other.getByLabel("Rows to export").inputValue(), /^Dropped/);
    }
  }
});

test("a link without rows deletes no row of the file that it is given", async (t) => {
  const changes = [{ kind: "delete", row: 1 }];
  const page = await open(t, hosts.site + fragmentOf({ data: { name: "people.csv", missing: true, changes } }));
  await upload(page, file("people.csv", PEOPLE));
  assert.equal((await rowsOf(page)).length, 4);
  assert.match(await textOf(page.locator(".caution.banner")), /edits were left out/);
});

// People keep links. Add to this file, and never change a link or its figures.
for (const { name, fragment, shows } of JSON.parse(readFileSync(new URL("sample-links.json", import.meta.url)))) {
  test(`a saved link still opens: ${name}`, async (t) => {
    const page = await open(t, hosts.site + fragment);
    const text = await textOf(page.locator(".frame"));
    assert.deepEqual(
      shows.filter((words) => !text.includes(words)),
      [],
      text,
    );
  });
}
