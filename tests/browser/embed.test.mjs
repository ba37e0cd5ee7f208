import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUDGETS, gzippedSize, pageFiles } from "../../scripts/downloads.mjs";
import { root } from "../../scripts/toolchain.mjs";
import { editor } from "./coding.mjs";
import { assertAccessible, button, file, rowsOf, settled, textOf, upload } from "./harness.mjs";
import { BY_ID, EVENTS, handedOut, heard, kept, until, useHosts, withRows } from "./hosts.mjs";

const hosts = useHosts();
const element = (attributes = "", inner = "") =>
  `<dedup-playground src="events.csv" recipe='${BY_ID}' ${attributes}>${inner}</dedup-playground>`;
const show = async (t, body, options) => {
  const page = await hosts.visit(t, hosts.publish(body, options), options?.browser);
  await heard(page, "dedup-result");
  return page;
};
const requested = (pattern) => hosts.requests.filter(({ url }) => pattern.test(url));
const call = (page, use, argument) => page.locator("dedup-playground").first().evaluate(use, argument);

async function openFullPage(page) {
  const [full] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Open in the full playground" }).click(),
  ]);
  await kept(full);
  await settled(full);
  return full;
}

test("runs from another origin and a sub-path, and is drawn when it says so", async (t) => {
  const onResult = `<script>addEventListener("dedup-result", ({ target }) =>
    window.drawn = target.shadowRoot.firstChild.shadowRoot.querySelector(".grid").textContent)</script>`;
  const page = await show(t, onResult + element("", "<p>Fallback</p>"));
  const [{ summary, results }] = await heard(page, "dedup-result");
  assert.deepEqual([summary.rows, summary.kept, results.length], [3, 2, 1]);
  assert.match(await page.evaluate(() => window.drawn), /three/);
  assert.equal(await page.getByText("Fallback").isVisible(), false);
  await assertAccessible(page);
});

const downloaded = () => requested(/^\/tools/).map(({ url }) => url.replace("/tools/dedup", ""));

function assertWithin(t, budget, paths) {
  const size = gzippedSize(paths);
  t.diagnostic(`${size} bytes gzipped`);
  const isRelease = readFileSync(join(root, "build/wasm/sources.sha256"), "utf8").endsWith("release");
  if (isRelease) assert.ok(size < budget, `${size} bytes are over the budget of ${budget}`);
}

test("downloads less than 500 KB, without the settings' code or a larger engine", async (t) => {
  await show(t, element());
  assert.deepEqual(requested(/sidebar|full|code_bg/), []);
  assert.ok(gzippedSize(["embed.js"]) < 2000);
  assertWithin(t, BUDGETS.embed, downloaded());
});

for (const [language, code] of [
  ["python", `spark.read.csv("events.csv", header=True).dropDuplicates(["id"]).show()`],
  ["sql", "SELECT DISTINCT id FROM events"],
])
  test(`downloads less than 2 MB with editable ${language}`, async (t) => {
    const listing = `<pre><code class="language-${language}">${code}</code></pre>`;
    const page = await show(t, `<dedup-playground src="events.csv">${listing}</dedup-playground>`);
    await editor(page).waitFor();
    await settled(page);
    assertWithin(t, BUDGETS.embedWithCode, downloaded());
  });

for (const [what, value] of [
  ["a region's zone", "hour(from_utc_timestamp(at, 'Asia/Tokyo')) = 19"],
  ["a Unicode script", String.raw`note RLIKE '\\p{IsLatin}'`],
])
  test(`code with ${what} goes on in the full engine`, async (t) => {
    const listing = `<pre><code class="language-sql">SELECT DISTINCT id FROM events WHERE ${value}</code></pre>`;
    const page = await show(t, `<dedup-playground src="events.csv">${listing}</dedup-playground>`);
    assert.equal((await heard(page, "dedup-result"))[0].summary.kept, 2);
    assert.equal(requested(/(code|full)_bg/).length, 2);
  });

test("the page with all its parts is less than 5 MB", (t) => assertWithin(t, BUDGETS.page, pageFiles()));

