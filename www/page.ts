// The full page: one playground, opened on the example.
import { warmUp } from "./engine/handle.js";
import { Playground } from "./playground.js";
import { example } from "./scene/example.js";
import { Store } from "./scene/store.js";

warmUp();
const playground = new Playground();
playground.store = new Store(example);
playground.isPage = true;
document.body.append(playground);
