"""Fetch many URLs and make a record of each. No store is read or written here."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from citecheck.errors import CitecheckError
from citecheck.online.answer import Answer, record_of
from citecheck.online.client import Client
from citecheck.online.guard import refuses_outright
from citecheck.online.judge import examine
from citecheck.online.options import AllowedHosts, NetworkOptions
from citecheck.online.throttle import PER_HOST
from citecheck.stores.jsonl import Row
from citecheck.text import plural
from citecheck.urls.inspect import FLAWS, host_name, inspect_url
from citecheck.urls.normalize import parse, split

CONCURRENCY = 64


class NetworkDownError(CitecheckError):
    """Hosts did not answer, and nothing in the run shows that the fault is theirs."""


class Job(NamedTuple):
    url: str  # As written, secrets included.
    fragments: Sequence[str] = ()  # Those to look for, redacted and without `#`.


class Result(NamedTuple):
    row: Row
    may_pass: bool


def verify_urls(urls: Iterable[str], options: NetworkOptions) -> list[Row]:
    """One redacted citation.v1 row for each normalised URL, sorted. Raises `NetworkDownError`."""
    spellings: dict[str, list[str]] = {}
    for url in sorted(set(urls)):
        spellings.setdefault(inspect_url(url).normalized, []).append(url)
    results: list[Result] = []
    run_jobs([job_for(written) for written in spellings.values()], options, results.append)
    return sorted((result.row for result in results), key=lambda row: row["normalized_url"])


def job_for(spellings: Sequence[str]) -> Job:
    """One fetch stands for all the spellings of a normalised URL. One with credentials condemns the rest."""
    seen = {written: inspect_url(written) for written in spellings}
    fragments = {inspection.url.partition("#")[2] for inspection in seen.values()}
    return Job(min(seen, key=lambda url: (seen[url].flaw != "credentials", url)), sorted(fragments - {""}))


def refusal(url: str, allowed: AllowedHosts) -> str:
    """Why a URL is not fetched at all, if it is not."""
    flaw = inspect_url(url).flaw
    if flaw == "private" and not refuses_outright(host_name(_authority(url)), allowed):
        return ""
    return FLAWS.get(flaw, "")


def run_jobs(
    jobs: Sequence[Job],
    options: NetworkOptions,
    deliver: Callable[[Result], object],
    tick: Callable[[], object] = lambda: None,
) -> None:
    """`tick` is called as each job ends, and `deliver` as soon as its result is known not to be the network's fault."""
    asyncio.run(_run(jobs, options, deliver, tick))


async def _run(
    jobs: Sequence[Job], options: NetworkOptions, deliver: Callable[[Result], object], tick: Callable[[], object]
) -> None:
    secrets = [word for headers in options.headers.values() for value in headers.values() for word in _words(value)]
    held: list[tuple[Result, bool]] = []

    def finish(url: str, answer: Answer) -> None:
        result = Result(record_of(url, answer, secrets), answer.may_pass)
        if answer.unanswered or not client.has_reached_a_host:
            held.append((result, answer.unanswered))
        else:
            deliver(result)
        tick()

    async def work() -> None:
        while lanes:
            queue = lanes.popleft()
            while queue:
                job = queue.popleft()
                finish(job.url, await examine(client, job.url, job.fragments))

    async with Client(options) as client:
        pages = []
        for job in jobs:
            if why := refusal(job.url, options.allowed):
                finish(job.url, Answer("invalid", why))
            else:
                pages.append(job)
        lanes = _lanes(pages)
        tasks = [asyncio.create_task(work()) for _ in range(min(CONCURRENCY, len(lanes)))]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        unanswered = [result.row for result, is_unanswered in held if is_unanswered]
        if unanswered and not await client.network_works():
            raise NetworkDownError(_outage(unanswered, client.has_reached_a_host))
    for result, _ in held:
        deliver(result)


def _lanes(jobs: Iterable[Job]) -> deque[deque[Job]]:
    """Each host's queue, once for each worker that may serve it. The longest waits are taken up first."""
    queues: dict[str, deque[Job]] = {}
    for job in jobs:
        queues.setdefault(_authority(job.url), deque()).append(job)
    shares = [(len(queue) / n, queue) for queue in queues.values() for n in range(1, min(PER_HOST, len(queue)) + 1)]
    return deque(queue for _, queue in sorted(shares, key=lambda share: -share[0]))


def _authority(url: str) -> str:
    return split(parse(url))[2]


def _words(header_value: str) -> list[str]:
    """The value, and the token in `Bearer TOKEN` or `name=TOKEN; other=TOKEN`."""
    cookies = (part.partition("=")[2].strip() for part in header_value.split(";"))
    return [header_value, header_value.rpartition(" ")[2], *cookies]


def _outage(unanswered: Sequence[Mapping[str, str]], had_worked: bool) -> str:
    first = min(unanswered, key=lambda row: row["normalized_url"])
    what = f"{plural(len(unanswered), 'URL')} got no answer ({first['notes']})"
    if had_worked:
        return f"the network went down: {what}, and nothing was recorded for them. Run it again when it is back."
    return (
        f"the network seems to be down: {what}, and no host was reached, so nothing was recorded.\n"
        "Check the connection and any proxy. If they work, correct the link, or verify it together with "
        "one that does answer: `citecheck verify URL OTHER_URL`."
    )
