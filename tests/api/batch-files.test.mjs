// The zip of a stream's batches. tests/spark/stream.test.mjs runs the job in it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateRawSync } from "node:zlib";
import { open } from "dedup-playground";

/** The entries of a small zip, by their local headers. `time` is the packed date and clock, which orders as they do. */
function entries(zip) {
  const found = [];
  for (let at = 0; zip.readUInt32LE(at) === 0x04034b50;) {
    const nameEnd = at + 30 + zip.readUInt16LE(at + 26);
    const start = nameEnd + zip.readUInt16LE(at + 28);
    const end = start + zip.readUInt32LE(at + 18);
    const text = inflateRawSync(zip.subarray(start, end)).toString();
    found.push({ name: zip.toString("utf8", at + 30, nameEnd), time: zip.readUInt32LE(at + 10), text });
    at = end;
  }
  return found;
}

const LINES = ["id;sent;meta", 'c;2024-03-01 10:01:30;"{""a"":1}"', "b;2024-03-01 10:00:20;", "a;2024-03-01 10:00:10;"];
const recipe = { strategy: "dropDuplicates", keys: ["id"] };

test("each micro-batch is a file with its rows as they arrive, named and dated in order", async () => {
  const table = await open(Buffer.from(LINES.join("\n")));
  const stream = { batches: { arrivalTime: "sent", every: "1 minute" } };
  const result = await table.run({ ...recipe, stream, where: "id <> 'b'" });
  const blob = await result.export({ format: "batchFiles" });
  assert.equal(blob.type, "application/zip");
  const [job, ...files] = entries(Buffer.from(await blob.arrayBuffer()));
  assert.equal(job.name, "job.py");
  assert.deepEqual(
    files.map(({ name, text }) => [name, text]),
    [
      ["input/batch-0001.csv", "id,sent,meta\na,2024-03-01 10:00:10,\nb,2024-03-01 10:00:20,\n"],
      ["input/batch-0002.csv", 'id,sent,meta\nc,2024-03-01 10:01:30,"{""a"":1}"\n'],
    ],
  );
  assert.ok(files[0].time < files[1].time);
});

test("a batch job has no batch files", async () => {
  const result = await (await open(Buffer.from(LINES.join("\n")))).run(recipe);
  await assert.rejects(result.export({ format: "batchFiles" }), { code: "invalid-argument" });
});
