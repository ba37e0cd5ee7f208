"""Folders for the tests to read, and what code that reads them gives."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet


def write_parquet(path, columns):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pa.table(columns), path)


def write_partitioned(spark, path, format, rows, schema, by, options):
    """Appends as a job does."""
    spark.createDataFrame(rows, schema).write.save(path, format, "append", by, **options)


def shown(spark, source):
    return as_text(eval(source, {"spark": spark}))


def as_text(df):
    """The names and the rows of a frame, with each cell as text."""
    cells = df.select([df[place].cast("string") for place in range(len(df.columns))])
    return {"columns": df.columns, "rows": [list(row) for row in cells.collect()]}
