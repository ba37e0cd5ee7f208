"""Writes the workbooks that crate/tests/workbooks.rs and the browser tests read.

Needs openpyxl, XlsxWriter, xlwt, pandas, odfpy and LibreOffice.
"""

import os
import shutil
import subprocess
import tempfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import pandas as pd
import xlsxwriter
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.chart import BarChart, Reference
from openpyxl.utils.datetime import to_excel

os.chdir(Path(__file__).parent)

KINDS = [
    ["code", "count", "price", "paid", "day", "changed", "at", "mixed"],
    ["007", 1, 0.1 + 0.2, True, date(2024, 3, 1), datetime(2024, 3, 1, 10, 0, 1), time(9, 30), 7],
    ["1e5", 123456789012345, 2, False, date(1999, 12, 31), datetime(2024, 3, 2), time(23, 59, 59), "7"],
    ["2024-01-01", None, -1.5, True, None, datetime(2024, 3, 1, 23, 59, 59, 250000), None, date(2024, 3, 1)],
    [' a,  "b" &\nc', -4, None, None, date(2024, 2, 29), None, time(0, 0, 1), True],
]
FORMATS = {date: "dd/mm/yyyy", datetime: "yyyy-mm-dd hh:mm:ss.000", time: "hh:mm:ss"}


def kinds():
    return [(y, x, cell) for y, row in enumerate(KINDS) for x, cell in enumerate(row) if cell is not None]


def through_libreoffice(source, name):
    extension = name.split(".")[1]
    with tempfile.TemporaryDirectory() as folder:
        profile = f"-env:UserInstallation={Path(folder).as_uri()}/profile"
        subprocess.run(["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder, source], check=True)
        shutil.move(Path(folder) / f"{Path(source).stem}.{extension}", name)


book = openpyxl.Workbook()
for row in KINDS:
    book.active.append(row)
book.save("kinds-openpyxl.xlsx")

with xlsxwriter.Workbook("kinds-xlsxwriter-1904.xlsx", {"date_1904": True}) as book:
    sheet = book.add_worksheet()
    for y, x, cell in kinds():
        sheet.write(y, x, cell, book.add_format({"num_format": FORMATS.get(type(cell), "General")}))

book = xlwt.Workbook()
sheet = book.add_sheet("Sheet")
for y, x, cell in kinds():
    # xlwt itself would drop a fraction of a second.
    value = to_excel(cell) if type(cell) is datetime else cell
    sheet.write(y, x, value, xlwt.easyxf(num_format_str=FORMATS.get(type(cell), "General")))
formulas = book.add_sheet("Formulas")
formulas.visibility = 1
for y, row in enumerate([["n", "twice"], [1, xlwt.Formula("A2*2")], [2, xlwt.Formula("A3*2")]]):
    for x, cell in enumerate(row):
        formulas.write(y, x, cell)
book.save("kinds-xlwt.xls")

# A report as people make them: a title in the margin, merged cells, formulas, a total, and sheets that are no table.
book = openpyxl.Workbook()
book.active.title = "Cover"
book.active["C5"] = "Prepared by the finance team"
sheet = book.create_sheet("Orders")
sheet["A1"] = "Orders of March"
sheet.merge_cells("A1:G1")
rows = [
    ["shop", "order id", "units", "each", "took"],
    ["North", CellRichText("A-", TextBlock(InlineFont(b=True), "1")), 2, "=10/D4", timedelta(hours=108, minutes=15)],
    [None, "A-2", 0, "=10/D5", timedelta(hours=9)],
    [],
    ["South", "A-1", 5, '=IF(D7>1,"",1)', timedelta(hours=36)],
    ["Total", None, "=SUM(D4:D7)"],
]
for y, row in enumerate(rows):
    for x, cell in enumerate(row):
        sheet.cell(y + 3, x + 2, cell)
sheet.merge_cells("B4:B5")
sheet.row_dimensions[5].hidden = True
sheet["C4"].comment = openpyxl.comments.Comment("Checked twice", "Finance")
lists = book.create_sheet("Lists")
lists.sheet_state = "hidden"
for row in [["shop", "staff"], ["North", 3], ["South", 4]]:
    lists.append(row)
book.create_sheet("Empty")
chart = BarChart()
chart.add_data(Reference(sheet, min_col=4, min_row=4, max_row=5))
book.create_chartsheet("Chart").add_chart(chart)
book.save("report-openpyxl.xlsx")

for extension in ["xlsx", "xls", "ods"]:
    through_libreoffice("kinds-openpyxl.xlsx", f"kinds-libreoffice.{extension}")
    through_libreoffice("report-openpyxl.xlsx", f"report-libreoffice.{extension}")

# pandas writes every digit of a long number to ods.
with pd.ExcelWriter("sheets-pandas.ods") as book:
    changed = pd.to_datetime(["2024-03-01 10:00:00.000001", "2024-03-01 10:00:00.000002", "2024-03-02 00:00:00.0"])
    ids = [1234567890123456789, 1234567890123456788, 1234567890123456789]
    pd.DataFrame({"id": ids, "changed": changed}).to_excel(book, sheet_name="Orders", index=False)
    pd.DataFrame({"shop": ["North"], "staff": [3], "open": [True]}).to_excel(book, sheet_name="Shops & staff", index=False)

# Equal rows are written once, and a stray cell lies in the sheet's last corner.
book, table = OpenDocumentSpreadsheet(), Table(name="Sheet")
for repeats, margin, texts in [(1, 0, ["id", "shop"]), (3, 0, ["A-1", "North"]), (1048571, 16384, []), (1, 16383, ["x"])]:
    row = TableRow(numberrowsrepeated=repeats)
    if margin:
        row.addElement(TableCell(numbercolumnsrepeated=margin))
    for text in texts:
        cell = TableCell(valuetype="string")
        cell.addElement(P(text=text))
        row.addElement(cell)
    table.addElement(row)
book.spreadsheet.addElement(table)
book.save("stray-odfpy.ods")
