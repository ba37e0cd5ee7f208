// Serves dist/ and drives it in Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { findChromium, root } from "../../scripts/toolchain.mjs";

export async function serve(handler = sirv(join(root, "dist"), { dev: true })) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close().closeAllConnections() };
}

export const LAPTOP = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const launch = () => chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });

/** Returns `visit(t, path, options)`, which opens the site for one test and fails it on any error in the page. */
export function useSite() {
  let browser, site;
  before(async () => ([browser, site] = await Promise.all([launch(), serve()])));
  after(async () => {
    await browser.close();
    site.close();
  });
  return async (t, path = "", options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    t.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(site.url + path);
    await settled(page);
    return page;
  };
}

/** Waits until a view or an error is drawn, and nothing has been loading for a few frames. */
export async function settled(page) {
  await page.locator(".view > *, [role=alert]").first().waitFor({ state: "attached" });
  for (let calm = 0; calm < 3;) {
    await page.evaluate(() => new Promise(requestAnimationFrame));
    calm = (await page.locator('[aria-busy="true"], .working').count()) === 0 ? calm + 1 : 0;
  }
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });

export async function press(page, name, scope = page) {
  await button(scope, name).click();
  await settled(page);
}

export async function choose(page, name, option, scope = page) {
  await scope.getByRole("combobox", { name, exact: true }).selectOption({ label: option });
  await settled(page);
}

/** Leaves exactly these chips pressed. */
export async function setKeys(page, names) {
  const chips = page.getByRole("group", { name: "Key columns" });
  const pressed = chips.getByRole("button", { pressed: true });
  for (const name of await pressed.evaluateAll((all) => all.map((chip) => chip.ariaLabel)))
    await press(page, name, chips);
  for (const name of names) await press(page, name, chips);
}

export const file = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** Answers the file chooser that `opener` opens. */
export async function upload(page, files, opener = button(page, "Open a file")) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), opener.click()]);
  await chooser.setFiles(files);
  await settled(page);
}

/** The cells of the rows in view, as text. */
export function rowsOf(page, label = "Rows") {
  const rows = page.getByRole("grid", { name: label, exact: true }).locator("[role=row]:not(.head)");
  const cells = (rows) =>
    rows.map((row) =>
      [...row.querySelectorAll("[role=gridcell]")].map((cell) => cell.textContent.replace(/\s+/g, " ").trim()),
    );
  return rows.evaluateAll(cells);
}

export const textOf = async (locator) => (await locator.innerText()).replace(/\s+/g, " ").trim();

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html.slice(0, 160)).join(" | ")}`),
    [],
  );
}
