"""Writes the files that formats.test.mjs and limits.test.mjs read.

Needs pyarrow, pandas, polars, pyspark and Java 17. Every column holds three ascending values and a null in the order
of PATTERN, so every column has the same answers. Spark, Polars and pyarrow are asked to confirm that order.
"""

import os
import shutil
import tempfile
import time
from datetime import date, datetime, timedelta, timezone
from datetime import time as clock
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

HERE = Path(__file__).parent
PATTERN = [1, None, 2, 0, 1, 2, None, 0]
RANKS = [3, 7, 5, 1, 3, 5, 7, 1]

TEXT = ["", "z", "é is more than twelve bytes"]
BYTES = [b"\x00\x00", b"\x00\x01", b"\xff\x00"]
FLOATS = [-1.5, 7.0, float("nan")]
DECIMALS = [Decimal("-0.05"), Decimal("7.00"), Decimal("10.50")]
DATES = [date(1, 1, 2), date(2024, 3, 1), date(9999, 12, 31)]
TIMES = [datetime(1969, 12, 31, 23, 59, 59), datetime(2024, 3, 1, 10), datetime(2200, 1, 1)]
INSTANTS = [at.replace(tzinfo=timezone.utc) for at in TIMES]
FAR = [*INSTANTS[:2], datetime(9999, 12, 31, tzinfo=timezone.utc)]
CLOCKS = [clock(0), clock(9, 30), clock(23, 59, 59)]
SPANS = [timedelta(seconds=-1), timedelta(seconds=9), timedelta(seconds=10)]
LISTS = [[], [None], [1, 2]]
STRUCTS = [{"a": None, "b": "z"}, {"a": 1, "b": "x"}, {"a": 1, "b": "xy"}]
STRUCT = pa.struct([("a", pa.int32()), ("b", pa.string())])


def spread(values):
    return [None if index is None else values[index] for index in PATTERN]


def arrow_columns():
    signed = [(pa.int8(), 7), (pa.int16(), 15), (pa.int32(), 31), (pa.int64(), 63)]
    unsigned = [(pa.uint8(), 8), (pa.uint16(), 16), (pa.uint32(), 32), (pa.uint64(), 64)]
    decimals = [pa.decimal32(5, 2), pa.decimal64(12, 2), pa.decimal128(30, 2), pa.decimal256(50, 2)]
    typed = [
        *[(kind, [-(2**bits), 7, 2**bits - 1]) for kind, bits in signed],
        *[(kind, [0, 7, 2**bits - 1]) for kind, bits in unsigned],
        *[(kind, FLOATS) for kind in [pa.float16(), pa.float32(), pa.float64()]],
        *[(kind, DECIMALS) for kind in decimals],
        *[(kind, TEXT) for kind in [pa.string(), pa.large_string(), pa.string_view()]],
        *[(kind, BYTES) for kind in [pa.binary(), pa.large_binary(), pa.binary_view(), pa.binary(2)]],
        *[(kind, DATES) for kind in [pa.date32(), pa.date64()]],
        *[(pa.timestamp(unit), TIMES) for unit in ["s", "ms", "us", "ns"]],
        *[(pa.timestamp("us", zone), INSTANTS) for zone in ["UTC", "Asia/Kolkata", "-03:00"]],
        *[(kind, CLOCKS) for kind in [pa.time32("s"), pa.time32("ms"), pa.time64("us"), pa.time64("ns")]],
        *[(pa.duration(unit), SPANS) for unit in ["s", "ns"]],
        *[(of(pa.int32()), LISTS) for of in [pa.list_, pa.large_list, pa.list_view, pa.large_list_view]],
        (pa.list_(pa.int32(), 2), [[None, 9], [1, 2], [1, 3]]),
        (pa.list_(pa.list_(pa.string())), [[["a"], ["b"]], [["a", "b"]], [["ab"]]]),
        (STRUCT, STRUCTS),
        (pa.list_(STRUCT), [[member] for member in STRUCTS]),
        (pa.map_(pa.string(), pa.int32()), [[], [("a", 1)], [("a", 1), ("b", 2)]]),
        (pa.dictionary(pa.int8(), pa.string()), TEXT),
        (pa.uuid(), [UUID(int=number).bytes for number in [0, 7, 2**127]]),
        (pa.month_day_nano_interval(), [(0, 0, -1), (0, 1, 0), (1, 0, 0)]),
    ]
    columns = {str(kind): pa.array(spread(values), kind) for kind, values in typed}
    for kind, _ in typed[:8] + typed[13:17]:
        assert pc.rank(columns[str(kind)], tiebreaker="min").to_pylist() == RANKS, kind
    columns["runs"] = pc.run_end_encode(columns["string"])
    members = pa.array([1, 0, 1, 0, 1, 1, 0, 0], pa.int8())
    columns["union"] = pa.UnionArray.from_sparse(members, [columns["int32"], columns["string"]])
    return columns


