#!/usr/bin/env node
// Serves the built site on loopback.
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const USAGE = "Usage: dedup-playground [PORT]\nServes the playground on 127.0.0.1, at port 8080 or else a free one.";

const given = process.argv.slice(2).join(" ") || process.env.PORT;
const [, port] = /^(?:--port[ =])?(\d+)$/.exec(given || "8080") ?? [];
if (!(Number(port) < 65536)) {
  const isHelp = given === "--help" || given === "-h";
  console[isHelp ? "log" : "error"](USAGE);
  process.exit(isHelp ? 0 : 2);
}

const site = sirv(fileURLToPath(new URL("../dist", import.meta.url)), { dev: true });
const server = createServer((request, response) => {
  // As GitHub Pages does, so that a page on another port can try the Embed dialog's snippet.
  response.setHeader("Access-Control-Allow-Origin", "*");
  site(request, response);
});
server.once("error", (error) => {
  if (error.code === "EADDRINUSE" && !given) return server.listen(0, "127.0.0.1");
  console.error(`Could not serve on port ${port}: ${error.message}`);
  process.exit(1);
});
server.listen(Number(port), "127.0.0.1", () =>
  console.log(`Dedup Playground is at http://127.0.0.1:${server.address().port}/`),
);
