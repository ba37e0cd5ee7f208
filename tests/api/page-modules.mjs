// The page's own modules in Node, on the built engine. They are bundled, since Node can't strip all of their syntax.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { root } from "../../scripts/toolchain.mjs";

/** The exports of these files of www/, as one object. */
export async function pageModules(...paths) {
  const outDir = mkdtempSync(join(tmpdir(), "page-modules-"));
  const engine = { id: import.meta.resolve("dedup-playground"), external: true };
  const entry = paths.map((path) => `export * from ${JSON.stringify(join(root, "www", path))};`).join("");
  const modules = {
    name: "page-modules",
    enforce: "pre",
    resolveId: (id) => (id === "entry" ? "\0entry" : id.endsWith("engine/index.js") ? engine : undefined),
    load: (id) => (id === "\0entry" ? entry : undefined),
  };
  const rolldownOptions = { input: "entry", output: { entryFileNames: "page.mjs", codeSplitting: false } };
  try {
    await build({
      configFile: false,
      logLevel: "error",
      plugins: [modules],
      ssr: { noExternal: true },
      build: { ssr: true, outDir, rolldownOptions },
    });
    return await import(pathToFileURL(join(outDir, "page.mjs")));
  } finally {
    rmSync(outDir, { recursive: true });
  }
}
