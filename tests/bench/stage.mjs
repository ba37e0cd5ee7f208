// What the benchmarks share: one Chromium that can reach only our server.
import { readdirSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import sirv from "sirv";
import { build } from "vite";
import { root } from "../../scripts/toolchain.mjs";
import { launch, serve } from "../browser/harness.mjs";

const IN_PAGE = join(root, "build/bench");
const SETTLE_MS = 1000;
/** A page that is open for longer has hung. Closing it fails whatever waits for it. */
const VISIT_MS = 300_000;
const BLANK = '<!doctype html><meta charset="utf-8"><input type="file" multiple>';

/** Calls `"module.name"` of in-page/ or contenders/. */
export const call = (page, target, input) =>
  page.evaluate(
    async ([[module, name], input]) => (await import(`/${module}.js`))[name](input),
    [target.split("."), input],
  );

const modulesIn = (folder) =>
  readdirSync(join(import.meta.dirname, folder)).map((name) => join(import.meta.dirname, folder, name));

/** Bundles the modules that run in the page, and serves them beside dist/. Returns what `measure` ran on. */
export async function onStage(measure) {
  await build({
    configFile: false,
    logLevel: "error",
    build: {
      outDir: IN_PAGE,
      assetsDir: "shared",
      modulePreload: false,
      rolldownOptions: {
        input: ["in-page", "contenders"].flatMap(modulesIn),
        external: ["/engine.js", "/embed.js"],
        preserveEntrySignatures: "strict",
        output: { entryFileNames: "[name].js" },
      },
    },
  });
  const [site, bundles] = [join(root, "dist"), IN_PAGE].map((folder) => sirv(folder, { dev: true }));
  const server = await serve((request, response) => {
    // Workers obey this too, which Playwright's routing would not ensure without slowing every request.
    response.setHeader("Content-Security-Policy", "connect-src 'self' blob: data:");
    if (request.url === "/blank") return response.setHeader("Content-Type", "text/html").end(BLANK);
    site(request, response, () => bundles(request, response));
  });
  const browser = await launch();
  const loads = [];
  /** Gives `use` a page with nothing cached. On the blank page, `files` are in the file input. */
  const visit = async ({ path = "blank", files }, use) => {
    loads.push(loadavg()[0]);
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(120_000);
    await page.addInitScript(watch);
    await page.goto(server.url + path);
    if (files) await page.setInputFiles("input", files);
    // Until the browser has finished closing the last page and opening this one.
    await page.waitForTimeout(SETTLE_MS);
    const deadline = setTimeout(() => page.close({ reason: "The page took too long." }), VISIT_MS);
    try {
      return await use(page);
    } finally {
      clearTimeout(deadline);
      await page.close();
    }
  };
  try {
    await measure(visit);
    const load = Math.max(...loads).toFixed(1);
    return `Chromium ${browser.version()} on ${cpus().length} cores of ${cpus()[0].model}, load up to ${load}.`;
  } finally {
    await browser.close();
    server.close();
  }
}

/** Runs in the page. Notes its longest task, and the engine's memory, which the worker sends with each reply. */
function watch() {
  const seen = (globalThis.seen = { longestTask: 0, memory: 0 });
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) seen.longestTask = Math.max(seen.longestTask, task.duration);
  }).observe({ type: "longtask" });
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => (seen.memory = Math.max(seen.memory, data?.memory ?? 0)));
    }
  };
}
