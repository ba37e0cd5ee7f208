// Bundles command/, and packs the package for the site to serve.
import { hash } from "node:crypto";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { NPM, output, root } from "./programs.mjs";

/** In dist/. The package leaves out both it and its checksum. */
export const TARBALL = "dedup-playground.tgz";

/** One file that imports only the package's own API, so that installing it needs no registry. */
export function buildCommand() {
  return build({
    configFile: false,
    root,
    logLevel: "warn",
    ssr: { noExternal: true },
    resolve: { tsconfigPaths: false },
    build: {
      ssr: "command/main.ts",
      outDir: "build/command",
      target: "node26",
      rolldownOptions: { external: ["dedup-playground"] },
    },
  });
}

export function packIntoSite() {
  const dist = join(root, "dist");
  // An outer `npm pack` hands its own flags down.
  const flags = ["--ignore-scripts", "--dry-run=false", "--json=false", "--loglevel=error"];
  const packed = output(...NPM, "pack", root, "--pack-destination", dist, ...flags);
  if (!packed) throw new Error("`npm pack --ignore-scripts` failed. Run it to see why.");
  renameSync(join(dist, packed), join(dist, TARBALL));
  writeFileSync(join(dist, `${TARBALL}.sha256`), `${hash("sha256", readFileSync(join(dist, TARBALL)))}  ${TARBALL}\n`);
}
