"""Parquet files for the recorded recipes and the seeded mix."""

import json
from datetime import datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet

DOCUMENT = pa.struct([("user", pa.struct([("id", pa.int64())])), ("tag", pa.string())])

# By name: a type, and how a JSON value becomes one of it.
TYPES = {
    "integer": (pa.int64(), int),
    "string": (pa.string(), str),
    "double": (pa.float64(), float),
    "decimal": (pa.decimal128(10, 2), lambda number: Decimal(str(number))),
    "instant": (pa.timestamp("us", "UTC"), lambda text: datetime.fromisoformat(text[:-1])),
    "millis": (pa.timestamp("ms", "UTC"), lambda text: datetime.fromisoformat(text[:-1])),
    "local": (pa.timestamp("us"), lambda text: datetime.fromisoformat(text[:-1])),
    "struct": (DOCUMENT, dict),
    "text": (pa.string(), json.dumps),
}


def write_mixed(path, rows, types):
    def column(name):
        type, convert = TYPES[{"batch": "integer", "n": "integer", **types}.get(name, "string")]
        return pa.array([None if row[name] is None else convert(row[name]) for row in rows], type)

    pyarrow.parquet.write_table(pa.table({name: column(name) for name in rows[0]}), path)


def number_rows(source, path):
    table = pyarrow.parquet.read_table(source)
    pyarrow.parquet.write_table(table.append_column("n", pa.array(range(len(table)))), path)
