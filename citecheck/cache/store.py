"""A memo of pure functions, keyed by the content of their input, so it can change nothing but the time.

The file is a row of parts, and a run adds one part with what is new. A part is a line that lists its entries, and then
their JSON texts. So a run decodes and writes only the few entries that it needs, however many there are. The list and
each text have a checksum, and nothing is parsed but as JSON. Callers must redact what they store.
"""

import hashlib
import json
import mmap
import os
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from citecheck import __version__
from citecheck.core import limits
from citecheck.core.errors import CitecheckError
from citecheck.repo.files import destination, make_folder, replace
from citecheck.repo.snapshot import Snapshot

_MAX_BYTES = 256 * limits.MEGABYTE
_MAX_FILES = 24
_MOST_PARTS = 100
_DIGESTS = "digests"

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def key_of(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()[:32]


class Cache:
    def __init__(self, folder: str | None = None, project: str = "", least_bytes: int = 8 * limits.MEGABYTE) -> None:
        """With no folder, it remembers for this run only."""
        self._path = folder and os.path.join(folder, f"{key_of(program_stamp(), project)}.cache")
        self._least_bytes = least_bytes
        self._used: dict[str, str] = {}
        self._new: set[str] = set()

    @property
    def is_kept(self) -> bool:
        return bool(self._path)

    def memo(self, parts: tuple[str, ...], compute: Callable[[], Any]) -> Any:
        """`compute()` as JSON gives it back. `parts` must hold all that the result depends on."""
        key = key_of(*parts)
        text = self.get(key)
        if text is None:
            text = self.put(key, encode(compute()))
        return json.loads(text)

    def get(self, key: str) -> str | None:
        if key not in self._used and (text := self._stored.text(key)) is not None:
            self._used[key] = text
        return self._used.get(key)

    def peek(self, key: str) -> str | None:
        """As `get`, but without holding on to the text."""
        return self._used.get(key) or self._stored.text(key)

    def decoded(self, keys: Sequence[str]) -> list[Any]:
        """The value of each, or None. Decoding them together is twice as fast."""
        used, stored = self._used, self._stored.text
        return list(json.loads(f"[{','.join([used.get(key) or stored(key) or 'null' for key in keys])}]"))

    def put(self, key: str, text: str) -> str:
        self._used[key] = text
        self._new.add(key)
        return text

    def forget(self, keys: Iterable[str]) -> None:
        """They are no longer in use, so a process that stays alive need not hold them."""
        for key in keys:
            self._used.pop(key, None)
            self._new.discard(key)

    def save(self, also_used: Callable[[], Iterable[str]] = tuple) -> None:
        """`also_used` gives the keys that count as used, though this run had no need to read them."""
        if not (self._path and self._new):
            return
        stored, new = self._stored, {key: self._used[key] for key in sorted(self._new)}
        size, budget = len(stored.data) + sum(map(len, new.values())), stored.budget
        can_append = 0 < stored.parts < _MOST_PARTS
        kept = set() if can_append and size < 2 * budget else set(also_used()) - self._used.keys()
        # The budget follows the largest run, so that checking one file does not evict the rest.
        used = sum(map(len, self._used.values())) + sum(stored.places[key][1] for key in kept & stored.places.keys())
        budget = min(max(self._least_bytes, budget, 2 * used), _MAX_BYTES)
        with suppress(OSError, CitecheckError):  # A read-only or full disk costs time, not the verdict.
            make_folder(destination(os.path.dirname(self._path)))
            if can_append and size < 2 * budget:
                _append(self._path, b"".join(_part(new, budget)))
            else:
                _write_anew(self._path, _part(self._most_wanted(kept, budget), budget))
        self._new.clear()

    def _most_wanted(self, kept: Iterable[str], budget: int) -> dict[str, str]:
        """As many as fit: first those that this run used, and then the newest. They are returned oldest first."""
        entries = {}
        for key in (*reversed(self._used), *kept, *reversed(self._stored.places)):
            if key not in entries and (text := self.peek(key)):
                if (budget := budget - len(key) - len(text)) < 0:
                    break
                entries[key] = text
        return dict(reversed(entries.items()))

    @cached_property
    def _stored(self) -> "_Stored":
        with suppress(OSError, ValueError), open(self._path or os.devnull, "rb") as file:
            # A mapped file is read only where it is used, but on Windows it could then not be replaced.
            is_mapped = self._path and sys.platform != "win32"
            return _parsed(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if is_mapped else file.read())
        return _parsed(b"")


class Caches:
    """One project's caches. Each is a file of its own, so that a run loads only those that it needs."""

    def __init__(self, folder: str | None = None, owner: str = "") -> None:
        self._folder, self._owner = folder, owner
        self._open: dict[str, Cache] = {}
        self._deferred: set[Callable[[], None]] = set()

    def defer(self, put: Callable[[], None]) -> None:
        """For a large entry that many documents add to, so that it is encoded once, by `flush`."""
        self._deferred.add(put)

    def flush(self) -> None:
        while self._deferred:
            self._deferred.pop()()

    def named(self, name: str) -> Cache:
        if name not in self._open:
            self._open[name] = self.load(name)
        return self._open[name]

    def load(self, name: str) -> Cache:
        """As it is on the disk now. The caller saves it."""
        return Cache(self._folder, f"{name} of {self._owner}", limits.MEGABYTE * (8 if name == "main" else 1))

    def replace_each(self, replacement: Callable[[Cache], Cache]) -> None:
        self._open = {name: replacement(cache) for name, cache in self._open.items()}

    def save(self, snapshot: Snapshot) -> None:
        if snapshot.memo.has_news:
            self.named("stores").put(_DIGESTS, encode(snapshot.remembered_digests()))
        for each in self._open.values():
            each.save()


def open_caches(snapshot: Snapshot, *, use_cache: bool) -> Caches:
    """It also gives the snapshot the digests that were remembered."""
    git = snapshot.git
    folder = os.path.join(git.directory, "citecheck") if git else user_cache_folder()
    # Much is kept by commit, and so holds only while each commit has the same history.
    caches = Caches(folder if use_cache else None, snapshot.frame.root + (git.replacements if git else ""))
    snapshot.memo.known = json.loads(caches.named("stores").get(_DIGESTS) or "{}")
    return caches


class _Stored(NamedTuple):
    data: bytes | mmap.mmap
    places: dict[str, tuple[int, int, int]]  # The start, the length and the checksum of each text.
    budget: int
    parts: int  # Zero if the end is damaged, since a part that was added there could not be found.

    def text(self, key: str) -> str | None:
        if key not in self.places:
            return None
        start, length, checksum = self.places[key]
        data = self.data[start : start + length]
        return data.decode("ascii") if zlib.crc32(data) == checksum and data.isascii() else None


def _parsed(data: bytes | mmap.mmap) -> _Stored:
    places: dict[str, tuple[int, int, int]] = {}
    at = budget = parts = 0
    while (end := data.find(b"\n", at)) > 0 and data[at : at + 8] == b"%08x" % zlib.crc32(data[at + 8 : end]):
        budget, keys, lengths, checksums = json.loads(data[at + 8 : end])
        *starts, at = accumulate(lengths, initial=end + 1)
        places.update(zip(keys, zip(starts, lengths, checksums, strict=True), strict=True))
        parts += 1
    return _Stored(data, places, budget, parts if at == len(data) else 0)


def _part(entries: Mapping[str, str], budget: int) -> Iterator[bytes]:
    texts = entries.values()
    checksums = [zlib.crc32(text.encode("ascii")) for text in texts]
    head = encode((budget, list(entries), list(map(len, texts)), checksums)).encode("ascii")
    yield b"%08x%s\n" % (zlib.crc32(head), head)
    yield from map(str.encode, texts)


def _append(path: str, part: bytes) -> None:
    """In one write, so that the parts of concurrent runs do not mix. If they did, their checksums would fail."""
    flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
    with open(os.open(path, flags), "wb", buffering=0) as file:
        file.write(part)


def _write_anew(path: str, part: Iterable[bytes]) -> None:
    temporary = f"{path}.{os.urandom(4).hex()}"
    with open(temporary, "xb") as file:
        file.writelines(part)
    replace(temporary, path)
    _drop_oldest(os.path.dirname(path))


def user_cache_folder() -> str:
    """Where the cache goes when there is no git directory."""
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return os.path.join(base, "citecheck")


@cache
def program_stamp() -> str:
    """Differs whenever the code may: installs from a git URL change without a new version number."""
    package = os.path.dirname(os.path.dirname(__file__))
    # An installer lists each file with its hash. A checkout has no such list, and its files must be looked at.
    record = os.path.join(os.path.dirname(package), f"citecheck_hook-{__version__}.dist-info", "RECORD")
    with suppress(OSError), open(record, "rb") as file:
        if b"citecheck/cache/store.py,sha256=" in (listed := file.read()):
            return key_of(sys.version, listed.decode("latin-1"))
    stamps, folders = [__version__, sys.version], [package]
    while folders:
        for entry in os.scandir(folders.pop()):
            if entry.name.endswith(".py"):
                stamps.append(f"{entry.path}{entry.stat().st_mtime_ns}")
            elif entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    return key_of(*sorted(stamps))


def _drop_oldest(folder: str) -> None:
    entries = sorted(os.scandir(folder), key=lambda entry: entry.stat().st_mtime_ns, reverse=True)
    for entry in entries[_MAX_FILES:]:
        os.unlink(entry.path)
