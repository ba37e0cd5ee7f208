// Formatters, linters and the type checker. The type checker reads the wasm bindings, so build first.
import { ensurePackages, ensureWasmTools, run } from "./toolchain.mjs";

ensurePackages();
ensureWasmTools();
run("cargo", "fmt", "--all", "--check");
run("cargo", "clippy", "--locked", "--workspace", "--all-targets", "--", "-D", "warnings");
run(
  "cargo",
  "clippy",
  "--locked",
  "--target",
  "wasm32-unknown-unknown",
  "--no-default-features",
  "--",
  "-D",
  "warnings",
);
run("npx", "prettier", "--check", "--log-level", "warn", ".");
run("npx", "eslint", "--max-warnings", "0", ".");
run("npx", "tsc", "--noEmit", "--emitDeclarationOnly", "false");
