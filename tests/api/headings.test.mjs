// Jobs that are shown together are told apart by their words, whichever setting they differ in.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

const { detailOf } = (await runnerImport(fileURLToPath(new URL("../../www/scene/words.ts", import.meta.url)))).module;

const stream = { batches: { rows: 3 }, eventTime: "at", delay: "10 minutes" };
const window = { strategy: "window", keys: ["id"], orderBy: [{ column: "at" }] };
const state = { strategy: "mapGroupsWithState", keys: ["id"], timeout: "5 minutes", stream };
const antiJoin = { strategy: "antiJoin", keys: ["id"], stream };

for (const [recipe, change, words] of [
  [window, { keys: [] }, "by all columns"],
  [window, { match: { trim: true } }, "spaces trimmed"],
  [window, { match: { ignoreCase: true } }, "case ignored"],
  [window, { businessKey: ["order"] }, "mistakes counted by order"],
  [window, { computed: { id: "lower(email)" } }, "id = lower(email)"],
  [window, { readAs: { at: { type: "time" } } }, "at as time"],
  [window, { where: "id > 1" }, "where id > 1"],
  [window, { deleteWhen: "gone" }, "deletes when gone"],
  [window, { nullKeys: "keep" }, "null keys pass"],
  [window, { orderBy: [{ column: "at", direction: "desc" }] }, "order by at desc"],
  [window, { orderBy: [{ column: "at", type: "text", nulls: "last" }] }, "order by at as text asc nulls last"],
  [window, { orderBy: [{ completeness: [], direction: "desc" }] }, "order by filled cells of all columns desc"],
  [state, { keep: "latest" }, "keep latest"],
  [state, { timeout: "1 hour" }, "keep first · timeout 1 hour"],
  [antiJoin, { retention: "1 day" }, "retention 1 day"],
  [antiJoin, { nullSafe: true }, "null matches null"],
  [antiJoin, { processedKeys: ["seen"] }, "ids in seen"],
  [antiJoin, { dedupeNew: true }, "one row per new key"],
  [antiJoin, { stream: { ...stream, delay: "1 hour" } }, "delay 1 hour"],
  [antiJoin, { stream: { ...stream, eventTime: "sent" } }, "time from sent"],
  [antiJoin, { stream: { ...stream, idleBatches: false } }, "busy"],
  [antiJoin, { stream: { ...stream, batches: { column: "load" } } }, "batches by load"],
]) {
  test(`a heading says "${words}"`, () => {
    const jobs = [{ recipe }, { recipe: { ...recipe, ...change } }];
    assert.equal(detailOf(jobs[1], jobs), words);
    assert.notEqual(detailOf(jobs[0], jobs), words);
  });
}
