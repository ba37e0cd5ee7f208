// Works the page and the element as a person would, and times each step.
import { statSync } from "node:fs";
import { drop } from "../browser/disk.mjs";
import { button, choose, press, settled } from "../browser/harness.mjs";
import { jobFile, tourFiles } from "./files.mjs";
import { CODE, computed, latest, SEARCH } from "./in-page/jobs.mjs";
import { stopwatch } from "./in-page/timing.mjs";
import { call } from "./stage.mjs";

const FORMATS = ["CSV", "Parquet", "JSON Lines", "JSON", "Arrow", "Excel"];

/** Runs in the page. Notes when the next input comes, when the tally first says `all`, and when the last change is. */
function watchStep(view, all) {
  globalThis.step?.observer.disconnect();
  const root = view.getRootNode();
  const step = (globalThis.step = {});
  for (const type of ["click", "input", "drop"])
    addEventListener(type, ({ timeStamp }) => (step.started ??= timeStamp), { capture: true, once: true });
  step.observer = new MutationObserver(() => {
    step.finished = performance.now() - step.started;
    if (root.querySelector(".tally")?.textContent.includes(all)) step.tallied ??= step.finished;
  });
  step.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

/** Milliseconds from the input that `act` gives, by the page's clock, so that Playwright's own steps don't count. */
async function step(page, act, all) {
  await page.locator(".view").evaluate(watchStep, all);
  await act();
  await settled(page);
  const [error] = await page.getByRole("alert").allInnerTexts();
  if (error) throw new Error(error);
  return page.evaluate(() => ({ ...globalThis.step, observer: undefined }));
}

const timeOf = async (page, act) => (await step(page, act)).finished;
const views = (page) => page.getByRole("navigation", { name: "Views" });

/** Runs in the page. The median wait from a scroll or a seek until the view's text changes. */
async function medianRedraw(control) {
  const view = control.closest(".view");
  const waits = [];
  for (const share of [0.3, 0.8, 0.1, 0.6, 0.9, 0.2, 0.5]) {
    await new Promise((resolve) => setTimeout(resolve, 300));
    const watched = view.querySelector(control.type === "range" ? "dp-state" : ".grid");
    const before = watched.textContent;
    const changed = Promise.withResolvers();
    const observer = new MutationObserver(() => watched.textContent !== before && changed.resolve());
    observer.observe(watched, { subtree: true, childList: true, characterData: true });
    const started = performance.now();
    if (control.type === "range") control.value = share * control.max;
    else control.scrollTop = share * control.scrollHeight;
    control.dispatchEvent(new Event(control.type === "range" ? "input" : "scroll"));
    await changed.promise;
    waits.push(performance.now() - started);
    observer.disconnect();
  }
  return waits.sort((a, b) => a - b)[3];
}

/** Drops a file on the page, and goes to every view. */
export async function everyView(page, file, rows) {
  const seen = () => page.evaluate(() => globalThis.seen);
  await settled(page);
  await page.evaluate(() => (globalThis.seen.longestTask = 0));
  const { tallied, finished } = await step(page, () => drop(page, file), rows.toLocaleString("en"));
  const times = { "Drop to Compare": tallied, "Drop to each key's counts": finished };
  times["Peak memory ÷ file"] = (await seen()).memory / statSync(file).size;
  times["Group or ungroup"] = await timeOf(page, () => page.getByLabel("Group by key").click());
  times["Scroll"] = await page.locator(".view .grid").evaluate(medianRedraw);
  times["Search"] = await timeOf(page, () => page.getByLabel("Find a value").fill(SEARCH));
  for (const view of ["Audit", "Stream"]) times[view] = await timeOf(page, () => button(views(page), view).click());
  times["Seek a batch"] = await page.getByRole("slider", { name: "Batch", exact: true }).evaluate(medianRedraw);
  await press(page, "Compare");
  for (const view of ["Check", "Export"]) times[view] = await timeOf(page, () => button(views(page), view).click());
  times["Peak memory ÷ file, after every view"] = (await seen()).memory / statSync(file).size;
  times["Longest page task"] = (await seen()).longestTask;
  return times;
}

/** With the latest row of each key on show: saves those rows, and checks a job's output against them. */
async function saveAndCompare(page, formats, output) {
  const { times, time } = stopwatch();
  await press(page, "Export", views(page));
  for (const format of formats) {
    await choose(page, "File format", format);
    const saving = () => Promise.all([page.waitForEvent("download"), button(page, `Download ${format}`).click()]);
    const [download] = await time(`Download ${format}`, saving);
    await download.cancel();
  }
  await press(page, "Check");
  await press(page, "Output");
  times["Compare an output"] = await timeOf(page, () => drop(page, output, button(page, "Choose the output file")));
  await page.getByText("The output is right").waitFor();
  await press(page, "Compare");
  return times;
}

export async function throughPage(visit, { rows, isBrief }) {
  const { events, output, folder } = tourFiles(rows);
  const viewTimes = await visit({ path: "" }, (page) => everyView(page, events, rows));
  return visit({ path: "" }, async (page) => {
    await settled(page);
    await drop(page, events);
    const dropping = (path) => timeOf(page, () => drop(page, path));
    await drop(page, jobFile("latest.json", latest));
    const times = { ...viewTimes, ...(await saveAndCompare(page, isBrief ? ["CSV"] : FORMATS, output)) };
    times["Computed key"] = await dropping(jobFile("computed.json", computed));
    for (const [name, { file, code }] of Object.entries(CODE)) times[name] = await dropping(jobFile(file, code));
    if (!isBrief) times["Drop a folder"] = await dropping(folder);
    return times;
  });
}

/** Most lines run from a new element to its drawn result, so they include opening the file. */
export function throughElement(visit, { rows, isBrief }) {
  const { events, output, parts } = tourFiles(rows);
  return visit({ files: [events, ...parts] }, async (page) => {
    const { times, time } = stopwatch();
    const show = (name, settings) => time(name, () => call(page, "element.showFiles", settings));
    await show("Recipe", { recipe: latest });
    await show("Folder", { recipe: latest, isFolder: true });
    await show("Computed key", { recipe: computed });
    for (const [name, { code }] of Object.entries(CODE)) if (!isBrief || name === "SQL") await show(name, { code });
    if (isBrief) return times;
    await call(page, "element.showFiles", { recipe: latest, controls: "all" });
    return { ...times, ...(await saveAndCompare(page, ["CSV"], output)) };
  });
}
