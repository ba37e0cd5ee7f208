// The lesson on sinks tells of a crash that the simulator can't run. Spark runs it, with the lesson's own code.
import assert from "node:assert/strict";
import { test } from "node:test";
import { lessons, stepsOf } from "../api/lesson-claims.mjs";
import { freshPath, inbox, runJob, startServer } from "./harness.mjs";

const server = startServer();
const [streamed, appending, replacing] = stepsOf(lessons.find(({ id }) => id === "idempotent-sink"));
const linesOf = ({ scene }) => scene.data.text.trim().split("\n").slice(1);

/** Runs the step's `write`, crashes once after it has written batch 1, and restarts. */
const crashingJob = ({ text }) => `
import sys
from pyspark.sql import SparkSession

source, out, checkpoint = sys.argv[1:]
${/```python\n([^]*?)```/.exec(text)[1]}

def write_and_crash(df, batch_id):
    write(df, batch_id)
    assert batch_id != 1, "the power failed"

def run(sink):
    reader = SparkSession.builder.getOrCreate().readStream.option("maxFilesPerTrigger", 1)
    payments = reader.csv(source, "batch STRING, payment_id STRING, amount STRING").dropDuplicates(["payment_id"])
    writer = payments.writeStream.foreachBatch(sink).option("checkpointLocation", checkpoint)
    writer.trigger(availableNow=True).start().awaitTermination()

try:
    run(write_and_crash)
    sys.exit("The job did not crash.")
except Exception as error:
    assert "the power failed" in str(error), error
run(write)
`;

async function paidAfterCrash(step) {
  const [source, out] = [inbox(), freshPath()];
  for (const lines of Map.groupBy(linesOf(streamed), (line) => line.split(",")[0]).values())
    source.deliver(lines.join("\n"));
  await runJob(server, crashingJob(step), source.path, out, freshPath());
  return (await server("rows", { path: out })).map((row) => row.payment_id).sort();
}

test("after a crash between write and commit, the lesson's append repeats a batch and its overwrite doesn't", async () => {
  const pictured = linesOf(appending).map((line) => line.split(",")[2]);
  assert.deepEqual(await paidAfterCrash(appending), pictured.toSorted());
  assert.deepEqual(await paidAfterCrash(replacing), [...new Set(pictured)]);
});
