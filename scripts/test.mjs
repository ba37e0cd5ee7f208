// Runs the Rust tests, then the API, browser and package tests against dist/.
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { ensureChromium, ensureRust, root, run } from "./toolchain.mjs";

ensureRust();
ensureChromium();
run("cargo", "test", "--locked");

const testsIn = (folder) =>
  readdirSync(join(root, "tests", folder))
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join("tests", folder, name));
// By default Node leaves a core free, which on two is half the machine.
const options = ["--test", "--test-reporter=spec", `--test-concurrency=${availableParallelism()}`];
run(process.execPath, ...options, ...["api", "browser", "package"].flatMap(testsIn));
