// The main path in Firefox, over WebDriver BiDi: Playwright drives only its own build of Firefox.
import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findProgram } from "../../scripts/programs.mjs";
import { BY_ID, EVENTS, serveHosts, until } from "./hosts.mjs";

const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");

const textsOf = (page, selector) => page.$$eval(`>>> ${selector}`, (all) => all.map((it) => it.textContent.trim()));
const shows = (page, selector, texts) =>
  until(async () => String(await textsOf(page, selector)) === String(texts)).catch(async () =>
    assert.deepEqual(await textsOf(page, selector), texts.map(String)),
  );

async function click(page, selector, text = "") {
  const index = await until(async () => (await textsOf(page, selector)).findIndex((it) => it.includes(text)) + 1);
  await (await page.$$(`>>> ${selector}`))[index - 1].click();
}

test(
  "Firefox runs the page, a link and an embed",
  { skip: !executablePath && "Firefox is not installed" },
  async (t) => {
    const hosts = await serveHosts();
    t.after(hosts.close);
    const browser = await puppeteer.launch({
      browser: "firefox",
      executablePath,
      defaultViewport: { width: 1280, height: 900 },
    });
    t.after(() => browser.close());
    const errors = [];
    const visit = async (url) => {
      const page = await browser.newPage();
      page.on("pageerror", (error) => errors.push(error.message));
      await page.goto(url);
      return page;
    };

    const page = await visit(hosts.site);
    await shows(page, ".tally .figure", [6, 6, 8]);
    await click(page, "nav button", "Stream");
    await shows(page, ".totals dd", [6, 4, 1, 1]);
    await click(page, "nav button", "Compare");
    await click(page, "header button", "Paste");
    await (await page.waitForSelector(">>> textarea")).type(EVENTS);
    await click(page, "dialog button", "Use this data");
    await shows(page, ".tally .figure", [3, 3]);
    await click(page, "dp-question button", "its latest row");
    await shows(page, ".tally .figure", [2, 2]);

    await click(page, "header button", "Share");
    const link = () => page.$eval(">>> dp-share textarea", ({ value }) => value).catch(() => "");
    const withoutRows = await until(link);
    await click(page, "dp-share input");
    const withRows = await until(async () => (await link()) !== withoutRows && link());
    await shows(await visit(withoutRows), ".wanted button", ["Choose pasted data"]);
    await shows(await visit(withRows), ".tally .figure", [2, 2]);
    await shows(await visit(withRows.replace("#", "embed.html#")), ".tally .figure", [2, 2]);

    const host = await visit(
      hosts.publish(`<dedup-playground src="events.csv" recipe='${BY_ID}' theme="dark"></dedup-playground>`),
    );
    await shows(host, ".tally .figure", [2]);
    assert.equal(await host.$eval(">>> .card", (card) => getComputedStyle(card).backgroundColor), "rgb(23, 30, 39)");
    assert.match(await host.$eval("dedup-playground", async (it) => (await it.figure()).text()), />three</);
    await host.$eval("dedup-playground", (element) => {
      element.src = ["dt=1", "dt=2"].map((part) => new File([`id,v\na,1\n${part},2\n`], `events/${part}/part-0.csv`));
    });
    await shows(host, ".tally .figure", [3]);
    assert.ok((await textsOf(host, "[role=columnheader]")).includes("dt"), "a file's name keeps its slashes");
    const rowsOfManyChunks = async () => {
      const { open } = await import(new URL("engine.js", location.href).href);
      return (await open([new Blob(["id,v\n", "née,1\n".repeat(900_000)]), new Blob()])).rowCount;
    };
    assert.equal(await page.evaluate(rowsOfManyChunks), 900_000);
    assert.deepEqual(errors, []);
  },
);
