// Living in someone else's page: its dark mode and its hotkeys.
const THEME_ATTRIBUTES = ["data-theme", "data-md-color-scheme", "data-bs-theme"];
const SCHEMES: Record<string, string> = {
  light: "light",
  default: "light",
  dark: "dark",
  slate: "dark",
  auto: "light dark",
  system: "light dark",
};

/** A value for `color-scheme`. It is empty, and so inherited, if neither `theme` nor the page names one. */
export function colourScheme(theme?: string): string {
  const named = [document.body, document.documentElement].flatMap((element) => [
    ...THEME_ATTRIBUTES.map((name) => element.getAttribute(name)),
    element.classList.contains("dark") ? "dark" : null,
  ]);
  const own = theme === "auto" ? undefined : theme;
  return [own, ...named].map((name) => SCHEMES[name ?? ""]).find(Boolean) ?? "";
}

export function onThemeChange(listener: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(listener);
  for (const element of [document.body, document.documentElement])
    observer.observe(element, { attributeFilter: [...THEME_ATTRIBUTES, "class"] });
  signal.addEventListener("abort", () => observer.disconnect());
}

/** A page can't see that a field inside a shadow root has the focus, so it would take typing for hotkeys. */
export function keepKeys(root: ShadowRoot, signal: AbortSignal): void {
  const keep = (event: Event): void => {
    const { key, ctrlKey, metaKey, defaultPrevented } = event as KeyboardEvent;
    const inField = (event.composedPath()[0] as Element).matches("input, textarea, select, [contenteditable]");
    const isForHost = key === "Escape" || key === "Tab" || ((ctrlKey || metaKey) && !inField && !defaultPrevented);
    if (!isForHost) event.stopPropagation();
  };
  for (const type of ["keydown", "keypress", "keyup"]) root.addEventListener(type, keep, { signal });
}
