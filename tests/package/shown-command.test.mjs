// Runs the very text that Export shows, which installs the package from the site.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { TARBALL } from "../../scripts/build-command.mjs";
import { isWindows, root } from "../../scripts/programs.mjs";
import { assertAccessible, button, choose, press, setKeys, upload, useSite } from "../browser/harness.mjs";
import { env, newProject, write } from "./installed.mjs";

const visit = useSite();

test("the command that Export shows checks the open file", { skip: isWindows && "It is for bash" }, async (t) => {
  const cwd = newProject(t);
  const name = "-Bob's $(touch oops) ${{ x }}.csv";
  write(cwd, { [name]: "id,n\na,1\nb,2\na,3\nc,4,extra\n" });
  const page = await visit(t);
  await upload(page, join(cwd, name));
  await press(page, "Set such rows aside and go on");
  await setKeys(page, ["id"]);
  await press(page, "Export");
  const [recipe] = await Promise.all([page.waitForEvent("download"), button(page, "the recipe file").click()]);
  await recipe.saveAs(join(cwd, recipe.suggestedFilename()));
  await assertAccessible(page);

  const summary = join(cwd, "summary.md");
  // Nothing is cached, and the registry is this site, which has no packages.
  const npm = { npm_config_cache: join(cwd, "cache"), npm_config_registry: new URL(page.url()).origin };
  const options = { cwd, env: { ...env, ...npm, GITHUB_STEP_SUMMARY: summary } };
  const bash = async (script) => (await promisify(execFile)("bash", ["-eo", "pipefail", "-c", script], options)).stdout;
  const shown = () => page.getByRole("region", { name: "Command" }).textContent();

  const checksum = hash("sha256", readFileSync(join(root, "dist", TARBALL)));
  assert.ok((await shown()).includes(`${TARBALL}?${checksum.slice(0, 12)}`), "each build has a URL of its own");
  const report = await bash(await shown());
  assert.match(report, /touch oops.*: 3 rows, 2 columns\.\n {2}- Set aside: 1 line/);
  assert.match(report, /by id keeps 2 rows/);

  await choose(page, "Where it runs", "GitHub Actions");
  assert.ok(!(await shown()).includes("${{"));
  await bash((await shown()).split("run: |\n")[1]);
  assert.match(readFileSync(summary, "utf8"), /\*\*PASS\*\* 3 rows came in/);
});
