"""DuckDB and Polars on one thread. For each path on stdin, prints each spelling's time and kept rows as JSON."""

import json
import os
import sys
from base64 import b64encode
from functools import partial
from time import perf_counter

os.environ["POLARS_MAX_THREADS"] = "1"

import duckdb
import polars as pl

database = duckdb.connect(config={"threads": 1})
database.execute("SET enable_progress_bar = false")

DUCKDB_QUERIES = {
    "arg_max": "SELECT arg_max(row, time) AS row FROM ({}) GROUP BY key",
    "QUALIFY": "SELECT row FROM ({}) QUALIFY row_number() OVER (PARTITION BY key ORDER BY time DESC) = 1",
}


def duckdb_rows(path, has_text_key, is_nested):
    """With the schema given, so that nothing is sniffed and only two fields are converted."""
    key, time, row = "event_id", "event_time", "row_number() OVER () - 1"
    columns = {key: "TEXT" if has_text_key else "BIGINT", time: "TIMESTAMP"}
    if is_nested:
        key, time, columns = "event.id", "meta.time", {"event": "STRUCT(id BIGINT)", "meta": "STRUCT(time TIMESTAMP)"}
    if path.endswith(".parquet"):
        source, row = "read_parquet($path)", "file_row_number"
    elif path.endswith(".jsonl"):
        source = f"read_ndjson($path, columns = {columns})"
    else:
        names = ["event_id", "user_id", "event_type", "amount", "event_time", "consumer", "note"]
        columns = dict.fromkeys(names, "TEXT") | columns
        source = f"read_csv($path, header = true, auto_detect = false, columns = {columns})"
    return f"SELECT {key} AS key, {time} AS time, {row} AS row FROM {source}"


def duckdb_kept(query, path):
    return database.execute(query, {"path": path}).fetchnumpy()["row"]


def duckdb_spellings(path, **shape):
    # Its Excel reader is an extension, which would be fetched from DuckDB's own host.
    if path.endswith(".xlsx"):
        return {}
    rows = duckdb_rows(path, **shape)
    return {name: partial(duckdb_kept, query.format(rows), path) for name, query in DUCKDB_QUERIES.items()}


def polars_rows(path, has_text_key, is_nested):
    """Likewise. A text file's times stay text here, since parsing them in the scan is far slower than after it."""
    schema = {"event_id": pl.String if has_text_key else pl.Int64, "event_time": pl.String}
    if is_nested:
        schema = {"event": pl.Struct({"id": pl.Int64}), "meta": pl.Struct({"time": pl.String})}
        frame = pl.scan_ndjson(path, schema=schema)
        return frame.select(key=pl.col("event").struct["id"], time=pl.col("meta").struct["time"])
    if path.endswith(".parquet"):
        frame = pl.scan_parquet(path)
    elif path.endswith(".jsonl"):
        frame = pl.scan_ndjson(path, schema=schema)
    elif path.endswith(".xlsx"):
        frame = pl.read_excel(path, columns=list(schema)).lazy()
    else:
        frame = pl.scan_csv(path, infer_schema=False, schema_overrides=schema)
    return frame.select(key="event_id", time="event_time")


def polars_kept(rows, time, pick):
    latest = rows().with_columns(time).with_row_index("row").group_by("key").agg(pick)
    return latest.select("row").collect(engine="streaming")["row"]


def polars_spellings(path, **shape):
    row, time = pl.col("row"), pl.col("time")
    picks = {"max_by": row.max_by(time), "sort_by": row.sort_by(time).last()}
    kept = partial(polars_kept, partial(polars_rows, path, **shape))
    if path.endswith((".parquet", ".xlsx")):
        return {name: partial(kept, time, pick) for name, pick in picks.items()}
    parsed = time.str.to_datetime("%Y-%m-%d %H:%M:%S", cache=False)
    spellings = {name: partial(kept, parsed, pick) for name, pick in picks.items()}
    return spellings | {"max_by text": partial(kept, time, picks["max_by"])}


def runs(path):
    name = os.path.basename(path)
    for who, spellings in {"DuckDB": duckdb_spellings, "Polars": polars_spellings}.items():
        for spelling, kept in spellings(path, has_text_key="-text" in name, is_nested="-nested" in name).items():
            started = perf_counter()
            rows = kept()
            time = (perf_counter() - started) * 1000
            encoded = b64encode(pl.Series(rows).cast(pl.UInt32).to_numpy().tobytes()).decode()
            yield {"who": who, "spelling": spelling, "time": time, "rows": encoded}


print(json.dumps(f"DuckDB {duckdb.__version__}, Polars {pl.__version__}"), flush=True)
for line in sys.stdin:
    print(json.dumps(list(runs(line.rstrip("\n")))), flush=True)
