// Builds the engine three times from one source: lean, for UTF-8 CSV; code, which adds PySpark and SQL; and full.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { start } from "./programs.mjs";
import { withoutRareParts } from "./shrink/left-out.mjs";
import { withoutPanicLocations } from "./shrink/locations.mjs";
import { namedInOrder } from "./shrink/order.mjs";
import { ensureWasmTools, root, wasmOpt } from "./toolchain.mjs";

// By default wasm-opt folds a function into its only caller, which would undo `work::in_own_function`.
const FEW_INLINED = "--one-caller-inline-max-function-size=20";
/** The longest comes first. */
const BUILDS = {
  full: { features: [], profile: "release", passes: ["-O1", FEW_INLINED], isPacked: true },
  lean: {
    features: ["--no-default-features"],
    profile: "lean",
    // These save 24 KB. The hot loops say what to inline, so they keep their speed.
    flags: ["-Cllvm-args=-inline-threshold=100", "-Cllvm-args=-unroll-runtime=false"],
    passes: ["-O2", FEW_INLINED],
    trim: withoutPanicLocations,
  },
  code: {
    features: ["--no-default-features", "--features", "code"],
    profile: "small",
    // These only remove. `-Oz` makes the file smaller, but its download larger.
    passes: ["--remove-unused-module-elements", "--dae", "--vacuum", "--duplicate-function-elimination"],
    trim: withoutRareParts,
    isPacked: true,
  },
};

/** Panic messages name source files, and should not give away the folders of whoever built the site. */
const HIDE_PATHS = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`;
const QUICK = { profile: "quick", flags: [] };

export async function buildWasm({ quick }) {
  const stampFile = join(root, "build/wasm/sources.sha256");
  const stamp = `${hashSources()} ${quick ? "quick" : "release"}`;
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp) return;

  ensureWasmTools();
  const builds = Object.entries(BUILDS).map(([name, own]) => ({ ...own, name, ...(quick && QUICK) }));
  // Most of a build runs on one core. Those of one profile compile to the same file, so only that takes turns.
  const inTurn = async (some) => {
    const finishing = [];
    for (const build of some) {
      await compile(build);
      finishing.push(finish(build));
    }
    await Promise.all(finishing);
  };
  await Promise.all(
    Map.groupBy(builds, ({ profile }) => profile)
      .values()
      .map(inTurn),
  );
  writeFileSync(stampFile, stamp);
}

const folderOf = (name) => join(root, "build/wasm", name);

async function compile({ name, features, profile, flags = [] }) {
  console.log(`Building the ${name} engine. The first time, this takes several minutes.`);
  const folder = folderOf(name);
  const options = ["--target", "web", "--mode", "no-install", "--no-pack", "--out-dir", folder, "--out-name", name];
  const rustflags = `target.wasm32-unknown-unknown.rustflags=${JSON.stringify([HIDE_PATHS, ...flags])}`;
  const cargo = ["--locked", "--config", rustflags, ...features];
  await start("wasm-pack", "--quiet", "build", "crate", ...options, "--profile", profile, "--", ...cargo);
}

async function finish({ name, profile, passes, trim, isPacked }) {
  const folder = folderOf(name);
  const wasm = join(folder, `${name}_bg.wasm`);
  if (trim) writeFileSync(wasm, trim(readFileSync(wasm)));
  if (profile !== "quick") await optimise(wasm, passes);
  if (isPacked) writeFileSync(join(folder, `${name}_bg.brotli`), await packed(wasm, profile === "quick" ? 1 : 11));
}

async function optimise(wasm, passes) {
  await start(...wasmOpt(), ...passes, "--reorder-functions", "--debuginfo", wasm, "-o", wasm);
  writeFileSync(wasm, namedInOrder(readFileSync(wasm)));
  await start(...wasmOpt(), "--reorder-functions-by-name", "--strip-debug", wasm, "-o", wasm);
}

function packed(wasm, quality) {
  const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: quality, [zlib.constants.BROTLI_PARAM_LGWIN]: 24 };
  return promisify(zlib.brotliCompress)(readFileSync(wasm), { params });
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
    "crate/no-zopfli/lib.rs",
    ".cargo/config.toml",
    "scripts/build-wasm.mjs",
    ...sources.sort(),
  ]) {
    if (statSync(join(root, path)).isFile()) hash.update(path).update(readFileSync(join(root, path)));
  }
  return hash.digest("hex");
}
