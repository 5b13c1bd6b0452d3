"""Compares two versions of a contract, Word or PDF, and writes a verified redline.

redline = onediff_redline.compare("old.docx", "new.docx")
redline.save("redline.docx")
"""

from importlib.metadata import version

from ._calls import accept, chain, clean, combine, compare, reject
from ._errors import (
    DamagedError,
    EncryptedError,
    HasRevisionsError,
    InternalError,
    LimitError,
    NoTextError,
    OnediffError,
    OnediffWarning,
    RecogniserError,
    UnsupportedError,
    UnverifiedError,
    UsageError,
    WriteError,
)
from ._inputs import Source
from ._lists import Amount, Change, Duration, Finding, Group, Notice, Quote, Value
from ._options import Options, OutputOptions, Selection
from ._results import Chain, Combination, Redline

__version__ = version("onediff-redline")
__all__ = [
    "Amount",
    "Chain",
    "Change",
    "Combination",
    "DamagedError",
    "Duration",
    "EncryptedError",
    "Finding",
    "Group",
    "HasRevisionsError",
    "InternalError",
    "LimitError",
    "NoTextError",
    "Notice",
    "OnediffError",
    "OnediffWarning",
    "Options",
    "OutputOptions",
    "Quote",
    "RecogniserError",
    "Redline",
    "Selection",
    "Source",
    "UnsupportedError",
    "UnverifiedError",
    "UsageError",
    "Value",
    "WriteError",
    "accept",
    "chain",
    "clean",
    "combine",
    "compare",
    "reject",
]
