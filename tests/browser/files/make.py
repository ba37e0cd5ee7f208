"""Writes the files that folders.test.mjs and large.test.mjs read. Needs pyarrow and openpyxl."""

from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

here = Path(__file__).parent

# More rows than are compared whole, in a few KB: each id comes twice, a second apart.
rows = np.arange(10_200_000)
table = pa.table({"id": rows // 2, "updated_at": pa.array(1_709_251_200_000 + rows * 1000, pa.timestamp("ms", "UTC"))})
pq.write_table(
    table,
    here / "large.parquet",
    use_dictionary=False,
    column_encoding="DELTA_BINARY_PACKED",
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
