"""How hard one host is pressed, and when a request is tried again."""

import asyncio
import time
from email.utils import parsedate_to_datetime

from citecheck.online.reply import Fault, Reply

PER_HOST = 4  # Requests at once.
BACK_OFF = (0.5, 1.5)  # Seconds before the second and third attempts.
MAX_RETRY_AFTER = 30  # Seconds.
_MAX_STRIKES = 8
_STRIKES = ("no-host", "unreachable", "timeout", "rate-limit")

_PASSING_STATUSES = frozenset([408, 425, 429, 500, 502, 503, 504, *range(520, 525)])
_ATTEMPTS = {"unreachable": 3, "broken": 3, "no-host": 2, "timeout": 2}


class Throttle:
    """One host's turn-taking. Hold `slots` across the attempts at a request, and await `turn` before each."""

    def __init__(self, concurrency: int = PER_HOST, interval: float = 0) -> None:
        self.slots = asyncio.Semaphore(concurrency)
        self._interval = interval
        self._not_before = 0.0
        self._strikes = 0
        self.given_up: Fault | None = None  # Why nothing more is asked of the host.

    async def turn(self) -> None:
        while (wait := self._not_before - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        self._not_before = time.monotonic() + self._interval

    def delay_after(self, reply: Reply, attempt: int) -> float | None:
        """Seconds to wait after an attempt, counted from 1, or None if there is to be no other."""
        if reply.fault:
            return BACK_OFF[attempt - 1] if attempt < _ATTEMPTS.get(reply.fault.kind, 1) else None
        if reply.status not in _PASSING_STATUSES:
            return None
        asked = _retry_after(reply.headers.get("retry-after", ""))
        if asked > MAX_RETRY_AFTER:
            return None
        self._not_before = max(self._not_before, time.monotonic() + asked)  # It speaks for the whole host.
        return BACK_OFF[attempt - 1] if attempt <= len(BACK_OFF) else None

    def count(self, reply: Reply) -> None:
        """Note a request's last reply. A host that is down or rate-limiting is not asked a thousand times."""
        fault = Fault("rate-limit", "HTTP 429") if reply.status == 429 else reply.fault
        self._strikes = self._strikes + 1 if fault and fault.kind in _STRIKES else 0
        if not (fault and self._strikes >= _MAX_STRIKES):
            self.given_up = None
        elif fault.kind == "no-host":
            self.given_up = fault
        else:
            self.given_up = Fault(fault.kind, f"not asked, because its host kept failing: {fault.notes}")


def _retry_after(value: str) -> float:
    if value.isascii() and value.isdecimal():
        return float(value)
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return 0
