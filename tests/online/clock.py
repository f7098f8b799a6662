"""A clock for online runs that jumps over waits, so that an hour of rate limits takes a moment."""

import asyncio
import contextlib
import selectors
from unittest import mock

from citecheck.online.client import Client


class Clock:
    """It stands still while a request is on the wire. Each request takes `latency` seconds of it."""

    def __init__(self, latency=0.0):
        self.now = 0.0
        self._latency = latency
        self._on_the_wire = 0

    @contextlib.contextmanager
    def running(self):
        with (
            mock.patch.object(asyncio, "run", self._run),
            mock.patch.object(Client, "_attempt", self._holding_still(Client._attempt, self._latency)),
            mock.patch.object(Client, "network_works", self._holding_still(Client.network_works, 0)),
        ):
            yield self

    def _holding_still(self, method, latency):
        async def call(*arguments):
            await asyncio.sleep(latency)
            self._on_the_wire += 1
            try:
                return await method(*arguments)
            finally:
                self._on_the_wire -= 1

        return call

    def _run(self, coroutine):
        clock = self

        class Selector(selectors.DefaultSelector):
            def select(self, timeout=None):
                clock.now += 1e-9  # Or two tasks that are all but due would wake each other for ever.
                if clock._on_the_wire or not timeout:
                    return super().select(timeout)
                clock.now += timeout
                return super().select(0)

        class Loop(asyncio.SelectorEventLoop):
            def time(self):
                return clock.now

        with asyncio.Runner(loop_factory=lambda: Loop(Selector())) as runner:
            return runner.run(coroutine)
