"""The Parquet tables of a run over many pairs, each a folder of parts."""

import json
import uuid
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet
from pyarrow import fs

from ._errors import error_of

Rows = list[dict[str, Any]]

_TEXT = pa.string()
_SIDE = [("text", _TEXT), ("value", _TEXT), ("clause", _TEXT), ("page", pa.int32())]
_WARNING = pa.struct([("code", _TEXT), ("message", _TEXT)])
# A part counts only once it is in `pairs`, so that table is written last.
SCHEMAS = {
    "changes": pa.schema(
        [("pair", _TEXT), ("id", pa.int32()), ("kind", _TEXT), ("type", _TEXT), ("substantive", pa.bool_())]
        + [("uncertain", pa.bool_()), ("signals", pa.list_(_TEXT)), ("subject", _TEXT), ("detail", _TEXT)]
        + [(f"{side}_{name}", kind) for side in ("old", "new") for name, kind in _SIDE]
    ),
    "findings": pa.schema([("pair", _TEXT), ("kind", _TEXT), ("message", _TEXT), ("changes", pa.list_(pa.int32()))]),
    "failures": pa.schema([("pair", _TEXT), ("kind", _TEXT), ("file", _TEXT), ("message", _TEXT)]),
    "pairs": pa.schema(
        [("pair", _TEXT), ("old", _TEXT), ("new", _TEXT), ("verdict", _TEXT)]
        + [("changes", pa.int32()), ("substantive", pa.int32()), ("warnings", pa.list_(_WARNING))]
    ),
}


def change_row(change: dict[str, Any]) -> dict[str, Any]:
    sides = {f"{side}_{name}": change.get(side, {}).get(name) for side in ("old", "new") for name, _ in _SIDE}
    return {"uncertain": False, "signals": [], **change, **sides}


@dataclass(frozen=True)
class Tables:
    """Where a run's results are. Each table is read when it is asked for."""

    filesystem: fs.FileSystem
    folder: str

    @property
    def pairs(self) -> pa.Table:
        """Each pair's verdict: same, different, incomplete or failed."""
        return self.dataset("pairs").to_table()

    @property
    def changes(self) -> pa.Table:
        return self.dataset("changes").to_table()

    @property
    def findings(self) -> pa.Table:
        return self.dataset("findings").to_table()

    @property
    def failures(self) -> pa.Table:
        return self.dataset("failures").to_table()

    def dataset(self, name: str) -> pyarrow.dataset.Dataset:
        """A table that may be too large to read at once."""
        return pyarrow.dataset.dataset(self._parts(name), SCHEMAS[name], "parquet", self.filesystem)

    def _parts(self, name: str, ending: str = ".parquet") -> list[str]:
        files = self.filesystem.get_file_info(fs.FileSelector(f"{self.folder}/{name}", allow_not_found=True))
        return sorted(file.path for file in files if file.path.endswith(ending))


def resume(tables: Tables, settings: dict[str, Any]) -> None:
    """Removes what an earlier run left unfinished, and refuses one that had other settings."""
    system = tables.filesystem
    record = f"{tables.folder}/_settings.json"
    for name in SCHEMAS:
        system.create_dir(f"{tables.folder}/{name}")
    finished = {path.rpartition("/")[2] for path in tables._parts("pairs")}
    if finished:
        with system.open_input_stream(record) as stream:
            if json.load(stream) != settings:
                raise error_of(
                    "usage",
                    f"{tables.folder}: its results have other options or another template; choose another folder",
                )
    else:
        with system.open_output_stream(record) as stream:
            stream.write(json.dumps(settings).encode())
    for name in SCHEMAS:
        for path in tables._parts(name) + tables._parts(name, ".unfinished"):
            own = path.rpartition("/")[2]
            if own.lstrip(".").startswith("part-") and own not in finished:
                system.delete_file(path)


def write_part(tables: Tables, part: str, rows: dict[str, Rows]) -> None:
    """A task that is tried again writes the same part again."""
    for name, schema in SCHEMAS.items():
        path = f"{tables.folder}/{name}/part-{part}.parquet"
        draft = f"{tables.folder}/{name}/.part-{uuid.uuid4().hex}.unfinished"
        pyarrow.parquet.write_table(pa.Table.from_pylist(rows[name], schema), draft, filesystem=tables.filesystem)
        tables.filesystem.move(draft, path)
