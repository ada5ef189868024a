"""Strict YAML: every error comes with its line and, for a misspelt word, a suggestion."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

Keys = tuple[str | int, ...]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class InvalidYamlError(Exception):
    pass


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


class YamlDocument:
    """YAML text in which every scalar stays a string until a model converts it, so that id 0052 is not octal."""

    def __init__(self, text: str, source: str, first_line: int = 1) -> None:
        self._source, self._first_line = source, first_line
        self._lines: dict[Keys, int] = {(): 0}
        try:
            root = yaml.compose(text, Loader=yaml.SafeLoader)
            self._data = self._read(root, ()) if root else {}
        except yaml.MarkedYAMLError as error:
            line = first_line + (error.problem_mark.line if error.problem_mark else 0)
            raise InvalidYamlError(f"{source}, line {line}: this is not valid YAML: {error.problem}.") from None
        except yaml.YAMLError, RecursionError:
            raise InvalidYamlError(f"{source}: this is not YAML text, or it is nested too deeply.") from None

    def _read(self, node: yaml.Node, keys: Keys) -> Any:
        if len(self._lines) > 100_000:
            raise InvalidYamlError(f"{self._source}: more than 100,000 entries.")
        if isinstance(node, yaml.MappingNode):
            entries = {
                str(key.value): self._read(value, self._enter(keys, key.value, key)) for key, value in node.value
            }
            return {key: value for key, value in entries.items() if value is not None}
        if isinstance(node, yaml.SequenceNode):
            return [self._read(item, self._enter(keys, index, item)) for index, item in enumerate(node.value)]
        return None if node.tag.endswith(":null") else node.value

    def _enter(self, parent: Keys, key: object, node: yaml.Node) -> Keys:
        keys = (*parent, key if isinstance(key, int) else str(key))
        repeated = keys in self._lines
        self._lines[keys] = node.start_mark.line
        if repeated:
            raise InvalidYamlError(self.explain(keys, "this key is given twice. Keep one."))
        return keys

    def explain(self, keys: Keys, message: str) -> str:
        nearest = next(keys[:size] for size in range(len(keys), -1, -1) if keys[:size] in self._lines)
        path = ".".join(map(str, keys))
        return f"{self._source}, line {self._first_line + self._lines[nearest]}: {path + ': ' if path else ''}{message}"

    def validate[Model: Strict](self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self._data)
        except ValidationError as error:
            raise InvalidYamlError("\n".join(self._messages(error))) from None

    def _messages(self, error: ValidationError) -> Iterator[str]:
        known = {name for model in Strict.__subclasses__() for name in model.model_fields}
        for fault in error.errors():
            given = fault["input"]
            if fault["type"] == "extra_forbidden":
                message = "there is no such key." + suggestion(str(fault["loc"][-1]), known)
            elif fault["type"] == "missing":
                message = "this key is needed. Add it."
            elif fault["type"] == "model_type":
                message = "this should be a block of `key: value` lines."
            else:
                message = fault["msg"].removeprefix("Value error, ").replace("Input should", "this should")
                message += f", not `{given}`." if isinstance(given, str) and fault["type"] != "value_error" else "."
                if fault["type"] == "literal_error":
                    message += suggestion(str(given), re.findall(r"'(\w+)'", fault["msg"]))
                if fault["type"] == "float_parsing" and "," in given:
                    message += " Write decimals with a point."
            yield self.explain(fault["loc"], message)
