"""Time whole processes, in a clone of a repository."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

BIN = Path(sys.executable).parent
# As an installed program runs: with compiled bytecode, and with no say from the caller's settings.
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PYTHONDONT", "PYTHONUNBUF"))
} | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "PAI_DR_NO_WEB": "1", "GIT_CONFIG_GLOBAL": os.devnull}

# A child's peak memory starts at its parent's, so a small process stands between and reports the child's usage.
_LAUNCHER = """\
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, n, os.devnull, os.O_WRONLY, 0) for n in (1, 2)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


class Timing(NamedTuple):
    seconds: float
    processor: float  # With that of its children.
    megabytes: float  # Peak resident memory of the largest process.
    status: int


def timed(folder: Path, command: Sequence[str], statuses: Sequence[int] = (0, 1)) -> Timing:
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, *command]
    output = subprocess.check_output(launcher, cwd=folder, env=ENVIRONMENT, stdin=subprocess.DEVNULL)
    seconds, processor, peak, status = map(float, output.split())
    if status not in statuses:
        raise SystemExit(f"{' '.join(command)} exited with {status:.0f}")
    return Timing(seconds, processor, peak / (1024**2 if sys.platform == "darwin" else 1024), int(status))


def let_files_settle() -> None:
    """citecheck reads a file again for as long as it is only seconds old, as all are in a fresh clone."""
    time.sleep(3)


def git(folder: Path, *arguments: str, stdin: str = "") -> str:
    """Without the housekeeping that git would start in the background, beside the run that is being timed."""
    settings = ("user.name=Sample", "user.email=sample@example.com", "gc.auto=0", "maintenance.auto=false")
    options = [word for setting in settings for word in ("-c", setting)]
    command = ["git", *options, *arguments]
    return os.fsdecode(subprocess.check_output(command, cwd=folder, env=ENVIRONMENT, input=os.fsencode(stdin)))


def clone(repository: Path, scratch: Path) -> Path:
    """It keeps the original's remote, by which citecheck knows links to the repository's own web view."""
    folder = scratch / repository.resolve().name
    git(scratch, "clone", "-q", str(repository.resolve()), str(folder))
    if "origin" in git(repository, "remote").split():
        git(folder, "remote", "set-url", "origin", git(repository, "remote", "get-url", "origin").strip())
    return folder


def adopt(folder: Path) -> Timing:
    """No hook is installed, or git would run it once more at each commit."""
    timing = timed(folder, ("citecheck", "init", "--yes", "--hook", "none"))
    if (folder / ".citecheck").exists():  # As `init` advises where .gitignore has `*.jsonl`.
        git(folder, "add", "--force", ".citecheck")
    commit_all(folder)
    return timing


def commit_all(folder: Path) -> None:
    git(folder, "add", "--all")
    git(folder, "commit", "-qm", "Change", "--allow-empty")
