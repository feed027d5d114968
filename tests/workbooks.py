"""Small .xlsx workbooks, made in memory."""

import io
import re
import zipfile

import openpyxl


def book(formats=None, **sheets):
    made, out = openpyxl.Workbook(), io.BytesIO()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell, style in (formats or {}).items():
            sheet[cell].number_format = style
    made.save(out)
    return out.getvalue()


def rewritten(content, pattern, replacement):
    source, out = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, re.sub(pattern, replacement, source.read(name)))
    return out.getvalue()
