// Bundles www/ into dist/, and adds the manual.
import { join } from "node:path";
import { build } from "vite";
import { buildManual } from "./build-manual.mjs";
import { reportDownloads } from "./downloads.mjs";
import { root } from "./toolchain.mjs";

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
  buildManual(contentSecurityPolicy.transformIndexHtml);
  reportDownloads(output);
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
