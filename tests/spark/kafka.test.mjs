// The Kafka job, unchanged, on the stand-in for a topic in topics.py.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameBatches, freshPath, play, saved, startServer } from "./harness.mjs";

const server = startServer();
const byId = { strategy: "dropDuplicates", keys: ["id"], stream: { batches: { rows: 100 } } };
const watermarked = { batches: { rows: 2 }, eventTime: "at", delay: "10 seconds", idleBatches: false };

async function consume(result, records, form = "job") {
  const [path, output] = [saved(await result.code("pyspark", { source: "kafka", form }), ".py"), freshPath()];
  const ran = await server("kafka_job", { path, args: ["broker:9092/orders", output], records });
  return { ...ran, output, rows: () => server("rows", { path: output }) };
}
const messages = (values) => values.map((value) => ({ value }));
const rejected = async (output) =>
  (await server("rows", { path: `${output}/_rejected` })).map(({ offset }) => offset).sort((a, b) => a - b);
const valuesOf = (rows, name) => rows.map((row) => row[name]).sort();

test("a Kafka backlog comes in the playground's batches, and ids 1.10 and 1.1 stay apart", async () => {
  const events = [
    ["1.10", "00:00"],
    ["1.1", "00:20"],
    ["1.10", "01:00"],
    ['"c"', "01:00"],
    ['"d"', "02:00"],
    ['"late"', "00:05"],
    ["1.1", "02:00"],
  ].map(([id, clock], n) => `{"id":${id},"at":"2024-03-25 10:${clock}","n":${n}}`);
  const recipe = { strategy: "dropDuplicatesWithinWatermark", keys: ["id"], stream: watermarked };
  const { result } = await play({ input: saved(events.join("\n")), recipe });
  assert.equal(result.summary.late, 1);
  const { output, subscriptions } = await consume(result, messages(events));
  await assertSameBatches(server, result, output);
  assert.deepEqual(subscriptions.at(-1), {
    "kafka.bootstrap.servers": "broker:9092",
    subscribe: "orders",
    startingOffsets: "earliest",
    "kafka.isolation.level": "read_committed",
    maxOffsetsPerTrigger: 2,
  });
});

test("a Kafka member may be in another letter case, and a message that can't be read is stored and reported", async () => {
  const recipe = { ...byId, stream: { ...watermarked, batches: { rows: 100 } } };
  const input = saved("Id,at\n" + "a,25/03/2024 10:00\n".repeat(20) + "b,n/a\n");
  const { result } = await play({ input, recipe });
  const at = "25/03/2024 10:00";
  const good = [
    { id: "a", AT: at },
    { ID: "b", at: "n/a" },
    { id: "x", Id: "c" },
    { iD: "a", at },
  ];
  const bad = ['{"id":"d",', "[1]", "", null, '{"other":1}', '{"id":"e","at":"soon"}'];
  const { printed, output, rows } = await consume(
    result,
    messages([...bad, ...good.map((row) => JSON.stringify(row))]),
  );
  assert.deepEqual(valuesOf(await rows(), "Id"), ["a", "b", "c"]);
  assert.deepEqual(await rejected(output), [...bad.keys()]);
  assert.match(printed, /can't be read: 6, stored in .*_rejected/);
});

test("a Kafka message of another type than the table's is set aside", async () => {
  const input = freshPath(".parquet");
  await server("write_typed", { path: input, names: ["big", "point"], count: 6 });
  const { result } = await play({ input, recipe: { ...byId, keys: ["point.x"] } });
  const values = ['{"big":"x"}', '{"point":{"x":"y"}}', '{"n":2,"point":{"x":1}}', '{"n":3,"big":7,"point":{"x":2}}'];
  const { output, rows } = await consume(result, messages(values));
  assert.deepEqual(valuesOf(await rows(), "n"), [2, 3]);
  assert.deepEqual(await rejected(output), [0, 1]);
});

test("a Kafka message with a number that the filter can't read is set aside", async () => {
  const { result } = await play({ input: saved("id,amount\na,7\nb,n/a\n"), recipe: { ...byId, where: "amount > 5" } });
  const values = ['{"id":"a","amount":"many"}', '{"id":"b","amount":"n/a"}', '{"id":"c","amount":7.5}'];
  const { output, rows } = await consume(result, messages(values));
  assert.deepEqual(valuesOf(await rows(), "id"), ["c"]);
  assert.deepEqual(await rejected(output), [0]);
});

const RECORDS = [
  [0, 5, '{"order":{"id":1.10}}'],
  [1, 5, '{"order":{"id":1.1}}'],
  [0, 5, '{"order":{"id":1.10}}'],
  [0, 6, '{"order":{"id":1.1}}'],
  [1, 6, null],
].map(([partition, offset, value], n) => ({ partition, offset, value, key: `k${n}`, timestamp: 1.7e12 + n * 1000 }));
const kcat = RECORDS.map(({ value, timestamp, ...rest }) => ({
  topic: "orders",
  ...rest,
  ts: timestamp,
  broker: 1,
  payload: value,
}));
const dump = saved(kcat.map((line) => JSON.stringify(line)).join("\n"));

for (const keys of [["partition", "offset"], ["payload.order.id"]]) {
  test(`in a Kafka dump's job, ${keys.join(" and ")} mean what they do in the dump`, async () => {
    const stream = { ...watermarked, eventTime: "ts", batches: { rows: 6 } };
    const { result } = await play({ input: dump, recipe: { strategy: "dropDuplicatesWithinWatermark", keys, stream } });
    const garbled = { partition: 1, offset: 6, value: "{oops", key: "k5", timestamp: 1.7e12 };
    const { output, rows } = await consume(result, [...RECORDS, garbled]);
    const cells = ({ topic, partition, offset, key, ts, payload }) => [
      key,
      topic,
      +partition,
      +offset,
      +new Date(ts),
      payload,
    ];
    const written = (await rows()).map((row) => cells({ ...row, ts: `${row.ts.slice(0, 19)}Z` }));
    assert.deepEqual(
      written.sort(),
      [...(await result.keptRows())].map((row) => cells(kcat[row])),
    );
    if (keys.length === 1) assert.deepEqual(await rejected(output), [6]);
  });
}

test("a Kafka job refuses a dump's column that Spark doesn't get", async () => {
  const { result } = await play({ input: dump, recipe: { ...byId, keys: ["broker"] } });
  await assert.rejects(result.code("pyspark", { source: "kafka" }), /nothing for the column .broker./);
});
