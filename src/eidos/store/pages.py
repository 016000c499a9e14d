"""The rows in a damaged SQLite file, read page by page.

SQLite reaches a row through the file's header, its schema and a path of inner pages, and gives up if any is damaged.
Python has no binding to its recovery extension, so this reads the leaves alone, by SQLite's documented file format.
"""

import contextlib
import os
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

_MAGIC = b"SQLite format 3\0"
_USUAL_SIZE = 4096
_TABLE_LEAF, _INDEX_LEAF, _INDEX_INNER = 13, 10, 2
_WIDTHS = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)  # of a value, by its serial type
_DAMAGE = (ValueError, IndexError, struct.error)

Row = tuple[int | None, list[Any]]


def rows_in(path: str) -> Iterator[Row]:
    """Every row that can be read, of any table, with its rowid. A row of an index or a keyed table has none."""
    with open(path, "rb") as file:
        pages = _Pages(file, f"{path}-wal")
        for number in range(2, pages.count + 1):  # The first holds the schema.
            yield from pages.rows(number)


class _Pages:
    def __init__(self, file: BinaryIO, wal: str) -> None:
        self._file, header = file, file.read(18)
        size = int.from_bytes(header[16:18]) if header.startswith(_MAGIC) else 0
        self._size = size if size >= 512 and size.bit_count() == 1 else _USUAL_SIZE
        self._newer = _committed(wal, self._size) if os.path.exists(wal) else {}
        self.count = max([-(-file.seek(0, os.SEEK_END) // self._size), *self._newer])

    def rows(self, number: int) -> Iterator[Row]:
        page = self._page(number)
        if page[0] not in (_TABLE_LEAF, _INDEX_LEAF, _INDEX_INNER):
            return
        pointers = 12 if page[0] == _INDEX_INNER else 8
        for cell in range(min(int.from_bytes(page[3:5]), self._size // 6)):
            with contextlib.suppress(*_DAMAGE):
                yield self._row(page, struct.unpack_from(">H", page, pointers + 2 * cell)[0])

    def _page(self, number: int) -> bytes:
        self._file.seek((number - 1) * self._size)
        return self._newer.get(number) or self._file.read(self._size).ljust(self._size, b"\0")

    def _row(self, page: bytes, at: int) -> Row:
        length, at = _varint(page, at + 4 * (page[0] == _INDEX_INNER))
        rowid, at = _varint(page, at) if page[0] == _TABLE_LEAF else (None, at)
        most = self._size - 35 if page[0] == _TABLE_LEAF else (self._size - 12) * 64 // 255 - 23
        if length <= most:
            return rowid, _values(page[at : at + length])
        least = (self._size - 12) * 32 // 255 - 23
        here = least + (length - least) % (self._size - 4)
        here = here if here <= most else least
        payload, link, visited = bytearray(page[at : at + here]), page[at + here : at + here + 4], {0}
        while len(payload) < length:
            if (number := int.from_bytes(link)) in visited or number > self.count:
                raise ValueError("the rest of the row is lost")
            visited.add(number)
            overflow = self._page(number)
            link = overflow[:4]
            payload += overflow[4:]
        return rowid, _values(bytes(payload[:length]))


def _committed(wal: str, size: int) -> dict[int, bytes]:
    """The pages that the write-ahead log's finished transactions changed."""
    pages: dict[int, bytes] = {}
    pending: dict[int, bytes] = {}
    with open(wal, "rb") as file:
        salt = file.read(32)[16:24]
        while len(frame := file.read(24 + size)) == 24 + size and frame[8:16] == salt:
            number, pages_at_commit = struct.unpack_from(">II", frame)
            pending[number] = frame[24:]
            if pages_at_commit:
                pages |= {number: page for number, page in pending.items() if 0 < number <= pages_at_commit}
                pending.clear()
    return pages


def _values(record: bytes) -> list[Any]:
    start, at = _varint(record, 0)
    end_of_header, values = start, []
    while at < end_of_header:
        kind, at = _varint(record, at)
        end = start + (_WIDTHS[kind] if kind < 12 else (kind - 12) // 2)
        values.append(_value(kind, record[start:end]))
        start = end
    if start != len(record):
        raise ValueError("the row is not as long as it says")
    return values


def _value(kind: int, raw: bytes) -> Any:
    if kind >= 12:
        return raw.decode() if kind % 2 else raw
    if kind == 7:
        return struct.unpack(">d", raw)[0]
    return None if kind == 0 else kind - 8 if kind >= 8 else int.from_bytes(raw, signed=True)


def _varint(data: bytes, at: int) -> tuple[int, int]:
    number = 0
    for place in range(at, at + 8):
        number = number << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return number, place + 1
    return number << 8 | data[at + 8], at + 9
