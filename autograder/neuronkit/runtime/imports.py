"""The rule on imports: a result may not depend on a module outside the allowed list. Any other use is free.

This is a grading rule, not a wall. What keeps student code in is the operating system's confinement.
"""

import importlib
import sys
from collections.abc import Collection, Iterator
from typing import Any, NoReturn

_PART_OF = {"pylab": "matplotlib", "mpl_toolkits": "matplotlib"}
_PROGRESS_BARS = ("tqdm", "rich", "progressbar", "alive_progress", "fastprogress")


class DisallowedImport(BaseException):
    """Its text is the module's name. It is no Exception, so that a broad `except` does not hide the cause."""


def package_of(module: str) -> str:
    top = module.partition(".")[0]
    return _PART_OF.get(top, top)


def is_allowed(module: str, allowed: Collection[str]) -> bool:
    """The debugger counts as disallowed, since then a forgotten `pdb.set_trace()` does nothing."""
    return module != "pdb" and (package_of(module) in sys.stdlib_module_names or package_of(module) in allowed)


def use_plain_progress_bars() -> None:
    """Those made for a browser need widgets, which a grader does not have."""
    tqdm = importlib.import_module("tqdm")
    vars(tqdm).update(tqdm_notebook=tqdm.tqdm, tnrange=tqdm.trange)
    for name in ("notebook", "auto", "autonotebook"):
        sys.modules[f"tqdm.{name}"] = vars(tqdm)[name] = tqdm


class Placeholder:
    """Stands for a disallowed module, for anything taken from it, and for whatever calling that gives.

    So code may call it to display something. It fails only where a value is needed, or when it is returned.
    """

    __all__ = ()

    def __init__(self, module: str, name: str = "", wrapped: Any = None) -> None:
        vars(self).update(_module=module, _name=name, _wrapped=wrapped)

    def __getattr__(self, name: str) -> "Placeholder":
        if name.startswith("__"):
            raise AttributeError(name)
        return Placeholder(vars(self)["_module"], name)

    def __call__(self, *args: Any, **kwargs: Any) -> "Placeholder":
        module, name = vars(self)["_module"], vars(self)["_name"]
        if module not in _PROGRESS_BARS or not args:
            return Placeholder(module)
        return Placeholder(module, wrapped=range(*args) if name in ("trange", "tnrange") else args[0])

    def __iter__(self) -> Iterator[Any]:
        yield from self.refuse() if vars(self)["_wrapped"] is None else vars(self)["_wrapped"]

    def __enter__(self) -> "Placeholder":
        return self

    def __exit__(self, *details: Any) -> None:
        pass

    def __instancecheck__(self, value: object) -> bool:
        return False

    def refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise DisallowedImport(vars(self)["_module"])

    __getitem__ = __float__ = __index__ = __bool__ = __len__ = __array__ = __mro_entries__ = refuse
    __neg__ = __abs__ = __round__ = __lt__ = __le__ = __gt__ = __ge__ = __matmul__ = __rmatmul__ = refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = refuse
    __truediv__ = __rtruediv__ = __pow__ = __rpow__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = refuse
    __eq__ = __ne__ = __invert__ = __pos__ = __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = refuse
    __hash__ = object.__hash__
