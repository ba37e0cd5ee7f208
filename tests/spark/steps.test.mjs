// The steps around a strategy, where Spark's JSON parser or its optimiser could change the answer.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { freshPath, numbered, play, saved, startServer } from "./harness.mjs";
import { assertSameBatchJob, assertSameStreamJob, LANGUAGES } from "./outcome.mjs";

const server = startServer();
const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;

async function check(lines, recipe, { processed, languages = LANGUAGES } = {}) {
  const files = { input: saved(numbered(lines)), processed: processed && saved(processed) };
  const [played, outputs] = [await play({ ...files, options: { header: true, footerLines: 0 }, recipe }), []];
  for (const language of languages) outputs.push(await assertSameBatchJob(server, played, files, language));
  return { kept: [...(await played.result.keptRows())], outputs };
}

describe("a JSON file's objects and arrays in expressions", () => {
  const rows = [
    '"tags":["a","b"],"before":null,"was":{"v":1,"w":2},"after":{"w":2, "v":1}',
    '"tags":["a", "b"],"before":null,"was":{"v":1,"w":3},"after":{"v":1,"w":2}',
    '"tags":["b"],"before":null,"was":null,"after":{"v":2,"w":2}',
  ];
  for (const [key, kept] of [
    ["concat_ws('|', tags)", [0, 2]],
    ["after", [0, 2]],
    ["was = after", [0, 1, 2]],
    ["coalesce(was, after).w", [0, 1]],
    ["coalesce(after.v, before.v)", [0, 2]],
  ]) {
    test(key, async () => {
      const files = { input: saved(rows.map((row, n) => `{"n":${n},${row}}\n`).join(""), ".json") };
      const recipe = { strategy: "window", computed: { k: key }, keys: ["k"], orderBy: [{ column: "n" }] };
      const played = await play({ ...files, recipe });
      assert.deepEqual([...(await played.result.keptRows())], kept);
      for (const language of LANGUAGES) await assertSameBatchJob(server, played, files, language);
    });
  }
});

describe("a path into JSON text", () => {
  for (const [what, path, documents, kept] of [
    [
      "numbers as written",
      "id",
      ['{"id":1.10}', '{"id":1.1}', '{"id":"1.1"}', '{"id":1e2}', '{"id":100.0}'],
      [0, 1, 3, 4],
    ],
    ["other letter case", "id", ['{"id":1}', '{"ID":1}', '{"Id":2}', '{"id":2}'], [0, 1, 3]],
    ["malformed text", "id", ['{"id":1}', '{"id":2,', "oops", '[{"id":3}]', '{"id":4} and more'], [0, 1, 4]],
    ["single quotes and raw tabs", "id", ['{"id":1}', "{'id':2}", '{"id":"a\tb"}', "{}"], [0, 1]],
    ["a repeated member", "id", ['{"id":1,"id":2}', '{"id":2}', '{"id":1}'], [0, 2]],
    ["NaN beside it", "id", ['{"id":1,"x":NaN}', '{"id":2,"x":NaN}', '{"id":1}'], [0, 1]],
    ["JSON inside a string", "a.id", ['{"a":"{\\"id\\":1.10}"}', '{"a":{"id":1.10}}', '{"a":{"id":1.1}}'], [0, 2]],
    ["a dot in a name", "`a.b`.c d", ['{"a.b":{"c d":1}}', '{"a.b":{"c d":2}}', '{"a":{"b":{"c d":1}}}'], [0, 1, 2]],
    ["a star for a name", "*", ['{"*":1,"b":1}', '{"*":1,"b":2}', '{"*":2,"b":2}'], [0, 2]],
  ]) {
    test(`with ${what}`, async () => {
      const recipe = { strategy: "window", keys: [`value.${path}`], orderBy: [{ column: "n" }] };
      assert.deepEqual((await check(["value", ...documents.map(quoted)], recipe)).kept, kept);
    });
  }
});

describe("a dropped row fails no later cast", () => {
  const lines = ["v,w", "1,a", "x,b", "3,c", "3,d", ",e"];
  const numeric = { computed: { k: "cast(v AS int)" }, where: "try_cast(v AS int) IS NOT NULL", keys: ["k"] };
  const window = { strategy: "window", orderBy: [{ column: "w" }], ...numeric };

  test("in deleteWhen", () => check(lines, { ...window, deleteWhen: "k > 2" }));
  test("in the test for null keys", () => check(lines, { ...window, nullKeys: "keep" }));
  test("after an anti-join", () =>
    check(lines, { strategy: "antiJoin", keys: ["w"], deleteWhen: "cast(v AS int) = 1" }, { processed: "w\nb\n" }));
  test("in an ordering", () =>
    check(lines, { strategy: "window", keys: ["w"], where: "w <> 'b'", orderBy: [{ column: "v" }] }));
});

