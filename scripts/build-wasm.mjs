// Builds the engine three times from one source: lean, for UTF-8 CSV; code, which adds PySpark and SQL; and full.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { withoutRareParts } from "./shrink/left-out.mjs";
import { namedInOrder } from "./shrink/order.mjs";
import { ensureWasmTools, root, run, wasmOpt } from "./toolchain.mjs";

// By default wasm-opt folds a function into its only caller, which would undo `work::in_own_function`.
const FEW_INLINED = "--one-caller-inline-max-function-size=20";
const BUILDS = {
  lean: { features: ["--no-default-features"], profile: "release", passes: ["-O2", FEW_INLINED] },
  code: {
    features: ["--no-default-features", "--features", "code"],
    profile: "small",
    // These only remove. `-Oz` makes the file smaller, but its download larger.
    passes: ["--remove-unused-module-elements", "--dae", "--vacuum", "--duplicate-function-elimination"],
    trim: withoutRareParts,
  },
  full: { features: [], profile: "release", passes: ["-O1", FEW_INLINED] },
};

/** Panic messages name source files, and should not give away the folders of whoever built the site. */
const HIDE_PATHS = JSON.stringify([`--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`]);
const CARGO = ["--locked", "--config", `target.wasm32-unknown-unknown.rustflags=${HIDE_PATHS}`];

export function buildWasm({ quick }) {
  const stampFile = join(root, "build/wasm/sources.sha256");
  const stamp = `${hashSources()} ${quick ? "quick" : "release"}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  ensureWasmTools();
  for (const [name, { features, profile: own, passes, trim }] of Object.entries(BUILDS)) {
    const profile = ["--profile", quick ? "quick" : own];
    console.log(`Building the ${name} engine. The first time, this takes a few minutes.`);
    const folder = join(root, "build/wasm", name);
    const options = ["--target", "web", "--mode", "no-install", "--no-pack", "--out-dir", folder, "--out-name", name];
    run("wasm-pack", "--quiet", "build", "crate", ...options, ...profile, "--", ...CARGO, ...features);
    const wasm = join(folder, `${name}_bg.wasm`);
    if (trim) writeFileSync(wasm, trim(readFileSync(wasm)));
    if (!quick) optimise(wasm, passes);
  }
  writeFileSync(stampFile, stamp);
}

function optimise(wasm, passes) {
  run(...wasmOpt(), ...passes, "--reorder-functions", "--debuginfo", wasm, "-o", wasm);
  writeFileSync(wasm, namedInOrder(readFileSync(wasm)));
  run(...wasmOpt(), "--reorder-functions-by-name", "--strip-debug", wasm, "-o", wasm);
}

// wasm-pack and wasm-opt redo their work even when cargo has none.
function hashSources() {
  const filesIn = (folder) => readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path));
  const sources = ["crate/src", "scripts/shrink"].flatMap(filesIn);
  const hash = createHash("sha256");
  for (const path of [
    "Cargo.lock",
    "Cargo.toml",
    "crate/Cargo.toml",
    "crate/no-unicode-names/lib.rs",
    ".cargo/config.toml",
    "scripts/build-wasm.mjs",
    ...sources.sort(),
  ]) {
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}
