// Unpacks the larger engines as they arrive. GitHub Pages can only gzip, which would make them a third larger.
// Chromium has no Brotli in `DecompressionStream`.
import start, { BrotliStreamResultCode, DecompressStream } from "brotli-dec-wasm/web";

/** A few milliseconds of work, since this runs on the page's thread. */
const PIECE_BYTES = 1 << 19;

export async function unpacker(): Promise<TransformStream<Uint8Array, Uint8Array>> {
  await start();
  const decoder = new DecompressStream();
  return new TransformStream({
    async transform(packed, unpacked) {
      for (;;) {
        const piece = decoder.decompress(packed, PIECE_BYTES);
        const { buf, code, input_offset: used } = piece;
        piece.free();
        unpacked.enqueue(buf);
        if (code !== BrotliStreamResultCode.NeedsMoreOutput) return;
        packed = packed.subarray(used);
        await nextTask();
      }
    },
  });
}

/** A timer would take a second in a hidden tab. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}
