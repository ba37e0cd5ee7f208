// The site under a sub-path on one origin, and an author's pages on another.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before } from "node:test";
import sirv from "sirv";
import { root } from "../../scripts/toolchain.mjs";
import { button, launch, serve } from "./harness.mjs";

const SUB_PATH = "/tools/dedup/";

export const EVENTS = "id,at,note\na,2024-03-01 10:00:00,one\nb,2024-03-01 10:20:00,two\na,2024-03-01 10:05:00,three\n";
export const BY_ID = JSON.stringify({ strategy: "dropDuplicates", keys: ["id"] });

export async function serveHosts() {
  const dist = sirv(join(root, "dist"), { dev: true });
  const requests = [];
  const files = new Map([["/events.csv", { body: EVENTS, type: "text/csv" }]]);
  const logged = (handler) => (request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    handler(request, response);
  };
  const site = await serve(
    logged((request, response) => {
      if (!request.url.startsWith(SUB_PATH)) return response.writeHead(404).end();
      request.url = request.url.slice(SUB_PATH.length - 1);
      dist(request, response.setHeader("Access-Control-Allow-Origin", "*"));
    }),
  );
  const author = await serve(
    logged((request, response) => {
      const { body, type = "text/html", headers } = files.get(request.url) ?? {};
      response.writeHead(body ? 200 : 404, { "Content-Type": `${type}; charset=utf-8`, ...headers }).end(body);
    }),
  );
  const hosts = {
    site: site.url + SUB_PATH.slice(1),
    author: author.url,
    requests,
    files,
    /** Publishes a page on the author's origin, and returns its URL. */
    publish(body, { headers, script = `<script type="module" src="${hosts.site}embed.js"></script>` } = {}) {
      const name = `page-${files.size}.html`;
      const head = `<meta name="viewport" content="width=device-width"><title>Docs</title>${script}`;
      files.set(`/${name}`, {
        body: `<!doctype html><html lang="en">${head}<main><h1>Docs</h1>${body}</main>`,
        headers,
      });
      return author.url + name;
    },
    close: () => [site, author].forEach((server) => server.close()),
  };
  return hosts;
}

/** Adds `visit(t, url)`, whose page lists the element's events in `heard`, and fails the test on any error in it. */
export function useHosts() {
  const hosts = {};
  let browser;
  before(async () => {
    browser = await launch();
    Object.assign(hosts, await serveHosts());
  });
  after(async () => {
    await browser.close();
    hosts.close();
  });
  hosts.visit = async (t, url, options = {}) => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
    const errors = [];
    context.on("weberror", (error) => errors.push(error.error().message));
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, []);
    });
    await context.addInitScript(() => {
      window.heard = [];
      for (const type of ["dedup-result", "dedup-error", "dedup-exercise", "securitypolicyviolation"])
        document.addEventListener(type, ({ detail, blockedURI }) => window.heard.push({ type, blockedURI, ...detail }));
    });
    hosts.requests.length = 0;
    const page = await context.newPage();
    await page.goto(url);
    return page;
  };
  return hosts;
}

/** The first truthy answer of `ask`. */
export async function until(ask) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline;) {
    const answer = await ask();
    if (answer) return answer;
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  assert.fail(`Never came true: ${ask}`);
}

export function heard(page, type, count = 1) {
  return until(async () => {
    const events = (await page.evaluate(() => window.heard)).filter((event) => event.type === type);
    return events.length >= count && events;
  });
}

/** Each strategy's count of kept rows, in the Compare view. */
export async function kept(page) {
  await page.locator(".tally .figure").first().waitFor();
  return (await page.locator(".tally .figure").allTextContents()).map(Number);
}

/** What the Share or Embed dialog hands out, after `adjust`. */
export async function handedOut(page, title, adjust) {
  await button(page, title).click();
  const dialog = page.getByRole("dialog", { name: title });
  const read = () => dialog.locator("textarea").inputValue();
  const first = await until(read);
  await adjust?.(dialog);
  const text = await until(async () => (!adjust || (await read()) !== first) && read());
  await button(dialog, "Close").click();
  return text;
}

export const withRows = (dialog) => dialog.getByRole("checkbox", { name: /^Put / }).check();
