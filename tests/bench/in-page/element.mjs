import { asFolder } from "./jobs.mjs";
import { files } from "./timing.mjs";

/** Puts a new element in the page, in place of the last, and waits for its drawn result. */
export async function show(settings) {
  await import("/embed.js");
  document.querySelector("dedup-playground")?.remove();
  await document.body.appendChild(Object.assign(document.createElement("dedup-playground"), settings)).load();
}

export function showFiles({ isFolder, ...settings }) {
  const [file, ...parts] = files();
  return show({ src: isFolder ? asFolder(parts) : file, ...settings });
}
