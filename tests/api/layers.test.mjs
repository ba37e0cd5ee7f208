// The page's imports run one way, so no two of its folders can depend on each other.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import typescript from "typescript";

/** Each imports only those before it. `embed.ts` counts with its folder. */
const LAYERS =
  "styles engine scene share parts expressions lessons sidebar code views exercises frame playground embed page".split(
    " ",
  );
const root = new URL("../../www/", import.meta.url);
const rank = (path) => LAYERS.indexOf(path.split(/[/.]/)[0]);

test("a folder of the page imports only those before it", () => {
  const files = readdirSync(root, { recursive: true }).map((path) => path.replaceAll("\\", "/"));
  const imports = files
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) => {
      assert.notEqual(rank(file), -1, `${file} is in no layer`);
      const { importedFiles } = typescript.preProcessFile(readFileSync(new URL(file, root), "utf8"));
      const own = importedFiles.filter(({ fileName }) => fileName.startsWith("."));
      return own.map(({ fileName }) => [file, posix.join(file, "..", fileName)]);
    });
  assert.ok(
    imports.some(([file, path]) => file === "playground.ts" && path === "lessons/quiz.js"),
    "lazy imports count",
  );
  assert.deepEqual(
    imports.filter(([file, path]) => rank(path) > rank(file)),
    [],
  );
});
