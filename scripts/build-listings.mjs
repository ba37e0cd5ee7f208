// Writes the Spark code of each built-in lesson's steps, so that showing it needs no more than the lean engine.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runnerImport } from "vite";
import { root } from "./toolchain.mjs";

const inLessons = (name) => join(root, "dist/lessons", name);
const read = (name) => JSON.parse(readFileSync(inLessons(name), "utf8"));
const fromSource = async (path) => (await runnerImport(join(root, "www", path))).module;

export async function buildListings() {
  const { open } = await import(pathToFileURL(join(root, "dist/engine.js")));
  const [{ sceneAt }, { activeRecipes }, { readsProcessed }, { listingsOf }] = await Promise.all(
    ["scene/lesson.ts", "scene/scene.ts", "scene/strategies.ts", "lessons/listings.ts"].map(fromSource),
  );

  async function tableOf({ name, text, read, changes = [] }) {
    return (await open(new File([text], name), read)).edit(changes);
  }

  async function listingsIn(scene) {
    if (scene.code) return [];
    const table = await tableOf(scene.data);
    const listings = activeRecipes(scene).map(async (recipe) => {
      const processed = readsProcessed(recipe) ? await tableOf(scene.processed) : undefined;
      return listingsOf(await table.run(recipe, { processed }));
    });
    return Promise.all(listings);
  }

  for (const { id, level } of read("index.json").flatMap(({ lessons }) => lessons)) {
    if (level) continue;
    const lesson = read(`${id}.json`);
    const steps = await Promise.all(lesson.steps.map((_, at) => listingsIn(sceneAt(lesson, at))));
    writeFileSync(inLessons(`${id}.code.json`), JSON.stringify(steps));
  }
}
