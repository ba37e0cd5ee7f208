// Runs the generated code on each Spark version that has a requirements file in tests/spark, side by side.
//
//     node scripts/test-spark.mjs [--spark=3.5] [--test-name-pattern=PATTERN] [batch stream …]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { ensurePython } from "./python.mjs";
import { has, root } from "./toolchain.mjs";

if (!has("java") && !process.env.JAVA_HOME) {
  console.error("Spark needs Java 17: `apt install default-jre-headless` or `brew install openjdk@17`.");
  process.exit(1);
}

const folder = join(root, "tests/spark");
const listed = (pattern) => readdirSync(folder).flatMap((name) => name.match(pattern)?.[1] ?? []);
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    spark: { type: "string", multiple: true, default: listed(/^requirements-(.+)\.txt$/) },
    "test-name-pattern": { type: "string", multiple: true, default: [] },
  },
});

const install = (version) => ensurePython("pyspark", join(folder, `requirements-${version}.txt`));

async function passes([version, python]) {
  // One process imports all the files, so that they share a JVM.
  const files = positionals.length ? positionals : listed(/^(.+)\.test\.mjs$/);
  const suite = files.map((name) => `import "./${name}.test.mjs";`).join("");
  const patterns = values["test-name-pattern"].map((pattern) => `--test-name-pattern=${pattern}`);
  const child = spawn(process.execPath, ["--test-reporter=spec", ...patterns, "--input-type=module", "--eval", suite], {
    cwd: folder,
    env: {
      ...process.env,
      PATH: dirname(python) + delimiter + process.env.PATH,
      PYSPARK_PYTHON: python,
      SPARK_HOME: undefined,
      SPARK_VERSION: version,
    },
    stdio: ["ignore", "pipe", "inherit"],
  });
  createInterface({ input: child.stdout }).on("line", (line) => console.log(`Spark ${version.padEnd(3)} │ ${line}`));
  const [status] = await once(child, "close");
  return status === 0;
}

const results = await Promise.all(values.spark.map((version) => [version, install(version)]).map(passes));
process.exitCode = results.every(Boolean) ? 0 : 1;
