// Python packages, each set of them in a virtual environment of its own in the cache.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isWindows } from "./programs.mjs";
import { cache, run } from "./toolchain.mjs";

/** A place in the cache for what is made from these files. It moves when one of them changes. */
export function cacheFor(name, ...sources) {
  const hash = createHash("sha256");
  for (const source of sources) hash.update(readFileSync(source));
  return join(cache, `${name}-${hash.digest("hex").slice(0, 8)}`);
}

/** The path of a Python that has the packages of a requirements file. */
export function ensurePython(name, requirements) {
  const venv = cacheFor(name, requirements);
  const python = join(venv, isWindows ? "Scripts" : "bin", "python");
  if (!existsSync(join(venv, "installed"))) {
    run(isWindows ? "python" : "python3", "-m", "venv", venv);
    run(python, "-m", "pip", "install", "--quiet", "--requirement", requirements);
    writeFileSync(join(venv, "installed"), "");
  }
  return python;
}
