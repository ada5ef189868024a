"""Accounting for the files beside students' work, without a line for every README in the class."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from neuronkit.intake.handin import Handin

_EACH_UP_TO = 5  # files of one name, across the class
_MOST_PER_STUDENT = 20


class Leftovers:
    def __init__(self) -> None:
        self._alike: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)

    def add(self, student: str, unused: Sequence[tuple[Handin, str]]) -> None:
        for file, reason in unused[:_MOST_PER_STUDENT]:
            self._alike[file.filename or f"{file.entry.parts[-2]}/", reason].append((file.origin, student))
        if rest := unused[_MOST_PER_STUDENT:]:
            origin = f"{rest[0][0].origin} and {len(rest) - 1} more"
            self._alike[origin, "not the work"].append((origin, student))

    def listing(self) -> Iterator[tuple[str, str]]:
        for (name, reason), files in self._alike.items():
            if len(files) > _EACH_UP_TO:
                yield f"{name} ({len(files)} files of this name)", f"{reason}; each lies beside a student's work"
            else:
                yield from ((origin, f"{reason}; it lies beside the work of {student}") for origin, student in files)
