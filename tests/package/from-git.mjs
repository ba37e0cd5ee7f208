// Installs the last commit from a git URL. That compiles the engine afresh, so `npm test` leaves it out:
//   node --test tests/package/from-git.mjs
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/toolchain.mjs";
import { install, newProject, run, runsInNode, servesTheSite } from "./installed.mjs";

test("the package, installed from a git URL", async (t) => {
  const project = newProject(t);
  await install(
    project,
    `git+${pathToFileURL(root).href.replace(/\/$/, "")}#${await run(root, "git", "rev-parse", "HEAD")}`,
  );
  await t.test("runs a job in Node", () => runsInNode(project));
  await t.test("serves the site", (t) => servesTheSite(t, project));
});
