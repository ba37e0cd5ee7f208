// Markdown as templates. No text is ever parsed as HTML, and nothing is fetched. Styles are in markdown.css.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { join } from "lit/directives/join.js";
import type { MarkedToken, Token, Tokens } from "marked";
import type { Language } from "../engine/index.js";
import { fullPage } from "../share/site.js";
import { highlighted } from "./highlight.js";
import { markdownTokens } from "./markdown-tokens.js";

export function markdown(text: string): TemplateResult {
  return html`<div class="prose">${guard([text], () => drawAll(markdownTokens(text)))}</div>`;
}

/** Each line is a block, so that a long one wraps with an indent. */
export function listing(code: string, language?: Language, standsOut?: (line: string) => boolean): TemplateResult {
  const line = (text: string): TemplateResult =>
    html`<span class="line ${standsOut?.(text) ? "stands-out" : ""}"
      >${language ? highlighted(text, language).map(breakable) : text}${"\n"}</span
    >`;
  return html`<pre class="listing wraps"><code>${code.split("\n").map(line)}</code></pre>`;
}

/** A chain of calls wraps before a dot or after a bracket. */
const breakable = (piece: unknown): unknown =>
  typeof piece === "string" ? [...join(piece.split(/(?<!\bF)(?=\.[a-zA-Z])|(?<=\()(?!\))/), html`<wbr />`)] : piece;

const drawAll = (tokens: Token[]): unknown[] => (tokens as MarkedToken[]).map(draw);

function draw(token: MarkedToken): unknown {
  switch (token.type) {
    case "paragraph":
      return html`<p>${drawAll(token.tokens)}</p>`;
    // They all stand under the lesson's title.
    case "heading":
      return html`<h3>${drawAll(token.tokens)}</h3>`;
    case "blockquote":
      return html`<blockquote>${drawAll(token.tokens)}</blockquote>`;
    case "list":
      return list(token);
    case "list_item":
      return html`<li>${drawAll(token.tokens)}</li>`;
    case "table":
      return table(token);
    case "code":
      return listing(token.text, languageNamed(token.lang));
    case "codespan":
      return html`<code>${token.text}</code>`;
    case "strong":
      return html`<strong>${drawAll(token.tokens)}</strong>`;
    case "em":
      return html`<em>${drawAll(token.tokens)}</em>`;
    case "del":
      return html`<del>${drawAll(token.tokens)}</del>`;
    case "link":
    case "image":
      return anchor(token);
    case "br":
      return html`<br />`;
    case "hr":
      return html`<hr />`;
    case "text":
      return token.tokens ? drawAll(token.tokens) : token.raw;
    case "escape":
      return token.text;
    case "checkbox":
    case "html":
      return token.raw;
    case "space":
    case "def":
      return nothing;
  }
}

function languageNamed(name = ""): Language | undefined {
  if (/^(spark)?sql\b/i.test(name)) return "sql";
  return /^py/i.test(name) ? "pyspark" : undefined;
}

function list({ ordered, start, items }: Tokens.List): TemplateResult {
  return ordered
    ? html`<ol start=${start}>
        ${drawAll(items)}
      </ol>`
    : html`<ul>
        ${drawAll(items)}
      </ul>`;
}

function table({ header, rows }: Tokens.Table): TemplateResult {
  const cell = ({ header, align, tokens }: Tokens.TableCell): TemplateResult =>
    header && tokens.length > 0
      ? html`<th scope="col" data-align=${align ?? nothing}>${drawAll(tokens)}</th>`
      : html`<td data-align=${align ?? nothing}>${drawAll(tokens)}</td>`;
  const row = (cells: Tokens.TableCell[]): TemplateResult =>
    html`<tr>
      ${cells.map(cell)}
    </tr>`;
  return html`<div class="scrolls" tabindex="0">
    <table>
      <thead>
        ${row(header)}
      </thead>
      <tbody>
        ${rows.map(row)}
      </tbody>
    </table>
  </div>`;
}

/** An image is a link to it. A link to a lesson opens in place on the full page, and all else in a new tab. */
function anchor({ href, title, tokens, raw }: Tokens.Link | Tokens.Image): unknown {
  const url = URL.canParse(href, fullPage.url) && new URL(href, fullPage.url);
  // An index and a call, such as `rows[0](x)`, are no link.
  if (!url || !/[#/.:]/.test(href) || !/^(https?|mailto):$/.test(url.protocol)) return raw;
  const isInPlace =
    href.startsWith("#") && location.origin + location.pathname.replace(/index\.html$/, "") === fullPage.url;
  return html`<a
    href=${isInPlace ? href : url.href}
    title=${title ?? nothing}
    target=${isInPlace ? nothing : "_blank"}
    rel="noreferrer"
    >${tokens.length > 0 ? drawAll(tokens) : href}</a
  >`;
}
