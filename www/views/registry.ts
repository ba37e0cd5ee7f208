import { html, type TemplateResult } from "lit";
import type { ViewName } from "../scene/scene.js";
import type { Store } from "../scene/store.js";
// Comes with the frame, and so do the parts that all views share: each level of imports costs a round trip.
import "./compare.js";

interface View {
  name: ViewName;
  title: string;
  /** Defines its element. A view is drawn only once the store has something shown. */
  load(): Promise<unknown>;
  render(store: Store): TemplateResult;
}

export const views: View[] = [
  {
    name: "compare",
    title: "Compare",
    load: () => Promise.resolve(),
    render: (store) => html`<dp-compare .store=${store}></dp-compare>`,
  },
  {
    name: "stream",
    title: "Stream",
    load: () => import("./stream.js"),
    render: (store) => html`<dp-stream .store=${store}></dp-stream>`,
  },
  {
    name: "audit",
    title: "Audit",
    load: () => import("./audit.js"),
    render: (store) => html`<dp-audit .store=${store}></dp-audit>`,
  },
  {
    name: "check",
    title: "Check",
    load: () => import("./check.js"),
    render: (store) => html`<dp-check .store=${store}></dp-check>`,
  },
  {
    name: "export",
    title: "Export",
    load: () => import("./export.js"),
    render: (store) => html`<dp-export .store=${store}></dp-export>`,
  },
];
