// Checks of the package, once it is installed in a project outside the checkout.
import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isWindows, NPM, NPX } from "../../scripts/programs.mjs";
import { button, launch } from "../browser/harness.mjs";
import { kept } from "../browser/hosts.mjs";

// `npm test` hands its own project's settings down.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(config_local_prefix|package_|command)|NODE_TEST)/.test(name)),
);

export async function run(cwd, command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd, env }).catch((error) => {
    assert.fail(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

export function write(folder, files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
}

export function newProject(t) {
  const folder = mkdtempSync(join(tmpdir(), "dedup-package-"));
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  write(folder, { "package.json": '{ "private": true, "type": "module" }' });
  return folder;
}

export const install = (project, spec) =>
  run(project, ...NPM, "install", "--prefer-offline", "--no-audit", "--no-fund", "--allow-git=root", spec);

export const JOB = `import { open } from "dedup-playground";
const table = await open(new Blob(["id,n\\na,1\\nb,2\\na,3\\n"]));
const result = await table.run({ strategy: "window", keys: ["id"], orderBy: [{ column: "n", direction: "desc" }] });
console.log((await result.keptRows()).join());
`;

export async function runsInNode(project) {
  write(project, { "job.js": JOB });
  assert.equal(await run(project, process.execPath, "job.js"), "1,2");
}

export async function newPage(t) {
  const browser = await launch();
  t.after(() => browser.close());
  return browser.newPage();
}

export async function servesTheSite(t, project) {
  // A group of its own, since npx doesn't pass signals on.
  const options = { cwd: project, env, detached: !isWindows, stdio: ["ignore", "pipe", "inherit"] };
  const [program, ...args] = [...NPX, "dedup-playground", "0"];
  const server = spawn(program, args, options);
  t.after(() => (isWindows ? spawnSync("taskkill", ["/pid", server.pid, "/t", "/f"]) : process.kill(-server.pid)));
  const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, "data"));
  const page = await newPage(t);
  await page.goto(url);
  assert.deepEqual(await kept(page), [6, 6, 8]);
  await button(page, "Export").click();
  await page.getByText("Run it where the package is installed").waitFor();
  assert.match(
    await page.getByRole("region", { name: "Command" }).innerText(),
    /^npx --no \\\n +dedup-playground check/,
  );
  assert.equal((await fetch(`${url}..%2fpackage.json`)).status, 404);
}
