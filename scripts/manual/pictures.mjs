// Retakes the pictures in docs/images, by following the walk-throughs in the built site.
import { join } from "node:path";
import { button, launch, press, serve, settled, upload } from "../../tests/browser/harness.mjs";
import { root } from "../programs.mjs";

const TALL = { width: 1280, height: 800 };
const SHORT = { ...TALL, height: 500 };

const samples = (...names) => names.map((name) => join(root, "docs/samples", name));

async function shoot(page, name, subject = page) {
  await settled(page);
  await page.mouse.move(0, 0);
  await subject.screenshot({ path: join(root, "docs/images", `${name}.webp`), type: "webp", quality: 65 });
}

/** Fails unless the page says what the walk-through says that it does. */
const expectText = (page, text) => page.getByText(text).first().waitFor();

const selectRow = (page, text) => page.getByRole("row").filter({ hasText: text }).first().click();

async function checkAFile(page) {
  await upload(page, samples("orders.csv"));
  await expectText(page, "2 of 12 rows are exact copies");
  await shoot(page, "file-question");
  await page.getByRole("button", { name: "One order_id, its latest row" }).click();
  await settled(page);
  await selectRow(page, "09:00:00");
  await shoot(page, "file-why");
  await press(page, "Check");
  await expectText(page, "5 of 12 rows");
  await shoot(page, "file-findings");
  await press(page, "Export");
  await button(page, "Download CSV").waitFor();
  await shoot(page, "file-export");
}

async function debugCode(page) {
  await upload(page, samples("open_orders.py", "orders.csv"));
  await expectText(page, "ranks below row 6");
  await selectRow(page, "shipped");
  await shoot(page, "code");
  await press(page, "Cast it to int");
  await press(page, "Keep it");
  await press(page, "Output");
  await expectText(page, "A-105");
  await page.setViewportSize(SHORT);
  await shoot(page, "code-fixed");
}

async function checkInCi(page) {
  await upload(page, samples("orders.csv", "latest.json"));
  await press(page, "Check");
  await press(page, "Output");
  await upload(page, samples("job-output.csv"), button(page, "Choose the output file"));
  await expectText(page, "1 wrong survivor");
  await shoot(page, "output");
}

async function liveExample(page) {
  await press(page, "Embed");
  await page.getByRole("dialog").locator("dedup-playground .view > *").first().waitFor();
  await shoot(page, "embed");
}

/** GitHub shows these in place of the live examples. */
async function standIns(page) {
  const manual = new URL("manual/", page.url());
  for (const [path, name] of Object.entries({ "streams.html": "stream", "lessons.html": "exercise" })) {
    await page.goto(manual + path);
    const example = page.locator("dedup-playground").last();
    await example.evaluate((element) => element.load());
    await shoot(page, name, example);
  }
}

const [browser, site] = await Promise.all([launch(), serve()]);
try {
  for (const walkThrough of [checkAFile, debugCode, checkInCi, liveExample, standIns]) {
    const page = await browser.newPage({ viewport: TALL, reducedMotion: "reduce" });
    await page.goto(site.url);
    await settled(page);
    await walkThrough(page);
    await page.close();
  }
} finally {
  await browser.close();
  site.close();
}
