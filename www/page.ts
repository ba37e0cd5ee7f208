// The full page: one playground, opened on what the address says, or on the example.
import { preloadFullEngine, warmUp } from "./engine/handle.js";
import { Playground } from "./playground.js";
import { storeAtAddress } from "./share/address.js";
import { hasDraft } from "./share/reload.js";
// An embed loads these only if it shows them.
import "./code/switch.js";
import "./frame/header.js";
import "./sidebar/sidebar.js";

const savesData = (navigator as { connection?: { saveData?: boolean } }).connection?.saveData;

warmUp();
void storeAtAddress().then((store) => {
  // In a task of its own: together with loading the code, drawing would block a slow machine for too long.
  setTimeout(() => {
    document.body.append(Object.assign(new Playground(), { store, isPage: true }));
    // If this fails, the first view that needs it tries again, and says so.
    if (!savesData) preloadFullEngine().catch(() => {});
    if (hasDraft())
      import("./lessons/writer/open.js").then(
        ({ writerFor }) => writerFor(store),
        (error: unknown) => store.fail(error),
      );
  });
});
