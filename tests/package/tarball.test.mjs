import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer, preview } from "vite";
import { TARBALL } from "../../scripts/build-command.mjs";
import { root } from "../../scripts/programs.mjs";
import { BY_ID, kept } from "../browser/hosts.mjs";
import { install, JOB, newPage, newProject, run, runsInNode, servesTheSite, write } from "./installed.mjs";

const TYPED = `${JOB}
import "dedup-playground/embed";
const element = document.createElement("dedup-playground");
element.recipe = result.recipe;
element.addEventListener("dedup-result", ({ detail }) => detail.summary.kept.toFixed());
// @ts-expect-error
element.view = "plot";
// @ts-expect-error
await table.run({ strategy: "distinct", keys: [] });
`;

test("the tarball, installed outside the checkout", async (t) => {
  const project = newProject(t);
  await install(project, join(root, "dist", TARBALL));

  await t.test("holds the three engines, and no Rust, build scripts or tarball", () => {
    const paths = readdirSync(join(project, "node_modules/dedup-playground"), { recursive: true });
    assert.equal(paths.filter((path) => /(lean|code|full)_bg/.test(path)).length, 3);
    assert.deepEqual(
      paths.filter((path) => /\.rs$|Cargo|^scripts|\.tgz/.test(path)),
      [],
    );
  });

  await t.test("runs a job in Node", () => runsInNode(project));
  await t.test("serves the site", (t) => servesTheSite(t, project));

  await t.test("lets a server import the element", async () => {
    const script = 'console.log(Object.keys(await import("dedup-playground/embed")).join())';
    assert.equal(await run(project, process.execPath, "--input-type=module", "-e", script), "DedupPlayground");
  });

  await t.test("has types", async () => {
    write(project, { "typed.ts": TYPED });
    const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
    assert.equal(
      await run(
        project,
        process.execPath,
        join(root, "node_modules/@typescript/native/bin/tsc"),
        ...options,
        "typed.ts",
      ),
      "",
    );
  });

  write(project, {
    "main.js": `import "dedup-playground/embed";\n${JOB.replace("console.log", "document.title = ")}`,
    "index.html": `<!doctype html><script type="module" src="./main.js"></script>
      <dedup-playground csv="id\na\na\nb" recipe='${BY_ID}'></dedup-playground>`,
  });
  const config = {
    root: project,
    configFile: false,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
    preview: { host: "127.0.0.1", port: 0 },
  };
  const servers = {
    "Vite's dev server": async () => (await createServer(config)).listen(),
    "a Vite build": () => build(config).then(() => preview(config)),
  };
  for (const [name, start] of Object.entries(servers)) {
    await t.test(`works in ${name}`, async (t) => {
      const page = await newPage(t);
      const server = await start();
      t.after(() => server.close());
      await page.goto(server.resolvedUrls.local[0]);
      assert.deepEqual(await kept(page), [2]);
      await page.waitForFunction(() => document.title === "1,2");
    });
  }
});
