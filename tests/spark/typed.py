"""Typed files for the tests, written and compared by pyarrow."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

T0 = datetime(2024, 3, 1, 10)
TIMES = [T0, T0 + timedelta(microseconds=1), T0 + timedelta(seconds=40), None]
WORDS = ["", "a", "longer than a view holds inline", None, "é,\"\n"]

# Each column repeats its values down the table.
COLUMNS = {
    "big": (pa.int64(), [2**53, 2**53 + 1, None, -(2**63), 7]),
    "unsigned": (pa.uint64(), [2**64 - 1, 0, 7]),
    "score": (pa.float64(), [0.0, -0.0, 1.5, None, 1e20, 7.0, -2.25]),
    "price": (pa.decimal128(10, 2), [Decimal("1.10"), Decimal("-0.01"), None, Decimal("7.00")]),
    "flag": (pa.bool_(), [True, False, None]),
    "day": (pa.date32(), [date(2024, 3, 1), date(1969, 7, 20), None]),
    "at": (pa.timestamp("us", "UTC"), TIMES),
    "local": (pa.timestamp("us"), TIMES),
    "nanos": (pa.timestamp("ns"), TIMES),
    "fine": (pa.timestamp("ns"), [10**18 + 1, 10**18 + 2, 10**18, None, 10**18 + 5000]),
    "clock": (pa.time64("us"), [time(10), None]),
    "label": (pa.string(), WORDS),
    "large": (pa.large_string(), WORDS),
    "view": (pa.string_view(), WORDS),
    "coded": (pa.dictionary(pa.int8(), pa.string()), WORDS),
    "bytes": (pa.binary(), [b"\xff\0", b"", None]),
    "tags": (pa.list_(pa.string()), [["a", None], [], None]),
    "point": (pa.struct([("x", pa.int32()), ("name", pa.string())]), [{"x": 1, "name": "a"}, None]),
    "pairs": (pa.map_(pa.string(), pa.int32()), [[("a", 1)], None]),
}


def write_typed(path, names, count):
    columns = {"n": pa.array(range(count))}
    for name in names or COLUMNS:
        type, values = COLUMNS[name]
        columns[name] = pa.array([values[row % len(values)] for row in range(count)], type)
    table = pa.table(columns)
    if path.endswith(".parquet"):
        return pyarrow.parquet.write_table(table, path, row_group_size=count // 3)
    with pa.ipc.new_file(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=count // 3)


def read_typed(path):
    return pyarrow.parquet.read_table(path) if path.endswith(".parquet") else pa.ipc.open_file(path).read_all()


def differences(source, export, rows):
    """The columns whose type or values in `export` aren't those of `rows` in `source`."""
    read, exported = read_typed(source), read_typed(export)
    exported.validate(full=True)

    def values(column):
        return (column.cast(pa.int64()) if pa.types.is_timestamp(column.type) else column).to_pylist()

    def is_same(name):
        original = values(read[name])
        return exported[name].type == read[name].type and repr(values(exported[name])) == repr([original[row] for row in rows])

    return [name for name in read.column_names if not is_same(name)]


def csv_rows(path, names):
    parse = pyarrow.csv.ParseOptions(newlines_in_values=True)
    as_text = dict.fromkeys(names, pa.string())
    convert = pyarrow.csv.ConvertOptions(column_types=as_text, null_values=[""], strings_can_be_null=True)
    return pyarrow.csv.read_csv(path, parse_options=parse, convert_options=convert).to_pylist()
