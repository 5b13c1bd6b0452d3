"""The keyword arguments. Each does what the command's flag of that name does."""

import datetime
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._errors import error_of
from ._lists import Change

Form = Literal["docx", "pdf", "html", "json", "csv", "md"]
Selection = str | Change | Iterable[Change | str]
"""Changes, or text as the command takes it: `1-4,clause:9,minor,rest`."""


class Options(TypedDict, total=False):
    """How files are read and compared."""

    preset: Literal["legal", "strict"]
    show: Sequence[str]
    hide: Sequence[str]
    ignore: Sequence[str]
    ignore_patterns: Sequence[str]
    clause: str
    pages: tuple[int, int]
    whole: bool
    attachments: Sequence[str]
    convert: bool
    password: str
    passwords: Sequence[str]
    revisions: Literal["accept", "reject", "refuse"]
    limits: Mapping[str, int]
    ocr: Literal["auto", "always", "never"]
    ocr_language: str


class OutputOptions(TypedDict, total=False):
    """How an output is drawn."""

    view: Literal["marked", "inline", "side-by-side", "pages"]
    author: str
    date: str | datetime.date
    on: Literal["old", "new"]
    paper: Literal["a4", "letter"]
    annotations_only: bool
    changed_pages_only: bool
    clean: bool
    by_character: bool
    plain_marks: bool
    style: str | Mapping[str, Any]


def _plain(value: object) -> object:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise error_of("usage", f"an option cannot be of the type {type(value).__name__}")


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain)


def stated(options: Mapping[str, Any]) -> dict[str, Any]:
    """A copy without those that are None, and with one list of passwords."""
    own: dict[str, Any] = json.loads(to_json({name: value for name, value in options.items() if value is not None}))
    if "password" in own:
        own["passwords"] = [own.pop("password"), *own.get("passwords", [])]
    return own


def spelled(selection: Selection) -> str:
    items = [selection] if isinstance(selection, str | Change) else list(selection)
    if not all(isinstance(item, str | Change) for item in items):
        raise error_of("usage", 'select changes themselves, or by their numbers as text: "1-4,7"')
    return ",".join(item if isinstance(item, str) else str(item.number) for item in items)
