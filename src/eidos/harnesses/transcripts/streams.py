"""Opening a transcript as UTF-8 bytes, whatever its compression and encoding."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any, cast

from eidos.config.files import encoding_of

COMPRESSED_SUFFIXES = (".gz", ".zst")
_GZIP, _ZSTANDARD = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"
_BUFFER = 1 << 18


class DamagedCompression(Exception):
    """The rest of a compressed file cannot be unpacked."""


@contextmanager
def utf8_stream(path: str) -> Iterator[IO[bytes]]:
    """Open a file, or standard input for "-", as UTF-8 whose lines end in a line feed."""
    with ExitStack() as stack:
        source = cast(io.RawIOBase, sys.stdin.buffer) if path == "-" else io.FileIO(path)
        file = stack.enter_context(io.BufferedReader(source, _BUFFER))
        if file.peek(4).startswith(_GZIP):
            unzipped = stack.enter_context(gzip.GzipFile(fileobj=file))
            file = _buffered(unzipped.read1, (EOFError, zlib.error, gzip.BadGzipFile))
        elif file.peek(4).startswith(_ZSTANDARD):
            import zstandard

            unpacked = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            file = _buffered(stack.enter_context(unpacked).read1, (zstandard.ZstdError,))
        start = file.peek(4)
        encoding = encoding_of(start[:4])
        if encoding != "utf-8-sig" or (b"\n" not in start and b"\r" in start):
            text = io.TextIOWrapper(file, encoding, errors="replace")
            file = _buffered(lambda size: text.read(size // 4).encode("utf-8", "replace"))
        yield file


def without_compression_suffix(name: str) -> str:
    """A file's name as it was before it was compressed."""
    return name.rpartition(".")[0] if name.lower().endswith(COMPRESSED_SUFFIXES) else name


def _buffered(read: Callable[[int], bytes], damage: tuple[type[Exception], ...] = ()) -> "io.BufferedReader[Any]":
    return io.BufferedReader(_Pieces(read, damage), _BUFFER)


class _Pieces(io.RawIOBase):
    """A stream that hands on each piece as it comes, so that all before a damaged piece can be read."""

    def __init__(self, read: Callable[[int], bytes], damage: tuple[type[Exception], ...]) -> None:
        self._read, self._damage = read, damage
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            piece = self._rest or self._read(_BUFFER)
        except self._damage as error:
            raise DamagedCompression from error
        size = min(len(buffer), len(piece))
        buffer[:size], self._rest = piece[:size], piece[size:]
        return size
