// Finds and runs other programs in the same way on Linux, macOS and Windows, without a shell.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const isWindows = process.platform === "win32";

const npmScript = process.env.npm_execpath?.endsWith("npm-cli.js")
  ? process.env.npm_execpath
  : isWindows && join(dirname(process.execPath), "node_modules/npm/bin/npm-cli.js");

/** On Windows, `npm` and `npx` are batch files, which only a shell can start. So Node runs the script behind them. */
export const NPM = npmScript ? [process.execPath, npmScript] : ["npm"];
export const NPX = [...NPM, "exec", "--no", "--"];

/** Runs a command in the project's root, and exits if it fails. */
export function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit" });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** As `run`, while other work goes on. */
export async function start(command, ...args) {
  const [status] = await once(spawn(command, args, { cwd: root, stdio: "inherit" }), "close");
  if (status !== 0) process.exit(status ?? 1);
}

/** What a command prints, or undefined if it is missing or fails. */
export function output(command, ...args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

export const has = (command) => output(command, "--version") !== undefined;

/** The first of these programs on PATH, apart from those that npm puts there. */
export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  return folders
    .flatMap((folder) => names.map((name) => join(folder, isWindows ? `${name}.exe` : name)))
    .find(existsSync);
}

export function addToPath(prefix) {
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
}
