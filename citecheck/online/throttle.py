"""How hard one host is pressed: its pace, the pauses that it asks for, and when a request is tried again."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from email.utils import parsedate_to_datetime

from citecheck.citations.urls.refusals import RATE_LIMITERS
from citecheck.online import blocking
from citecheck.online.reply import Fault, Reply

PER_HOST = 4  # Requests at once.
INTERVAL = 0.05  # Seconds between requests, once the first `_BURST` have gone.
BACK_OFF = (0.5, 1.5)  # Seconds before the second and third attempts.
PAUSES = (5.0, 20.0, 60.0, 120.0)  # Seconds after each 429 in a row that names no wait.

LATER = "Run `citecheck verify` again later."

_LONGER = "Run `citecheck verify` again, or give it a longer `--max-wait`."
_LEAVE_OUT = "Run `citecheck verify` again later, or list the host under `ignore-urls`."
_BURST = 100
_PAUSES_FOR_ONE_REQUEST = 3
_SLOWED_INTERVALS = (0.1, 1.1, 10.0)  # Seconds: the least, the most that one 429 leads to, and the most of all.
_LONGEST_OUTAGE = 30  # Seconds. A 503 that asks for more is the host's answer for today.
_MAX_STRIKES = 8
_STRIKE_SECONDS = 60
_STRIKES = ("no-host", "unreachable", "timeout")
_PASSING_STATUSES = frozenset([408, 425, 500, 502, 503, 504, *range(520, 525)])
_ATTEMPTS = {"unreachable": 3, "broken": 3, "no-host": 2, "timeout": 2}


class Throttle:
    """Paces the requests to one host. After its rate limits have cost `max_wait` seconds, it is asked no more."""

    def __init__(
        self,
        host: str,
        max_wait: float,
        tell: Callable[[str], object],
        concurrency: int = PER_HOST,
        interval: float | None = None,
    ) -> None:
        self._host = host
        self._max_wait = max_wait
        self._tell = tell
        self._slots = asyncio.Semaphore(concurrency)
        self._interval, self._burst = (INTERVAL, _BURST) if interval is None else (interval, 0)
        self._not_before = -math.inf
        self._requests = 0  # Those under way, waiting or not.
        self._waited = 0.0
        self._pauses = 0
        self._pauses_in_a_row = 0
        self._answers = 0  # Replies that were no rate limit.
        self._answers_at_pause = 0
        self._strikes = 0
        self._first_strike = 0.0
        self._refuses_all = False
        self._given_up: Fault | None = None

    @property
    def held_up(self) -> int:
        """How many requests a rate limit is delaying."""
        return self._requests if self._waited else 0

    async def send(self, url: str, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        """The last reply to as many attempts as are worth making. Its fault is `unasked` if the host left no room."""
        self._requests += 1
        try:
            async with self._slots:
                return await self._attempts(url, attempt)
        finally:
            self._requests -= 1

    def pause(self, seconds: float) -> None:
        """Hold every request back, or give the host up if that would cost more than is left."""
        now = _now()
        extra = now + seconds - max(self._not_before, now)
        if extra <= 0 or self._given_up:
            return
        if self._waited + extra > self._max_wait:
            is_hopeless = seconds > self._max_wait
            self.give_up(f"asks for a pause of {_duration(seconds)}" if is_hopeless else "limits its rate", _LONGER)
            return
        self._waited += extra
        self._not_before = now + seconds
        if extra >= 1:
            self._tell(f"{self._host} asks for a pause. Waiting {_duration(seconds)}, while other hosts go on.")

    def give_up(self, why: str, remedy: str = LATER) -> None:
        """Ask the host nothing more in this run. `why` follows its name in a sentence."""
        self._given_up = self._given_up or Fault("unasked", f"{self._host} {why}. {remedy}")

    async def _attempts(self, url: str, attempt: Callable[[], Awaitable[Reply]]) -> Reply:
        failures = 0
        limited: list[int] = []  # How many answers the host had given at each 429 to this request.
        while True:
            await self._turn()
            if self._given_up:
                return Reply(url, fault=self._given_up)
            pauses, reply = self._pauses, await attempt()
            if blocking.is_rate_limit(reply):
                limited.append(self._answers)
                if self._is_refusal(limited):
                    self._count_refusal()
                    return reply
                if pauses == self._pauses:  # Requests that were already on their way belong to the same pause.
                    self._slow_down(asked_wait(reply), is_repeat=len(limited) > 1)
                continue
            if not reply.fault:
                self._answers += 1
                self._pauses_in_a_row, self._refuses_all = 0, False
            failures += 1
            if (delay := self._delay_after(reply, failures)) is None:
                self._count_fault(reply.fault)
                return reply
            await asyncio.sleep(delay)

    async def _turn(self) -> None:
        while not self._given_up and (wait := self._not_before - _now()) > 0:
            await asyncio.sleep(wait)
        # The slower pace counts towards `max_wait` too, or a hook could take an hour.
        if self._pauses and not self._given_up:
            if self._waited > self._max_wait:
                self.give_up("limits its rate", _LONGER)
            self._waited += self._interval
        self._not_before = max(self._not_before, _now() - self._burst * self._interval) + self._interval

    def _slow_down(self, asked: float | None, *, is_repeat: bool) -> None:
        seconds = asked or PAUSES[min(self._pauses_in_a_row, len(PAUSES) - 1)]
        least, most_at_once, most = _SLOWED_INTERVALS
        # One page that is refused again and again says nothing of the pace that the host allows.
        if (served := self._answers - self._answers_at_pause) and not is_repeat:
            # A host that served 60 pages and asks for a minute allows about one a second.
            likely = min(1.1 * seconds / served, most_at_once)
            self._interval = max(self._interval, min(max(1.5 * self._interval, likely, least), most))
        self._burst, self._answers_at_pause = 0, self._answers
        self._pauses += 1
        self._pauses_in_a_row += 1
        self.pause(seconds)

    def _is_refusal(self, limited: list[int]) -> bool:
        """Whether the 429s are a refusal and not a rate limit: the host serves nothing, or everything but this URL."""
        if len(limited) <= _PAUSES_FOR_ONE_REQUEST or self._host in RATE_LIMITERS:
            return self._refuses_all
        return not self._answers or self._answers > limited[1]

    def _count_refusal(self) -> None:
        self._refuses_all = not self._answers
        self._strikes += self._refuses_all
        if self._strikes >= _MAX_STRIKES:
            self.give_up("answers every request with 429", _LEAVE_OUT)

    def _delay_after(self, reply: Reply, failures: int) -> float | None:
        """Seconds to wait before the next attempt, or None if there is to be no other."""
        attempts = _ATTEMPTS.get(reply.fault.kind, 1) if reply.fault else 1 + len(BACK_OFF)
        if failures >= attempts or self._strikes >= _MAX_STRIKES:
            return None
        if not reply.fault:
            asked = asked_wait(reply) or 0
            if reply.status not in _PASSING_STATUSES or asked > min(_LONGEST_OUTAGE, self._left()):
                return None
            self.pause(asked)
        return BACK_OFF[failures - 1]

    def _left(self) -> float:
        return max(self._max_wait - self._waited, 0)

    def _count_fault(self, fault: Fault | None) -> None:
        """A host that is down gets one attempt for each URL, and none once those have wasted a minute."""
        if not (fault and fault.kind in _STRIKES):
            self._strikes = 0
            return
        if not self._strikes:
            self._first_strike = _now()
        self._strikes += 1
        if self._strikes < _MAX_STRIKES:
            return
        if fault.kind == "no-host":  # The resolver's answer holds for every URL of the host.
            self._given_up = fault
        elif _now() - self._first_strike > min(_STRIKE_SECONDS, self._max_wait):
            self.give_up("keeps failing", _LEAVE_OUT)


def _now() -> float:
    return asyncio.get_running_loop().time()


def asked_wait(reply: Reply) -> float | None:
    """Seconds, and at least one. None if the reply names no wait that makes sense."""
    value, reset = reply.headers.get("retry-after", ""), reply.headers.get("x-ratelimit-reset", "")
    try:
        if value.isascii() and value.isdecimal():
            seconds = float(value)
        elif value:
            seconds = parsedate_to_datetime(value).timestamp() - time.time()
        elif reply.headers.get("x-ratelimit-remaining") == "0" and reset.isascii() and reset.isdecimal():
            seconds = float(reset) - (time.time() if len(reset) > 9 else 0)  # A time, or else a length of time.
        else:
            return None
    except (ValueError, OverflowError):
        return None
    return min(max(seconds, 1), 1e9) if seconds > 0 else None


def _duration(seconds: float) -> str:
    return f"{math.ceil(seconds):,} s"
