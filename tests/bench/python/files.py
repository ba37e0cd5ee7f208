"""Writes the benchmarks' files: files.py ROWS FOLDER TABLE.FORMAT... Every value comes from a hash of its row."""

import sys
from math import ceil
from pathlib import Path

import duckdb
import polars
import pyarrow.ipc
import pyarrow.parquet

PARTS = 200
PROSE = 'They wrote "please hurry", twice.\nThe parcel left the depot, late as usual. ' * 12

MACROS = """
CREATE MACRO below(n, i, seed) AS (hash(hash(i) // 2 + seed) % n)::BIGINT;
CREATE MACRO pick(items, i, seed) AS items[1 + below(len(items), i, seed)];
CREATE MACRO text_id(n) AS 'evt_' || printf('%016x', hash(n));
CREATE MACRO after_start(n) AS make_timestamp((1709251200 + n) * 1000000);
"""

# One row in five repeats a recent id, and times arrive up to 10 minutes out of order.
EVENTS = """
SELECT
  i::INTEGER AS msg_id,
  text_id(sum(is_new::INTEGER) OVER (ROWS UNBOUNDED PRECEDING) - if(is_new, 0, below(4000, i, 2))) AS event_id,
  'user_' || below(50000, i, 3) AS user_id,
  pick(['view', 'click', 'purchase', 'refund'], i, 4) AS event_type,
  below(100000, i, 5) / 100 AS amount,
  after_start(i // 10 - below(600, i, 6)) AS event_time,
  pick(['analytics', 'warehouse', 'fraud', 'billing', NULL], i, 7) AS consumer,
  pick([NULL, NULL, 'ok', 'retried by client', 'gift, wrapped'], i, 8) AS note
FROM (SELECT i, below(5, i, 1) > 0 AS is_new FROM range(getvariable('rows')) AS numbers(i))
"""

# Seven columns, with a key's rows anywhere in the file. No two times are equal, so nobody has ties to break.
UPDATES = """
SELECT * EXCLUDE (msg_id) REPLACE (
  below(getvariable('rows') * 7 // 10, msg_id, 9) AS event_id,
  after_start(msg_id::BIGINT * 2654435761 % (1 << 25)) AS event_time
) FROM events
"""


def more_columns(count):
    kinds = ["below(1000, {0}, {1})", "below(10000, {0}, {1}) / 10", "'v' || below(50, {0}, {1})"]
    return ", ".join(kinds[n % 3].format("hash(event_time, amount)", 10 + n) + f" AS c{n}" for n in range(count))


TABLES = {
    "events": "FROM events",
    "processed": "SELECT event_id FROM events WHERE msg_id % 3 = 0",
    "latest": "FROM events WHERE msg_id IN (SELECT arg_max(msg_id, event_time) FROM events GROUP BY event_id)",
    "nested": """
        SELECT * EXCLUDE (user_id, consumer, note), {user: {id: user_id}, tags: [consumer, note]} AS context
        FROM events""",
    "wide": f"SELECT *, {more_columns(192)} FROM events",
    "prose": f"SELECT * REPLACE ('{PROSE}' || event_id AS note) FROM events",
    "integers": "SELECT * REPLACE (hash(event_id) >> 24 AS event_id) FROM events",
    "distinct": "SELECT * REPLACE (text_id(msg_id) AS event_id) FROM events",
    "one-key": "SELECT * REPLACE (text_id(0) AS event_id) FROM events",
    "updates": "FROM updates",
    "updates-text": "SELECT * REPLACE (text_id(event_id) AS event_id) FROM updates",
    "updates-wide": f"SELECT *, {more_columns(33)} FROM updates",
    "updates-nested": """
        SELECT {id: event_id, type: event_type} AS event, {time: event_time, consumer: consumer} AS meta,
          user_id, amount, note
        FROM updates""",
}


def copy(options):
    return lambda table, path: duckdb.execute(f"COPY ({table}) TO ? ({options})", [path])


def parquet(compression):
    def write(table, path):
        pyarrow.parquet.write_table(duckdb.sql(table).to_arrow_table(), path, compression=compression)

    return write


def arrow(table, path):
    batches = duckdb.sql(table).to_arrow_reader(65536)
    with pyarrow.ipc.new_stream(path, batches.schema) as stream:
        for batch in batches:
            stream.write(batch)


def parts(table, path):
    Path(path).mkdir(exist_ok=True)
    for part, batch in enumerate(duckdb.sql(table).to_arrow_reader(ceil(int(rows) / PARTS))):
        polars.from_arrow(batch).write_csv(f"{path}/part-{part:03}.csv", datetime_format="%F %T")


FORMATS = {
    "csv": copy("FORMAT csv"),
    "quoted.csv": copy("FORMAT csv, FORCE_QUOTE *"),
    "csv.gz": copy("FORMAT csv, COMPRESSION gzip"),
    "jsonl": copy("FORMAT json"),
    "parquet": parquet("snappy"),
    "zstd.parquet": parquet("zstd"),
    "arrow": arrow,
    "xlsx": lambda table, path: duckdb.sql(table).pl().write_excel(path),
    "parts": parts,
}

rows, folder, *names = sys.argv[1:]
duckdb.execute(f"SET enable_progress_bar = false; SET VARIABLE rows = {int(rows)}; {MACROS}")
duckdb.execute(f"CREATE TABLE events AS {EVENTS}; CREATE VIEW updates AS {UPDATES}")
for name in names:
    table, file_format = name.split(".", 1)
    unfinished = Path(folder, f"unfinished-{name}")
    FORMATS[file_format](TABLES[table], str(unfinished))
    unfinished.rename(Path(folder, name))
