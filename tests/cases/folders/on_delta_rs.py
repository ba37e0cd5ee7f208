"""Records what delta-rs reads from Delta tables: `python on_delta_rs.py`, with deltalake 1.8 and pyarrow.

What delta-rs reads but doesn't write is put together here, by the protocol.
"""

import datetime
import decimal
import json
import struct
import tempfile
import uuid
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet as pq
from deltalake import DeltaTable, Field, QueryBuilder, write_deltalake

from recording import save

work = Path(tempfile.mkdtemp())


def spelled(value):
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(" ").rstrip("0") if value.microsecond else f"{value:%F %T}"
    if isinstance(value, (dict, list, bool)):
        return json.dumps(value, separators=(",", ":"))
    return None if value is None else str(value)


def record(root):
    table = DeltaTable(root)
    rows = pa.table(QueryBuilder().register("t", table).execute("select * from t").read_all())
    types = [field["type"] for field in json.loads(table.schema().to_json())["fields"]]
    names = [field.name for field in table.schema().fields]
    columns = [(name, it if isinstance(it, str) else it["type"]) for name, it in zip(names, types)]
    rows = [[spelled(row[name]) for name in names] for row in rows.to_pylist(maps_as_pydicts="strict")]
    save(root, {"columns": columns, "rows": sorted(rows, key=str)})


def log(root, version, ending="json"):
    return root / "_delta_log" / f"{version:020}.{ending}"


def commit(path, *actions):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(action) + "\n" for action in actions))


def protocol(*features):
    versions = {"minReaderVersion": 3, "minWriterVersion": 7}
    return {"protocol": {**versions, "readerFeatures": features, "writerFeatures": features}}


def field(name, data_type, metadata=None):
    return {"name": name, "type": data_type, "nullable": True, "metadata": metadata or {}}


def metadata(*fields, **configuration):
    schema = json.dumps({"type": "struct", "fields": fields})
    table = {"id": "1", "format": {"provider": "parquet", "options": {}}, "partitionColumns": []}
    return {"metaData": {**table, "schemaString": schema, "configuration": configuration}}


def add(root, name, rows, **options):
    root.mkdir(exist_ok=True)
    pq.write_table(rows, root / name, store_schema=False, **options)
    facts = {"size": (root / name).stat().st_size, "stats": json.dumps({"numRecords": len(rows)})}
    return {"path": name, "partitionValues": {}, "modificationTime": 1, "dataChange": True, **facts}


def typed_partitions(root):
    rows = {
        "shop": ["a/b", "é x%", None, "007"],
        "id": [1, 2, 3, 4],
        "day": [datetime.date(2024, 3, 1), None, datetime.date(1969, 12, 31), None],
        "at": [datetime.datetime(2024, 3, 1, 10, 0, 0, 123456, datetime.UTC)] * 4,
        "price": [decimal.Decimal("1.50")] * 4,
        "paid": [True, False, None, True],
    }
    by = ["day", "shop", "at", "price", "paid"]
    write_deltalake(root, pa.table(rows), partition_by=by, configuration={"delta.enableChangeDataFeed": "true"})
    DeltaTable(root).update(new_values={"id": 5}, predicate="id = 1")
    DeltaTable(root).create_checkpoint()


def changed_schema(root):
    write_deltalake(root, pa.table({"old": ["x"]}))
    write_deltalake(root, pa.table({"id": [1], "s": [{"a": 1}]}), mode="overwrite", schema_mode="overwrite")
    more = {"id": [1], "s": [{"a": 1, "b": ["x"]}], "m": pa.array([{"k": 1}], pa.map_(pa.string(), pa.int64()))}
    write_deltalake(root, pa.table(more), mode="append", schema_mode="merge")
    DeltaTable(root).alter.add_columns(Field("never", "date"))


def emptied(root):
    write_deltalake(root, pa.table({"id": [1], "k": ["a"]}), partition_by=["k"])
    DeltaTable(root).delete()


def mapped_by_name(root):
    rows = pa.table({"id": [1, 2], "gone": [1, 2], "s": [[{"a": 1}], None], "k": ["a", ""]})
    write_deltalake(root, rows, partition_by=["k"], configuration={"delta.columnMapping.mode": "name"})
    DeltaTable(root).alter.drop_columns(["gone"])


def mapped_by_id(root):
    stored = lambda name, data_type, id: pa.field(name, data_type, metadata={"PARQUET:field_id": str(id)})
    mapped = lambda id: {"delta.columnMapping.id": id, "delta.columnMapping.physicalName": f"col-{id}"}
    schema = pa.schema([stored("col-1", pa.int64(), 1), stored("col-2", pa.struct([stored("col-3", pa.string(), 3)]), 2)])
    inner = {"type": "struct", "fields": [field("a", "string", mapped(3))]}
    mode = {"delta.columnMapping.mode": "id", "delta.columnMapping.maxColumnId": "3"}
    columns = metadata(field("s", inner, mapped(2)), field("id", "long", mapped(1)), **mode)
    rows = pa.table({"col-1": [7], "col-2": [{"col-3": "x"}]}, schema)
    commit(log(root, 0), protocol("columnMapping"), columns, {"add": add(root, "a.parquet", rows)})


