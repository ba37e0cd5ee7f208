"""Stands in for Spark's Kafka source, with its columns and its batching: a backlog is one batch, unless limited."""

import contextlib
import os
import tempfile
from unittest import mock

import pyarrow as pa
import pyarrow.parquet
from pyspark.sql.streaming import DataStreamReader

SCHEMA = "key binary, value binary, topic string, partition int, offset long, timestamp timestamp, timestampType int"
TYPES = [pa.binary(), pa.binary(), pa.string(), pa.int32(), pa.int64(), pa.timestamp("ms", "UTC"), pa.int32()]
ARROW_SCHEMA = pa.schema(zip((column.split()[0] for column in SCHEMA.split(", ")), TYPES))


@contextlib.contextmanager
def standing_in(spark, records):
    """Gives a list that fills with the options of each subscription."""
    subscriptions, load = [], DataStreamReader.load

    def subscribe(reader, format, **options):
        assert format == "kafka"
        subscriptions.append(options)
        size, folder = options.get("maxOffsetsPerTrigger", len(records)), tempfile.mkdtemp(dir=".")
        defaults = {"topic": options["subscribe"], "partition": 0, "timestamp": 0, "timestampType": 0}
        rows = [{**defaults, "offset": offset, **record} for offset, record in enumerate(records)]
        for start in range(0, len(rows), size):
            path = f"{folder}/{start}"
            pyarrow.parquet.write_table(pa.Table.from_pylist(rows[start : start + size], ARROW_SCHEMA), path)
            os.utime(path, (start + 1, start + 1))
        return load(reader, os.path.abspath(folder), "parquet", SCHEMA, maxFilesPerTrigger=1)

    with mock.patch.object(DataStreamReader, "load", subscribe):
        yield subscriptions
