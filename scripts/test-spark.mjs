// Runs the generated code on real Spark. Arguments go to `node --test`, such as --test-name-pattern.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cache, has, root, run } from "./toolchain.mjs";

if (!has("java") && !process.env.JAVA_HOME) {
  console.error("Spark needs Java 17 or 21: `apt install default-jre-headless` or `brew install openjdk@17`.");
  process.exit(1);
}

const requirements = join(root, "tests/spark/requirements.txt");
const venv = join(
  cache,
  `pyspark-${createHash("sha256").update(readFileSync(requirements)).digest("hex").slice(0, 8)}`,
);
const [python, installed] = [join(venv, "bin/python"), join(venv, "installed")];
if (!existsSync(installed)) {
  run("python3", "-m", "venv", venv);
  run(python, "-m", "pip", "install", "--quiet", "--requirement", requirements);
  writeFileSync(installed, "");
}
process.env.PYSPARK_PYTHON = python;
process.env.PATH = join(venv, "bin") + delimiter + process.env.PATH;
delete process.env.SPARK_HOME;

const files = readdirSync(join(root, "tests/spark")).filter((name) => name.endsWith(".test.mjs"));
const options = ["--test", "--test-reporter=spec", "--test-concurrency=1", ...process.argv.slice(2)];
run(process.execPath, ...options, ...files.map((name) => join("tests/spark", name)));
