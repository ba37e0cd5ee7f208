// Ctrl+Z and Ctrl+Shift+Z.
import type { Store } from "../scene/store.js";

const targetOf = (event: Event): HTMLInputElement => event.composedPath()[0] as HTMLInputElement;

export const isTyping = (event: Event): boolean =>
  targetOf(event).matches("textarea, [contenteditable], [contenteditable] *, input:not([type=checkbox], [type=range])");

/**
 * A field with `data-applies` changes the Scene on Enter or when it is left. The browser's own undo would bring back
 * an earlier text and leave the Scene as it is. So there, undo takes back what is half typed, or else the last change.
 */
export function listenForUndo(root: ShadowRoot, keys: HTMLElement, store: () => Store): void {
  let halfTyped: { field: HTMLInputElement; was: string } | undefined;
  const applies = (event: Event): boolean => targetOf(event).matches("[data-applies]");
  const travel = (event: Event, isRedo: boolean): void => {
    event.preventDefault();
    if (isRedo) return store().redo();
    if (halfTyped) halfTyped.field.value = halfTyped.was;
    else store().undo();
    halfTyped = undefined;
  };
  keys.addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (isUndo && (applies(event) || !isTyping(event))) travel(event, event.shiftKey);
  });
  root.addEventListener("beforeinput", (event) => {
    if (!applies(event)) return;
    const [field, { inputType }] = [targetOf(event), event as InputEvent];
    // From the browser's menu, or a shake of the phone.
    if (inputType?.startsWith("history")) travel(event, inputType === "historyRedo");
    else halfTyped ??= { field, was: field.value };
  });
  for (const type of ["change", "focusout"]) root.addEventListener(type, () => (halfTyped = undefined));
}
