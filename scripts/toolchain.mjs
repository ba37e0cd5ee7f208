// Finds the tools that the build needs, and fetches the missing ones into a cache outside the source tree.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { addToPath, findProgram, has, isWindows, NPM, NPX, output, root, run } from "./programs.mjs";

export { has, root, run };
export const cache =
  process.env.DEDUP_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "dedup-playground");

const TARGET = "wasm32-unknown-unknown";
const WASM_PACK = { oldest: "0.14.0", fetched: "0.15.2" };
const OLDEST_WASM_OPT = "121";

const pinnedIn = (file, pattern) => pattern.exec(readFileSync(join(root, file), "utf8"))[1];
const versionOf = (command) => /\d[\d.]*/.exec(output(command, "--version") ?? "")?.[0] ?? "0";
const isAtLeast = (command, version) => versionOf(command).localeCompare(version, "en", { numeric: true }) >= 0;

function fail(message) {
  console.error(message);
  process.exit(1);
}

export function ensurePackages() {
  const installed = join(root, "node_modules/.package-lock.json");
  const isCurrent =
    existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(root, "package-lock.json")).mtimeMs;
  if (!isCurrent) run(...NPM, "ci", "--ignore-scripts", "--include=dev", "--loglevel=error");
}

/** Selects the crate's `rust-version`, at any patch level. Lints and download sizes differ between versions. */
export function ensureRust() {
  const version = pinnedIn("crate/Cargo.toml", /^rust-version = "(.+)"/m);
  const isReady = () => versionOf("rustc").startsWith(`${version}.`);
  if (isReady()) return;
  if (!has("rustup"))
    fail(`The build needs Rust ${version}. Install rustup from https://rustup.rs, and run this again.`);
  process.env.RUSTUP_TOOLCHAIN = version;
  if (!isReady()) run("rustup", "toolchain", "install", version, "--no-self-update");
  if (!isReady()) fail(`The build needs Rust ${version}, but ${findProgram("rustc")} comes before rustup's on PATH.`);
}

function ensureTarget() {
  if (!existsSync(output("rustc", "--print", "target-libdir", "--target", TARGET) ?? ""))
    run("rustup", "target", "add", TARGET);
}

/** A short cut for those who have micromamba. Where it fails, the usual sources follow. */
function tryCondaForge(name, ...packages) {
  const prefix = join(cache, name);
  if (!existsSync(join(prefix, "bin")) && !isWindows && has("micromamba")) {
    console.log(`Fetching ${packages.join(" and ")} from conda-forge.`);
    output("micromamba", "create", "--yes", "--prefix", prefix, "--channel", "conda-forge", ...packages);
  }
  addToPath(prefix);
}

/** zstd is C, and only clang compiles C for WebAssembly. Apple's clang can't. */
function ensureClang() {
  const isReady = () => output("clang", "--print-targets")?.includes("wasm32") && has("llvm-ar");
  if (!isReady()) {
    // Neither installer puts it on PATH.
    const prefix = isWindows ? join(process.env.ProgramFiles, "LLVM") : output("brew", "--prefix", "llvm");
    if (prefix) addToPath(prefix);
  }
  if (!isReady()) tryCondaForge("clang", "clang", "llvm-tools");
  if (!isReady()) {
    const command = { darwin: "brew install llvm", win32: "winget install LLVM.LLVM" }[process.platform];
    fail(`The build needs clang and llvm-ar. To install them: ${command ?? "apt install clang llvm"}`);
  }
  process.env.CC_wasm32_unknown_unknown = "clang";
  process.env.AR_wasm32_unknown_unknown = "llvm-ar";
}

/** Most of a tool's code never runs here, so only the `busy` crates are worth the time to optimise. */
function fromCratesIo(command, crate, version, busy = []) {
  if (versionOf(command) === version) return;
  const prefix = join(cache, `${command}-${version}`);
  addToPath(prefix);
  if (versionOf(command) === version) return;
  const profile = ["opt-level=0", ...busy.map((name) => `package.${name}.opt-level=1`)];
  const settings = profile.flatMap((setting) => ["--config", `profile.release.${setting}`]);
  const program = [`${crate}@${version}`, "--bin", command, "--no-default-features"];
  run("cargo", "install", ...program, "--locked", "--root", prefix, ...settings);
}

export function ensureWasmTools() {
  ensureRust();
  ensureTarget();
  ensureClang();
  const hasWasmPack = () => isAtLeast("wasm-pack", WASM_PACK.oldest);
  if (!hasWasmPack() || !nativeWasmOpt())
    tryCondaForge("wasm-tools", `wasm-pack>=${WASM_PACK.oldest}`, `binaryen>=${OLDEST_WASM_OPT}`);
  if (!hasWasmPack()) fromCratesIo("wasm-pack", "wasm-pack", WASM_PACK.fetched);
  const bindgen = pinnedIn("Cargo.lock", /name = "wasm-bindgen"\r?\nversion = "(.+)"/);
  fromCratesIo("wasm-bindgen", "wasm-bindgen-cli", bindgen, ["walrus", "wasmparser", "wasm-encoder"]);
}

function nativeWasmOpt() {
  const path = findProgram("wasm-opt");
  return path && isAtLeast(path, OLDEST_WASM_OPT) ? path : undefined;
}

/** The command for wasm-opt. npm's is always there, but takes two to four times as long as a native one. */
export function wasmOpt() {
  const native = nativeWasmOpt();
  return native ? [native] : [process.execPath, join(root, "node_modules/binaryen/bin/wasm-opt")];
}

/** $CHROMIUM, or the first Chromium on PATH. The headless shell draws no window, so it opens a page in half the time. */
export const findChromium = () =>
  process.env.CHROMIUM ?? findProgram("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome");

export function ensureChromium() {
  if (findChromium()) return;
  if (process.getuid?.() === 0 && has("apt-get")) {
    run("apt-get", "update", "--quiet");
    run("apt-get", "install", "--yes", "--quiet", "chromium-headless-shell");
  } else {
    // Without a path, Playwright uses the browser that this downloads.
    run(...NPX, "playwright-core", "install", "chromium");
  }
}
