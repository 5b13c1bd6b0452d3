"""Takes a path, bytes or an open file."""

import io
import os
from dataclasses import dataclass, field, replace
from typing import IO, Any

from ._errors import error_of

Content = bytes | bytearray | memoryview | IO[bytes]
Source = str | os.PathLike[str] | Content | tuple[str, Content]
"""A path, bytes, a file that is open for reading bytes, or a name with either of those."""

# The crate's own default, which is checked here before a file is taken into memory.
LARGEST_FILE = 1 << 30


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    path: str | None = None
    """Where it is, so that no output replaces it."""


def load(source: Source, default_name: str, options: dict[str, Any]) -> File:
    limits = options.get("limits")
    limit = limits.get("file_bytes", LARGEST_FILE) if isinstance(limits, dict) else LARGEST_FILE
    if isinstance(source, tuple):
        return replace(load(source[1], source[0], options), name=source[0])
    if isinstance(source, bytes | bytearray | memoryview):
        return File(default_name, bytes(source))
    if isinstance(source, str | os.PathLike):
        if os.path.getsize(source) > limit:
            message = f"{source}: the file passes the limit of {limit} bytes; make it smaller, or raise the limit"
            raise error_of("limit", message, os.fspath(source), "raise-limit-file-bytes")
        with open(source, "rb") as file:
            return load(file, default_name, options)
    content = source.read() if hasattr(source, "read") and not isinstance(source, io.TextIOBase) else None
    if not isinstance(content, bytes):
        raise TypeError('give a path, bytes, or a file that was opened with "rb"')
    if not content and source.seekable() and source.tell() > 0:
        raise error_of("usage", f"{default_name}: the file was read to its end already; call seek(0) on it")
    path = getattr(source, "name", None)
    if not isinstance(path, str | os.PathLike):
        return File(default_name, content)
    return File(os.fsencode(os.path.basename(path)).decode(errors="replace"), content, os.path.abspath(path))
