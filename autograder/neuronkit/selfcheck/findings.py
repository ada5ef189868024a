"""What the self-check found, and how it reads."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

State = Literal["passed", "unwritten", "waiting", "failed"]
CAVEAT = "The hidden tests try more, and mark the answers, so a pass here does not promise full marks."
_MARKS: dict[State, str] = {"passed": "✓", "unwritten": "·", "waiting": "·", "failed": "✗"}
_WIDTH = 100


@dataclass(frozen=True)
class Finding:
    exercise: str
    state: State
    headline: str
    details: tuple[str, ...] = ()  # paragraphs; one of several lines keeps its layout
    trouble: str = ""

    @property
    def passed(self) -> bool:
        return self.state == "passed"

    def __str__(self) -> str:
        paragraphs = (text if "\n" in text else textwrap.fill(text, _WIDTH) for text in self.details if text)
        heading = f"{_MARKS[self.state]} {self.exercise}: {self.headline}"
        return "\n".join([heading, *(textwrap.indent(text, "    ") for text in paragraphs)])


def report(findings: Sequence[Finding]) -> str:
    passed = sum(finding.passed for finding in findings)
    lines = [str(finding) for finding in findings]
    if len(findings) > 1:
        lines.append(f"\n{passed} of {len(findings)} pass the self-check.")
    return "\n".join([*lines, CAVEAT] if passed else lines)
