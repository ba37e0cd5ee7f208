// Reads Markdown that may as well be plain text about data: `a*b*c`, `count(*)`, `<id>` and `\d+\.\d` stay as typed.
import { Marked, type MarkedToken } from "marked";

/** A tokenizer's answers: leave this to marked's own, or find no token here. */
const [AS_USUAL, NONE] = [false, undefined] as const;
const only = (isMarkup: boolean): false | undefined => (isMarkup ? AS_USUAL : NONE);

/** Emphasis starts a word, and `__deleted` is a name. */
const BEFORE_EMPHASIS = /[\s("'“‘—–*]/;
const EMPHASIS = /^(\*+[^*).,]|_[^_])/;

const reader = new Marked({
  tokenizer: {
    html: () => NONE,
    tag: () => NONE,
    code: () => NONE,
    escape: (text) => only(/^\\[*_`~#>|[\]]/.test(text)),
    url: (text) => only(/^https?:\/\//.test(text)),
    del: (text) => only(text.startsWith("~~")),
    emStrong: (text, line) => only(BEFORE_EMPHASIS.test(line.at(-text.length - 1) ?? " ") && EMPHASIS.test(text)),
  },
});

/** Code is matched only to be passed over. */
const CODE_OR_CLAIM = /(?<![`~])(`+|~{3,})(?![`~])[^]*?\1|\{([^{}|\n]*)\|[^{}\n]*\}/g;

/** Of a {claim|which only tests read}, the value stays. That comes first, since a bar would split a table's cell. */
export function markdownTokens(text: string): MarkedToken[] {
  return reader.lexer(text.replace(CODE_OR_CLAIM, (code, _, value?: string) => value ?? code)) as MarkedToken[];
}
