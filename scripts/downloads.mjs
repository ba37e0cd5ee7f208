// What visitors download, and how much they may.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { normalizePath } from "vite";
import { root } from "./toolchain.mjs";

/** In bytes, gzipped. */
export const BUDGETS = { embed: 500_000, embedWithCode: 2_000_000, page: 5_000_000 };

const EMBED = ["embed.ts", "embed/mount.ts", "views/stream.ts"];
/** With the larger of the two grammars. */
const CODE = ["code/pane.ts", "code/result.ts", "code/pyspark.ts", "engine/brotli.ts"];

const inDist = (pattern) => globSync(pattern, { cwd: join(root, "dist") });

export const gzippedSize = (paths) =>
  paths.reduce((sum, path) => sum + gzipSync(readFileSync(join(root, "dist", path))).length, 0);

/** All that the page can ask for. Only embeds use the code engine, only npm the tarball, and only its readers the manual. */
export const pageFiles = () => inDist("**/*.*").filter((path) => !/^manual|code_bg|\.tgz$/.test(path));

/** The chunks that hold these modules of www/, and all that they import. */
function chunksOf(output, paths) {
  const modules = paths.map((path) => normalizePath(join(root, "www", path)));
  const chunks = new Set(output.filter(({ moduleIds }) => moduleIds?.some((id) => modules.includes(id))));
  for (const { imports } of chunks) for (const file of output) if (imports.includes(file.fileName)) chunks.add(file);
  return [...chunks].map(({ fileName }) => fileName);
}

/** Prints each download beside its budget. An embed's lesson file is a few KB more. */
export function reportDownloads(output) {
  const embed = (wasm, modules) => [...inDist(`assets/${wasm}`), ...chunksOf(output, modules)];
  const kb = (bytes) => `${Math.round(bytes / 1000).toLocaleString("en")} KB`;
  for (const [what, files, budget] of [
    ["An embed of a CSV file", embed("lean_bg*", EMBED), BUDGETS.embed],
    ["An embed with editable code", embed("{code_bg,brotli_dec}*", [...EMBED, ...CODE]), BUDGETS.embedWithCode],
    ["The page with all its parts", pageFiles(), BUDGETS.page],
  ]) {
    const size = gzippedSize(files);
    console.log(`${what} downloads ${kb(size)} gzipped, ${size > budget ? "over its" : "of"} ${kb(budget)}.`);
  }
}
