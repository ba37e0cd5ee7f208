import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "dedup-playground";

test("an audit gives every group once and in order, however many replies they take", async () => {
  for (const count of [8000, 8001]) {
    const names = Array.from({ length: count }, (_, row) => `shop "${(row * 7919) % count}"`);
    const lines = names.map((name) => `${JSON.stringify({ shop: name, id: "a" })}\n`);
    const table = await open(new Blob([...lines, lines[0]]));
    const groups = await table.audit({ by: ["shop"], keys: ["id"] });
    assert.deepEqual(
      groups.map(({ group, deliveries, replays }) => [...group, deliveries, replays]),
      names.toSorted().map((name) => (name === names[0] ? [name, 2, 1] : [name, 1, 0])),
    );
    await table.close();
  }
});

test("typed amounts add up exactly when later ones have more decimals", async () => {
  const text = await open(new Blob(['{"id":1,"v":2.5}\n{"id":1,"v":-0.125}\n{"id":2,"v":null}\n{"id":3,"v":10.0}\n']));
  const result = await text.run({ strategy: "dropDuplicates", keys: [] });
  const typed = await open(await result.export({ format: "parquet" }));
  assert.equal(typed.column("v").type, "float");
  const { total } = await typed.auditReport({ keys: ["id"], amount: "v" });
  assert.deepEqual(total.amount, { before: "12.375", after: "12.500", replayed: "-0.125" });
});
