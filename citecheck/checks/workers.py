"""Share work between forked processes. The parser holds the GIL, and `multiprocessing` is slow to start."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from typing import BinaryIO, NoReturn, TypeVar

Job = TypeVar("Job")

_MAX_PROCESSES = 4


def map_in_processes(work: Callable[[Job], str], jobs: Sequence[Job]) -> list[str]:
    """`work` returns one line of ASCII. A job whose process failed gives an empty string."""
    count = _process_count()
    results = [""] * len(jobs)
    children = [_fork(work, jobs[index::count]) for index in range(1, count)]
    try:
        results[::count] = [work(job) for job in jobs[::count]]
        for index, child in enumerate(children, 1):
            lines = child[1].read().decode("ascii").split("\n")[:-1] if child else []
            if len(lines) == len(results[index::count]):
                results[index::count] = lines
    finally:
        for process, pipe in filter(None, children):
            pipe.close()
            os.kill(process, 9)
            os.waitpid(process, 0)
    return results


def _process_count() -> int:
    if sys.platform == "win32" or threading.active_count() > 1:  # Forking is unsafe beside other threads.
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_PROCESSES)


def _fork(work: Callable[[Job], str], jobs: Sequence[Job]) -> tuple[int, BinaryIO] | None:
    reading, writing = os.pipe()
    try:
        process = os.fork()
    except OSError:
        process = None
    if process == 0:
        _serve(work, jobs, writing)
    os.close(writing)
    if process is None:
        os.close(reading)
        return None
    return process, open(reading, "rb")


def _serve(work: Callable[[Job], str], jobs: Sequence[Job], writing: int) -> NoReturn:
    try:
        with open(writing, "wb") as pipe:
            pipe.write("".join(f"{work(job)}\n" for job in jobs).encode("ascii"))
    finally:
        os._exit(0)  # If anything went wrong, the parent does the work again and meets the error itself.
