"""Writes the files that folders.test.mjs and large.test.mjs read. Needs pyarrow and openpyxl."""

from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

here = Path(__file__).parent

# More cells than are compared whole, in few rows and a small file: each id comes twice, a second apart.
rows = np.arange(1_000_000)
times = pa.array(1_709_251_200_000 + rows * 1000, pa.timestamp("ms", "UTC"))
fillers = dict.fromkeys((f"c{at}" for at in range(70)), pa.repeat("x", len(rows)))
table = pa.table({"id": rows // 2, "updated_at": times, **fillers})
pq.write_table(
    table,
    here / "large.parquet",
    use_dictionary=list(fillers),
    column_encoding=dict.fromkeys(["id", "updated_at"], "DELTA_BINARY_PACKED"),
    compression="zstd",
    max_rows_per_page=200_000,
    write_statistics=False,
)

book = openpyxl.Workbook()
book.remove(book.active)
for name, ids in {"March": "aab", "April": "cdddd"}.items():
    sheet = book.create_sheet(name)
    for row in [("id", "amount"), *((id, 5) for id in ids)]:
        sheet.append(row)
book.save(here / "months.xlsx")
