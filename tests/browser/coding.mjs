// A job, its data, and the ways to work the code editor.
import { file, rowsOf, settled, upload } from "./harness.mjs";

export const ORDERS = `order_id,version,status
A-17,9,paid
A-18,1,new
A-19,1,new
A-19,1,new
A-17,10,sent
A-21,1,test
A-18,2,paid
A-22,1,
`;

export const JOB = `from pyspark.sql import Window, functions as F

df = spark.read.csv("orders.csv", header=True)
df = df.filter(F.col("status") != "test")

w = Window.partitionBy("order_id").orderBy(
    F.desc("version"))
out = (df.withColumn("n", F.row_number().over(w))
         .filter("n = 1")
         .drop("n"))
out.show()
`;

export const INLINE = `people = spark.createDataFrame([(1, "Ann"), (1, "Ann"), (2, "Bo")], ["id", "name"])

people.distinct().show()
`;

export const editor = (page) => page.getByRole("textbox", { name: /^(PySpark|SQL) code$/ });
export const line = (page, number) => page.locator(".cm-line").nth(number - 1);

export async function codeOf(page) {
  const lines = (all) => all.map((line) => (line.querySelector(".cm-placeholder") ? "" : line.textContent));
  return (await page.locator(".cm-line").evaluateAll(lines)).join("\n");
}

export const openJob = (page, code = JOB) => upload(page, [file("job.py", code), file("orders.csv", ORDERS)]);

/** Through the clipboard, into whatever has the focus. */
export async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
  await settled(page);
}

export async function retype(page, text) {
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(text);
  await settled(page);
}

/** The numbers of the rows in view whose first verdict is "kept", in the file's order. */
export async function keptRows(page, verdicts = 1) {
  const kept = (await rowsOf(page)).filter((row) => /^(kept|leaked)/.test(row.at(-verdicts)));
  return kept.map(([number]) => Number(number)).sort((a, b) => a - b);
}
