// Builds dist/, the command and the package. --quick skips most optimisation, and --web leaves the wasm as it is.
import { join } from "node:path";
import { buildWasm } from "./build-wasm.mjs";
import { ensurePackages, root, run } from "./toolchain.mjs";

ensurePackages();
if (!process.argv.includes("--web")) await buildWasm({ quick: process.argv.includes("--quick") });

const { buildSite } = await import("./build-site.mjs");
const { buildListings } = await import("./build-listings.mjs");
const { buildCommand, packIntoSite } = await import("./build-command.mjs");
await buildSite();
await buildListings();
await buildCommand();
run(process.execPath, join(root, "node_modules/@typescript/native/bin/tsc"), "--noCheck");
packIntoSite();
