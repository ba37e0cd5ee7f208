// What surrounds a page of the manual: the header, the contents, and the pages before and after it.
const list = (items) => `<ul>${items.map((item) => `<li>${item}</li>`).join("")}</ul>`;

function navigation(page, contents) {
  const sections = page.sections.map(({ id, title }) => `<a href="#${id}">${title}</a>`);
  const entry = ({ path, title }) =>
    path === page.path
      ? `<a href="${path}" aria-current="page">${title}</a>${sections.length > 1 ? list(sections) : ""}`
      : `<a href="${path}">${title}</a>`;
  return contents.map(({ title, pages }) => `<p>${title}</p>${list(pages.map(entry))}`).join("\n");
}

function neighbours(page, contents) {
  const pages = contents.flatMap(({ pages }) => pages);
  const index = pages.findIndex(({ path }) => path === page.path);
  const link = (other, rel, label) =>
    other ? `<a rel="${rel}" href="${other.path}">${label}: ${other.title}</a>` : "";
  return link(pages[index - 1], "prev", "Previous") + link(pages[index + 1], "next", "Next");
}

export const layout = (page, contents) => `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta name="color-scheme" content="light dark" />
    <title>${page.title} · Dedup Playground</title>
    <link rel="icon" href="../icon.svg" />
    <link rel="stylesheet" href="manual.css" />
    <script type="module" src="../embed.js"></script>
    <script type="module" src="manual.js"></script>
  </head>
  <body>
    <header>
      <a class="skip button" href="#text">Skip to the text</a>
      <a class="home" href="index.html">Dedup Playground <span>Manual</span></a>
      <button popovertarget="contents">Contents</button>
      <a class="button primary" href="../">Playground</a>
    </header>
    <nav id="contents" aria-label="Contents" popover>${navigation(page, contents)}</nav>
    <main id="text">
${page.html}
      <nav aria-label="Neighbouring pages">${neighbours(page, contents)}</nav>
    </main>
  </body>
</html>
`;
