"""Reads our exports as other programs do."""

import openpyxl
import pyarrow.parquet


def parquet_rows(path):
    file = pyarrow.parquet.ParquetFile(path)
    table = file.read()
    table.validate(full=True)
    codec = file.metadata.row_group(0).column(0).compression
    return {"codec": codec, "types": [str(type) for type in table.schema.types], "rows": table.to_pylist()}


def sheets(path):
    """By name. A cell is its kind, its value and its number format."""

    def described(sheet):
        return {
            "frozen": sheet.freeze_panes,
            "bold": [cell.font.bold for cell in sheet[1]],
            "links": sum(cell.hyperlink is not None for row in sheet for cell in row),
            "widths": [round(sheet.column_dimensions[cell.column_letter].width) for cell in sheet[1]],
            "rows": [[[cell.data_type, cell.value, cell.number_format] for cell in row] for row in sheet],
        }

    return {sheet.title: described(sheet) for sheet in openpyxl.load_workbook(path)}


def spark_differences(spark, source, export, format):
    """What Spark reads differently from two files. It takes JSON in the source's types."""
    expected = spark.read.parquet(source)
    found = spark.read.json(export, expected.schema) if format == "json" else spark.read.parquet(export)
    pairs = zip(expected.dtypes, found.dtypes, strict=True)
    rows = zip(*(frame.orderBy("n").toJSON().collect() for frame in [expected, found]), strict=True)
    return [pair for pair in [*pairs, *rows] if pair[0] != pair[1]]


def write_by_spark(spark, path):
    """With the INT96 times that Spark writes by default."""
    spark.sql(
        """SELECT id AS n, timestamp'2024-03-01 10:00:00.000001' AS at, timestamp_ntz'9999-12-31 23:59:59' AS local,
                  date'2024-03-01' AS day, 1.10 AS price, 123456789012345678901234567890.12 AS wide, 7Y AS tiny,
                  X'ff00' AS bytes, double('NaN') AS nan, float('-inf') AS low, map('a', array(1, null)) AS pairs,
                  if(id = 0, null, named_struct('at', timestamp'2024-03-01 10:00:00', 'tags', array('é'))) AS point
           FROM range(3)"""
    ).coalesce(1).write.parquet(path)
