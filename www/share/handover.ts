// Gives the full playground the rows that its link leaves out, from window to window, so they are in no URL.
import type { Scene } from "../scene/scene.js";
import { restore } from "./lessons.js";
import { packWithFiles } from "./pack.js";

const READY = "dedup-playground:ready";
const FLAG = "&rows=opener";

/** False if the browser blocked the new window. */
export function openWith(link: string, scene: Scene): boolean {
  const opened = window.open(link + FLAG);
  if (!opened) return false;
  const { origin } = new URL(link);
  const answer = (event: MessageEvent): void => {
    if (event.source !== opened || event.data !== READY) return;
    removeEventListener("message", answer);
    void packWithFiles(scene).then((packed) => opened.postMessage(packed, origin));
  };
  addEventListener("message", answer);
  return true;
}

/** Stays pending unless a window opened this one with `openWith`. */
export function sceneFromOpener(): Promise<Scene> {
  const opener = window.opener as Window | null;
  return new Promise((resolve) => {
    if (!opener || !location.hash.endsWith(FLAG)) return;
    addEventListener("message", ({ source, data }) => source === opener && resolve(data));
    opener.postMessage(READY, "*");
  }).then((packed) => restore(packed));
}
