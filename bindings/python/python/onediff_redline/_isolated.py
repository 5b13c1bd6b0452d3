"""Compares in a child process, so that a file which crashes it or exhausts its memory fails alone."""

import os
import resource
import socket
import subprocess
import sys
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from ._calls import compare
from ._errors import OnediffError, error_of

NamedBytes = tuple[str, bytes]
# In seconds. The system cannot wait for a month.
LONGEST_WAIT = 1_000_000


@dataclass(frozen=True)
class Bounds:
    """What one pair may take."""

    memory_bytes: int
    seconds: float


class Child:
    """Is started when it is first needed, and again after it has died. It ends with its parent."""

    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def _start(self) -> tuple["subprocess.Popen[bytes]", Connection]:
        ours, theirs = socket.socketpair()
        with theirs:
            command = [sys.executable, "-m", __name__, str(theirs.fileno()), str(self._bounds.memory_bytes)]
            # A cluster gives each task one core. The allocator must not claim the whole bound at once.
            settings = {
                "RAYON_NUM_THREADS": "1",
                "MIMALLOC_ARENA_RESERVE": "32MiB",
                "PYTHONPATH": os.pathsep.join(sys.path),
            }
            process = subprocess.Popen(command, pass_fds=[theirs.fileno()], env={**os.environ, **settings})
        return process, Connection(ours.detach())

    def compare(self, old: NamedBytes, new: NamedBytes, options: dict[str, Any]) -> dict[str, Any]:
        """Gives the comparison's lists."""
        if self._running and self._running[0].poll() is not None:
            self.stop()
        _, connection = self._running = self._running or self._start()
        try:
            connection.send((old, new, options))
            if not connection.poll(min(self._bounds.seconds, LONGEST_WAIT)):
                self.stop()
                raise error_of("limit", f"the pair took more than {self._bounds.seconds:g} seconds; allow it more")
            answer: dict[str, Any] | OnediffError = connection.recv()
        except (EOFError, ConnectionError):
            self.stop()
            message = "the pair crashed its process or exhausted its memory; allow it more, or compare it by itself"
            raise error_of("crashed", message) from None
        if isinstance(answer, OnediffError):
            raise answer
        return answer

    def stop(self) -> None:
        if self._running:
            process, connection = self._running
            self._running = None
            process.kill()
            process.wait()
            connection.close()


def _serve(connection: Connection) -> None:
    while True:
        try:
            old, new, options = connection.recv()
        except (EOFError, ConnectionError):
            return
        try:
            connection.send(compare(old, new, **options).data)
        except OnediffError as error:
            connection.send(error)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]),) * 2)
    _serve(Connection(int(sys.argv[1])))
