// Formatters, linters and the type checker. The type checker reads the wasm bindings, so build first.
import { NPX } from "./programs.mjs";
import { ensurePackages, ensureWasmTools, run } from "./toolchain.mjs";

ensurePackages();
ensureWasmTools();
run("cargo", "fmt", "--all", "--check");
run("cargo", "clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings");
for (const features of ["", "code"]) {
  const build = ["--target", "wasm32-unknown-unknown", "--no-default-features", `--features=${features}`];
  run("cargo", "clippy", "--locked", ...build, "--", "-D", "warnings");
}
run(...NPX, "prettier", "--check", "--log-level", "warn", ".");
run(...NPX, "eslint", "--max-warnings", "0", ".");
run(...NPX, "tsc", "--noEmit", "--emitDeclarationOnly", "false");
run(...NPX, "tsc", "--project", "command");
