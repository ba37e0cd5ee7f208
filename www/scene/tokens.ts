// An expression as text: its names and its values. Only the engine knows what it means.

const QUOTED_NAME = /`(?:[^`]|``)*`/;
const RAW_TEXT = /[rR](?:'[^']*'?|"[^"]*"?)/;
const TEXT = /(?:'(?:\\[^]|[^'\\])*'?|"(?:\\[^]|[^"\\])*"?)+/;
const NUMBER = /\d[\w.]*/;
const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*/u;
const COMMENT = /--(?:\\\n|[^\r\n])*|\/\*(?:(?!\/\*)[^])*?\*\//;
/** Comments nest. All that follows one that does, or a name that is never closed, may be anything. */
const UNSURE = /(?:\/\*|`)[^]*/;

const either = (...patterns: RegExp[]): string => patterns.map(({ source }) => source).join("|");

export const TOKENS = new RegExp(
  `(?<comment>${COMMENT.source})|(?<name>${QUOTED_NAME.source}|(?![rR]['"])${WORD.source})|(?<value>${either(RAW_TEXT, TEXT, NUMBER, UNSURE)})`,
  "gu",
);

export interface Token {
  kind: "comment" | "name" | "value";
  text: string;
  start: number;
}

export const tokenOf = ({ 0: text, index = 0, groups }: RegExpMatchArray): Token => ({
  kind: groups?.comment ? "comment" : groups?.name ? "name" : "value",
  text,
  start: index,
});

export const tokensIn = (expression: string): Token[] => [...expression.matchAll(TOKENS)].map(tokenOf);

/** The expression with each token replaced. */
export function mapTokens(expression: string, change: (token: Token) => string): string {
  let [changed, end] = ["", 0];
  for (const token of tokensIn(expression)) {
    changed += expression.slice(end, token.start) + change(token);
    end = token.start + token.text.length;
  }
  return changed + expression.slice(end);
}
