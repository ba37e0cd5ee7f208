// Colours code, for a `.listing` of listing.css. The pieces stay text nodes, so copying gives the code back.
import { html } from "lit";
import type { Language } from "../engine/index.js";

/** Each has three groups, in the order of `KINDS`. */
const TOKENS: Record<Language, RegExp> = {
  pyspark:
    /(^"""[^]*?"""|#.*)|("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*')|\b(and|as|continue|def|else|for|from|if|import|in|not|or|return|while|yield)\b/g,
  sql: /(--.*)|('(?:\\.|[^'\\])*'|`[^`]*`)|\b([A-Z]{2,})\b/g,
};
const KINDS = ["remark", "literal", "keyword"];
/** A job for thousands of columns draws faster plain. */
const LONGEST = 50_000;

export function highlighted(code: string, language: Language): unknown[] {
  if (code.length > LONGEST) return [code];
  return code.split(TOKENS[language]).map((piece, at) => {
    const kind = KINDS[(at % 4) - 1];
    return kind && piece ? html`<span class=${kind}>${piece}</span>` : piece;
  });
}
