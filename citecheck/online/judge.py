"""Decide what one URL's reply means."""

from collections.abc import Sequence

from citecheck.online.answer import Answer, describe_status, failed
from citecheck.online.client import Client


async def examine(client: Client, url: str, fragments: Sequence[str]) -> Answer:
    reply = await client.get(url)
    if reply.fault and reply.fault.kind in ("forbidden", "no-host"):
        return Answer("invalid", reply.fault.notes, reply.url, unanswered=reply.fault.kind == "no-host")
    if reply.ok:
        return Answer("valid", "ok", reply.url, reply.status)
    if reply.status in (401, 402, 403, 451):
        return Answer("paywalled", describe_status(reply.status), reply.url, reply.status)
    if reply.status in (404, 410):
        return Answer("invalid", describe_status(reply.status), reply.url, reply.status)
    return failed(reply)
