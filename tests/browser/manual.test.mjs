// The manual in a browser, under a sub-path as on GitHub Pages.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import sirv from "sirv";
import { root } from "../../scripts/programs.mjs";
import { assertAccessible, button, launch, serve } from "./harness.mjs";

const files = sirv(join(root, "dist"), { dev: true });
const underPath = (request, response) =>
  request.url.startsWith("/project/")
    ? files(Object.assign(request, { url: request.url.slice("/project".length) }), response)
    : response.writeHead(404).end();
const [browser, site] = await Promise.all([launch(), serve(underPath)]);
const manual = `${site.url}project/manual/`;
after(() => browser.close().finally(site.close));

/** A failed request and a breach of the content security policy are both errors in the console. */
async function newPage(t, options) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  return page;
}

test("every live example loads", async (t) => {
  const page = await newPage(t);
  const cwd = join(root, "dist/manual");
  const paths = globSync("*.html", { cwd }).filter((path) => /<dedup-playground/.test(readFileSync(join(cwd, path))));
  assert.ok(paths.includes("live-example.html"));
  for (const path of paths) {
    await page.goto(manual + path);
    for (const example of await page.locator("dedup-playground").all()) {
      await example.evaluate((element) => element.load());
      assert.deepEqual(await example.locator(".error").allInnerTexts(), [], path);
    }
  }
});

test("a page is accessible, keeps to its own host, and copies a listing with the site's address in it", async (t) => {
  const page = await newPage(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(`${manual}check-in-ci.html`);
  const policy = await page.locator("[http-equiv=Content-Security-Policy]").getAttribute("content");
  assert.match(policy, /^default-src 'none'/);
  await assertAccessible(page);

  await button(page, "Copy").first().click();
  await button(page, "Copied").waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(copied.split(" ").at(-1), `${site.url}project/dedup-playground.tgz`);
});

test("on a phone, in the dark, the contents open from a button and the text fits", async (t) => {
  const page = await newPage(t, { viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: "dark" });
  await page.goto(`${manual}hosting.html`);
  const contents = page.getByRole("navigation", { name: "Contents" });
  for (const name of ["The JavaScript API", "Reports"]) {
    await button(page, "Contents").tap();
    await contents.getByRole("link", { name, exact: true }).tap();
    await page.getByRole("heading", { name, exact: true }).waitFor();
    await page.waitForLoadState();
    assert.equal(await contents.isVisible(), false);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.evaluate(() => scrollTo(0, 0));
  await assertAccessible(page);
});
