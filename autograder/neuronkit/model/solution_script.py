"""An assignment's source as a script of `# %%` cells, whether it was saved as one or as a notebook."""

import ast
import bisect
import re
from pathlib import Path
from typing import Any

from neuronkit.model.errors import AuthorError

_MAGIC = re.compile(r"^([ \t]*)((?:\w[\w, ]*= *)?[%!](?!=)\S.*|\?.*|[\w.]+\?+)$", re.MULTILINE)
_LARGEST_NOTEBOOK = 256 * 2**20


class SolutionScript:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._offsets: list[tuple[int, int, int]] = []  # each cell's first line, its number, and the lines before it
        if not path.is_file():
            raise AuthorError(f"{path} is missing.")
        self.text = self._from_notebook() if path.suffix == ".ipynb" else path.read_text("utf-8-sig")

    def _from_notebook(self) -> str:
        text = ""
        for number, cell in enumerate(read_notebook(self._path).cells, start=1):
            if any(cell.metadata.get("nbgrader", {}).get(role) for role in ("grade", "solution")):
                raise AuthorError(
                    f"{self._path}, cell {number}: only nbgrader would hide this cell's answers and tests. "
                    "Convert the notebook with `neuronkit import`."
                )
            marker, body = "# %% [markdown]\n", commented(markdown_of(cell))
            if cell.cell_type == "code":
                marker, body = "# %%\n" * (not cell.source.startswith("# %%")), without_magics(cell.source)
            if cell.source.strip():
                lines = text.count("\n")
                self._offsets.append((lines + 1, number, lines + bool(marker)))
                text += f"{marker}{body}\n\n"
        return text

    def locate(self, line: int) -> tuple[str, int]:
        """The file or the notebook's cell that holds a line of the script, and the line's number there."""
        if not self._offsets:
            return str(self._path), line
        _, number, before = self._offsets[max(bisect.bisect_left(self._offsets, (line + 1,)) - 1, 0)]
        return f"{self._path}, cell {number}", max(line - before, 1)

    def place(self, line: int) -> str:
        return "{}, line {}".format(*self.locate(line))


def read_notebook(path: Path) -> Any:
    """An author's notebook, in nbformat 4, with every field that we read of its proper type."""
    import nbformat  # slow to import

    if path.stat().st_size > _LARGEST_NOTEBOOK:
        raise AuthorError(f"{path} is larger than {_LARGEST_NOTEBOOK // 2**20} MB. Clear its outputs, and try again.")
    try:
        notebook = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)  # type: ignore[no-untyped-call]
        for cell in notebook.cells:
            cell.source = cell.source.replace("\r\n", "\n")
            _ = cell.cell_type.strip(), cell.metadata.get("nbgrader", {}).keys()
    except Exception:  # nbformat meets a foreign file with errors of many kinds.
        raise AuthorError(f"{path} is not a Jupyter notebook, or it is damaged. See if Jupyter opens it.") from None
    return notebook


def markdown_of(cell: Any) -> str:
    """A text cell's Markdown, with each pasted picture as a `data:` address."""
    text: str = cell.source
    for name, bundle in cell.get("attachments", {}).items():
        for kind, content in bundle.items():
            text = text.replace(f"attachment:{name}", f"data:{kind};base64,{''.join(content.split())}")
    return text


def commented(text: str) -> str:
    return "\n".join(f"# {' ' * line.startswith('%%')}{line}".rstrip() for line in text.split("\n"))


def without_magics(code: str) -> str:
    """The code with IPython's commands as comments, on the same lines."""
    try:
        ast.parse(code)
    except SyntaxError, ValueError:
        return _MAGIC.sub(lambda magic: f"{magic[1]}{'pass  ' * bool(magic[1])}# In Jupyter: {magic[2]}", code)
    return code
