"""Remember the digests of files on disk, so that a run reads only those that were touched.

A file is taken to be untouched while its size, inode, modification time and change time are all the
same. No program can set the change time back, so an edit that keeps the other three is still seen.
Windows gives the time of creation in its place, so there the test is the one that git itself makes.
"""

import os
import time
from collections.abc import Callable

# An edit within the file system's clock tick of a look would leave the times as they were.
_SETTLED_NANOSECONDS = 2_500_000_000


class DigestMemo:
    def __init__(self, known: dict[str, str] | None = None) -> None:
        self.known = known or {}  # By location: the file's stamp, a space, and its digest.
        self.has_news = False
        self._settled_before = time.time_ns() - _SETTLED_NANOSECONDS

    def recall(self, location: str) -> str:
        """Empty unless the file is known and untouched."""
        try:
            stamp, known = _stamp(os.lstat(location)), self.known[location]
        except (OSError, KeyError):
            return ""
        return known[len(stamp) :] if known.startswith(stamp) else ""

    def digest(self, location: str, compute: Callable[[], str]) -> str:
        try:
            status = os.lstat(location)
        except OSError:
            return compute()
        stamp = _stamp(status)
        if (known := self.known.get(location, "")).startswith(stamp):
            return known[len(stamp) :]
        digest = compute()
        if max(status.st_ctime_ns, status.st_mtime_ns) < self._settled_before:
            self.known[location] = stamp + digest
            self.has_news = True
        return digest


def _stamp(status: os.stat_result) -> str:
    return f"{status.st_size}:{status.st_ino}:{status.st_mtime_ns}:{status.st_ctime_ns} "
