// Runs the Rust tests, then the API, browser and package tests against dist/.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ensureChromium, ensureRust, root, run } from "./toolchain.mjs";

ensureRust();
ensureChromium();
run("cargo", "test", "--locked");

const testsIn = (folder) =>
  readdirSync(join(root, "tests", folder))
    .filter((name) => name.endsWith(".test.mjs"))
    .map((name) => join("tests", folder, name));
run(process.execPath, "--test", "--test-reporter=spec", ...["api", "browser", "package"].flatMap(testsIn));
