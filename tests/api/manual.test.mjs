// The built manual's links, and what its walk-throughs quote.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, globSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { contentsOf, FRONT_PAGE, pathOf } from "../../scripts/manual/markdown.mjs";

const root = new URL("../../", import.meta.url);
const [docs, manual] = [new URL("docs/", root), new URL("dist/manual/", root)];
const read = (path, base) => readFileSync(new URL(path, base), "utf8");
const pages = globSync("*.md", { cwd: docs });

function resolves(url) {
  const id = decodeURIComponent(url.hash.slice(1));
  return existsSync(url) && (!id || readFileSync(url, "utf8").includes(` id="${id}"`));
}

/** Each match of the pattern in these files whose group is no working link. */
function broken(files, base, pattern, urlOf) {
  const links = files.flatMap((file) => [...read(file, base).matchAll(pattern)].map(([, link]) => ({ file, link })));
  assert.notEqual(links.length, 0);
  return links.filter(({ file, link }) => !resolves(urlOf(link, new URL(file, base))));
}

test("every link, anchor and picture in the manual resolves", () => {
  const local = /<[a-z][^<>]* (?:href|src)="(?!https:)([^"]+)"/g;
  assert.deepEqual(
    broken(pages.map(pathOf), manual, local, (link, page) => new URL(link, page)),
    [],
  );
});

test("every link from the manual into the repository resolves", () => {
  const links = pages.flatMap((page) => read(page, docs).match(/(?<=]\()\.\.\/[^)#]*/g) ?? []);
  assert.deepEqual(
    links.filter((link) => !existsSync(new URL(link, docs))),
    [],
  );
});

test("every mention of a page, in the README, the change log and the source, resolves", () => {
  const sources = ["*.md", "{www,command,scripts,crate/src,fuzz}/**/*.{ts,mjs,json,rs,toml}"];
  const mention = /\b(?:docs|manual)\/([\w/-]+\.(?:md|html|webp)(?:#[\w-]+)?)/g;
  assert.deepEqual(
    broken(globSync(sources, { cwd: root }), root, mention, (link) => new URL(pathOf(link), manual)),
    [],
  );
});

test("the front page lists every page once", () => {
  const listed = contentsOf(read(FRONT_PAGE, docs)).flatMap(({ pages }) => pages.map(({ path }) => path));
  assert.deepEqual([pathOf(FRONT_PAGE), ...listed].toSorted(), pages.map(pathOf).toSorted());
});

test("a walk-through shows its sample files as they are", () => {
  assert.ok(read("debug-code.md", docs).includes(read("samples/open_orders.py", docs)));
  assert.ok(read("check-in-ci.md", docs).includes(read("samples/latest.json", docs)));
});

test("a command gives the output that is shown below it", () => {
  const shown = /^```sh\nnpx dedup-playground (.+)\n```\n\n```text\n([^`]+)```/gm;
  const runs = pages.flatMap((page) => [...read(page, docs).matchAll(shown)]);
  assert.equal(runs.length, 3);
  for (const [, words, output] of runs) {
    const command = ["../../build/command/main.js", ...words.split(" ")];
    const { stdout, status } = spawnSync(process.execPath, command, {
      cwd: new URL("samples", docs),
      encoding: "utf8",
    });
    assert.deepEqual({ stdout, status }, { stdout: output, status: output.includes("FAIL") ? 1 : 0 });
  }
});
