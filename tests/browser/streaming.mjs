// Reads and drives the Stream view.
import { settled, textOf } from "./harness.mjs";

export const position = (page) => textOf(page.locator(".position"));
export const totals = async (page) => (await page.locator(".totals dd").allInnerTexts()).join(" ");

export async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await page.waitForTimeout(50);
  await settled(page);
}

/** Where a row's mark is in the window. */
export async function centreOf(page, row) {
  const { x, y, width, height } = await page.locator(`.event[data-row="${row}"] .target`).boundingBox();
  return [x + width / 2, y + height / 2];
}
