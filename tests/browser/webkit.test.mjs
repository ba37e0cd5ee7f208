// A smoke test in WebKitGTK, over classic WebDriver: Playwright drives only its own build of WebKit.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { parquetWriteBuffer } from "hyparquet-writer";
import { findProgram } from "../../scripts/programs.mjs";
import { serve } from "./harness.mjs";
import { BY_ID, serveHosts, until } from "./hosts.mjs";

const skip = !(findProgram("WebKitWebDriver") && findProgram("xvfb-run")) && "WebKitWebDriver or Xvfb is not installed";

/** Returns `send(command, body)`, for a new session. */
async function startWebKit(t) {
  const { url, close } = await serve();
  close();
  const args = ["--auto-servernum", "--server-args=-screen 0 1440x900x24", "WebKitWebDriver"];
  const driver = spawn("xvfb-run", [...args, `--port=${new URL(url).port}`], { detached: true, stdio: "ignore" });
  t.after(() => process.kill(-driver.pid));
  const post = async (path, body = {}) => {
    const response = await fetch(url + path, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, `${path}: ${value?.error}, ${value?.message}`);
    return value;
  };
  await until(() => fetch(`${url}status`).catch(() => false));
  const { sessionId } = await post("session", { capabilities: {} });
  return (command, body) => post(`session/${sessionId}/${command}`, body);
}

/** Runs in the page, and looks into shadow roots too. */
function findAll(selector, root = document) {
  const inner = [...root.querySelectorAll("*")].flatMap((it) =>
    it.shadowRoot ? findAll(selector, it.shadowRoot) : [],
  );
  return [...root.querySelectorAll(selector), ...inner];
}

test("WebKit runs the page, a Parquet file and an embed", { skip }, async (t) => {
  const [hosts, send] = await Promise.all([serveHosts(), startWebKit(t)]);
  t.after(hosts.close);
  const evaluate = (code, ...args) =>
    send("execute/sync", { script: `${findAll}; return (${code})(...arguments)`, args });
  const textsOf = (selector) => evaluate((selector) => findAll(selector).map((it) => it.textContent.trim()), selector);
  const shows = (selector, texts) =>
    until(async () => String(await textsOf(selector)) === String(texts)).catch(async () =>
      assert.deepEqual(await textsOf(selector), texts, String(await textsOf("[role=alert]"))),
    );
  const click = (label) =>
    evaluate(
      (label) =>
        findAll("button")
          .find((it) => it.textContent.trim().startsWith(label))
          .click(),
      label,
    );

  await send("url", { url: hosts.site });
  await shows(".tally .figure", ["6", "6", "8"]);
  await click("Stream");
  await shows(".totals dd", ["6", "4", "1", "1"]);
  await click("Compare");

  // Too large to be copied, so the worker reads it from the disk by ranges. Its last 1,000 rows are copies.
  using folder = mkdtempDisposableSync(join(tmpdir(), "dedup-webkit-"));
  const path = join(folder.path, "events.parquet");
  const ids = Array.from({ length: 10_000 }, (_, row) => `e${row % 9000}`);
  const columnData = [
    { name: "id", data: ids },
    { name: "body", data: ids.map((id) => id.padEnd(1000, ".")) },
  ];
  writeFileSync(path, new Uint8Array(parquetWriteBuffer({ columnData, codec: "UNCOMPRESSED" })));
  // WebDriver can't answer a file dialog, but can fill the input that would open it.
  await evaluate(() => {
    HTMLInputElement.prototype.click = function () {
      document.body.append(this);
    };
  });
  await click("Open a file");
  const [input] = Object.values(await send("element", { using: "css selector", value: "body > input" }));
  await send(`element/${input}/value`, { text: path });
  await shows(".tally .figure", ["9,000", "9,000"]);

  const embed = `<dedup-playground src="events.csv" recipe='${BY_ID}'></dedup-playground>`;
  await send("url", { url: hosts.publish(embed) });
  await shows(".tally .figure", ["2"]);
});
