// JSON as text that fits in a URL: the format's version, a dot, and the JSON deflated, in base64url.
import { DedupError } from "../engine/error.js";

const VERSION = 1;
/** Firefox refuses a URL of over a million characters. */
const LONGEST_TOKEN = 500_000;
export const LARGEST_JSON = 8 << 20;

export const tooLarge = (): DedupError =>
  new DedupError("too-large", "This is too much for a link. Leave the rows out, and send the file on its own.");

export const damaged = (detail = "It may have been cut short when it was copied."): DedupError =>
  new DedupError("invalid-scene", `This link is damaged. ${detail}`);

export function toBase64(bytes: Uint8Array): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
}

export async function toToken(json: unknown): Promise<string> {
  const plain = new Blob([JSON.stringify(json)]);
  if (plain.size > LARGEST_JSON) throw tooLarge();
  // "deflate" has a checksum, which "deflate-raw" lacks.
  const deflated = await new Response(plain.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const token = `${VERSION}.${toBase64(new Uint8Array(deflated))}`;
  if (token.length > LONGEST_TOKEN) throw tooLarge();
  return token;
}

export async function fromToken(token: string): Promise<unknown> {
  const [, version, body = ""] = /^(\d+)\.(.*)$/s.exec(token) ?? [];
  if (Number(version) > VERSION)
    throw new DedupError("invalid-scene", "This link was made by a newer Dedup Playground. Open it in that one.");
  if (Number(version) !== VERSION) throw damaged();
  let size = 0;
  const isOversized = (): boolean => token.length > LONGEST_TOKEN || size > LARGEST_JSON;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output): void {
      size += chunk.length;
      if (isOversized()) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const inflated = new Blob([fromBase64(body)]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated.pipeThrough(limit)).json();
  } catch {
    throw isOversized() ? new DedupError("too-large", "This link is too large to open.") : damaged();
  }
}
