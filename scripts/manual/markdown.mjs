// A page of docs/ as HTML, with the anchors that GitHub gives it.
import highlighter from "highlight.js/lib/common";
import { Marked, Renderer } from "marked";

export const FRONT_PAGE = "README.md";

/** Where a file of docs/, or a link to one, is in the manual. */
export const pathOf = (link) => link.replace(FRONT_PAGE, "index.md").replace(/^([\w-]+)\.md(?=#|$)/, "$1.html");

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** Each heading, with the pages that the first column of its table links to. */
export function contentsOf(markdown) {
  const parts = [];
  for (const token of new Marked().lexer(markdown)) {
    if (token.type === "heading") parts.push({ title: token.text, pages: [] });
    if (token.type !== "table") continue;
    const links = token.rows.map(([cell]) => cell.tokens[0]);
    parts.at(-1).pages.push(...links.map(({ text, href }) => ({ title: text, path: pathOf(href) })));
  }
  return parts.filter(({ pages }) => pages.length > 0);
}

/** Gives the page's `title`, its `sections` and its `html`. */
export function render(markdown) {
  const headings = [];
  function heading({ tokens, text, depth }) {
    const [title, anchor] = [this.parser.parseInline(tokens), anchorOf(text)];
    const earlier = headings.filter((other) => other.anchor === anchor).length;
    const id = earlier > 0 ? `${anchor}-${earlier}` : anchor;
    headings.push({ title, anchor, id, depth });
    return `<h${depth} id="${id}"><a href="#${id}">${title}</a></h${depth}>\n`;
  }
  const html = new Marked({ renderer: { heading, code, link, image, table } }).parse(markdown);
  return { title: headings[0].title, sections: headings.filter(({ depth }) => depth === 2), html };
}

/** A block that is marked `html live` also runs, below its text. */
function code({ text, lang = "" }) {
  const [name, flag] = lang.split(" ");
  const language = highlighter.getLanguage(name) ? name : "text";
  const { value } = highlighter.highlight(text, { language });
  const listing = `<div class="listing"><pre tabindex="0"><code class="language-${language}">${value}</code></pre></div>\n`;
  return flag === "live" ? `${listing}${text}\n` : listing;
}

function link(token) {
  const { href, tokens } = token;
  // The rest of the repository is not published.
  if (href.startsWith("../")) return this.parser.parseInline(tokens);
  const html = Renderer.prototype.link.call(this, { ...token, href: pathOf(href) });
  return href.startsWith("samples/") ? html.replace("<a ", "<a download ") : html;
}

function image(token) {
  return `<a href="${token.href}">${Renderer.prototype.image.call(this, token)}</a>`;
}

function table(token) {
  return `<div class="scrolls" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>\n`;
}
