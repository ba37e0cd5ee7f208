// Bundles www/ into dist/, and prints what an embed downloads.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { root } from "./toolchain.mjs";

const EMBED_BUDGET = 500_000;
const source = (path) => join(root, "www", path);
const common = { configFile: false, root: source("."), base: "./", logLevel: "warn" };

export async function buildSite() {
  const { output } = await build({
    ...common,
    plugins: [workerSource(await bundleWorker())],
    build: {
      outDir: join(root, "dist"),
      emptyOutDir: true,
      target: "es2022",
      assetsInlineLimit: 0,
      // Its helper needs a document, and engine.js also runs in Node.
      modulePreload: false,
      rolldownOptions: {
        input: { index: source("index.html"), engine: source("engine/index.ts"), embed: source("embed.ts") },
        preserveEntrySignatures: "allow-extension",
        output: { entryFileNames: ({ name }) => (name === "index" ? "assets/page-[hash].js" : "[name].js") },
      },
    },
  });
  reportEmbedSize(output);
}

/** The worker as one script, so that it can start from a blob on any origin, or from a string in Node. */
async function bundleWorker() {
  const [{ output }] = await build({
    ...common,
    plugins: [withoutDefaultWasmUrl],
    build: {
      write: false,
      target: "es2022",
      lib: { entry: source("engine/worker.ts"), formats: ["iife"], name: "worker" },
    },
  });
  return output[0].code;
}

// The worker is handed its module. Left in, wasm-bindgen's fallback URL would make Vite inline the wasm.
const withoutDefaultWasmUrl = {
  name: "without-default-wasm-url",
  enforce: "pre",
  transform: (code) => code.replace(/new URL\('\w+_bg\.wasm', import\.meta\.url\)/, "undefined"),
};

const workerSource = (code) => ({
  name: "worker-source",
  resolveId: (id) => (id === "virtual:worker-source" ? `\0${id}` : undefined),
  load: (id) => (id === "\0virtual:worker-source" ? `export default ${JSON.stringify(code)}` : undefined),
});

/** Counts every script but the page's own, so it is the most that an embed of a CSV file can fetch. */
function reportEmbedSize(output) {
  const gzipped = (files) => files.reduce((sum, file) => sum + gzipSync(file.code ?? file.source).length, 0);
  const embed = gzipped(
    output.filter(({ fileName }) => /\.js$|lean.*\.wasm$/.test(fileName) && !/page-|engine\.js/.test(fileName)),
  );
  const full = gzipped(output.filter(({ fileName }) => /full.*\.wasm$/.test(fileName)));
  const kb = (bytes) => `${Math.round(bytes / 1000)} KB`;
  console.log(
    `Gzipped, an embed downloads at most ${kb(embed)} of its ${kb(EMBED_BUDGET)}. Other formats add ${kb(full)}.`,
  );
}
