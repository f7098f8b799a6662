"""A TCP connection for httpcore, straight on asyncio. httpcore's own goes through anyio, at twice the cost."""

import asyncio
import ssl
from typing import Any

import httpcore


async def connect(address: str, port: int) -> httpcore.AsyncNetworkStream:
    """Failures here and in the stream are `OSError`s. The client times the whole hop, so nothing here does."""
    return _Stream(*await asyncio.open_connection(address, port))


class _Stream(httpcore.AsyncNetworkStream):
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
        if not name:  # asyncio would take that as leave to skip the check.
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
