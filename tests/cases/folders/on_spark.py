"""Records what Spark reads from folders: `python on_spark.py`, with pyspark 4.3.

layouts.jsonl has folders of one-line JSON files, by their paths. Each zip is a folder that Spark wrote.
"""

import json
import shutil
import tempfile
from pathlib import Path

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from recording import HERE, save

NULL = "__HIVE_DEFAULT_PARTITION__"
LAYOUTS = [
    "a _b .c d._COPYING_ _x=1 _metadata _common_metadata _temporary/0/a _SUCCESS sub/a",
    "_k=1/a _k=2/a .k=3/a",
    "k=1/a b",
    "k=1/a sub/b",
    "k=1/sub/a k=2/b",
    "x/k=1/a _SUCCESS",
    "x/k=1/a b",
    "x/k=1/a y/k=2/a",
    "k=1/j=a/a k=1/j=b/a k=2/j=a/a",
    "k=1/a k=2/j=1/a",
    "k=1/j=1/a j=2/k=1/a",
    "k=1/x/j=2/a _SUCCESS",
    "k=1/k=2/a",
    "k=a=b/a",
    "a%20b=1/a",
    "k=1/_temporary/0/a k=1/b",
    "k=1/a k=2/_SUCCESS",
    "ID=7/a",
    "_SUCCESS",
]
VALUES = [
    "007|7", "+5|-0", "1|3000000000", "1|99999999999999999999", "1.5|2", "1.5|3000000000", "1.5|99999999999999999999",
    "1e3", "1E3|5", "1e3|3000000000", "1.0", "1.", "1.5e1", "1e-3", "1d|2f", "NaN", "nan", "inf", " 1", "%31", "1%2E5",
    "1,000", "true", "null", NULL, f"{NULL}|1", f"{NULL}|x", "007|x", "2024-03-01", "2024-3-1", "2024-02-30", "2024-03",
    "2024-03-01x", "20240301", "2024%2D03%2D01", "2024-03-01|5", "2024-03-01|x", "2024-03-01 10%3A00%3A00",
    "2024-03-01 10%3A00%3A00.5", "2024-03-01 10%3A00%3A00.123", "2024-03-01T10%3A00%3A00", "2024-03-01 10%3A00",
    "2024-03-01 10%3A00%3A00|2024-03-02", "10%3A00%3A00", "25%3A00%3A00", "a%2Fb|a+b|100%|%zz|é|%4|%E9",
]  # fmt: skip

spark = SparkSession.builder.master("local[2]").config("spark.sql.session.timeZone", "UTC").getOrCreate()
spark.sparkContext.setLogLevel("OFF")
work = Path(tempfile.mkdtemp())


def described(frame):
    cells = frame.select([frame[f"`{name}`"].cast("string") for name in frame.columns])
    return {"columns": frame.dtypes, "rows": sorted(map(list, cells.collect()), key=str)}


def layout(paths):
    """Each file holds its place in the list. Markers are empty."""
    shutil.rmtree(work / "t", ignore_errors=True)
    for place, path in enumerate(paths):
        (work / "t" / path).parent.mkdir(parents=True, exist_ok=True)
        (work / "t" / path).write_text("" if path.endswith("_SUCCESS") else f'{{"id":"{place}"}}')
    try:
        return {"paths": paths, **described(spark.read.json(str(work / "t")))}
    except Exception as error:
        return {"paths": paths, "error": error.getCondition() if isinstance(error, PySparkException) else "other"}


folders = [paths.split(" ") for paths in LAYOUTS] + [[f"k={it}/a" for it in values.split("|")] for values in VALUES]
(HERE / "layouts.jsonl").write_text("".join(json.dumps(layout(it), ensure_ascii=False) + "\n" for it in folders))

people = spark.createDataFrame(
    [("ann", "Oslo", "a/b"), ("bob", "Rome", None), ("# cy", "Lima", "a/b"), ("Total", "Rome", "é:x")],
    "name string, city string, shop string",
)
people.repartition(2, "name").write.partitionBy("shop").csv(str(work / "bare-csv"), compression="gzip")
save(work / "bare-csv", described(spark.read.csv(str(work / "bare-csv"))))

people.where("city = 'Oslo'").repartition(3).write.csv(str(work / "empty-parts"), header=True)
people.limit(0).write.csv(str(work / "empty-parts"), header=True, mode="append")
save(work / "empty-parts", described(spark.read.csv(str(work / "empty-parts"), header=True)))

# Three batches, of which the log compacts two, and a file that no batch committed.
spark.conf.set("spark.sql.streaming.fileSink.log.compactInterval", 2)
for batch in range(3):
    spark.createDataFrame([(batch, "x y")], "id long, k string").coalesce(1).write.json(str(work / "in"), mode="append")
stream = spark.readStream.schema("id long, k string").option("maxFilesPerTrigger", 1).json(str(work / "in"))
writer = stream.writeStream.partitionBy("k").option("checkpointLocation", str(work / "state")).trigger(availableNow=True)
writer.start(str(work / "stream")).awaitTermination()
part = next((work / "stream").glob("k=*/part-*"))
shutil.copy(part, part.with_name("part-00000-of-a-failed-batch.parquet"))
save(work / "stream", described(spark.read.parquet(str(work / "stream"))))
