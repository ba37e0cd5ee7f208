// Finds text that can't be read whole.
import assert from "node:assert/strict";

/** Runs in the page. */
function faultsIn(frame) {
  // Rows, figures and code scroll sideways by design, and the header's pictures hide their words.
  const exempt = "[role=grid], pre, .cm-editor, .editor, table.figures, option, textarea, svg, header .segments span";
  // On a phone these are swiped, so their cards and buttons are what must hold the text.
  const strips = ".tallies, .answers, .toolbar > :first-child, .shown-rows > .row";
  const ruler = document.createElement("canvas").getContext("2d");
  const isCut = (text) => {
    const range = new Range();
    range.selectNode(text);
    const { left, right } = range.getBoundingClientRect();
    for (let box = text.parentElement; box; box = box.parentElement) {
      if (box.matches(strips)) break;
      const edges = box.getBoundingClientRect();
      const isFrame = box.matches(".card, .sidebar, button") || getComputedStyle(box).overflowX !== "visible";
      if (isFrame && (left < edges.left - 1 || right > edges.right + 1)) return true;
      if (box.matches("dialog")) break;
    }
    return false;
  };
  const isMenuCut = (menu) => {
    const { font, appearance, fontSize } = getComputedStyle(menu);
    ruler.font = font;
    const lines = Math.max(1, Math.floor((menu.clientHeight - 8) / (1.15 * parseFloat(fontSize))));
    const room = menu.clientWidth - (appearance === "none" ? 0 : 24);
    return ruler.measureText(menu.selectedOptions[0]?.text ?? "").width > lines * room + 1;
  };
  const shown = [...frame.querySelectorAll("*")].filter((element) => element.checkVisibility());
  const texts = shown
    .filter((element) => !element.closest(exempt))
    .flatMap((element) => [...element.childNodes].filter((node) => node instanceof Text && node.data.trim()));

  const covers = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const drawn = [...frame.querySelectorAll(".figure-svg :is(text, .mark)")].map((it) => [
    it,
    it.getBoundingClientRect(),
  ]);
  const overprints = drawn.filter(
    ([it, box]) => it.matches("text") && drawn.some(([other, its]) => other !== it && covers(box, its)),
  );
  return [
    ...texts.filter(isCut).map(({ data }) => `cut: ${data.trim()}`),
    ...shown.filter((it) => it.matches("select") && isMenuCut(it)).map(({ value }) => `cut menu: ${value}`),
    ...overprints.map(([{ textContent }]) => `overprints: ${textContent}`),
  ];
}

/** No text is cut off at its side or printed over, and the page doesn't scroll sideways. */
export async function assertReadable(page, where) {
  const faults = await page.locator(".frame").first().evaluate(faultsIn);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  if (width > page.viewportSize().width) faults.push(`the page is ${width} wide`);
  assert.deepEqual(faults, [], `${where}: ${faults.join("; ")}`);
}
