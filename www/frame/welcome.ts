// What the page is, and the three ways in. It stands above the example until the visitor takes one.
import { html, type TemplateResult } from "lit";
import { languageShown } from "../scene/code.js";
import { example } from "../scene/example.js";
import type { Scene } from "../scene/scene.js";

const CLOSED_KEY = "dedup-playground:welcome-closed";

export function wasWelcomeClosed(): boolean {
  try {
    return CLOSED_KEY in localStorage;
  } catch {
    return false;
  }
}

export function keepWelcomeClosed(): void {
  try {
    localStorage.setItem(CLOSED_KEY, "");
  } catch {
    // Where storage is denied, it comes back at the next visit.
  }
}

export const isOnExample = (scene: Scene): boolean =>
  scene.data.text === example.data.text && !(languageShown(scene) ?? scene.drafts ?? scene.lesson ?? scene.quiz);

export function welcome(on: Record<"learn" | "check" | "paste" | "close", () => unknown>): TemplateResult {
  const way = (title: string, about: string, take: () => unknown): TemplateResult =>
    html`<div class="way"><button @click=${take}>${title}</button> <span class="note">${about}</span></div>`;
  return html`<section class="welcome" aria-label="Ways to start">
    <p>
      <strong>See which duplicates Spark drops, and why.</strong> <span class="note">Try it: select a row below.</span>
    </p>
    ${way("Learn", "Short lessons and exercises, from scratch", on.learn)}
    ${way("Check a file", "Find duplicates, with no upload", on.check)}
    ${way("Paste code", "See what your PySpark or SQL drops", on.paste)}
    <button class="icon" aria-label="Hide the ways to start" @click=${on.close}>×</button>
  </section>`;
}