def widened(root):
    """delta-rs refuses the feature typeWidening, but reads such files without it."""
    narrow = {"id": pa.array([1], pa.int32()), "x": pa.array([0.1], pa.float32()), "at": [datetime.datetime(2024, 3, 1)]}
    wide = {"id": [1], "x": [0.1], "at": pa.array([datetime.datetime(2024, 3, 1)], pa.timestamp("ms", "UTC"))}
    files = [add(root, "a.parquet", pa.table(narrow), use_deprecated_int96_timestamps=True), add(root, "b.parquet", pa.table(wide))]
    columns = metadata(field("id", "long"), field("x", "double"), field("at", "timestamp"))
    commit(log(root, 0), protocol(), columns, *({"add": file} for file in files))


def z85(data):
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
    words = struct.iter_unpack(">I", data + bytes(-len(data) % 4))
    return "".join(digits[word // 85**power % 85] for (word,) in words for power in range(4, -1, -1))


def deletion_vectors(root):
    def vector(*rows):
        """One Roaring bitmap of one array."""
        return struct.pack(f"<IQIIIHHI{len(rows)}H", 1681511377, 1, 0, 12346, 1, 0, len(rows) - 1, 16, *rows)

    def without(file, rows, **place):
        return {**file, "deletionVector": {**place, "sizeInBytes": len(vector(*rows)), "cardinality": len(rows)}}

    a, b, c = (add(root, f"{n}.parquet", pa.table({"id": range(n, n + 7)}), row_group_size=3) for n in (10, 20, 30))
    commit(log(root, 0), protocol("deletionVectors"), metadata(field("id", "long")), *({"add": it} for it in (a, b, c)))
    id, stored, in_file = uuid.UUID(int=5), b"\1", []
    for file, rows in [(b, (0, 3, 4, 5)), (c, (6,))]:
        in_file.append(without(file, rows, storageType="u", pathOrInlineDv=f"ab{z85(id.bytes)}", offset=len(stored)))
        stored += struct.pack(">I", len(vector(*rows))) + vector(*rows) + struct.pack(">I", zlib.crc32(vector(*rows)))
    (root / "ab").mkdir()
    (root / "ab" / f"deletion_vector_{id}.bin").write_bytes(stored)
    first, second = (without(a, rows, storageType="i", pathOrInlineDv=z85(vector(*rows))) for rows in [(1,), (1, 2, 6)])
    commit(log(root, 1), *({"add": it} for it in [first, *in_file]), *({"remove": it} for it in (a, b, c)))
    DeltaTable(root).create_checkpoint()
    commit(log(root, 2), {"add": second}, {"remove": first})


def checkpoint_rows(root):
    """Leaves a table with only the commit after its checkpoint, and returns what that checkpoint held."""
    for id, mode in enumerate(["append", "overwrite", "append"]):
        write_deltalake(root, pa.table({"id": [id]}), mode=mode)
    DeltaTable(root).create_checkpoint()
    write_deltalake(root, pa.table({"id": [9]}), mode="append")
    rows = pq.read_table(log(root, 2, "checkpoint.parquet")).select(["add", "remove", "metaData", "protocol"])
    for path in set((root / "_delta_log").iterdir()) - {log(root, 3)}:
        path.unlink()
    return rows


def checkpoint_in_parts(root):
    rows = checkpoint_rows(root)
    for part, piece in enumerate([rows.slice(0, 2), rows.slice(2)], 1):
        pq.write_table(piece, log(root, 2, f"checkpoint.{part:010}.{2:010}.parquet"), store_schema=False)
    # A newer one that was never finished.
    pq.write_table(rows.slice(0, 1), log(root, 3, f"checkpoint.{1:010}.{2:010}.parquet"), store_schema=False)


def checkpoint_with_sidecar(root):
    rows = checkpoint_rows(root).select(["add", "remove"])
    sidecar = add(root / "_delta_log" / "_sidecars", "s.parquet", rows.filter(pa.compute.is_valid(rows["add"])))
    sidecar = {"sidecar": {"path": "s.parquet", "sizeInBytes": sidecar["size"], "modificationTime": 1}}
    actions = [{"checkpointMetadata": {"version": 2}}, protocol("v2Checkpoint"), metadata(field("id", "long")), sidecar]
    commit(log(root, 2, f"checkpoint.{uuid.UUID(int=1)}.json"), *actions)


for make in [
    typed_partitions, changed_schema, emptied, mapped_by_name, mapped_by_id, widened, deletion_vectors,
    checkpoint_in_parts, checkpoint_with_sidecar,
]:  # fmt: skip
    root = work / f"delta-{make.__name__.replace('_', '-')}"
    make(root)
    record(root)
