// Code in links, in the address and in the element. It may hold data, so it leaves the page only with consent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { codeOf, editor, INLINE, JOB, keptRows, openJob, ORDERS, paste, retype } from "./coding.mjs";
import { assertAccessible, button, file, press, rowsOf, settled, textOf, upload } from "./harness.mjs";
import { BY_ID, handedOut, heard, kept, until, useHosts } from "./hosts.mjs";

const hosts = useHosts();
const withCode = (dialog) => dialog.getByRole("checkbox", { name: /^Include my code/ }).check();
const engines = () => hosts.requests.map(({ url }) => /(lean|code|full)_bg/.exec(url)?.[1]).filter(Boolean);

async function open(t, url = hosts.site) {
  const page = await hosts.visit(t, url);
  await settled(page);
  return page;
}

test("code stays out of the address and the link until its box is ticked, and Reload keeps it", async (t) => {
  const page = await open(t);
  await paste(page, INLINE);
  await until(() => page.evaluate(() => history.state?.saved));
  await page.reload();
  await settled(page);
  assert.equal(await codeOf(page), INLINE);
  await press(page, "Output");
  assert.equal(page.url(), hosts.site);

  assert.equal(await editor(await open(t, await handedOut(page, "Share"))).count(), 0);
  const reader = await open(t, await handedOut(page, "Share", withCode));
  assert.equal(await codeOf(reader), INLINE);
  await retype(reader, INLINE.replace("Bo", "Cy"));
  await until(() => reader.url() === hosts.site);
});

test("a link takes no drafts, and asks for each table that it leaves out", async (t) => {
  const page = await open(t);
  await paste(page, INLINE);
  const files = [file("sales.csv", ORDERS), file("wanted.csv", "order_id\nA-18\n")];
  await upload(page, [file("q.sql", "SELECT * FROM sales LEFT SEMI JOIN wanted USING (order_id)"), ...files]);
  const reader = await open(t, await handedOut(page, "Share", withCode));
  assert.match(await textOf(reader.getByRole("alert")), /Open sales\.csv and wanted\.csv/);
  await upload(reader, files);
  assert.deepEqual(await keptRows(reader), [2, 7]);
  await press(reader, "PySpark");
  assert.doesNotMatch(await codeOf(reader), /Ann/);
});

test("a wrapped snippet stays readable until it is live, under the documented policy", async (t) => {
  const policy = `default-src 'none'; script-src ${hosts.site} 'wasm-unsafe-eval'; connect-src ${hosts.site} 'self';
    worker-src blob:; require-trusted-types-for 'script'; trusted-types lit-html dedup-playground`.replace("\n", "");
  const body = `<dedup-playground><pre><code class="language-python">${INLINE}</code></pre></dedup-playground>`;
  const page = await hosts.visit(t, "about:blank");
  const { promise: isRead, resolve: goOn } = Promise.withResolvers();
  await page.route(/_bg/, (route) => isRead.then(() => route.continue()));
  await page.goto(hosts.publish(body, { headers: { "Content-Security-Policy": policy } }));
  await page.locator("dp-playground").waitFor({ state: "attached" });
  assert.ok(await page.locator("pre").isVisible());
  goOn();

  assert.equal((await heard(page, "dedup-result"))[0].summary.kept, 2);
  assert.ok(!(await page.locator("pre").isVisible()));
  await retype(page, INLINE.replace("distinct()", "limit(1)"));
  assert.deepEqual(await keptRows(page), [1]);
  assert.deepEqual(engines(), ["code"]);
  assert.deepEqual(await page.evaluate(() => window.heard.filter(({ blockedURI }) => blockedURI !== undefined)), []);
});

test("an embed's findings, reasons, output and micro-batches need only the small engine", async (t) => {
  const changes = `log = spark.createDataFrame([(1, "9", "c"), (1, "10", "u")], ["id", "version", "__op"])
log.groupBy("id").agg(F.max("version")).show()`;
  const stream = `events = spark.readStream.table("events").withWatermark("at", "1 minute")
events.dropDuplicatesWithinWatermark(["id"]).writeStream.start()`;
  const element = (code) => `<dedup-playground src="events.csv"><pre>${code}</pre></dedup-playground>`;
  const page = await open(
    t,
    hosts.publish(element(`from pyspark.sql import functions as F\n${changes}`) + element(stream)),
  );
  await heard(page, "dedup-result", 2);
  await page.locator("dp-transport").waitFor();
  await page.getByRole("gridcell", { name: "u", exact: true }).click();
  await page.getByText("Why row 2?").first().waitFor();
  await press(page, "Show the 2 rows");
  await press(page, "Output");
  assert.deepEqual(await rowsOf(page, "Output"), [["1", "1", "9"]]);
  assert.deepEqual(engines(), ["code"]);
});

test("the element takes SQL as Sphinx writes it, or as an attribute, and tells of an error", async (t) => {
  const sphinx = `<div class="highlight-sql"><pre><span class="linenos">1</span>SELECT DISTINCT id FROM events</pre></div>`;
  const page = await open(t, hosts.publish(`<dedup-playground src="events.csv">${sphinx}</dedup-playground>`));
  await heard(page, "dedup-result");
  assert.deepEqual(await keptRows(page), [1, 2]);
  await assertAccessible(page);
  await page.locator("dedup-playground").evaluate((element) => {
    element.setAttribute("controls", "none");
    element.setAttribute("code", "SELECT nope FROM events");
  });
  assert.equal((await heard(page, "dedup-error"))[0].code, "invalid-code");
  assert.match(await textOf(page.getByRole("alert")), /Line 1: .*nope/);
});

test("beside a recipe, a listing is only for readers without scripts", async (t) => {
  const listing = `<pre><code class="language-python">df.limit(1)</code></pre>`;
  const page = await open(
    t,
    hosts.publish(`<dedup-playground src="events.csv" recipe='${BY_ID}'>${listing}</dedup-playground>`),
  );
  assert.deepEqual(await kept(page), [2]);
  assert.equal(await editor(page).count(), 0);
});

test("the Embed dialog wraps the code, whose text stays text", async (t) => {
  const page = await open(t);
  const code = `# </code><b>{{ a }} & \`b\`\n${JOB}`.trim();
  await openJob(page, code);
  assert.doesNotMatch(await handedOut(page, "Embed"), /row_number\(\)/);
  const snippet = await handedOut(page, "Embed", async (dialog) => {
    await withCode(dialog);
    await dialog.getByRole("checkbox", { name: /^Put / }).check();
    await until(async () => (await dialog.locator("textarea").inputValue()).includes("A-17"));
  });
  assert.match(snippet, /<pre><code class="language-python">/);
  assert.doesNotMatch(snippet, /\n\s*\n|\{\{/);
  const reader = await open(t, hosts.publish(snippet, { script: "" }));
  await heard(reader, "dedup-result");
  assert.equal(await codeOf(reader), code);
  assert.deepEqual(await keptRows(reader), [1, 3, 7]);
  assert.equal(await button(reader, "Settings").count(), 0);
});
