"""Compares an archive on Ray Data. It needs the extra: `pip install 'onediff-redline[ray]'`."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote, urlsplit

import pyarrow as pa
import pyarrow.compute as pc
import ray.data
from pyarrow import fs

from ._calls import compare
from ._errors import OnediffError, error_of
from ._inputs import LARGEST_FILE
from ._isolated import Bounds, Child, NamedBytes
from ._options import Options, stated
from ._tables import SCHEMAS, Rows, Tables, change_row, resume, write_part

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Tables", "compare_pairs", "compare_template"]

Place = str | os.PathLike[str]

# A part has at most so many pairs, which is all that a lost worker costs. A small run has smaller
# parts, so that every core gets some.
LARGEST_PART = 500
FEWEST_PARTS = 16
# What systems leave in folders, beside hidden files and Word's lock files.
LITTER = ("thumbs.db", "desktop.ini")


def compare_pairs(
    pairs: pa.Table | ray.data.Dataset | Iterable[dict[str, Place]],
    output: Place,
    *,
    filesystem: fs.FileSystem | None = None,
    memory_bytes: int = 2 << 30,
    seconds: float = 600,
    **options: Unpack[Options],
) -> Tables:
    """Compares each pair that is not yet in the tables under `output`.

    `pairs` has the columns `old` and `new`, and perhaps `pair`, a name for each. Files and `output` are
    paths or addresses such as `s3://bucket/key`, or paths in `filesystem`. One pair may take
    `memory_bytes` and `seconds`.
    """
    return _run(pairs, output, filesystem, Bounds(memory_bytes, seconds), stated(options), template="")


def _run(
    pairs: Any, output: Place, filesystem: fs.FileSystem | None, bounds: Bounds, options: dict[str, Any], template: str
) -> Tables:
    """`template` is the digest of the file that all pairs share, if any."""
    _check(b"a", options)
    table = _with_names(pairs, filesystem)
    tables = Tables(*_resolve(output, filesystem))
    settings = {name: value for name, value in options.items() if name not in ("passwords", "limits")}
    resume(tables, {**settings, "template": template})
    done = tables.dataset("pairs").to_table(columns=["pair"])["pair"]
    waiting = table.filter(pc.invert(pc.is_in(table["pair"], done.combine_chunks())))
    size = max(1, min(LARGEST_PART, len(waiting) // FEWEST_PARTS))
    parts = [waiting.slice(start, size) for start in range(0, len(waiting), size)]
    if parts:
        task = _Task(tables, filesystem, bounds, options)
        # Each part is one row, so that Ray neither splits nor joins parts when it tries one again.
        rows = pa.table({"part": [_packed(part) for part in parts]})
        ray.data.from_arrow(rows).repartition(len(parts)).map(task.run).materialize()
    return tables


def compare_template(
    template: Place,
    folder: Place,
    output: Place,
    *,
    filesystem: fs.FileSystem | None = None,
    memory_bytes: int = 2 << 30,
    seconds: float = 600,
    **options: Unpack[Options],
) -> Tables:
    """As `compare_pairs`, for one file against every file under a folder. A pair's name is its path there."""
    chosen = stated(options)
    system, path = _resolve(template, filesystem)
    with system.open_input_file(path) as opened:
        content = opened.read()
    _check((path.rpartition("/")[2], content), chosen)
    system, root = _resolve(folder, filesystem)
    own_files = (_resolve(template, filesystem)[1] + "/", _resolve(output, filesystem)[1] + "/")
    if f"{root}/".startswith(own_files[1]):
        raise error_of("usage", f"{output}: it holds the files to compare; choose a folder of its own for the tables")
    names = []
    for file in system.get_file_info(fs.FileSelector(root, recursive=True)):
        name = file.path.removeprefix(root).lstrip("/")
        is_litter = any(part.startswith((".", "~$")) or part.lower() in LITTER for part in name.split("/"))
        if file.is_file and not is_litter and not f"{file.path}/".startswith(own_files):
            names.append(name)
    if not names:
        raise error_of("usage", f"{folder}: the folder has no files to compare; check the path")
    names.sort()
    address, mark, query = os.fspath(folder).partition("?") if "://" in str(folder) else (os.fspath(folder), "", "")
    spell = quote if filesystem is None and "://" in address else str
    files = [f"{address.rstrip('/')}/{spell(name)}{mark}{query}" for name in names]
    pairs = pa.table({"pair": names, "old": [os.fspath(template)] * len(names), "new": files})
    return _run(pairs, output, filesystem, Bounds(memory_bytes, seconds), chosen, hashlib.sha256(content).hexdigest())


