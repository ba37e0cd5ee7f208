import { property } from "lit/decorators.js";
import { Part } from "../../parts/part.js";
import type { Writer } from "./writer.js";

/** A piece of the writer's panel, which is drawn again when the page or the draft changes. */
export abstract class WriterPart extends Part {
  @property({ attribute: false }) writer!: Writer;
  protected override events = ["change", "step", "writer"];
}
