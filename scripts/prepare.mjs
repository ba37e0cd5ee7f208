// npm runs this to pack the project or to install it from git, which need a build, and after `npm ci` in a checkout,
// which doesn't.
import { spawnSync } from "node:child_process";
import { relative } from "node:path";
import { root } from "./toolchain.mjs";

const { npm_command: command, npm_config_local_prefix: project, npm_config_ignore_scripts: ignore } = process.env;
const isOwnInstall = project && relative(root, project) === "" && !["pack", "publish"].includes(command);

// npm 10 runs this even when it is told to ignore scripts.
if (!isOwnInstall && ignore !== "true") {
  // `npm pack` prints the tarball's name on stdout, so the build's output goes to stderr.
  const { status } = spawnSync(process.execPath, ["scripts/build.mjs"], { cwd: root, stdio: ["ignore", 2, 2] });
  process.exit(status ?? 1);
}
