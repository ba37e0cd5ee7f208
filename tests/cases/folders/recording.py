"""Keeps a folder as a zip, beside the columns and rows that its own reader gave."""

import json
import zipfile
from pathlib import Path

HERE = Path(__file__).parent


def save(folder, expected):
    with zipfile.ZipFile(HERE / f"{folder.name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    (HERE / f"{folder.name}.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
