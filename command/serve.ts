// Serves the built site on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { Problem } from "./problem.js";

const USUAL_PORT = 8080;

/** Gives the site's address. Without a port, it takes the usual one or else a free one. */
export async function serve(port?: number): Promise<string> {
  const site = sirv(fileURLToPath(new URL(".", import.meta.resolve("dedup-playground"))), { dev: true });
  const server = createServer((request, response) => {
    // As GitHub Pages does, so that a page on another port can try the Embed dialog's snippet.
    response.setHeader("Access-Control-Allow-Origin", "*");
    site(request, response);
  });
  try {
    await once(server.listen(port ?? USUAL_PORT, "127.0.0.1"), "listening");
  } catch (error) {
    if (port === undefined) return serve(0);
    throw new Problem("unavailable", `Could not serve on port ${port}: ${(error as Error).message}`);
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
