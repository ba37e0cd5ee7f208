// Bundles www/ into dist/, and prints what an embed downloads.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, normalizePath } from "vite";
import { root } from "./toolchain.mjs";

const EMBED_BUDGET = 500_000;
const TOTAL_BUDGET = 5_000_000;
/** No request can go to another host. The worker inherits this, because it starts from a blob. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src blob:",
  "connect-src 'self'",
  "style-src 'self'",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");
const source = (path) => join(root, "www", path);
const common = { configFile: false, root: source("."), base: "./", logLevel: "warn" };

export async function buildSite() {
  const { output } = await build({
    ...common,
    plugins: [workerSource(await bundleWorker()), contentSecurityPolicy],
    build: {
      outDir: join(root, "dist"),
      emptyOutDir: true,
      target: "es2022",
      // With older targets, light-dark() is rewritten to a form that ignores the host page's colour scheme.
      cssTarget: ["chrome123", "firefox120", "safari17.5"],
      assetsInlineLimit: 0,
      // Its helper needs a document, and engine.js also runs in Node.
      modulePreload: false,
      rolldownOptions: {
        input: {
          index: source("index.html"),
          frame: source("embed.html"),
          engine: source("engine/index.ts"),
          embed: source("embed.ts"),
        },
        // Else chunks import from engine.js, which has no hash in its name and may be cached from an earlier build.
        preserveEntrySignatures: "strict",
        output: {
          entryFileNames: ({ name }) => (["engine", "embed"].includes(name) ? "[name].js" : "assets/[name]-[hash].js"),
        },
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

const contentSecurityPolicy = {
  name: "content-security-policy",
  transformIndexHtml: (html) =>
    html.replace(/<meta charset.*/, `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`),
};

/** The engine's lean build, the element, and the two main views. Lesson files are a few KB more. */
function reportEmbedSize(output) {
  const gzipped = (files) => [...files].reduce((sum, file) => sum + gzipSync(file.code ?? file.source).length, 0);
  const named = (pattern) => output.filter(({ fileName }) => pattern.test(fileName));
  const modules = ["embed.ts", "embed/mount.ts", "views/stream.ts"].map((path) => normalizePath(source(path)));
  const chunks = new Set(output.filter(({ moduleIds }) => moduleIds?.some((id) => modules.includes(id))));
  for (const { imports } of chunks) for (const file of output) if (imports.includes(file.fileName)) chunks.add(file);
  const embed = gzipped(named(/lean.*\.wasm$/)) + gzipped(chunks);
  const full = gzipped(named(/full.*\.wasm$/));
  const kb = (bytes) => `${Math.round(bytes / 1000)} KB`;
  console.log(
    `Gzipped, an embed of a CSV file downloads ${kb(embed)} of its ${kb(EMBED_BUDGET)}. ` +
      `The full engine adds ${kb(full)}, and everything together is ${kb(gzipped(output))} of ${kb(TOTAL_BUDGET)}.`,
  );
}
