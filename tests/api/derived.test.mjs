// Computed columns and filled gaps, as they reach the other calls. crate/tests/conditions.rs has their models.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { tableFromIPC } from "@uwdata/flechette";
import { open } from "dedup-playground";
import { csv, parquet } from "./typed-files.mjs";

const text = async (result, rows) => (await result.export({ format: "csv", rows })).text();
const fill = { strategy: "fillGaps", keys: ["id"], orderBy: [{ column: "v", direction: "desc" }] };

describe("fillGaps", () => {
  const people = csv("id,v,mail,phone", "a,1,old@x.example,555", "a,3,,", "b,1,,", "a,2,new@x.example,");

  test("exports hold the filled cells, and the input stays as it was", async () => {
    const result = await (await open(people)).run(fill);
    assert.equal(await text(result), "id,v,mail,phone\na,3,new@x.example,555\nb,1,,\n");
    assert.equal(await text(result, "input"), String(people));
    assert.deepEqual((await result.explain(1)).filled, [
      { column: "mail", row: 3 },
      { column: "phone", row: 0 },
    ]);
  });

  test("a filled cell keeps its type in Arrow, even from another file", async () => {
    const part = (ids, v, score) => parquet({ id: ["string", ids], v: ["int", v], score: ["double", score] });
    const table = await open([part(["a", "b"], [2, 1], [null, 0.5]), part(["a", "b"], [1, 2], [1.5, null])]);
    const file = await (await table.run(fill)).export({ format: "arrow" });
    assert.deepEqual([...tableFromIPC(new Uint8Array(await file.arrayBuffer())).getChild("score")], [1.5, 0.5]);
  });

  test("an ordering in doubt is asked about even if only a filled cell depends on it", async () => {
    const rows = (mail) => csv("id,v,mail", "a,12/12/2024,", "a,01/02/2024,x", `a,02/01/2024,${mail}`);
    await assert.rejects((await open(rows("y"))).run(fill), { code: "ambiguous-values" });
    assert.equal(await text(await (await open(rows("x"))).run(fill)), "id,v,mail\na,12/12/2024,x\n");
  });
});

describe("a derived table", () => {
  const orders = csv("mail,shop,n", "Kim@x.example,a,1", " kim@x.example,a,none?", "lee@x.example,a,2");
  const computed = { who: "lower(trim(mail))" };

  test("audits and recipes can name its columns, and exports leave them out", async () => {
    const table = await (await open(orders)).derive({ computed });
    assert.equal((await table.audit({ by: ["shop"], keys: ["who"] }))[0].replays, 1);
    const result = await table.run({ strategy: "dropDuplicates", keys: ["who"] });
    assert.deepEqual(result.recipe.computed, computed);
    assert.equal(await text(result), "mail,shop,n\nKim@x.example,a,1\nlee@x.example,a,2\n");
  });

  test("a recipe's own columns take the place of the table's", async () => {
    const table = await (await open(orders)).derive({ computed });
    const result = await table.run({ strategy: "dropDuplicates", computed: { who: "shop" }, keys: ["who"] });
    assert.deepEqual([...(await result.keptRows())], [0]);
  });

  test("where excuses a failure, and drops no row", async () => {
    const [table, computed] = [await open(orders), { count: "cast(n AS int)" }];
    await assert.rejects(table.derive({ computed }), ({ position }) => position.setting === "computed.count");
    assert.equal((await table.derive({ computed, where: "n <> 'none?'" })).rowCount, 3);
  });
});

test("an anti-join's list of ids gains no filtered row", async () => {
  const table = await open(csv("id,op", "a,u", "b,skip", "c,d", "d,u"));
  const recipe = { strategy: "antiJoin", keys: ["id"], where: "op <> 'skip'", deleteWhen: "op = 'd'" };
  const result = await table.run(recipe, { processed: await open(csv("id", "d")) });
  assert.deepEqual([...(await result.keptRows())], [0]);
  assert.equal(await text(result, "ids"), "id\nd\na\nc\n");
});
