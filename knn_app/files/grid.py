"""A file's bytes as rows of text cells, whatever its format and encoding."""

import codecs
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, filterfalse, islice

from knn_app.files.declared import is_arff, read_arff, with_orange_header
from knn_app.files.delimited import read_delimited
from knn_app.files.rows import MAX_BYTES, MAX_ROWS, Grid, Origin, gradually
from knn_app.files.workbook import read_workbook
from knn_app.problems import Problem

__all__ = ["ENCODINGS", "LIKELY_PAGES", "MAX_BYTES", "check_size", "guessed_text", "read_grid"]

# A few short labels can fit several of these, so a visitor can say which one is meant.
ENCODINGS = ("utf-8", "gb18030", "cp1252", "cp1250", "cp1251", "big5", "cp932", "utf-16")
LIKELY_PAGES = {"en": ("gb18030", "cp1252"), "zh": ("gb18030",)}
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# In GB 18030 a character's later bytes may be ASCII letters or digits.
_NON_ASCII_WORD = re.compile(
    rb"(?<![A-Za-z])[A-Za-z]*+(?:(?:[\x80-\xff]\d){2}|[\x80-\xff][@-~]?[A-Za-z]*+)++"
)


def read_grid(
    content: bytes, code_pages: Sequence[str], encoding: str | None, sheet: str | int | None
) -> Grid:
    check_size(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Problem("old_workbook")
    if content.startswith(b"PK\x03\x04"):
        return with_orange_header(read_workbook(content, sheet))
    if sheet is not None:
        raise Problem("no_sheets")
    text, encoding = _decoded(content, encoding) if encoding else guessed_text(content, code_pages)
    grid = read_arff(text) if is_arff(text) else with_orange_header(read_delimited(text))
    return grid if text.isascii() else replace(grid, origin=Origin(content, encoding))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Problem("too_large", limit=MAX_BYTES // 2**20)


def _decoded(content: bytes, encoding: str) -> tuple[str, str]:
    try:
        return content.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except UnicodeError, LookupError:
        raise Problem("wrong_encoding", encoding=encoding) from None


def guessed_text(content: bytes, code_pages: Sequence[str]) -> tuple[str, str]:
    """The text, and its encoding."""
    import chardet  # here, because it is large and most visits open no file

    encoding = chardet.detect(
        _vocabulary(content),
        max_bytes=MAX_BYTES,
        include_encodings=[*_UNICODE, *code_pages],
        prefer_superset=True,
        no_match_encoding=code_pages[-1],
    )["encoding"]
    if not encoding:
        raise Problem("not_text")
    family = re.sub("-(sig|le|be)$", "", codecs.lookup(encoding).name)
    return content.decode(encoding, errors="replace"), family


def _vocabulary(content: bytes) -> bytes:
    """Each word once. chardet expects prose, and 甲, 乙, 甲, 乙 does not look Chinese to it."""
    if b"\0" in content:  # UTF-16 cannot be cut into words byte by byte
        return content
    lines = chain.from_iterable(gradually(filterfalse(bytes.isascii, io.BytesIO(content))))
    words = islice(chain.from_iterable(map(_NON_ASCII_WORD.finditer, lines)), 10 * MAX_ROWS)
    return b" ".join(dict.fromkeys(word[0] for word in words)) or content
