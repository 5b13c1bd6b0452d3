"""The package's functions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import by_kind
from ._inputs import File, Source, load
from ._options import Options, spelled, stated, to_json
from ._results import Chain, Combination, Redline

if TYPE_CHECKING:
    from typing_extensions import Unpack

Several = Mapping[str, Source] | Iterable[Source]


def compare(old: Source, new: Source, **options: Unpack[Options]) -> Redline:
    """Compares two versions. Each is a path, bytes, an open file, or a name with bytes."""
    chosen = stated(options)
    return Redline({"action": "compare", "options": chosen}, [load(old, "old", chosen), load(new, "new", chosen)])


def _named(sources: Several, default_name: str, options: dict[str, Any]) -> tuple[list[str], list[File]]:
    if isinstance(sources, str | bytes | os.PathLike):
        raise TypeError("give a list of files, or a dict from names to files")
    if isinstance(sources, Mapping):
        return list(sources), [load(source, name, options) for name, source in sources.items()]
    files = [load(source, default_name, options) for source in sources]
    return [os.path.splitext(file.name)[0] for file in files], files


def combine(original: Source, copies: Several, **options: Unpack[Options]) -> Combination:
    """Combines reviewers' copies: a dict by reviewer, or a list in which each goes by its file's name."""
    chosen = stated(options)
    names, files = _named(copies, "Reviewer", chosen)
    request = {"action": "combine", "options": chosen, "names": ["", *names]}
    return Combination(request, [load(original, "original", chosen), *files])


def chain(versions: Several, **options: Unpack[Options]) -> Chain:
    """Follows a series of drafts, the earliest first: a dict by name, or a list."""
    chosen = stated(options)
    names, files = _named(versions, "Version", chosen)
    return Chain({"action": "chain", "options": chosen, "names": names}, files)


def _rewrite(action: str, source: Source, only: str | None, options: Options) -> bytes:
    chosen = stated(options)
    file = load(source, "the file", chosen)
    selection = spelled(only, [])
    if only is not None and not selection:
        return file.content
    with by_kind():
        return _native.rewrite(action, (file.name, file.content), selection, to_json(chosen))


def accept(file: Source, only: str | None = None, **options: Unpack[Options]) -> bytes:
    """A Word file with its tracked changes accepted: all, or `only` a selection such as `author:Legal`."""
    return _rewrite("accept", file, only, options)


def reject(file: Source, only: str | None = None, **options: Unpack[Options]) -> bytes:
    """A Word file with its tracked changes rejected: all, or `only` a selection such as `author:Legal`."""
    return _rewrite("reject", file, only, options)


def clean(file: Source, **options: Unpack[Options]) -> bytes:
    """A Word file with its tracked changes accepted, and without comments, properties and hidden text."""
    return _rewrite("clean", file, None, options)
