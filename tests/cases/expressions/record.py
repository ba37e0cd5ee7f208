#!/usr/bin/env python3
"""Records what Spark makes of each expression on standard input, over the rows of table.json.

    python record.py < expressions.sql > spark.jsonl      # needs pyspark

A line has the type and each row's value as a string, or `false` where that row fails. It has neither if Spark rejects
the expression. crate/tests/expressions_on_spark.rs compares the engine with it.
"""
import json
import logging
import sys
from pathlib import Path

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.ansi.enabled", "true")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.sql.legacy.timeParserPolicy", "CORRECTED")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("OFF")
logging.disable()
# The JVM's own session, which spares a round of PySpark's conversions for each query.
session = spark._jsparkSession
table = json.loads((Path(__file__).parent / "table.json").read_text())
rows = list(zip(*table["text"].values()))


def make_view(name, rows):
    """Of literal rows, which Spark evaluates as it plans, without a job."""
    cell = lambda text: "CAST(NULL AS STRING)" if text is None else f"CAST(X'{text.encode().hex()}' AS STRING)"
    values = ", ".join(f"({', '.join(map(cell, row))})" for row in rows)
    typed = ", ".join(f"{sql} AS {name}" for name, sql in table["typed"].items())
    frame = session.sql(f"SELECT *, {typed} FROM VALUES {values} AS t({', '.join(table['text'])})")
    session.createDataFrame(frame.collectAsList(), frame.schema()).createOrReplaceTempView(name)


def values(view, sql):
    try:
        return [row.get(0) for row in session.sql(f"SELECT {sql} FROM {view}").collectAsList().toArray()]
    except Exception:
        return None


def record(sql):
    try:
        data_type = session.sql(f"SELECT ({sql}) FROM all_rows").schema().head().dataType().catalogString()
    except Exception:
        return {"sql": sql}
    shown = f"hex({sql})" if data_type == "binary" else f"CAST(({sql}) AS STRING)"
    found = values("all_rows", shown) or [(values(f"row_{n}", shown) or [False])[0] for n in range(len(rows))]
    return {"sql": sql, "type": data_type, "values": found}


make_view("all_rows", rows)
for n, row in enumerate(rows):
    make_view(f"row_{n}", [row])
for line in sys.stdin:
    if line.strip() and not line.startswith("--"):
        print(json.dumps(record(line.strip()), ensure_ascii=False, separators=(",", ":")), flush=True)
