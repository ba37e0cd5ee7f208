"""Runs an answer to an exercise as it is written, and catches the frame that it shows or writes."""

from unittest import mock

from pyspark.sql.streaming import DataStreamWriter

import folders


def output(spark, code, language, tables, batches=None):
    """`tables` are CSV files by name. With `batches`, the one table is a stream of the files in that folder."""
    spark.conf.set("spark.sql.ansi.enabled", "true")
    spark.conf.set("spark.sql.session.timeZone", "UTC")
    for name, path in tables.items():
        frame = spark.read.csv(path, header=True, inferSchema=True)
        frame_class = type(frame)
        if batches:
            frame = spark.readStream.option("maxFilesPerTrigger", 1).csv(batches, frame.schema, header=True)
        frame.createOrReplaceTempView(name)
    if language == "sql":
        return folders.as_text(spark.sql(code))

    shown, start = [], DataStreamWriter.start

    def write_to_memory(writer):
        start(writer.format("memory").queryName("emitted").trigger(availableNow=True)).awaitTermination()
        shown.append(spark.table("emitted"))

    with mock.patch.object(frame_class, "show", lambda frame: shown.append(frame)):
        with mock.patch.object(DataStreamWriter, "start", write_to_memory):
            exec(code, {"spark": spark})
    return folders.as_text(shown[-1])
