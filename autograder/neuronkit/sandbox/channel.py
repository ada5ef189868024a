"""Whole messages over a socket."""

import marshal
import socket
from collections.abc import Callable
from typing import Any

from neuronkit.runtime.codec import HEADER, MalformedError, framed, is_too_large


class ClosedError(MalformedError):
    """The other side has gone."""


def order(*parts: Any) -> bytes:
    """A message from the trusted side to a child, of built-in values only. What comes back is never marshalled."""
    return framed(marshal.dumps(parts))


def read_order(frame: bytes) -> Any:
    return marshal.loads(frame[HEADER.size :])


class Channel:
    """Whole messages over a socket. With a time-out on the socket, `on_wait` is told whether anything moved."""

    def __init__(self, connection: socket.socket, on_wait: Callable[[bool], None] = lambda moved: None) -> None:
        self._socket, self._on_wait = connection, on_wait
        self._buffer = bytearray()

    def send(self, frame: bytes) -> None:
        rest = memoryview(frame)
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
            except TimeoutError:
                self._on_wait(False)
            except OSError:
                raise ClosedError from None
            else:
                self._on_wait(True)

    def receive(self, *, limited: bool = True) -> bytes:
        self._fill(HEADER.size)
        if limited and is_too_large(self._buffer):
            raise MalformedError("the message is too large")
        size = HEADER.size + sum(HEADER.unpack_from(self._buffer))
        self._fill(size)
        frame = bytes(self._buffer[:size])
        del self._buffer[:size]
        return frame

    def _fill(self, size: int) -> None:
        while len(self._buffer) < size:
            try:
                received = self._socket.recv(2**16)
            except TimeoutError:
                self._on_wait(False)
                continue
            except OSError:
                received = b""
            if not received:
                raise ClosedError
            self._buffer += received
            self._on_wait(True)
