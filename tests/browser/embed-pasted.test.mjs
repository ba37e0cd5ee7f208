// A snippet never names a file that its author doesn't have.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { keptRows, paste } from "./coding.mjs";
import { zipOf } from "./disk.mjs";
import { button, choose, file, settled, upload } from "./harness.mjs";
import { EVENTS, handedOut, heard, kept, until, useHosts, withRows } from "./hosts.mjs";

const hosts = useHosts();

async function open(t, url = hosts.site) {
  const page = await hosts.visit(t, url);
  await settled(page);
  return page;
}

const snippetIn = (dialog) => dialog.getByRole("textbox", { name: "Snippet" }).inputValue();

test("pasted rows go in the snippet, or in files that are saved first", async (t) => {
  const page = await open(t);
  for (const text of ["SELECT * FROM events ANTI JOIN seen USING (id)", "id\na\n", EVENTS]) await paste(page, text);
  assert.deepEqual(await keptRows(page), [2]);

  await button(page, "Embed").click();
  const dialog = page.getByRole("dialog", { name: "Embed" });
  await dialog.getByRole("checkbox", { name: /^Include my code/ }).check();
  for (const form of ["Iframe, for sites without scripts", "Script and element"]) {
    await choose(page, "Form", form, dialog);
    assert.equal(await snippetIn(dialog), "");
  }
  await withRows(dialog);
  const inline = await until(() => snippetIn(dialog));
  await dialog.getByRole("checkbox", { name: /^Put / }).uncheck();
  for (const name of ["pasted data.txt", "pasted data 2.txt"]) {
    const [saved] = await Promise.all([page.waitForEvent("download"), button(dialog, `Save ${name}`).click()]);
    hosts.files.set(`/${encodeURIComponent(saved.suggestedFilename())}`, { body: readFileSync(await saved.path()) });
  }
  const byFiles = await until(() => snippetIn(dialog));
  assert.doesNotMatch(byFiles, /three/);
  for (const snippet of [inline, byFiles]) {
    const reader = await open(t, hosts.publish(snippet, { script: "" }));
    await heard(reader, "dedup-result");
    assert.deepEqual(await keptRows(reader), [2]);
  }
});

test("several files are published as one zip", async (t) => {
  const page = await open(t);
  const files = { "a.csv": EVENTS, "b.csv": EVENTS };
  await upload(
    page,
    Object.entries(files).map(([name, text]) => file(name, text)),
  );
  const snippet = await handedOut(page, "Embed");
  hosts.files.set("/2%20files.zip", { body: zipOf(files), type: "application/zip" });
  assert.deepEqual(await kept(await open(t, hosts.publish(snippet, { script: "" }))), await kept(page));
});