def _check(file: bytes | NamedBytes, options: dict[str, Any]) -> None:
    """A mistake in the options or the template is told at once, and not once for each pair."""
    compare(file, file, **{name: value for name, value in options.items() if name not in ("clause", "pages")})


def _absolute(place: Place, filesystem: fs.FileSystem | None) -> str:
    """Workers have other working folders."""
    text = os.fspath(place)
    return text if filesystem is not None or "://" in text else os.path.abspath(text)


def _resolve(place: Place, filesystem: fs.FileSystem | None) -> tuple[fs.FileSystem, str]:
    text = _absolute(place, filesystem)
    if filesystem is None and "://" in text:
        address = urlsplit(text)
        system, root = _filesystem_of(address._replace(path="/").geturl())
        return system, root.rstrip("/") + unquote(address.path).rstrip("/")
    return fs.LocalFileSystem() if filesystem is None else filesystem, text.rstrip("/")


@lru_cache
def _filesystem_of(root: str) -> tuple[fs.FileSystem, str]:
    """Opening a store can take a request of its own."""
    system, path = fs.FileSystem.from_uri(root)
    return system, path


def _with_names(pairs: Any, filesystem: fs.FileSystem | None) -> pa.Table:
    if isinstance(pairs, ray.data.Dataset):
        pairs = pairs.iter_rows()
    elif hasattr(pairs, "__arrow_c_stream__"):
        pairs = pa.table(pairs).to_pylist()
    files: dict[str, tuple[str, str]] = {}
    for row in pairs:
        if not (isinstance(row, dict) and row.get("old") and row.get("new")):
            raise error_of("usage", "give each pair as a row or a dict with `old` and `new`")
        name = str(row.get("pair", f"{row['old']} → {row['new']}"))
        own = (_absolute(row["old"], filesystem), _absolute(row["new"], filesystem))
        if files.setdefault(name, own) != own:
            raise error_of("usage", f"two pairs have the name {name}; give each its own")
    columns = [list(files), [old for old, _ in files.values()], [new for _, new in files.values()]]
    return pa.table([pa.array(column, pa.string()) for column in columns], names=["pair", "old", "new"])


def _packed(part: pa.Table) -> str:
    return json.dumps(part.to_pylist())


@lru_cache
def _child(bounds: Bounds) -> Child:
    """A worker keeps its child from one part to the next."""
    return Child(bounds)


@dataclass(frozen=True)
class _Task:
    tables: Tables
    filesystem: fs.FileSystem | None
    bounds: Bounds
    options: dict[str, Any] = field(repr=False)

    def run(self, row: dict[str, str]) -> dict[str, int]:
        rows: dict[str, Rows] = {name: [] for name in SCHEMAS}
        # A template is read once for a part.
        read = lru_cache(maxsize=2)(self._read)
        for pair in json.loads(row["part"]):
            key = {"pair": pair["pair"]}
            try:
                lists = _child(self.bounds).compare(read(pair["old"]), read(pair["new"]), self.options)
            except OnediffError as error:
                rows["failures"].append({**key, "kind": error.kind, "file": error.file, "message": str(error)})
                rows["pairs"].append({**pair, "verdict": "failed"})
                continue
            changes = lists["changes"]
            rows["changes"] += [{**change_row(change), **key} for change in changes]
            rows["findings"] += [{**finding, **key} for finding in lists["findings"]]
            counts = {"changes": len(changes), "substantive": sum(change["substantive"] for change in changes)}
            rows["pairs"].append({**pair, **counts, "verdict": lists["verdict"], "warnings": lists["warnings"]})
        write_part(self.tables, hashlib.sha256(row["part"].encode()).hexdigest()[:32], rows)
        return {"pairs": len(rows["pairs"])}

    def _read(self, place: str) -> NamedBytes:
        limit = min(self.options.get("limits", {}).get("file_bytes", LARGEST_FILE), self.bounds.memory_bytes)
        try:
            system, path = _resolve(place, self.filesystem)
            with system.open_input_file(path) as file:
                content = file.read() if file.size() <= limit else None
        except (OSError, ValueError) as error:
            raise error_of("io", f"{place}: the file cannot be read ({error}); check the path", place) from None
        if content is None:
            raise error_of("limit", f"{place}: the file passes the limit of {limit} bytes; raise the limit", place)
        return path.rpartition("/")[2], content
