// Times code beside the recipe that says the same, times a keystroke, and weighs an embed.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../../scripts/toolchain.mjs";
import { INLINE, line, ORDERS } from "../browser/coding.mjs";
import { file, press, settled, upload } from "../browser/harness.mjs";
import { markdownTable, median, milliseconds, withRatio } from "./figures.mjs";
import { benchFiles } from "./files.mjs";
import { call, onStage } from "./stage.mjs";

const TYPED_ROWS = 1000;
const KEYSTROKES = 21;
const TYPED = {
  PySpark: {
    name: "job.py",
    code: `from pyspark.sql import Window, functions as F
df = spark.read.csv("events.csv", header=True, inferSchema=True)
w = Window.partitionBy("event_id").orderBy(F.desc("event_time"))
df = df.filter("event_type <> 'view'").withColumn("n", F.row_number().over(w))
place = 1
df.filter(F.col("n") == place).drop("n").show()`,
    digitLine: 5,
  },
  SQL: {
    name: "job.sql",
    code: `SELECT * FROM events WHERE event_type <> 'view'
QUALIFY row_number() OVER (
  PARTITION BY event_id ORDER BY event_time DESC
) = 1`,
    digitLine: 4,
  },
};
const EMBEDS = {
  "A recipe": { csv: ORDERS, recipe: { strategy: "dropDuplicates", keys: ["order_id"] } },
  "Editable PySpark": { code: INLINE },
  "Editable SQL": { csv: ORDERS, code: "SELECT DISTINCT * FROM orders" },
};

async function besideRecipes(visit, rows, rounds) {
  const files = benchFiles(rows, "events.csv", "processed.csv");
  const figures = [];
  for (const job of await visit({}, (page) => call(page, "code.jobs"))) {
    const [recipe, ...code] = (await visit({ files }, (page) => call(page, "code.race", { job, rounds }))).map(median);
    const compared = code.map((time) => withRatio(time, time / recipe));
    figures.push([job, milliseconds(recipe), ...compared]);
  }
  return markdownTable([`Median ms, ${rows.toLocaleString("en")} rows`, "Recipe", "PySpark", "SQL"], figures);
}

/** Runs in the page. Notes the wait from each digit's key to the frame that has other verdicts. */
function watchKeys(grid) {
  const waits = (globalThis.waits = []);
  let pressed;
  addEventListener(
    "keydown",
    ({ key, timeStamp }) => /^\d$/.test(key) && (pressed = [timeStamp, grid.textContent]),
    true,
  );
  new MutationObserver(() => {
    if (!pressed || grid.textContent === pressed[1]) return;
    const [started] = pressed;
    pressed = undefined;
    requestAnimationFrame(() => waits.push(performance.now() - started));
  }).observe(grid, { subtree: true, childList: true, characterData: true });
}

async function keystrokes(visit) {
  const events = file("events.csv", readFileSync(benchFiles(TYPED_ROWS, "events.csv")[0]));
  const figures = [];
  for (const [language, { name, code, digitLine }] of Object.entries(TYPED)) {
    const waits = await visit({ path: "" }, async (page) => {
      await upload(page, [file(name, code), events]);
      await page.locator(".view .grid").evaluate(watchKeys);
      await line(page, digitLine).click();
      await page.keyboard.press("End");
      for (let key = 1; key <= KEYSTROKES; key++) {
        await page.keyboard.press("Shift+ArrowLeft");
        await page.keyboard.press(key % 2 ? "2" : "1");
        await settled(page);
      }
      return page.evaluate(() => globalThis.waits);
    });
    if (waits.length !== KEYSTROKES) throw new Error(`${language}: a keystroke left the verdicts as they were.`);
    figures.push([language, milliseconds(median(waits)), milliseconds(Math.max(...waits))]);
  }
  return markdownTable(
    [`Keystroke to verdicts, ms on ${TYPED_ROWS.toLocaleString("en")} rows`, "Median", "Slowest"],
    figures,
  );
}

async function downloads(visit) {
  const figures = [];
  for (const [title, settings] of Object.entries(EMBEDS)) {
    const paths = new Set();
    await visit({}, async (page) => {
      page.on("request", (request) => request.url().startsWith("http") && paths.add(new URL(request.url()).pathname));
      await call(page, "element.show", settings);
      await settled(page);
      if (settings.code) await press(page, "Output");
    });
    const ours = [...paths].map((path) => join(root, "dist", path)).filter(existsSync);
    const bytes = ours.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
    figures.push([title, Math.round(bytes / 1000).toLocaleString("en")]);
  }
  return markdownTable(["An embed's downloads, gzipped", "KB"], figures);
}

const PARTS = { recipes: besideRecipes, typing: keystrokes, download: downloads };

export async function timeCode({ rows = "1000000", rounds = "5", only }) {
  const tables = [];
  const machine = await onStage(async (visit) => {
    for (const part of only?.split(",") ?? Object.keys(PARTS))
      tables.push(await PARTS[part](visit, Number(rows), Number(rounds)));
  });
  return [...tables, machine].join("\n\n");
}
