// The regions that a view marks `data-figure`, traced into plain SVG. Slide programs read neither style sheets nor
// HTML inside SVG, so boxes become rectangles, lines become text, and styles become attributes.
import { DedupError } from "../engine/error.js";

const MARGIN = 12;
const LEFT_OUT = "[data-control], dp-why, input, select";
const PAINTS = ["fill", "stroke"];
const PRESENTATION = [
  ...["fill-rule", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin", "paint-order", "opacity"],
  ...["display", "text-anchor", "dominant-baseline", "visibility"],
];
const FONT = ["letter-spacing", "font-family", "font-size", "font-weight", "font-style"];

type Attributes = Record<string, string | number>;

export function figureOf(frame: Element): Blob {
  const regions = [...frame.querySelectorAll("[data-figure]")].filter((region) => contentBox(region).height > 0);
  if (regions.length === 0) throw new DedupError("unavailable", "This view has no figure.");
  const svg = shape("svg");
  let [width, height] = [0, MARGIN];
  for (const region of regions) {
    const box = contentBox(region);
    const placed = shape("g", { transform: `translate(${MARGIN - box.x} ${height - box.y})` });
    svg.appendChild(placed).append(...[...region.childNodes].flatMap(trace));
    width = Math.max(width, Math.ceil(box.width) + 2 * MARGIN);
    height += Math.ceil(box.height) + MARGIN;
  }
  const paper = getComputedStyle(frame.querySelector(".card") ?? frame).backgroundColor;
  svg.prepend(shape("rect", { width, height, ...paint("fill", paper) }));
  set(svg, { width, height, viewBox: `0 0 ${width} ${height}` });
  // XML has no way to write most control characters.
  const xml = new XMLSerializer().serializeToString(svg).replace(/(?![\t\n\r])[\p{Cc}\ufffe\uffff]/gu, "\ufffd");
  return new Blob([xml], { type: "image/svg+xml" });
}

function contentBox(region: Element): DOMRect {
  const boxes = [...region.children]
    .filter((child) => !child.matches(LEFT_OUT))
    .flatMap((child) => [...child.getClientRects()]);
  const [x, y] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  return new DOMRect(
    x,
    y,
    Math.max(...boxes.map(({ right }) => right)) - x,
    Math.max(...boxes.map(({ bottom }) => bottom)) - y,
  );
}

function trace(node: Node): Element[] {
  if (node instanceof Text) return traceText(node);
  if (!(node instanceof Element) || node.matches(LEFT_OUT)) return [];
  const style = getComputedStyle(node);
  if (style.display === "none" || style.clipPath !== "none") return [];
  const { x, y, width, height } = node.getBoundingClientRect();
  if (node instanceof SVGSVGElement) return [set(withStyles(node), { x, y, width, height })];
  const inside = [...node.childNodes].toSorted((a, b) => layerOf(a) - layerOf(b)).flatMap(trace);
  const overflows = node.scrollWidth > node.clientWidth || node.scrollHeight > node.clientHeight;
  if (style.overflowX === "visible" || !overflows) return [...traceBox(node, style), ...inside];
  // A nested svg clips what it holds.
  const clip = shape("svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` });
  clip.append(...inside);
  return [...traceBox(node, style), clip];
}

/** What sticks is painted over what scrolls under it. */
const layerOf = (node: Node): number => Number(node instanceof Element && getComputedStyle(node).position === "sticky");

function traceBox(element: Element, style: CSSStyleDeclaration): Element[] {
  const { x, y, width, height, right, bottom } = element.getBoundingClientRect();
  const sides = {
    top: [x, y, right, y],
    right: [right, y, right, bottom],
    bottom: [x, bottom, right, bottom],
    left: [x, y, x, bottom],
  };
  const borders = Object.entries(sides).filter(([side]) => style.getPropertyValue(`border-${side}-width`) !== "0px");
  const stroke = (side: string): Attributes => {
    const border = (part: string): string => style.getPropertyValue(`border-${side}-${part}`);
    const dashes = border("style") === "solid" ? "none" : "2 2";
    return { ...paint("stroke", border("color")), "stroke-width": border("width"), "stroke-dasharray": dashes };
  };
  const box = {
    x,
    y,
    width,
    height,
    rx: parseFloat(style.borderTopLeftRadius),
    ...paint("fill", style.backgroundColor),
  };
  if (borders.length === 4) return [shape("rect", { ...box, ...stroke("top") })];
  const lines = borders.map(([side, ends]) => shape("path", { d: `M${ends.join(" ")}`, ...stroke(side) }));
  return style.backgroundColor === "rgba(0, 0, 0, 0)" ? lines : [shape("rect", box), ...lines];
}

/** One `text` for each line, as the browser broke them. */
function traceText(node: Text): Element[] {
  const style = getComputedStyle(node.parentElement as Element);
  const keepsSpaces = style.whiteSpace.startsWith("pre");
  const lines: { box: DOMRect; text: string }[] = [];
  const range = new Range();
  for (const { 0: word, index } of node.data.matchAll(keepsSpaces ? /.+/g : /[^\s-]+-*\s*|-+\s*/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const [box, last] = [range.getClientRects()[0], lines.at(-1)];
    if (last && last.box.y === box?.y) last.text += word;
    else if (box) lines.push({ box, text: word });
  }
  const look = { ...copied(style, FONT), ...paint("fill", style.color) };
  return lines.map(({ box, text }) => {
    const spaced = keepsSpaces ? text.replaceAll(" ", "\u00a0") : text.replace(/\s+/g, " ");
    const line = shape("text", { x: box.x, y: box.y + box.height * 0.8, ...look });
    line.textContent = style.textTransform === "uppercase" ? spaced.toUpperCase() : spaced;
    return line;
  });
}

function withStyles(original: Element): Element {
  const style = getComputedStyle(original);
  const copy = original.cloneNode() as Element;
  for (const name of ["class", "style", "tabindex"]) copy.removeAttribute(name);
  set(copy, copied(style, [...PRESENTATION, ...FONT]));
  for (const name of PAINTS)
    set(copy, paint(name, style.getPropertyValue(name), Number(style.getPropertyValue(`${name}-opacity`))));
  for (const child of original.childNodes)
    if (child instanceof Element) copy.append(withStyles(child));
    else if (child instanceof Text) copy.append(child.data);
  return copy;
}

const copied = (style: CSSStyleDeclaration, names: string[]): Attributes =>
  Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));

/** Browsers give mixed colours as `color(srgb …)`, and the others as `rgb(…)`. SVG 1.1 knows only opaque `rgb`. */
function paint(name: string, colour: string, opacity = 1): Attributes {
  if (!/^(rgb|color\(srgb)/.test(colour)) return { [name]: colour };
  const [red = 0, green = 0, blue = 0, alpha = 1] = (colour.match(/[\d.]+(e-\d+)?/g) ?? []).map(Number);
  const channels = [red, green, blue].map((channel) => Math.round(colour.startsWith("rgb") ? channel : channel * 255));
  return { [name]: `rgb(${channels.join()})`, [`${name}-opacity`]: alpha * opacity };
}

function shape(name: string, attributes: Attributes = {}): Element {
  return set(document.createElementNS("http://www.w3.org/2000/svg", name), attributes);
}

function set(element: Element, attributes: Attributes): Element {
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, typeof value === "number" ? String(Number(value.toFixed(2))) : value);
  return element;
}
