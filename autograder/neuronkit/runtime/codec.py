"""The one codec for values that pass between processes: JSON for structure, raw bytes for arrays, never a pickle."""

import array
import base64
import collections
import dataclasses
import datetime
import json
import math
import random
import re
import struct
import sys
import types
from collections.abc import Callable, ItemsView, Iterable, KeysView, Sequence, ValuesView
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from neuronkit.runtime import tables

MAX_ENTRIES = 1_000_000  # of one array
MAX_ITEMS = 250_000  # in all the lists, sets and dicts of one message
MAX_DEPTH = 64
MAX_INTEGER_BITS = 10_000
MAX_STRUCTURE_BYTES = 4 * 2**20  # parsed JSON takes many times its own size in memory
MAX_ARRAY_BYTES = 16 * 2**20
HEADER = struct.Struct("!II")  # the sizes of the structure and of the arrays' bytes

_AS_IN_JSON = frozenset({type(None), str, float, bool})
_NUMPY_VALUES, _BYTES = (np.ndarray, np.generic), (bytes, bytearray)
_LISTS = (list, range, collections.deque, array.array, KeysView, ValuesView, ItemsView)
# Not every Mapping: a library's table may be one, and would lose its methods.
_DICTS = (dict, collections.UserDict, collections.ChainMap, types.MappingProxyType)
_CONTAINERS: dict[str, Callable[[Any], Any]] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
# The JSON type that follows each of these tags. Any other tag is followed by a list of the value's parts.
_BODIES: dict[str, type] = {"array": list, "scalar": list, "objects": list, "float64": float}
_BODIES |= {"bytes": int, "floats": int, "float64s": int}
_FEW = 8  # items, which are quicker to write one by one
_NATIVE_FLOAT = np.dtype(float).str
_BUILT_IN_TYPES = {kind.__name__: kind for kind in (bool, int, float, complex, str, bytes, list, tuple, dict, set)}
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
_PLAIN_DTYPE = re.compile(r"[<>|](?:[biufcSU]\d{1,6}|[mM]8(?:\[\w{1,8}\])?)")
_to_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode
_from_json = json.JSONDecoder().decode


@dataclasses.dataclass(frozen=True)
class Opaque:
    """A value that is not plain data. It stays where it is, and `handle` is how that side finds it again."""

    description: str
    handle: int = 0

    def __repr__(self) -> str:
        return f"<{self.description}>"


class MalformedError(Exception):
    """The bytes are not a message."""


class TooLargeError(Exception):
    """The value is past one of the limits on size or depth."""


def _refuse(value: object) -> Opaque:
    if isinstance(value, Opaque):
        return value
    raise TypeError(f"a {type(value).__name__} cannot be passed between the tests and student code")


def encode(
    value: Any, *, hold: Callable[[Any], Opaque] = _refuse, records: Iterable[type] = (), limited: bool = False
) -> bytes:
    """The value as a message. `hold` takes what is not plain data; `records` are dataclasses to send whole."""
    packer = _Packer(hold, tuple(records), limited)
    frame = framed(_to_json(packer.pack(value, 0)).encode(), packer.buffers)
    if limited and is_too_large(frame):
        raise TooLargeError
    return frame


def is_too_large(frame: bytes | bytearray) -> bool:
    """Whether a message, of which the header is enough, is more than student code may send."""
    structure, arrays = HEADER.unpack_from(frame)
    return bool(structure > MAX_STRUCTURE_BYTES or arrays > MAX_ARRAY_BYTES)


def decode(frame: bytes, *, find: Callable[[Opaque], Any] | None = None, records: Iterable[type] = ()) -> Any:
    """Plain data, or MalformedError, whatever the bytes are. `find` gives the object for each handle."""
    try:
        start = HEADER.size + HEADER.unpack_from(frame)[0]
        return _Unpacker(frame, start, find, records).unpack(_from_json(frame[HEADER.size : start].decode()), 0)
    except Exception as error:  # NumPy and pandas refuse bad parts with errors of many kinds.
        raise MalformedError(f"a malformed message ({type(error).__name__})") from None


