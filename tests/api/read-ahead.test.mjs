// What the client reads ahead for a worker in Node, against plain slices of the file.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Ranges } from "../../www/engine/ranges.ts";

const MIB = 1 << 20;
const whole = Buffer.from(Uint32Array.from({ length: 5 * MIB }, (_, index) => index).buffer);

function countedFile() {
  const file = {
    bytesRead: 0,
    async read(start, length) {
      if (file.isGone) throw new Error("gone");
      file.bytesRead += length;
      return whole.subarray(start, start + length);
    },
  };
  return file;
}

async function request(ranges, file, start, length) {
  const [bytes, outcome] = [Buffer.alloc(length), new Int32Array(new SharedArrayBuffer(4))];
  await ranges.answer(file, { start, bytes, outcome });
  return outcome[0] === 1 ? bytes : null;
}

test("a range has the file's bytes, wherever it lies among those that were announced", async () => {
  const [ranges, file] = [new Ranges(), countedFile()];
  ranges.announce(file, 5, 2 * MIB);
  ranges.announce(file, 2 * MIB + 9, 19 * MIB);
  for (const start of [0, 5, MIB + 4, MIB + 5, 2 * MIB - 1, 18 * MIB, 18 * MIB + 9])
    for (const length of [0, 1, 10, MIB + 1])
      assert.ok(whole.subarray(start, start + length).equals(await request(ranges, file, start, length)));
});

test("what was announced is read once, and serves no other file", async () => {
  const [ranges, file, other] = [new Ranges(), countedFile(), countedFile()];
  ranges.announce(file, 7, 7 + 5 * MIB);
  await request(ranges, file, 7, 100);
  await request(ranges, file, 107, 5 * MIB - 100);
  await request(ranges, other, 7, 100);
  assert.deepEqual([file.bytesRead, other.bytesRead], [5 * MIB, 100]);
});

test("a file that is gone or too short fails the request", async () => {
  const [ranges, file] = [new Ranges(), countedFile()];
  assert.equal(await request(ranges, undefined, 0, 10), null);
  assert.equal(await request(ranges, file, whole.length - 5, 10), null);
  file.isGone = true;
  ranges.announce(file, 0, MIB);
  assert.equal(await request(ranges, file, 0, 10), null);
});
