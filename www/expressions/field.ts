// The text field for an expression: CodeMirror, with completion and a mark where an error lies.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionStatus,
  currentCompletions,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { history, historyKeymap, insertNewline, standardKeymap } from "@codemirror/commands";
import { Compartment } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  keymap,
  MatchDecorator,
  placeholder,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { tokenOf, TOKENS } from "../scene/tokens.js";

interface Settings {
  text: string;
  example: string;
  /** For the text box itself. */
  attributes: Record<string, string>;
  complete: CompletionSource;
  change(text: string): void;
  /** Whether the list of completions is open, or about to be. */
  completing(isOpen: boolean): void;
  submit(): void;
}

const tokens = new MatchDecorator({
  regexp: TOKENS,
  decoration: (match) => Decoration.mark({ class: `token-${tokenOf(match).kind}` }),
});

const colours = ViewPlugin.define(
  (view) => ({
    marks: tokens.createDeco(view),
    update({ view }: ViewUpdate): void {
      this.marks = tokens.createDeco(view);
    },
  }),
  { decorations: ({ marks }) => marks },
);

export class ExpressionField {
  readonly #fault = new Compartment();
  readonly #view: EditorView;

  constructor(parent: Element, settings: Settings) {
    this.#view = new EditorView({
      parent,
      doc: settings.text,
      selection: { anchor: settings.text.replaceAll("\r\n", "\n").length },
      extensions: [
        history(),
        closeBrackets(),
        autocompletion({ override: [settings.complete], icons: false }),
        keymap.of([
          { key: "Tab", run: acceptCompletion },
          { key: "Enter", run: () => (settings.submit(), true), shift: insertNewline },
          ...closeBracketsKeymap,
          ...standardKeymap,
          ...historyKeymap,
        ]),
        colours,
        placeholder(settings.example),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of(settings.attributes),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) settings.change(state.doc.toString());
          settings.completing(completionStatus(state) === "pending" || currentCompletions(state).length > 0);
        }),
        this.#fault.of([]),
      ],
    });
  }

  replace(text: string): void {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      selection: { anchor: text.length },
    });
    this.focus();
  }

  /** Says whether the text is at fault, and underlines that part. An error at the very end marks the last character. */
  showFault(isInvalid: boolean, span?: [number, number]): void {
    const { length } = this.#view.state.doc;
    const from = Math.min(span?.[0] ?? 0, length - 1);
    const to = Math.min(Math.max(span?.[1] ?? 0, from + 1), length);
    const marks = span && length > 0 ? [Decoration.mark({ class: "fault" }).range(from, to)] : [];
    const fault = [
      EditorView.decorations.of(Decoration.set(marks)),
      EditorView.contentAttributes.of({ "aria-invalid": String(isInvalid) }),
    ];
    this.#view.dispatch({ effects: this.#fault.reconfigure(fault) });
  }

  focus(): void {
    this.#view.focus();
  }

  destroy(): void {
    this.#view.destroy();
  }
}