def as_texts(frame: bytes) -> tuple[str, str]:
    """A message in a form that can be read and searched: its structure, and its arrays in base64."""
    start = HEADER.size + HEADER.unpack_from(frame)[0]
    structure = json.dumps(json.loads(frame[HEADER.size : start]), ensure_ascii=False, separators=(",", ":"))
    return structure, base64.b64encode(frame[start:]).decode()


def from_texts(structure: str, arrays: str) -> bytes:
    return framed(structure.encode(), [base64.b64decode(arrays)])


def framed(structure: bytes, buffers: Sequence[bytes] = ()) -> bytes:
    return b"".join([HEADER.pack(len(structure), sum(map(len, buffers))), structure, *buffers])


class _Packer:
    def __init__(self, hold: Callable[[Any], Opaque], records: tuple[type, ...], limited: bool) -> None:
        self._hold, self._records, self._limited = hold, records, limited
        self._items_left = MAX_ITEMS if limited else math.inf
        self.buffers: list[bytes] = []

    def pack(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if depth > MAX_DEPTH:
            raise TooLargeError
        if kind is np.ndarray:
            return self._array("array", value, depth)
        if kind is tuple or kind is list:
            if len(value) > _FEW and (floats := self._floats(value)):
                return floats
            tag, parts = kind.__name__, value
        elif kind is dict and not value:
            return {}
        elif kind is np.float64:
            return ["float64", float(value)]
        elif kind in _AS_IN_JSON or (kind is int and abs(value) < 2**63):
            return value
        elif isinstance(value, _NUMPY_VALUES) and not isinstance(value, str):
            return self._array("array" if isinstance(value, np.ndarray) else "scalar", np.asarray(value), depth)
        elif isinstance(value, _BYTES):
            self.buffers.append(bytes(value))
            return ["bytes", len(value)]
        else:
            tag, parts = self._parts(value)
        self._count(len(parts))
        return [tag, [part if type(part) in _AS_IN_JSON else self.pack(part, depth + 1) for part in parts]]

    def _count(self, items: int) -> None:
        self._items_left -= items
        if self._items_left < 0:
            raise TooLargeError

    def _floats(self, items: Any) -> Any:
        """A list of one kind of float, such as a history of losses, goes as raw bytes. Anything else gives None."""
        kind = type(items[0])
        if type(items) is not list or kind not in (float, np.float64) or set(map(type, items)) != {kind}:
            return None
        self._count(len(items))
        self.buffers.append(array.array("d", items).tobytes())
        return ["floats" if kind is float else "float64s", len(items)]

    def _array(self, tag: str, value: Any, depth: int) -> Any:
        if self._limited and (value.nbytes > MAX_ARRAY_BYTES or _walked_entries(value.shape) > MAX_ENTRIES):
            raise TooLargeError
        if dtype := _plain_dtype_text(value.dtype):
            self.buffers.append(value.tobytes())
            return [tag, [dtype, *value.shape]]
        self._count(value.size)
        return ["objects", [value.shape, [self.pack(item, depth + 1) for item in value.ravel().tolist()]]]

    def _parts(self, value: Any) -> tuple[str, Any]:
        """A tag, and the simpler values from which `_BUILDERS` makes this one again."""
        if isinstance(value, tuple):
            fields = getattr(value, "_fields", None)
            return ("named", [tuple(fields), *value]) if isinstance(fields, tuple) else ("tuple", value)
        if not isinstance(value, dict) and isinstance(value, _LISTS):
            return "list", value
        if isinstance(value, _DICTS):
            tag = "Counter" if isinstance(value, collections.Counter) else "dict"
            return tag, [part for entry in value.items() for part in entry]
        if isinstance(value, set | frozenset):
            return "set" if isinstance(value, set) else "frozenset", value
        if type(value) in self._records:
            return "record", [type(value).__name__, *(getattr(value, f.name) for f in dataclasses.fields(value))]
        if "pandas" in sys.modules and (table := tables.take_apart(value)):
            return "pandas", table
        if found := _number_parts(value) or _generator_parts(value) or _other_parts(value):
            return found
        opaque = self._hold(value)
        return "opaque", [opaque.description, opaque.handle]


@lru_cache(maxsize=64)
def _plain_dtype_text(dtype: Any) -> str:
    """The dtype as text, or "" if its entries are not plain bytes."""
    return str(dtype.str) if dtype.kind in "biufcmM" or (dtype.kind in "SU" and dtype.itemsize) else ""


def _walked_entries(shape: Iterable[int]) -> int:
    # An empty array can be as long as it likes along its other axes, and costs as much to walk.
    return math.prod(filter(None, shape))


def _number_parts(value: Any) -> tuple[str, Any] | None:
    if isinstance(value, int):
        return ("int", [f"{int(value):x}"]) if value.bit_length() <= MAX_INTEGER_BITS else None
    if isinstance(value, float):
        return "same", [float(value)]
    if isinstance(value, complex):
        return "complex", [value.real, value.imag]
    if isinstance(value, Fraction):
        return ("fraction", [value.numerator, value.denominator]) if _is_small(value) else ("same", [float(value)])
    return ("decimal", [str(value)]) if isinstance(value, Decimal) and not value.is_snan() else None


def _is_small(fraction: Fraction) -> bool:
    return max(abs(fraction.numerator), fraction.denominator).bit_length() <= MAX_INTEGER_BITS


def _generator_parts(value: Any) -> tuple[str, Any] | None:
    if isinstance(value, np.random.Generator):
        return "Generator", [value.bit_generator.state]
    if isinstance(value, np.random.RandomState):
        return "RandomState", [value.get_state(legacy=False)]
    return ("Random", [value.getstate()]) if type(value) is random.Random else None


def _other_parts(value: Any) -> tuple[str, Any] | None:
    if isinstance(value, str):
        return "same", [str.__getitem__(value, slice(None))]
    if value is Ellipsis:
        return "ellipsis", []
    if isinstance(value, slice):
        return "slice", [value.start, value.stop, value.step]
    if isinstance(value, datetime.timedelta):
        return "timedelta", [value.days, value.seconds, value.microseconds]
    if isinstance(value, datetime.date):
        return "datetime" if isinstance(value, datetime.datetime) else "date", [value.isoformat()]
    if isinstance(value, np.dtype) and _PLAIN_DTYPE.fullmatch(value.str):
        return "dtype", [value.str]
    if isinstance(value, type) and value in _BUILT_IN_TYPES.values():
        return "type", [value.__name__]
    if isinstance(value, type) and issubclass(value, np.number | np.bool_) and not value.__subclasses__():
        return "numpy type", [np.dtype(value).str]
    return None


@lru_cache(maxsize=64)
def _dtype(text: str) -> Any:
    if not _PLAIN_DTYPE.fullmatch(text):
        raise ValueError
    return np.dtype(text)


def _integer(digits: str) -> int:
    if len(digits) > MAX_INTEGER_BITS // 4 + 2:
        raise ValueError
    return int(digits, 16)


def _decimal(text: str) -> Decimal:
    if (number := Decimal(text[:1000])).is_snan():
        raise ValueError
    return number


def _bit_generator(state: dict[str, Any]) -> Any:
    # NumPy trusts a position in a generator's buffer, and would read past its end.
    positions = (state["state"].get("pos", 0), state.get("buffer_pos", 0))
    if state["bit_generator"] not in _BIT_GENERATORS or not all(0 <= position <= 624 for position in positions):
        raise ValueError
    bits = getattr(np.random, state["bit_generator"])(0)
    bits.state = state
    return bits


def _random_state(state: dict[str, Any]) -> Any:
    generator = np.random.RandomState(_bit_generator(state))
    generator.set_state(state)
    return generator


def _random(state: Any) -> random.Random:
    generator = random.Random(0)
    generator.setstate(state)
    return generator


class _NamedTuple(tuple[Any, ...]):
    """Any named tuple. Making a class for each, as `namedtuple` does, would run code that is built from its names."""

    _fields: tuple[str, ...] = ()

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields[: len(self)]:
            raise AttributeError(name)
        return self[self._fields.index(name)]


def _named_tuple(fields: Any, *items: Any) -> _NamedTuple:
    named = _NamedTuple(items)
    named._fields = tuple(map(str.__str__, fields))
    return named


def _opaque(description: str, handle: int) -> Opaque:
    return Opaque(description[:200].encode(errors="replace").decode(), int(handle))


_BUILDERS: dict[str, Callable[..., Any]] = {
    "same": lambda value: value,
    "dict": lambda *parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "Counter": lambda *parts: collections.Counter(_BUILDERS["dict"](*parts)),
    "named": _named_tuple,
    "int": _integer,
    "complex": lambda real, imaginary: complex(float(real), float(imaginary)),
    "fraction": lambda numerator, denominator: Fraction(int.__index__(numerator), int.__index__(denominator)),
    "decimal": _decimal,
    "ellipsis": lambda: Ellipsis,
    "slice": slice,
    "timedelta": datetime.timedelta,
    "datetime": datetime.datetime.fromisoformat,
    "date": datetime.date.fromisoformat,
    "dtype": _dtype,
    "type": _BUILT_IN_TYPES.__getitem__,
    "numpy type": lambda text: _dtype(text).type,
    "Generator": lambda state: np.random.Generator(_bit_generator(state)),
    "RandomState": _random_state,
    "Random": _random,
    "pandas": tables.put_together,
    "opaque": _opaque,
}


class _Unpacker:
    def __init__(self, frame: bytes, start: int, find: Callable[[Opaque], Any] | None, records: Iterable[type]) -> None:
        self._frame, self._position, self._find, self._records = frame, start, find, records

    def unpack(self, item: Any, depth: int) -> Any:
        if type(item) is not list:
            if (type(item) is dict and item) or (type(item) is int and abs(item) >= 2**63):
                raise ValueError
            return item
        tag, body = item
        if depth > MAX_DEPTH + 1 or type(item[1]) is not _BODIES.get(tag, list):
            raise ValueError
        if tag == "array":
            return self._array(*body)
        if tag == "float64":
            return np.float64(body)
        if tag in _BODIES:
            return self._raw(tag, body, depth)
        built = [part if type(part) in _AS_IN_JSON else self.unpack(part, depth + 1) for part in body]
        return _CONTAINERS[tag](built) if tag in _CONTAINERS else self._build(tag, built)

    def _raw(self, tag: str, body: Any, depth: int) -> Any:
        """A value whose body describes it, and is not a list of its parts."""
        match tag, body:
            case "scalar", _:
                return self._array(*body)[()]
            case "bytes", size:
                return self._frame[self._skip(size) : self._position]
            case "floats" | "float64s", length if length <= MAX_ITEMS:
                floats = self._array(_NATIVE_FLOAT, length)
                return floats.tolist() if tag == "floats" else list(floats)
            case "objects", [list(shape), list(items)] if _entries(shape) == len(items):
                return np.fromiter((self.unpack(part, depth + 1) for part in items), object, len(items)).reshape(shape)
        raise ValueError

    def _build(self, tag: str, parts: list[Any]) -> Any:
        if tag == "record":
            return next(kind for kind in self._records if kind.__name__ == parts[0])(*parts[1:])
        value = _BUILDERS[tag](*parts)
        return self._find(value) if tag == "opaque" and self._find else value

    def _skip(self, size: int) -> int:
        """Move past that many raw bytes. Returns where they start."""
        start, self._position = self._position, self._position + size
        if not start <= self._position <= len(self._frame):
            raise ValueError
        return start

    def _array(self, *layout: Any) -> Any:
        dtype, shape, size = _layout(*layout)
        whole = np.ndarray(shape, dtype, self._frame, self._skip(size)).copy()
        if dtype.kind == "U" and whole.reshape(-1).view(f"{dtype.str[0]}u4").max(initial=0) > sys.maxunicode:
            raise ValueError
        return whole


@lru_cache(maxsize=1024, typed=True)
def _layout(dtype_text: str, *shape: int) -> tuple[Any, tuple[int, ...], int]:
    """An array's dtype, shape and size in bytes."""
    if not (dtype := _dtype(dtype_text)).itemsize:
        raise ValueError
    return dtype, shape, _entries(shape) * dtype.itemsize


def _entries(shape: Sequence[Any]) -> int:
    if len(shape) > 32 or not all(type(length) is int and length >= 0 for length in shape):
        raise ValueError
    if 0 in shape and _walked_entries(shape) > MAX_ENTRIES:
        raise ValueError
    return int(math.prod(shape))
