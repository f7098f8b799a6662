import gc
from concurrent.futures import Future

from lsprotocol import types

from citecheck.lsp.server import Server


def _futures():
    gc.collect()
    return sum(type(one) is Future for one in gc.get_objects())


def test_a_notification_leaves_nothing_behind():
    server, before = Server(), _futures()
    for _ in range(50):
        server.protocol.handle_message(types.SetTraceNotification(types.SetTraceParams(types.TraceValue.Off)))
    assert (server.protocol.trace, _futures() - before < 5) == (types.TraceValue.Off, True)