test("filling takes each field from the best row that has it, and deleteWhen sees the filled row", async () => {
  const lines = ["id,v,a.b,state", "1,,x,", "1,9,y,", "1,10,,", "2,1,z,gone", "2,2,,", ",1,p,", ",2,,"];
  const orderBy = [{ column: "v", direction: "desc" }];
  const recipe = { strategy: "fillGaps", keys: ["id"], orderBy, nullKeys: "keep", deleteWhen: "state = 'gone'" };
  for (const rows of (await check(lines, recipe)).outputs) {
    assert.deepEqual(rows.map((row) => Object.values(row).join()).sort(), [",1,p,,5", ",2,,,6", "1,10,y,,2"]);
  }
});

test("text in an expression stays text", async () => {
  const texts = ["it's", 'say "hi"', "${env:HOME}", "{{ x }}", "a;\nb -- c", "back\\"];
  const literal = (text) => `'${text.replaceAll("\\", "\\\\").replaceAll("'", "\\'")}'`;
  const recipe = { strategy: "dropDuplicates", keys: ["v"], where: `v IN (${texts.map(literal)}) -- a comment; '` };
  assert.deepEqual((await check(["v", ...texts.map(quoted), "other"], recipe)).kept, [0, 1, 2, 3, 4, 5]);
});

test("a name that Spark would expand stays a name", async () => {
  const recipe = { strategy: "dropDuplicates", computed: { k: "lower(`${env:HOME}`)" }, keys: ["k"] };
  assert.deepEqual((await check(["${env:HOME}", "a", "A", "b"], recipe, { languages: ["pyspark"] })).kept, [0, 2]);
});

test("a SQL snippet passes on a column whose name it can't hold", async () => {
  const [input, output] = [saved(numbered(["id,buyer's name", "1,a", "1,b"])), freshPath()];
  const { result } = await play({ input, recipe: { strategy: "window", keys: ["id"], orderBy: [{ column: "n" }] } });
  const code = await result.code("sql", { form: "snippet" });
  await server("snippet", { code, language: "sql", frames: { df: input }, output });
  assert.deepEqual(await server("rows", { path: output }), [{ id: "1", "buyer's name": "a", n: "0" }]);
});

describe("in a stream", () => {
  const events = [
    [0, "a", "00:00", "d"],
    [0, "z", "59:00", "skip"],
    [0, "", "58:00", "c"],
    [1, "b", "00:01", "c"],
    [2, "a", "00:02", "c"],
    [2, "c", "00:03", "c"],
    [2, "", "00:00", "c"],
    [2, "", "00:00", "d"],
  ];
  const line = ([batch, id, clock, op]) => [batch, id, quoted(`{"at":"2024-03-25 10:${clock}"}`), op].join();
  const lines = ["batch,id,value,op", ...events.map(line)];
  const [header, ...rows] = numbered(lines).trimEnd().split("\n");
  const batches = [0, 1, 2].map((batch) => [header, ...rows.filter((row) => row.startsWith(batch))].join("\n"));
  const stream = { batches: { column: "batch" }, eventTime: "value.at", delay: "1 minute", idleBatches: false };
  const steps = { keys: ["id"], where: "op <> 'skip'", nullKeys: "keep", deleteWhen: "op = 'd'", stream };

  for (const strategy of [
    { strategy: "dropDuplicatesWithinWatermark" },
    { strategy: "antiJoin", retention: "1 minute" },
  ]) {
    test(`${strategy.strategy} takes no time from filtered or keyless rows, and remembers a deleted key`, async () => {
      const played = await play({ input: saved(numbered(lines)), recipe: { ...steps, ...strategy } });
      assert.deepEqual([...(await played.result.keptRows())], [2, 3, 5, 6]);
      await assertSameStreamJob(server, played, { batches });
    });
  }

  for (const [rows, computed] of [["text"], ["typed", { size: "length(op)" }]]) {
    test(`keyed state on ${rows} rows takes the event time in its key`, async () => {
      const keys = ["id", "value.at"];
      const recipe = { strategy: "mapGroupsWithState", timeout: "1 minute", computed, keys, stream };
      await assertSameStreamJob(server, await play({ input: saved(numbered(lines)), recipe }), { batches });
    });
  }
});
