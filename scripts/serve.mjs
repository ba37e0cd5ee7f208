#!/usr/bin/env node
// Serves the built site on loopback: serve.mjs [PORT]
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const port = Number(process.argv[2] ?? process.env.PORT ?? 8080);
const server = createServer(sirv(fileURLToPath(new URL("../dist", import.meta.url)), { dev: true }));
server.once("error", (error) => {
  if (error.code !== "EADDRINUSE") throw error;
  server.listen(0, "127.0.0.1");
});
server.listen(port, "127.0.0.1", () =>
  console.log(`Dedup Playground is at http://127.0.0.1:${server.address().port}/`),
);