test("takes inline CSV, several recipes and a table of processed ids", async (t) => {
  const recipes = `[${BY_ID}, {"strategy": "antiJoin", "keys": ["id"]}]`;
  hosts.files.set("/done.csv", { body: "id\na\n" });
  const page = await show(
    t,
    `<dedup-playground recipe='${recipes}' processed="done.csv">
      <script type="text/csv">
        id,note
        a,<b>
        a,y
        c,z
      </script>
    </dedup-playground>`,
  );
  assert.deepEqual(await kept(page), [2, 1]);
  assert.deepEqual((await rowsOf(page))[0].slice(0, 3), ["1", "a", "<b>"]);
  assert.equal(await call(page, (it) => it.currentScene.data.text), "id,note\na,<b>\na,y\nc,z");
});

test("loads neither engine nor data until it nears the viewport", async (t) => {
  const page = await hosts.visit(t, hosts.publish(`<div style="height:5000px"></div>${element()}`));
  await page.waitForLoadState("networkidle");
  assert.deepEqual(
    requested(/^\/tools|csv/).filter(({ url }) => !/embed\.js|preload-helper/.test(url)),
    [],
  );
  await page.mouse.wheel(0, 5000);
  await heard(page, "dedup-result");
});

test("ten share one download and one worker, and close their tables when removed", async (t) => {
  const spy = `<script>
    window.calls = [];
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message, transfer) {
      if (message.kind === "call") calls.push([message.name, message.args[0]]);
      post.call(this, message, transfer);
    };
  </script>`;
  const ten = Array.from(
    { length: 10 },
    (_, at) => `<dedup-playground recipe='${BY_ID}' csv="id\n${"x\n".repeat(at + 1)}"></dedup-playground>`,
  );
  const page = await hosts.visit(t, hosts.publish(spy + ten.join("")));
  await page.locator("dedup-playground").evaluateAll((all) => Promise.all(all.map((it) => it.load())));
  const rows = (await heard(page, "dedup-result", 10)).map(({ summary }) => summary.rows);
  assert.deepEqual(
    rows.sort((a, b) => a - b),
    [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
  );
  assert.equal(page.workers().length, 1);
  assert.equal(requested(/_bg/).length, 1);

  const stillOpen = async () => {
    const calls = await page.evaluate(() => window.calls);
    const ids = (...names) => calls.filter(([name]) => names.includes(name)).map(([, id]) => id);
    return ids("open", "run", "grid").filter((id) => !ids("close").includes(id)).length;
  };
  assert.equal(await stillOpen(), 30);
  await page.locator("dedup-playground").evaluateAll((all) => (window.removed = all).forEach((it) => it.remove()));
  await until(async () => (await stillOpen()) === 0);
  await page.evaluate(() => document.body.append(window.removed[0]));
  await heard(page, "dedup-result", 11);
});

test("follows properties, even ones set before it is defined, and keeps its state when moved", async (t) => {
  const early = `<script>Object.assign(document.querySelector("dedup-playground"),
    { src: new Blob(["id\\n1\\n1\\n"]), recipe: ${BY_ID} })</script>`;
  const page = await show(t, element() + early);
  assert.deepEqual(await kept(page), [1]);
  await call(page, (it) =>
    Object.assign(it, { src: "events.csv", recipe: { strategy: "dropDuplicates", keys: [] } }).load(),
  );
  assert.deepEqual(await kept(page), [3]);
  await page.getByRole("gridcell", { name: "two" }).click();
  await call(page, (it) => (document.body.append(it), it.setAttribute("view", "audit"), it.load()));
  assert.deepEqual(await call(page, ({ currentScene }) => [currentScene.view, currentScene.selectedRow]), ["audit", 1]);
  await call(page, (it) => it.reset());
  assert.equal(await call(page, (it) => it.currentScene.selectedRow), undefined);
});

for (const [attributes, code, message] of [
  ['src="absent.csv"', "unavailable", /absent\.csv could not be loaded: the server answered 404/],
  ['recipe="{"', "invalid-scene", /recipe is not valid JSON/],
  ['recipe=\'{"strategy":"window"}\'', "invalid-scene", /keys is missing/],
  [`src="events.csv" recipe='{"strategy":"dropDuplicates","keys":["nope"]}'`, "unknown-column", /nope/],
  ['csv="a,b\n1,2,3\n1,2"', "bad-row", /line 2/i],
  ['view="plot"', "invalid-scene", /view must be one of/],
  ['step="-1"', "invalid-scene", /step must be/],
  ['controls="knobs"', "invalid-scene", /"knobs"/],
]) {
  test(`shows and fires an error for ${attributes.replaceAll("\n", " ")}`, async (t) => {
    const page = await hosts.visit(t, hosts.publish(`<dedup-playground ${attributes}></dedup-playground>`));
    const [error] = await heard(page, "dedup-error");
    assert.equal(error.code, code);
    assert.match(error.message, message);
    assert.match(await textOf(page.getByRole("alert")), message);
    assert.equal(await call(page, (it) => it.load().catch((error) => error.code)), code);
  });
}

test("takes a built-in lesson from beside embed.js, at a step", async (t) => {
  const page = await show(t, '<dedup-playground lesson="anti-join" step="2"></dedup-playground>');
  await page.getByText("step 2 of").waitFor();
  assert.equal(await call(page, (it) => it.link()), `${hosts.site}#lesson=anti-join&step=2`);
  await call(page, (it) => Object.assign(it, { step: 5 }).load());
  assert.ok(await button(page, "Show the answer").isVisible());
  await assertAccessible(page);
});

test("a built-in lesson shows its Spark code on the lean engine, and keeps no record of its reader", async (t) => {
  const before = requested(/(full|code)_bg/).length;
  const page = await show(t, '<dedup-playground lesson="late-rows"></dedup-playground>');
  await page.locator("dp-step-code", { hasText: "withWatermark" }).waitFor();
  assert.equal(requested(/(full|code)_bg/).length, before);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("takes an author's lesson with its data, and hands both to the full playground", async (t) => {
  const scene = { data: { name: "events.csv", url: "../events.csv" }, recipes: [JSON.parse(BY_ID)] };
  const steps = [{ text: "First." }, { text: "Second.", set: { selectedRow: 2 } }];
  hosts.files.set("/lessons/own.json", { body: JSON.stringify({ version: 1, title: "Own", scene, steps }) });
  const full = await openFullPage(await show(t, '<dedup-playground lesson="lessons/own.json"></dedup-playground>'));
  await button(full, "Next step").click();
  await full.getByRole("heading", { name: "Why row 3?" }).waitFor();
});

test("a stream starts at the step that is asked for, and can be the figure alone", async (t) => {
  const stream = { batches: { rows: 1 }, eventTime: "at", delay: "1 minute", idleBatches: false };
  const recipe = JSON.stringify({ strategy: "dropDuplicatesWithinWatermark", keys: ["id"], stream });
  const page = await show(
    t,
    `<dedup-playground src="events.csv" recipe='${recipe}' step="1" controls="none" style="width:640px"></dedup-playground>`,
  );
  assert.match(await page.locator(".figure-svg").getAttribute("aria-label"), /batch 1: 2 emitted/);
  assert.equal(await page.getByRole("button").count(), 0);
  assert.ok((await page.locator("dedup-playground").boundingBox()).height < 400);
  await call(page, (it) => Object.assign(it, { step: 0 }).load());
  assert.match(await page.locator(".figure-svg").getAttribute("aria-label"), /batch 0: 1 emitted/);
});

test("keeps its inner HTML without scripts", async (t) => {
  const page = await hosts.visit(t, hosts.publish(element("", "<p>Two rows stay.</p>")), { javaScriptEnabled: false });
  assert.ok(await page.getByText("Two rows stay.").isVisible());
});

test("shows the controls that are asked for, and fits a phone", async (t) => {
  const page = await show(t, element('controls="none"'), { browser: { viewport: { width: 360, height: 700 } } });
  const parts = [
    page.getByRole("searchbox"),
    page.getByText("Why this row?"),
    page.getByRole("navigation"),
    page.getByRole("complementary"),
    button(page, "Open a file"),
    page.getByRole("link"),
  ];
  const visible = () => Promise.all(parts.map((part) => part.isVisible()));
  assert.deepEqual(await visible(), [false, false, false, false, false, false]);
  await call(page, (it) => Object.assign(it, { controls: "filters, tabs" }).load());
  assert.deepEqual(await visible(), [true, false, true, false, false, false]);
  await call(page, (it) => Object.assign(it, { controls: "all" }).load());
  assert.deepEqual(await visible(), [true, true, true, true, true, true]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await assertAccessible(page);
});

test("follows the host's dark mode and custom properties", async (t) => {
  const page = await show(t, element());
  const surface = () =>
    page
      .locator(".card")
      .first()
      .evaluate((card) => getComputedStyle(card).backgroundColor);
  const [light, dark] = ["rgb(255, 255, 255)", "rgb(23, 30, 39)"];
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await surface(), light, "a page with no dark mode stays light");
  for (const [tag, name, value, expected] of [
    ["html", "data-theme", "dark", dark],
    ["body", "data-theme", "dark", dark],
    ["body", "data-theme", "light", light],
    ["body", "data-theme", "auto", dark],
    ["body", "data-md-color-scheme", "slate", dark],
    ["body", "data-md-color-scheme", "default", light],
    ["html", "style", "color-scheme: dark", dark],
    ["dedup-playground", "theme", "dark", dark],
    ["body", "style", "--dedup-surface: rgb(1, 2, 3)", "rgb(1, 2, 3)"],
  ]) {
    await page.locator(tag).evaluate((it, pair) => it.setAttribute(...pair), [name, value]);
    assert.equal(await surface(), expected, `${tag} ${name}=${value}`);
    await page.locator(tag).evaluate((it, name) => it.removeAttribute(name), name);
  }
});

test("the host's hotkeys don't take its typing", async (t) => {
  const hotkeys = `<script>window.taken = ""; addEventListener("keydown", (event) => { taken += event.key; event.preventDefault() })</script>`;
  const page = await show(t, hotkeys + element('controls="filters"'));
  await page.keyboard.press("x");
  await page.getByRole("searchbox").pressSequentially("s/fn");
  assert.equal(await page.getByRole("searchbox").inputValue(), "s/fn");
  assert.equal(await page.evaluate(() => window.taken), "x");
});

test("works under the content security policy in the docs", async (t) => {
  const [, policy] = /^Content-Security-Policy: ([^`]+)/m.exec(readFileSync(join(root, "docs/embedding.md"), "utf8"));
  const headers = {
    "Content-Security-Policy": policy.replaceAll("https://example.org/dedup/", hosts.site).replace(/\s+/g, " "),
  };
  const page = await show(t, element('controls="all"'), { headers });
  for (const tab of await page.getByRole("navigation").getByRole("button").all()) {
    await tab.click();
    await settled(page);
  }
  assert.equal(await page.locator(".frame").evaluate((frame) => getComputedStyle(frame).display), "grid");
  assert.deepEqual(
    (await page.evaluate(() => window.heard)).filter(({ type }) => type !== "dedup-result"),
    [],
  );
});

test("the full playground opens with the author's data and the reader's state", async (t) => {
  const page = await show(t, element());
  await page.getByRole("gridcell", { name: "three" }).click();
  await settled(page);
  const full = await openFullPage(page);
  assert.equal((await rowsOf(full)).length, 3);
  await full.getByRole("heading", { name: "Why row 3?" }).waitFor();
  await full.reload();
  assert.deepEqual(await kept(full), [2]);
});

test("data too large for a link, and a reader's own file, reach the full playground outside the URL", async (t) => {
  const ids = Array.from({ length: 50_000 }, (_, at) => `key-${at % 40_000}`);
  hosts.files.set("/large.csv", { body: `id\n${ids.join("\n")}\n` });
  const page = await show(t, `<dedup-playground src="large.csv" recipe='${BY_ID}' controls="all"></dedup-playground>`);
  const large = await openFullPage(page);
  assert.equal(await large.locator(".tally .figure").textContent(), "40,000");
  await large.close();

  await upload(page, file("mine.csv", "id\nsecret\nsecret\n"));
  const own = await openFullPage(page);
  assert.deepEqual(await kept(own), [1]);
  await until(() => own.url() === hosts.site);
  const other = await hosts.visit(t, await call(page, (it) => it.link()));
  await button(other, "Choose your data").waitFor();
});

test("the Embed dialog's snippets work, and a user's text stays text in them", async (t) => {
  const awkward = `'"><img src=x onerror=alert(1)></script>&amp; {{ x }} {% y %} \`é😀`;
  const csv = `id,"n'ote"\r\n1,"${awkward.replaceAll('"', '""')}"\r\n\r\n1,b\r\n`;
  const page = await hosts.visit(t, hosts.site);
  await settled(page);
  await upload(page, file("it's <b> #1.csv", csv));
  const rows = (await rowsOf(page)).map((row) => row.slice(0, 3));
  assert.equal(rows[0][2], awkward);

  const bySrc = await handedOut(page, "Embed");
  assert.doesNotMatch(bySrc, /onerror/);
  hosts.files.set("/it's%20%3Cb%3E%20%231.csv", { body: csv });
  const inline = await handedOut(page, "Embed", async (dialog) => {
    await withRows(dialog);
    await dialog.locator("dedup-playground").getByRole("gridcell", { name: awkward }).waitFor();
  });
  assert.equal(inline.split("\n").length, 2);
  assert.doesNotMatch(inline, /\{[{%]/);
  for (const snippet of [bySrc, inline]) {
    const host = await show(t, snippet, { script: "" });
    assert.deepEqual(
      (await rowsOf(host)).map((row) => row.slice(0, 3)),
      rows,
    );
  }
});

test("the iframe form works with the author's data on a page that allows no scripts", async (t) => {
  const page = await hosts.visit(t, hosts.site);
  await settled(page);
  await upload(page, file("events.csv", EVENTS));
  const snippet = await handedOut(page, "Embed", async (dialog) => {
    await withRows(dialog);
    await dialog.getByRole("combobox", { name: "Form" }).selectOption({ index: 1 });
    await dialog.getByRole("checkbox", { name: "Row filters" }).check();
  });
  const headers = { "Content-Security-Policy": `default-src 'none'; frame-src ${hosts.site}` };
  const frame = (await hosts.visit(t, hosts.publish(snippet, { script: "", headers }))).frameLocator("iframe");
  assert.deepEqual(await kept(frame), await kept(page));
  assert.ok(await frame.getByRole("searchbox").isVisible());
});

test("a frame's address can't make it fetch from another host", async (t) => {
  const page = await hosts.visit(t, `${hosts.site}embed.html#src=${hosts.author}events.csv`);
  assert.equal((await heard(page, "dedup-error"))[0].code, "unavailable");
  assert.deepEqual(requested(/events/), []);
});

for (const [view, words] of [
  ["compare", ["dropDuplicates", "three", "kept"]],
  ["audit", ["Deliveries", "Total"]],
  ["stream", ["batch 0", "emitted"]],
]) {
  test(`the ${view} figure downloads as SVG that stands on its own`, async (t) => {
    const page = await show(t, element(`view="${view}"`));
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      button(page, "Download the figure as SVG").click(),
    ]);
    const svg = readFileSync(await download.path(), "utf8");
    assert.equal(download.suggestedFilename(), `dedup-${view}.svg`);
    assert.doesNotMatch(svg, /foreignObject|class=|var\(|color\(|light-dark/);
    const texts = await page.evaluate((svg) => {
      const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [...parsed.querySelectorAll("text, parsererror")].map((text) => text.textContent.trim());
    }, svg);
    assert.deepEqual(
      words.filter((word) => !texts.includes(word)),
      [],
    );
  });
}
