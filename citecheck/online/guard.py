"""The address policy, applied where connections are made: resolve once, vet every answer, connect to those."""

import asyncio
import socket
import ssl
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from ipaddress import ip_address
from itertools import zip_longest
from typing import Any

import httpcore

from citecheck.online.options import Address, AllowedHosts, literal_address
from citecheck.online.reply import FaultError
from citecheck.web.addresses import is_metadata_address, is_public_address
from citecheck.web.policy import is_intranet_name

_NO_SUCH_NAME = (socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME))
_HEAD_START = 0.25  # Seconds that one address has before the next is tried too.
_MAX_ADDRESSES = 4
_PROXIED_LOOKUP_SECONDS = 2


async def look_up(name: str) -> list[str]:
    """Ask the system's resolver. asyncio's own few threads would queue lookups, and hold up the exit."""
    found: Future[list[str]] = Future()
    found.set_running_or_notify_cancel()

    def ask() -> None:
        try:
            found.set_result([str(row[4][0]) for row in socket.getaddrinfo(name, None, type=socket.SOCK_STREAM)])
        except (OSError, ValueError) as error:
            found.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return await asyncio.wrap_future(found)


class Guard:
    """Only this sees addresses. The Host header, SNI and the certificate check all use the name."""

    def __init__(self, allowed: AllowedHosts, connect_seconds: float) -> None:
        self._allowed = allowed
        self._connect_seconds = connect_seconds
        self._addresses: dict[str, list[Address]] = {}
        self._left_to_proxy: set[str] = set()
        self.reached: dict[tuple[str, int], None] = {}  # Hosts that took a connection, in order.

    async def connect_tcp(self, host: str, port: int) -> httpcore.AsyncNetworkStream:
        try:
            async with asyncio.timeout(self._connect_seconds):
                stream = await _first_to_connect(await self._vetted(host), port)
        except OSError:  # A timeout is one.
            raise FaultError("unreachable", f"no connection to {host}") from None
        self.reached[host, port] = None
        return stream

    async def vet_for_proxy(self, host: str) -> None:
        """Refuse a host that this machine finds to be forbidden, though the proxy will resolve its name again."""
        if host in self._left_to_proxy:
            return
        try:
            async with asyncio.timeout(_PROXIED_LOOKUP_SECONDS):
                await self._vetted(host)
        except (FaultError, TimeoutError) as error:
            if isinstance(error, FaultError) and error.fault.kind == "forbidden":
                raise
            if is_intranet_name(host) and not self._allowed.has_name(host):
                raise FaultError("forbidden", f"forbidden address: {host} is an intranet name") from None
            self._left_to_proxy.add(host)

    async def can_reach_again(self, host: str, port: int) -> bool:
        """Look the name up afresh and connect, without sending anything."""
        self._addresses.pop(host, None)
        with suppress(FaultError):
            await (await self.connect_tcp(host, port)).aclose()
            return True
        return False

    async def is_inside(self, host: str) -> bool:
        """Whether the host is allowed by name, or has a private address."""
        with suppress(FaultError, TimeoutError):
            async with asyncio.timeout(self._connect_seconds):
                await self._vetted(host)
        literal = literal_address(host)
        addresses = [literal] if literal else self._addresses.get(host, [])
        return self._allowed.has_name(host) or not all(map(is_public_address, addresses))

    async def _vetted(self, host: str) -> list[Address]:
        if self._allowed.refuses_outright(host):
            raise FaultError("forbidden", f"forbidden address: {host} is not public")
        if literal := literal_address(host):
            return [literal]
        if host not in self._addresses:
            self._addresses.setdefault(host, await _resolve(host))
        for address in self._addresses[host]:
            by_name = self._allowed.has_name(host) and not is_metadata_address(address)
            if not (by_name or is_public_address(address) or self._allowed.has_address(address)):
                # The address is left out, because records are published.
                raise FaultError("forbidden", f"forbidden address: {host} resolves to one that is not public")
        return self._addresses[host]


async def _resolve(name: str) -> list[Address]:
    try:
        # RFC 6761 reserves .invalid, and asks that it not be looked up.
        found = [] if name.rstrip(".").endswith(".invalid") else await look_up(name)
    except ValueError:  # An empty or overlong label.
        found = []
    except OSError as error:
        if error.errno not in _NO_SUCH_NAME:
            raise FaultError("unreachable", f"the lookup of {name} failed") from None
        found = []
    if not found:
        raise FaultError("no-host", f"no such host: {name}")
    return list(dict.fromkeys(map(ip_address, found)))


async def _first_to_connect(addresses: Sequence[Address], port: int) -> httpcore.AsyncNetworkStream:
    """Take the two families in turn, so that broken IPv6 costs a moment and not the whole hop."""
    if len(addresses) == 1:
        return await connect(str(addresses[0]), port)
    same = [address for address in addresses if address.version == addresses[0].version]
    pairs = zip_longest(same, (address for address in addresses if address not in same))
    waiting = [str(address) for pair in pairs for address in pair if address][:_MAX_ADDRESSES]
    running: set[asyncio.Task[httpcore.AsyncNetworkStream]] = set()
    try:
        while waiting or running:
            if waiting:
                running.add(asyncio.create_task(connect(waiting.pop(0), port)))
            patience = _HEAD_START if waiting else None
            done, running = await asyncio.wait(running, timeout=patience, return_when=asyncio.FIRST_COMPLETED)
            if streams := [task.result() for task in done if not task.exception()]:
                for spare in streams[1:]:
                    await spare.aclose()
                return streams[0]
    finally:
        for task in running:
            task.cancel()
    raise ConnectionError


async def connect(address: str, port: int) -> httpcore.AsyncNetworkStream:
    """Failures here and in the stream are `OSError`s. The client times the whole hop, so nothing here does."""
    return _Stream(*await asyncio.open_connection(address, port))


class _Stream(httpcore.AsyncNetworkStream):
    """Straight on asyncio. httpcore's own goes through anyio, at twice the cost."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return await self._reader.read(max_bytes)

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if buffer and not self._writer.is_closing():  # A request is small. If the peer has left, reading says so.
            self._writer.write(buffer)

    async def aclose(self) -> None:
        self._writer.transport.abort()  # A polite TLS shutdown would wait for the server.

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.AsyncNetworkStream:
        name = (server_hostname or "").rstrip(".")  # No certificate has the final dot.
        if not name:  # With no name, asyncio would skip the certificate check.
            raise ssl.SSLError("no host name")
        try:
            await self._writer.start_tls(ssl_context, server_hostname=name)
        except BaseException:
            await self.aclose()
            raise
        return self

    def get_extra_info(self, info: str) -> Any:
        if info == "is_readable":  # Asked of an idle connection, to learn whether the server has closed it.
            return self._reader.at_eof() or self._writer.is_closing()
        return self._writer.get_extra_info(info)
