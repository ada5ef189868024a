"""What runs inside a confined child: it loads a program, and carries out calls on request."""

import functools
import inspect
import random
import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from neuronkit.runtime.calls import Call, Outcome, raised_again, replace_within, write_back
from neuronkit.runtime.codec import Opaque, TooLargeError, decode, encode
from neuronkit.runtime.interpreter import Interpreter
from neuronkit.runtime.loading import seed_randomness
from neuronkit.sandbox.channel import Channel, read_order

_LONGEST_ANSWER = 2**17


def serve(channel: Channel) -> None:
    guest: Guest | None = None
    while True:
        kind, content = read_order(channel.receive(limited=False))
        if guest and kind == "trials":
            guest.carry_out(content)
            continue
        for namespace in guest.namespaces.values() if guest else ():
            namespace.clear()  # The last program's data must not count against this one's memory.
        guest = _load(channel, *content)


def _load(channel: Channel, steps: Any, functions: Any, allowed: Any, stand_ins: Any, questions: Any) -> Guest:
    seed_randomness()
    np.random.bit_generator.randbits = random.Random(0).getrandbits  # type: ignore[attr-defined]
    guest = Guest(channel, steps, functions, allowed, stand_ins)
    guest.load()
    answers = (guest.run(Call(name, action="read").request) for name in questions)
    too_long = encode(("done", Opaque("something very large")))
    channel.send(encode(("answers", [each if len(each) <= _LONGEST_ANSWER else too_long for each in answers])))
    return guest


class Guest(Interpreter):
    """`stand_ins` has each function that a working version replaces: its parameters, and whether it is stateless."""

    def __init__(
        self,
        channel: Channel,
        steps: Iterable[Sequence[Any]],
        functions: Collection[str],
        allowed: Collection[str],
        stand_ins: Mapping[str, tuple[Sequence[str], bool]],
    ) -> None:
        super().__init__(steps, functions, allowed)
        self._channel, self._stand_ins = channel, stand_ins
        self._lock = threading.RLock()
        self._last_calls: dict[str, tuple[bytes, bytes]] = {}

    def carry_out(self, trials: Iterable[Any]) -> None:
        for request, patch, step_limit in trials:
            self.patch(patch, step_limit)
            self._channel.send(self.run(request, step_limit))

    def before(self, number: int) -> None:
        self._channel.send(encode(("step", number)))

    def after(self, namespace: dict[str, Any]) -> None:
        # After every step, so that an alias or a default argument takes the working version too.
        for name in self._stand_ins:
            own = namespace.get(name)
            if not (inspect.isfunction(own) and "stands_in" in vars(own)):
                aliases = [key for key, value in namespace.items() if value is own and inspect.isfunction(own)]
                namespace.update(dict.fromkeys([name, *aliases], self._stand_in(name, own)))

    def _find(self, opaque: Opaque) -> Any:
        if opaque.handle < 0 and opaque.handle not in self._objects:

            def function(*args: Any, **kwargs: Any) -> Any:
                frame = encode(("call", opaque.handle, args, kwargs), hold=self._hold, limited=True)
                return self._returned(self._ask(frame), args, kwargs)

            self._keep(function, opaque)
        return super()._find(opaque)

    def _stand_in(self, name: str, own: Any) -> Callable[..., Any]:
        ours = self._stand_ins[name][0]
        theirs = inspect.signature(own).parameters if inspect.isfunction(own) else {}

        def stand_in(*args: Any, **keywords: Any) -> Any:
            given = dict(zip(theirs, args, strict=False)) | keywords
            extras = [key for key in list(theirs)[len(ours) :] if key in given and key not in ours]
            if any(repr(given[key]) != repr(theirs[key].default) for key in extras):
                return own(*args, **keywords)  # It asks for something that only their own version does.
            named = _in_our_names(keywords, list(theirs), ours, len(args))
            try:
                frame = encode(("call", name, args[: len(ours)], named), limited=True)
            except TypeError:
                return own(*args, **keywords)  # A function or an object cannot be handed to the working version.
            except TooLargeError:
                raise MemoryError from None
            return replace_within(self._returned(self._ask_once(name, frame), args, named), _as_numpy_float)

        stand_in.__dict__["stands_in"] = True
        return functools.wraps(own)(stand_in) if theirs else stand_in

    def _ask_once(self, name: str, frame: bytes) -> bytes:
        # A loop often asks the same thing again, and asking costs more than most functions do.
        last_frame, reply = self._last_calls.get(name, (b"", b""))
        if frame != last_frame or not self._stand_ins[name][1]:
            reply = self._ask(frame)
            self._last_calls[name] = frame, reply
        return reply

    def _ask(self, frame: bytes) -> bytes:
        with self._lock:
            self._channel.send(frame)
            while True:
                kind, content = read_order(self._channel.receive(limited=False))
                if kind == "reply":
                    return bytes(content)
                self.carry_out(content)  # A test's function may itself call the student's code before it answers.

    def _returned(self, reply: bytes, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        outcome = Outcome.from_fields(decode(reply, find=self._find)[1:], False)
        write_back(args, kwargs, outcome.after)
        if outcome.trouble:
            raise raised_again(outcome)
        return outcome.value


def _in_our_names(keywords: Mapping[str, Any], theirs: list[str], ours: Sequence[str], given: int) -> dict[str, Any]:
    """A keyword is ours, or else theirs for that position. With no signature to go by, its order must do."""
    if theirs:
        names = dict(zip(theirs, ours, strict=False))
    else:
        spare = (key for key in ours[given:] if key not in keywords)
        names = dict(zip((key for key in keywords if key not in ours), spare, strict=False))
    names |= {key: key for key in ours}
    return {names[key]: value for key, value in keywords.items() if key in names}


def _as_numpy_float(value: Any) -> Any:
    """Their own version may have returned NumPy floats, which can do all that Python's can, and more."""
    return np.float64(value) if isinstance(value, float) else value
