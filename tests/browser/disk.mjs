// Folders on disk, which a browser needs before it will list one.
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createZipArchiveSync, ZipEntry } from "node:zlib";
import { settled } from "./harness.mjs";

/** Writes `files`, by path, and returns the function that finds one of them. A path that ends in `/` is a folder. */
export async function onDisk(t, files) {
  const root = await mkdtemp(join(tmpdir(), "dedup-"));
  t.after(() => rm(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(join(root, dirname(`${path}.x`)), { recursive: true });
    if (!path.endsWith("/")) await writeFile(join(root, path), content);
  }
  return (path) => join(root, path);
}

export function zipOf(files) {
  const entries = Object.entries(files).map(([path, content]) => ZipEntry.createSync(path, Buffer.from(content)));
  return Buffer.concat([...createZipArchiveSync(entries)]);
}

/** Drags paths from the desktop onto `target`. A script's own DataTransfer can't hold a folder. */
export async function drop(page, paths, target = page.locator("header")) {
  await target.scrollIntoViewIfNeeded();
  const { x, y } = await target.boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [paths].flat(), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: x + 8, y: y + 8, data });
  await settled(page);
}
