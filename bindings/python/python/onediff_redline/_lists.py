"""The entries of a change list, as data."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple


class Amount(NamedTuple):
    currency: str
    amount: Decimal


class Duration(NamedTuple):
    length: Decimal
    unit: str
    """One of s, min, h, d, bd (business days), w, mo and y."""


Value = Amount | Duration | Decimal | datetime.date | str
"""A percentage, ratio or number is a Decimal. A month, a time, a name and a reference are text."""


def _value(kind: str | None, text: str) -> Value:
    if kind == "amount":
        currency, amount = text.split()
        return Amount(currency, Decimal(amount))
    if kind == "duration":
        length, unit = text.split()
        return Duration(Decimal(length), unit)
    if kind in ("percentage", "ratio", "number"):
        return Decimal(text.removesuffix("%"))
    if kind == "date" and text.count("-") == 2:
        return datetime.date.fromisoformat(text)
    return text


@dataclass(frozen=True)
class Quote:
    """One side of a change."""

    text: str
    value: Value | None
    clause: str | None
    part: str | None
    heading: str | None
    page: int | None
    withheld: int | None
    """The length of hidden text, whose words are not given."""


def _quote(entry: dict[str, Any] | None, kind: str | None) -> Quote | None:
    if entry is None:
        return None
    value = _value(kind, entry["value"]) if "value" in entry else None
    return Quote(entry["text"], value, *map(entry.get, ("clause", "part", "heading", "page", "withheld")))


@dataclass(frozen=True)
class Change:
    """One difference. Its members are those of the JSON change list."""

    id: int
    key: str
    kind: str
    type: str | None
    substantive: bool
    obligation: bool
    uncertain: bool
    signals: tuple[str, ...]
    subject: str | None
    detail: str | None
    author: str | None
    date: str | None
    story: str
    old: Quote | None
    new: Quote | None

    @property
    def number(self) -> int:
        """As reports print it and selections name it, from 1."""
        return self.id + 1


PLAIN_MEMBERS = ("id", "key", "kind", "substantive", "story", "type", "subject", "detail", "author", "date")


def change_of(entry: dict[str, Any]) -> Change:
    plain: dict[str, Any] = {name: entry.get(name) for name in PLAIN_MEMBERS}
    return Change(
        **plain,
        obligation=entry.get("obligation", False),
        uncertain=entry.get("uncertain", False),
        signals=tuple(entry.get("signals", ())),
        old=_quote(entry.get("old"), entry.get("type")),
        new=_quote(entry.get("new"), entry.get("type")),
    )


@dataclass(frozen=True)
class Group:
    """Changes that are one act: a renumbering or a rename."""

    kind: str
    title: str
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Finding:
    """What the changes broke."""

    kind: str
    message: str
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Notice:
    """A warning: something could not be read, compared or carried."""

    code: str
    message: str


def notices(entries: list[dict[str, Any]]) -> tuple[Notice, ...]:
    return tuple(Notice(entry["code"], entry["message"]) for entry in entries)
