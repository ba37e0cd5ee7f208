// Puts the writer on the page.
import type { Store } from "../../scene/store.js";
import { WriterPanel } from "./panel.js";
import { Writer } from "./writer.js";

let writer: Writer | undefined;

/** The page's one writer. Its panel stands beside the playground, which lays itself out in the room that is left. */
export function writerFor(store: Store): Writer {
  if (writer) return writer;
  writer = new Writer(store);
  document.body.append(Object.assign(new WriterPanel(), { store, writer }));
  // The tab's storage goes with the tab, and a browser doesn't say whether it is closing or reloading.
  addEventListener("beforeunload", (event) => writer?.hasUnsavedWork && event.preventDefault());
  return writer;
}
