// The engine's own tests have the rules (crate/tests/output). These need files that declare their types.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";

const BY_ID = { strategy: "dropDuplicates", keys: ["id"] };

async function asParquet(rows) {
  const table = await open(new Blob([`id,code\n${rows}`]), { header: true, footerLines: 0 });
  return open(await (await table.run(BY_ID)).export({ format: "parquet" }));
}

test("text that Parquet declares on both sides keeps its spelling and its nulls", async () => {
  const input = "a,NA\nb,007\nc,1.10\nd,\ne,x\n";
  const result = await (await asParquet(input)).run(BY_ID);
  assert.equal((await result.compareOutput(await asParquet(input))).matches, true);
  const damaged = await result.compareOutput(await asParquet("a,\nb,7\nc,1.1\nd,nan\ne,x\n"));
  assert.equal(damaged.foreignRows, 4);
});
