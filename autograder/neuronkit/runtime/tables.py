"""pandas objects as arrays and labels, for the codec. pandas is imported only once one of them turns up."""

import importlib
import re
import sys
from typing import Any

import numpy as np

# Nullable numbers, text, periods, intervals and zoned times. Any other kind of column travels as plain objects.
_NAMED_DTYPE = re.compile(r"U?Int\d\d?|Float\d\d|boolean|string|str|(?:period|interval|datetime64)\[[\w, /+:-]+\]")


def is_table(value: Any) -> bool:
    """Whether the value is a DataFrame, a Series or an Index."""
    pd = sys.modules.get("pandas")
    return pd is not None and isinstance(value, pd.DataFrame | pd.Series | pd.Index)


def take_apart(value: Any) -> list[Any]:
    """The name of the value's kind and its parts, or nothing if it is not one of pandas' that we know."""
    pd = sys.modules["pandas"]
    if isinstance(value, pd.DataFrame):
        return ["frame", value.index, value.columns, [_column(column) for _, column in value.items()]]
    if isinstance(value, pd.Series):
        return ["series", value.index, _column(value), value.name]
    if isinstance(value, pd.MultiIndex):
        return ["levels", [value.get_level_values(level) for level in range(value.nlevels)]]
    if isinstance(value, pd.DatetimeIndex) and value.freq:
        return ["regular times", _column(value), value.name]
    if isinstance(value, pd.Index):
        return ["index", _column(value), value.name]
    if isinstance(value, pd.Categorical):
        return ["categorical", value.codes, value.categories, bool(value.ordered)]
    if isinstance(value, pd.api.extensions.ExtensionArray):
        dtype = str(value.dtype)
        return ["array", value.to_numpy(dtype=object), dtype if _NAMED_DTYPE.fullmatch(dtype) else ""]
    return _scalar_parts(pd, value)


def _scalar_parts(pd: Any, value: Any) -> list[Any]:
    if value is pd.NA or value is pd.NaT:
        return ["NA" if value is pd.NA else "NaT"]
    if isinstance(value, pd.Timestamp):
        return ["timestamp", value.isoformat()]
    if isinstance(value, pd.Timedelta):
        return ["timedelta", value.to_timedelta64()]
    if isinstance(value, pd.Period):
        return ["period", value.ordinal, value.freqstr]
    return ["interval", value.left, value.right, value.closed] if isinstance(value, pd.Interval) else []


def _column(values: Any) -> Any:
    return values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array


def put_together(kind: str, *parts: Any) -> Any:
    """The inverse of `take_apart`. The parts may come from student code, so none may cost more than its own size."""
    pd = importlib.import_module("pandas")
    match kind, parts:
        case "frame", (pd.Index() as index, pd.Index() as columns, list(values)):
            numbered = {n: pd.Series(column, dtype=column.dtype) for n, column in enumerate(values)}
            table = pd.DataFrame(numbered, index=None if values else index)
            return table.set_axis(index).set_axis(columns, axis=1)
        case "series", (pd.Index() as index, values, name):
            return pd.Series(values, dtype=values.dtype, name=name).set_axis(index)
        case "levels", (list(levels),):
            return pd.MultiIndex.from_arrays(levels)
        case "index", (values, name):
            return pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False)
        case "regular times", (values, name):
            return pd.DatetimeIndex(values, freq="infer", name=name)
        case "categorical", (codes, categories, ordered):
            return pd.Categorical.from_codes(codes, categories, ordered)
        case "array", (np.ndarray() as values, str(dtype)) if not dtype or _NAMED_DTYPE.fullmatch(dtype):
            return pd.array(values, dtype=dtype) if dtype else values
        case "NA" | "NaT", ():
            return getattr(pd, kind)
        case "period", (int(ordinal), str(frequency)):
            return pd.Period(ordinal=ordinal, freq=frequency)
    return {"timestamp": pd.Timestamp, "timedelta": pd.Timedelta, "interval": pd.Interval}[kind](*parts)
