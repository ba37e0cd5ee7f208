// A table too large for whole rows to be compared, which stays on disk.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { drop, onDisk } from "./disk.mjs";
import { button, press, rowsOf, settled, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();

/** A small file would be copied, so this one gets room between its pages and its footer. */
async function largeFile(padding) {
  const bytes = await readFile(new URL("files/large.parquet", import.meta.url));
  const footer = bytes.length - 8 - bytes.readUInt32LE(bytes.length - 8);
  return Buffer.concat([bytes.subarray(0, footer), Buffer.alloc(padding), bytes.subarray(footer)]);
}

test("a large table asks for its key, runs only that job, and keeps it when its file changes", async (t) => {
  const at = await onDisk(t, { "big/part-0.parquet": await largeFile(9 << 20) });
  const page = await visit(t);
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    const ids = new Set();
    globalThis.calls = [];
    Worker.prototype.postMessage = function (message, transfer) {
      if (message.files?.[0].name?.startsWith("big")) ids.add(message.table);
      // The example may still be at work. A call names its table, or its table's result, first or second.
      if (message.args?.slice(0, 2).some((id) => ids.has(id))) {
        globalThis.calls.push(message.name);
        if (message.name === "run") ids.add(message.args[0]);
      }
      return post.call(this, message, transfer);
    };
  });
  const calls = (name) => page.evaluate((name) => globalThis.calls.filter((call) => call === name).length, name);
  const grid = page.getByRole("grid", { name: "Rows", exact: true });

  await drop(page, at("big"));
  assert.match(await textOf(page.locator("dp-question")), /too large to compare whole rows\. What is one record/);
  assert.deepEqual([await page.locator(".tally").count(), await calls("run")], [0, 0]);
  await grid.evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await settled(page);
  assert.deepEqual((await rowsOf(page)).at(-1).slice(0, 2), ["1,000,000", "499999"]);

  await writeFile(at("big/part-0.parquet"), await largeFile(10 << 20));
  await page.getByRole("button", { name: /^One id, its latest row/ }).click();
  await settled(page);
  assert.match(await textOf(page.locator(".tally")), /changed/);

  await upload(page, at("big"), button(page.locator(".tally"), "Open the folder again"));
  assert.match(await textOf(page.locator(".tally")), /row_number.* 500,000 of 1,000,000 kept/);
  assert.equal(await page.getByRole("alert").count(), 0);
  // Once for each state of the file.
  assert.deepEqual([await calls("run"), await calls("advise"), await calls("lookalikes")], [2, 2, 0]);

  await press(page, "Export");
  assert.match(await textOf(page.locator(".downloads")), /Download Parquet.* Not checked for rows that have no key/);
  assert.equal(await calls("check"), 0);
});
