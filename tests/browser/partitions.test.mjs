import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, file, press, rowsOf, textOf, upload, useSite } from "./harness.mjs";

const visit = useSite();

const dayOf = (at) => `dt=${new Date(Date.UTC(2024, 2, 1 + at)).toISOString().slice(0, 10)}`;
const part = (at, job) =>
  file(
    `orders/${dayOf(at)}/part-00000-0000000${job}-ab1a-4d17-b721-c144c422dd9f.c000.csv`,
    "order_id,amount\n" + [1, 2, 3].map((line) => `o-${at}-${line},${line}.50\n`).join(""),
  );

test("Check says what happened to a folder, and a partition or a file opens its rows", async (t) => {
  const page = await visit(t);
  await upload(page, [...Array.from({ length: 60 }, (_, at) => part(at, 1)), part(40, 2)]);
  await page.getByText("61 CSV files").waitFor();
  await press(page, "Check");
  const card = page.locator(".happened");
  assert.equal(await textOf(card.locator(".headline")), "dt=2024-04-10 was written twice.");

  const [partitions, files] = [0, 1].map((at) => card.locator("dp-check-parts").nth(at));
  assert.equal(await partitions.locator("tbody tr").count(), 10);
  assert.equal(await textOf(partitions.locator("tbody tr").first()), "dt=2024-04-10 6 3");
  await press(page, "dt=2024-04-10", partitions);
  const ids = (await rowsOf(page, "dt=2024-04-10")).map((cells) => cells.find((cell) => cell.startsWith("o-")));
  assert.deepEqual(ids, ["o-40-1", "o-40-1", "o-40-2", "o-40-2", "o-40-3", "o-40-3"]);

  await press(page, "Sort by Partition", partitions);
  await press(page, "Last page", partitions);
  assert.equal(await textOf(partitions.locator("tbody tr").last()), "dt=2024-04-29 3 0");
  await files.getByRole("searchbox", { name: "Find a file" }).fill("03-02");
  await press(page, "dt=2024-03-02/part-00000-00000001…", files);
  assert.match(await textOf(card.locator("dp-check-rows > .note")), /\.csv: 3 rows$/);
  await assertAccessible(page);
});
