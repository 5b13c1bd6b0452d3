"""One exception for each kind of failure."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from ._native import NativeError


class OnediffError(Exception):
    """Prints as the file, the cause and what to try."""

    kind = "internal"
    file: str | None = None
    """The file at fault."""
    remedy: str | None = None
    """The option that would help, such as `give-password` or `raise-limit-pages`."""


class UnsupportedError(OnediffError):
    """The file is of a kind that is not read, or needs `convert=True` and LibreOffice."""


class DamagedError(OnediffError):
    """The file is empty, cut short or corrupt."""


class EncryptedError(OnediffError):
    """No password opened the file."""


class NoTextError(OnediffError):
    """The file has no text that can be read."""


class RecogniserError(OnediffError):
    """A scan needs tesseract, or a language of it, that is not installed."""


class LimitError(OnediffError):
    """The file passes one of the limits."""


class HasRevisionsError(OnediffError):
    """The file has tracked changes, and `revisions="refuse"` was given."""


class UsageError(OnediffError, ValueError):
    """The options ask for something that cannot be done."""


class WriteError(OnediffError, OSError):
    """The system could not write a file."""


class UnverifiedError(OnediffError):
    """A result failed its proof, and was withheld."""


class InternalError(OnediffError):
    """A fault of onediff's own."""


class OnediffWarning(UserWarning):
    """Something could not be carried into an output."""


BY_KIND: dict[str, type[OnediffError]] = {
    "unsupported": UnsupportedError,
    "empty": DamagedError,
    "damaged": DamagedError,
    "encrypted": EncryptedError,
    "no-text": NoTextError,
    "recogniser": RecogniserError,
    "limit": LimitError,
    "has-revisions": HasRevisionsError,
    "usage": UsageError,
    "io": WriteError,
    "unverified": UnverifiedError,
}
# A message ends in advice, which this option follows.
OPTION_FOR_REMEDY = {
    "give-password": "password=",
    "allow-converter": "convert=True",
    "choose-mail-part": "attachments=",
}


def error_of(kind: str, message: str, file: str | None = None, remedy: str | None = None) -> OnediffError:
    option = "limits=" if remedy and remedy.startswith("raise-limit") else OPTION_FOR_REMEDY.get(remedy or "")
    error = BY_KIND.get(kind, InternalError)(f"{message} with {option}" if option else message)
    error.kind, error.file, error.remedy = kind, file, remedy
    return error


@contextmanager
def by_kind() -> Iterator[None]:
    try:
        yield
    except NativeError as failure:
        raise error_of(**json.loads(failure.args[0])) from None
