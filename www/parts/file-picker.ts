// The one way in which the page takes a table: files, a folder or a zip, chosen or dropped.
import { html, nothing, type TemplateResult } from "lit";
import { DedupError, hasCode } from "../engine/error.js";
import { sourcesIn } from "../scene/packed-sources.js";
import type { Source } from "../scene/scene.js";
import type { Store } from "../scene/store.js";
import { isFolder } from "../scene/table-names.js";
import { withPath } from "../share/picked.js";
import { reopen } from "../share/supply.js";

export type UseFiles = (files: File[]) => unknown;

const listings = new WeakMap<Store, AbortController>();

function hand(store: Store, files: File[], use: UseFiles): void {
  if (files.length > 0) use(files);
  else store.fail(new DedupError("empty", "That folder holds no files."));
}

export function chooseFiles(store: Store, use: UseFiles, webkitdirectory = false): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true, webkitdirectory });
  input.onchange = (): void => {
    listings.get(store)?.abort();
    const files = Array.from(input.files ?? [], (file) => withPath(file));
    if (webkitdirectory || files.length > 0) hand(store, files, use);
  };
  input.click();
}

/** Two buttons, since a browser's dialog picks either files or a folder. */
export function filePicker(
  store: Store,
  use: UseFiles,
  [fileLabel, folderLabel]: [string, string],
  look?: "primary" | "link",
): TemplateResult {
  const isLink = look === "link";
  return html`<button class=${look ?? nothing} @click=${() => chooseFiles(store, use)}>${fileLabel}</button>
    ${isLink ? "·" : nothing}
    <button
      class=${isLink ? "link" : "opens-folder"}
      title=${folderLabel}
      @click=${() => chooseFiles(store, use, true)}
    >
      <span>${folderLabel}</span>
    </button>`;
}

/** For an error that may mean that a file has moved or changed. It doesn't always say which. */
export function offerToReopen(store: Store, { code }: DedupError, scene = store.scene, failed?: Source): unknown {
  const source = failed ?? sourcesIn(scene).find(({ files }) => files);
  if (!source?.files || (code !== "file-changed" && code !== "unavailable")) return nothing;
  const choose = (): void => chooseFiles(store, (files) => reopen(store, scene, files), isFolder(source));
  return html`<button @click=${choose}>Open the ${isFolder(source) ? "folder" : "file"} again</button>`;
}

/** Takes what was dropped or pasted. A transfer can be read only during its event. */
export function takeTransfer(store: Store, transfer: DataTransfer | null, use: UseFiles): void {
  const files = [...(transfer?.files ?? [])];
  const entries = [...(transfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
  listings.get(store)?.abort();
  if (!entries.some(({ isDirectory }) => isDirectory)) return void (files.length > 0 && use(files));
  const abort = new AbortController();
  listings.set(store, abort);
  const listing = import("./folder-listing.js").then(({ filesBelow }) => filesBelow(entries, store, abort.signal));
  store.track(abort, listing).then(
    (files) => hand(store, files, use),
    (error: unknown) => hasCode(error, "cancelled") || store.fail(error),
  );
}

/** The `drop` listener of a place that takes a second table. `data-drop` marks the place while files are dragged. */
export const dropInto =
  (store: Store, use: UseFiles) =>
  (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    takeTransfer(store, event.dataTransfer, use);
  };
