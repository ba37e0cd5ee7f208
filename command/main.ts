#!/usr/bin/env node
// The package's command. It checks files, or serves the site.
import manifest from "../package.json" with { type: "json" };
import { parseCheck } from "./arguments.js";
import { check } from "./check.js";
import { HELP } from "./help.js";
import { formatted, type Format } from "./print.js";
import { asProblem, Problem } from "./problem.js";
import { withProgress } from "./progress.js";
import { serve } from "./serve.js";

const EXIT = { passed: 0, failed: 1, error: 2 };

const args = process.argv.slice(2);
const flags = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
let format: Format = "text";

function giveUp(error: unknown): void {
  const problem = asProblem(error);
  process.stderr.write(formatted(problem, "text", process.stderr));
  if (format !== "text") process.stdout.write(formatted(problem, format, process.stdout));
  process.exitCode = EXIT.error;
}

// A reader such as `head` may leave early, and the status still counts.
process.stdout.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || process.exit(EXIT.error));
// Node's own status for a crash is 1, which would read as a failed check.
process.on("uncaughtException", (error) => {
  giveUp(error);
  process.exit();
});

try {
  if (flags.includes("--help") || flags.includes("-h") || args[0] === "help") process.stdout.write(HELP);
  else if (flags.includes("--version")) console.log(manifest.version);
  else if (args[0] === "check") {
    const request = parseCheck(args.slice(1));
    format = request.format;
    const outcome = await withProgress((onProgress) => check(request, { onProgress }));
    process.stdout.write(formatted(outcome, format, process.stdout));
    process.exitCode = EXIT[outcome.status];
  } else {
    const given = args.join(" ") || process.env.PORT;
    const [, port] = /^(?:--port[ =])?(\d+)$/.exec(given ?? "") ?? [];
    if (given && !(Number(port) < 65536)) throw Problem.usage(`Expected "check" or a port, but got "${given}".`);
    console.log(`Dedup Playground is at ${await serve(port ? Number(port) : undefined)}`);
  }
} catch (error) {
  giveUp(error);
}
