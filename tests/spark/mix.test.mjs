// SPARK_SEEDS=FROM-TO runs other seeds, or more of them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";
import { cellsOf, play, startServer } from "./harness.mjs";
import { mixedJob } from "./mix.mjs";
import { assertSameBatchJob, assertSameStreamJob, LANGUAGES } from "./outcome.mjs";

const server = startServer();
const [first, last] = (process.env.SPARK_SEEDS ?? "0-14").split("-").map(Number);

/** The cells that are text in every format. */
const texts = (rows) =>
  rows.map(({ n, id, region, op, note }) => JSON.stringify([Number(n), id, region, op, note])).sort();

for (let seed = first; seed <= last; seed++) {
  const { name, recipe, files } = mixedJob(seed, server);
  test(`mixed job ${seed}: ${name}`, async () => {
    const given = await files();
    const played = await play({ ...given, recipe });
    if (recipe.stream) return assertSameStreamJob(server, played, given);
    for (const language of LANGUAGES) {
      const rows = await assertSameBatchJob(server, played, given, language);
      if (recipe.strategy !== "fillGaps" || !rows.length) continue;
      const exported = await open(await played.result.export({ format: "arrow" }));
      assert.deepEqual(texts(rows), texts(await cellsOf(exported)));
    }
  });
}
