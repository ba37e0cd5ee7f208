// Blanks the file and line of each panic. Users are shown only its message.
import { readConstants } from "./wasm-file.mjs";

/** A location is four words: the address and length of a source file's path, a line and a column. */
export function withoutPanicLocations(wasm) {
  const { address, bytes } = readConstants(wasm);
  const paths = new Map();
  for (let at = 0; at + 16 <= bytes.length; at += 4) {
    const start = bytes.readUInt32LE(at) - address;
    const end = start + bytes.readUInt32LE(at + 4);
    const isPath =
      start >= 0 && end - start < 200 && /^[\w./+-]+\.rs\0$/.test(bytes.toString("latin1", start, end + 1));
    if (!isPath) continue;
    bytes.fill(0, at, at + 16);
    paths.set(start, end);
  }
  for (const [start, end] of paths) bytes.fill(0, start, end);
  return wasm;
}
