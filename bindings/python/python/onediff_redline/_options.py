"""The keyword arguments. Each does what the command's flag of that name does."""

import datetime
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._errors import error_of
from ._lists import Change, Finding, Group

Form = Literal["docx", "pdf", "html", "json", "csv", "md"]
Selection = str | Change | Group | Finding | Iterable[Change | Group | Finding | str]
"""Changes, what cites some, or text as the command takes it: `1-4,clause:9,minor,rest`."""
LISTS = ("show", "hide", "ignore", "ignore_patterns", "attachments", "passwords")


class Options(TypedDict, total=False):
    """How files are read and compared."""

    preset: Literal["legal", "strict"]
    show: Sequence[str]
    hide: Sequence[str]
    ignore: Sequence[str]
    ignore_patterns: Sequence[str]
    clause: str | None
    pages: tuple[int, int]
    whole: bool
    attachments: Sequence[str]
    convert: bool
    password: str | None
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
    own.update({name: [own[name]] for name in LISTS if isinstance(own.get(name), str)})
    if "password" in own:
        own["passwords"] = [own.pop("password"), *own.get("passwords", [])]
    return own


def spelled(selection: Selection | None, changes: Sequence[Change]) -> str:
    """A change is found among `changes` by its key, since a decision numbers the rest anew."""
    numbers = {change.key: change.number for change in changes}
    parts = []
    for item in selection if isinstance(selection, Iterable) and not isinstance(selection, str) else [selection or ""]:
        if isinstance(item, str):
            parts.append(item)
            continue
        for change in item.changes if isinstance(item, Group | Finding) else [item]:
            if not isinstance(change, Change) or change.key not in numbers:
                raise error_of("usage", 'select among the changes of this result, or by numbers as text: "1-4,7"')
            parts.append(str(numbers[change.key]))
    return ",".join(filter(None, parts))