def write_ipc(name, batches, new=pa.ipc.new_file, **options):
    with new(HERE / name, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write(batch)


def with_pyarrow():
    table = pa.table(arrow_columns())
    write_ipc("pyarrow.arrow", table.to_batches(5))
    write_ipc("pyarrow-lz4.arrow", table.to_batches(), compression="lz4")
    write_ipc("pyarrow-zstd.arrows", table.to_batches(), pa.ipc.new_stream, compression="zstd")

    growing = [([0, None], [TEXT[1]]), ([1, 2, 0, 1, None, 2], [TEXT[1], TEXT[2], TEXT[0]])]
    deltas = [pa.record_batch({"v": pa.DictionaryArray.from_arrays(*part)}) for part in growing]
    write_ipc("pyarrow-deltas.arrow", deltas, emit_dictionary_deltas=True)
    write_ipc("pyarrow-deltas.arrows", deltas, pa.ipc.new_stream, emit_dictionary_deltas=True)
    parts = [pa.array(spread(TEXT)[start : start + 4]).dictionary_encode() for start in [0, 4]]
    write_ipc("pyarrow-replaced.arrows", [pa.record_batch({"v": part}) for part in parts], pa.ipc.new_stream)

    table = table.drop_columns(["runs", "union", "month_day_nano_interval"])
    pq.write_table(table, HERE / "pyarrow-snappy.parquet", write_statistics=False)
    few = table.select(["int64", "string", "timestamp[ns]", "decimal128(30, 2)"])
    for codec in ["zstd", "gzip", "lz4"]:
        pq.write_table(few, HERE / f"pyarrow-{codec}.parquet", 5, compression=codec, data_page_version="2.0")
    pq.write_table(few, HERE / "pyarrow-int96.parquet", use_deprecated_int96_timestamps=True)


def with_pandas():
    frame = pd.DataFrame(
        {
            "id": spread([-1, 7, 10]),
            "nullable": pd.array(spread([-1, 7, 10]), "Int64"),
            "text": spread(["a", "b", "é"]),
            "category": pd.Categorical(spread(TEXT), TEXT[::-1]),
            "zoned": pd.to_datetime(spread(INSTANTS), utc=True).tz_convert("Europe/Paris"),
        }
    )
    frame.to_feather(HERE / "pandas.feather")
    frame.to_parquet(HERE / "pandas.parquet")
    frame.drop(columns="category").to_csv(HERE / "pandas.csv.gz", compression={"method": "gzip", "mtime": 0})
    frame.to_json(HERE / "pandas.jsonl", orient="records", lines=True, date_format="iso")


def with_polars():
    values = {"text": TEXT, "float": FLOATS, "decimal": DECIMALS, "date": DATES, "at": FAR, "clock": CLOCKS}
    values |= {"span": SPANS, "bytes": BYTES, "list": [[], [1], [1, 2]], "struct": STRUCTS}
    frame = pl.DataFrame({name: spread(column) for name, column in values.items()})
    frame = frame.with_columns(category=pl.col("text").cast(pl.Categorical), enum=pl.col("text").cast(pl.Enum(TEXT)))
    for column in frame:
        assert column.arg_sort(nulls_last=True).to_list()[:6:2] == [3, 0, 2], column.name
    frame.write_ipc(HERE / "polars.arrow")
    frame.write_ipc_stream(HERE / "polars-lz4.arrows", compression="lz4")
    frame.write_parquet(HERE / "polars.parquet")


def with_spark():
    os.environ["TZ"] = "UTC"
    time.tzset()
    spark = SparkSession.builder.master("local[1]").config("spark.sql.shuffle.partitions", 1).getOrCreate()
    columns = {
        "id long": [-1, 7, 10],
        "text string": [' "a" \\', "b,c", "é"],
        "amount decimal(20,2)": DECIMALS,
        "at timestamp": FAR,
        "day date": DATES[1:2] + [date(2024, 3, 2)] + DATES[2:],
        "local timestamp_ntz": TIMES,
        "float double": FLOATS,
        "list array<int>": LISTS,
        "struct struct<a:int,b:string>": STRUCTS,
        "times array<timestamp>": [[at] for at in FAR],
    }
    frame = spark.createDataFrame(list(zip(*map(spread, columns.values()))), ",".join(columns)).coalesce(1)
    numbered = frame.withColumn("row", F.monotonically_increasing_id())
    ranks = [F.rank().over(Window.orderBy(F.asc_nulls_last(name))) for name in frame.columns]
    for row, *found in numbered.select("row", *ranks).collect():
        assert set(found) == {RANKS[row]}
    flat = frame.select(frame.columns[:6])
    for name, writer in {
        "spark.parquet": frame.write.format("parquet"),
        "spark-lz4.parquet": flat.write.format("parquet").option("compression", "lz4"),
        "spark.csv": flat.write.format("csv").options(header=True, ignoreLeadingWhiteSpace=False, quoteAll=True),
        "spark.json.gz": flat.write.format("json").option("compression", "gzip"),
    }.items():
        with tempfile.TemporaryDirectory() as folder:
            writer.mode("overwrite").save(folder)
            shutil.copy(next(Path(folder).glob("part-*")), HERE / name)


def past_the_limits():
    """Small files that expand past a limit."""
    rows = pa.table({"v": pa.nulls(10_000_001, pa.bool_())})
    pq.write_table(rows, HERE / "too-many-rows.parquet", 10_000_001, compression="zstd", max_rows_per_page=10_000_001)
    write_ipc("too-many-rows.arrow", rows.to_batches(), compression="zstd")
    zeros = pa.repeat(0, 9_000_000)
    wide = pa.table({f"c{index}": zeros for index in range(15)})
    pq.write_table(wide, HERE / "too-many-bytes.parquet", 9_000_000, compression="zstd", max_rows_per_page=9_000_000)
    write_ipc("too-many-bytes.arrow", wide.to_batches(), compression="zstd")


def spelled_out():
    """A dictionary of one long word, which 200,000 rows repeat."""
    words = pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int32()), 200_000), ["x" * 30_000])
    table = pa.table({"id": range(200_000), "word": words})
    packing = {"compression": "zstd", "use_dictionary": ["word"], "column_encoding": {"id": "DELTA_BINARY_PACKED"}}
    pq.write_table(table, HERE / "spelled-out.parquet", store_schema=False, **packing)


if __name__ == "__main__":
    for make in [with_pyarrow, with_pandas, with_polars, past_the_limits, spelled_out, with_spark]:
        make()
