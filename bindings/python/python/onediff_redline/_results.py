"""What a comparison, a combine and a chain give."""

from __future__ import annotations

import html
import json
import os
import warnings
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._errors import OnediffWarning, by_kind
from ._inputs import File
from ._lists import Change, Finding, Group, Notice, change_of, notices
from ._options import Form, OutputOptions, Selection, spelled, stated, to_json

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Result:
    """It keeps its files, and a pickle of it holds them. It compares again when that is first drawn."""

    def __init__(self, request: dict[str, Any], files: list[File]) -> None:
        self._request = request
        self._files = files
        self._outcome: _native.Outcome | None = None
        self._compared()

    def _compared(self) -> _native.Outcome:
        if self._outcome is None:
            with by_kind():
                files = [(file.name, file.content) for file in self._files]
                self._outcome = _native.Outcome(to_json(self._request), files)
        return self._outcome

    def __copy__(self) -> Result:
        """It never changes, and a copy that was made as a pickle is would lack the passwords."""
        return self

    def __deepcopy__(self, _: object) -> Result:
        return self

    def __getstate__(self) -> dict[str, Any]:
        options = {name: value for name, value in self._request["options"].items() if name != "passwords"}
        request = {**self._request, "options": options}
        return {"_request": request, "_files": self._files, "_outcome": None, "data": self.data}

    @cached_property
    def data(self) -> dict[str, Any]:
        """The lists as the JSON output has them."""
        lists: dict[str, Any] = json.loads(self._compared().lists())
        return lists

    @property
    def warnings(self) -> tuple[Notice, ...]:
        """What could not be read or compared."""
        return notices(self.data["warnings"])

    def render(self, form: Form, **options: Unpack[OutputOptions]) -> bytes:
        """Makes an output in memory. What it cannot carry is an OnediffWarning."""
        with by_kind():
            content, said = self._compared().render(form, to_json(stated(options)))
        _warn(said)
        return content

    def save(self, path: str | os.PathLike[str], **options: Unpack[OutputOptions]) -> None:
        """Writes the output that the name's ending asks for, whole or not at all, and never over an input."""
        inputs = [file.path for file in self._files if file.path]
        with by_kind():
            said = self._compared().save(os.fspath(path), to_json(stated(options)), inputs)
        _warn(said)

    def _repr_html_(self) -> str:
        # The page has its own styles and scripts, which must not reach the notebook's.
        page = html.escape(self.render("html").decode())
        frame = 'sandbox="allow-scripts" title="Redline" style="width:100%;height:640px;border:1px solid #ccc"'
        return f'<iframe {frame} srcdoc="{page}"></iframe>'


def _warn(said: str) -> None:
    for notice in notices(json.loads(said)):
        warnings.warn(f"{notice.code}: {notice.message}", OnediffWarning, stacklevel=3)


class Redline(Result):
    """The verified comparison of two versions."""

    @property
    def verdict(self) -> Literal["same", "different", "incomplete"]:
        """No changes mean `same` only if all of both files could be read."""
        verdict: Literal["same", "different", "incomplete"] = self.data["verdict"]
        return verdict

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        return tuple(map(change_of, self.data["changes"]))

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(Group(own["kind"], own["title"], self._cited(own)) for own in self.data["groups"])

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(Finding(own["kind"], own["message"], self._cited(own)) for own in self.data["findings"])

    @property
    def ledger(self) -> dict[str, int]:
        """How many differences of each category were only counted."""
        return {line["category"]: line["count"] for line in self.data["ledger"]}

    def _cited(self, entry: dict[str, Any]) -> tuple[Change, ...]:
        return tuple(self.changes[position] for position in entry["changes"])

    def decide(self, *, accept: Selection | None = None, reject: Selection | None = None) -> Redline:
        """Makes some changes and undoes others. The result has the rest, still tracked."""
        decisions = {"accept": spelled(accept, self.changes), "reject": spelled(reject, self.changes)}
        rounds = [*self._request.get("rounds", []), decisions]
        return Redline({**self._request, "rounds": rounds}, self._files)

    def __repr__(self) -> str:
        return f"<Redline: {self.verdict}, {len(self.data['changes'])} changes, {len(self.data['findings'])} findings>"


class Combination(Result):
    """Several reviewers' edits of one original."""

    @property
    def edits(self) -> list[dict[str, Any]]:
        return list(self.data["edits"])

    @property
    def conflicts(self) -> list[dict[str, Any]]:
        return list(self.data["conflicts"])


class Chain(Result):
    """A series of drafts."""

    @property
    def changes(self) -> list[dict[str, Any]]:
        """From the first draft to the last, each with the version that brought it."""
        return list(self.data["changes"])

    @property
    def reversals(self) -> list[dict[str, Any]]:
        return list(self.data["reversals"])
