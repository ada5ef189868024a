"""Adding an assignment to the config as text, so that every comment and line that is there stays as it is."""

import json
import re
from collections.abc import Mapping
from typing import Any

import yaml

# Blank lines and unindented comments at the end of a block introduce whatever follows it.
_INTRODUCTION = re.compile(r"(?:^(?:#.*|[ \t\r]*)\n)*\Z", re.MULTILINE)


def with_entry(config: str, name: str, points: Mapping[str, int]) -> str:
    """`config` is the text of a valid config."""
    root: Any = yaml.compose(config, Loader=yaml.SafeLoader)
    listing = next(value for key, value in root.value if key.value == "assignments")
    first = listing.value[0][0].start_mark
    if listing.flow_style:
        return f"{config[: first.index]}{name}: {json.dumps({'points': points})}, {config[first.index :]}"
    newline = "\r\n" if "\r\n" in config else "\n"
    head, tail = config[: listing.end_mark.index], config[listing.end_mark.index :]
    if tail:
        cut = head.rfind("\n") + 1
        head, tail = head[:cut], head[cut:] + tail
    head += "" if head.endswith("\n") else newline
    block = _INTRODUCTION.sub("", head, count=1)
    lines = [(1, f"{name}:"), (2, "points:"), *((3, f"{exercise}: {value}") for exercise, value in points.items())]
    entry = "".join(" " * first.column * depth + text + newline for depth, text in lines)
    return block + entry + head[len(block) :] + tail
