import assert from "node:assert/strict";
import { test } from "node:test";
import { markdownTokens } from "../../www/parts/markdown-tokens.ts";

/** Each token as type(content), and text as it is. */
function outline(tokens) {
  const content = ({ tokens, items, rows, text }) =>
    rows
      ? rows.map((cells) => cells.map((cell) => outline(cell.tokens)))
      : (tokens ?? items)
        ? outline(tokens ?? items)
        : text;
  return tokens
    .filter(({ type }) => type !== "space")
    .map((token) => (token.type === "text" && !token.tokens ? token.raw : `${token.type}(${content(token)})`))
    .join("");
}

test("plain text about data stays as it was typed", () => {
  for (const text of [
    "a*b*c and (a+b)*c*d and 2 * 3 * 4",
    "count(*) against count(*), *.csv and t.*",
    "<id> and <b>bold</b> and <script>alert(1)</script>",
    "<div>\nfirst",
    "order_id, _c0, _c1 and __HIVE_DEFAULT_PARTITION__",
    "\\d+\\.\\d in C:\\data\\(old)",
    "~5~10 rows, R&D, &amp; and &#65;",
    "ann@example.com and rows[0]",
    '{"id": 1}',
  ])
    assert.equal(outline(markdownTokens(text)), `paragraph(${text})`);
});

test("Markdown is read, and a claim leaves its value but in code", () => {
  for (const [text, expected] of [
    ["**key**, *late* (_so_) ***both***", "paragraph(strong(key), em(late) (em(so)) em(strong(both)))"],
    ["**`id`**: \\*", "paragraph(strong(codespan(id)): escape(*))"],
    ["## A\n\n> b\n\n- c", "heading(A)blockquote(paragraph(b))list(list_item(text(c)))"],
    ["[a](#lesson=b) https://c.org", "paragraph(link(a) link(https://c.org))"],
    ["**{7|kept}** of `{a|b}` and {9|rows}", "paragraph(strong(7) of codespan({a|b}) and 9)"],
    ["| a | b |\n|---|---|\n| {7|kept} | {2|row late} |", "table(7,2)"],
    ["```py\nf'{a|b}'\n```\n{7|kept}", "code(f'{a|b}')paragraph(7)"],
  ])
    assert.equal(outline(markdownTokens(text)), expected);
});
