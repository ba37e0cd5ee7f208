// Publishes docs/ at dist/manual/. The tables of docs/README.md, the front page, are the navigation.
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { layout } from "./manual/layout.mjs";
import { contentsOf, FRONT_PAGE, pathOf, render } from "./manual/markdown.mjs";
import { root } from "./programs.mjs";

const read = (...path) => readFileSync(join(root, ...path), "utf8");

/** `secure` adds the site's content security policy to a page. */
export function buildManual(secure) {
  const manual = join(root, "dist/manual");
  rmSync(manual, { recursive: true, force: true });
  cpSync(join(root, "docs"), manual, { recursive: true, filter: (path) => !path.endsWith(".md") });
  cpSync(join(root, "www/manual/manual.js"), join(manual, "manual.js"));
  // The playground declares its colours on its shadow root's host.
  const theme = read("www/styles/theme.css").match(/^ *--[\w-]+:[^;]+;/gm);
  writeFileSync(join(manual, "manual.css"), `:root {\n${theme.join("\n")}\n}\n\n${read("www/manual/manual.css")}`);

  const contents = contentsOf(read("docs", FRONT_PAGE));
  for (const file of globSync("*.md", { cwd: join(root, "docs") })) {
    const page = { path: pathOf(file), ...render(read("docs", file)) };
    writeFileSync(join(manual, page.path), secure(layout(page, contents)));
  }
}
