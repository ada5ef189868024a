"""The pictures that a handout's Markdown names. They lie in the folder of its solution.py."""

import base64
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

from neuronkit.model.assignment import Assignment
from neuronkit.model.errors import AuthorError

IMAGE_FOLDER = "images"  # beside the students' script, which cannot hold pictures
# Code is matched first, so that a picture's syntax inside it is left alone.
_IMAGE = re.compile(
    r"""```.*?```|`[^`\n]*`"""
    r"""|(?:!\[[^\]]*\]\(\s*|<img\s[^>]*?\bsrc=["'])(?!\w+:|//)(?P<name>[^"')\n]+?)(?=\s*["')])""",
    re.DOTALL,
)
_PASTED = re.compile(
    r"data:image/(png|jpeg|gif);base64,((?:[A-Za-z0-9+/]{4})++(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?)"
)


def image_files(assignment: Assignment, markdown: str) -> dict[str, bytes]:
    names = (unquote(found["name"]) for found in _IMAGE.finditer(markdown) if found["name"])
    return {_released_name(name): _read(assignment, name) for name in names}


def with_embedded_images(assignment: Assignment, markdown: str) -> str:
    """Colab shows neither attachments nor files beside the notebook, so each picture becomes a `data:` address."""

    def address(name: str) -> str:
        return f"data:{mimetypes.guess_type(name)[0]};base64,{base64.b64encode(_read(assignment, name)).decode()}"

    return _readdressed(markdown, address)


def with_linked_images(markdown: str) -> str:
    return _readdressed(markdown, lambda name: quote(_released_name(name)))


def without_missing_images(markdown: str, folder: Path) -> tuple[str, list[str]]:
    """The text with only the name of each picture that the folder lacks, and those names."""
    names = (found["name"] for found in _IMAGE.finditer(markdown) if found["name"])
    missing = [name for name in dict.fromkeys(names) if not _is_picture_in(folder, unquote(name))]
    for name in missing:
        picture = rf"""!\[[^\]]*\]\(\s*{re.escape(name)}[^)]*\)|<img\s[^>]*?{re.escape(name)}[^>]*>"""
        markdown = re.sub(picture, "(A picture is missing here.)", markdown)
    return markdown, missing


def with_pasted_images_as_files(markdown: str, files: dict[str, bytes]) -> str:
    """The text with a file's name in place of each `data:` address. The pictures are added to `files`."""

    def named(found: re.Match[str]) -> str:
        name = f"pasted-{len(files) + 1}.{found[1]}"
        files[name] = base64.b64decode(found[2])
        return name

    return _PASTED.sub(named, markdown)


def _is_picture_in(folder: Path, name: str) -> bool:
    is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
    return is_picture and not name.startswith("/") and ".." not in name.split("/") and (folder / name).is_file()


def _released_name(name: str) -> str:
    return f"{IMAGE_FOLDER}/{name.removeprefix('./').removeprefix(f'{IMAGE_FOLDER}/')}"


def _readdressed(markdown: str, address: Callable[[str], str]) -> str:
    def changed(found: re.Match[str]) -> str:
        name = found["name"]
        return found[0].removesuffix(name) + address(unquote(name)) if name else found[0]

    return _IMAGE.sub(changed, markdown)


def _read(assignment: Assignment, name: str) -> bytes:
    folder = assignment.solution_path.parent
    if not _is_picture_in(folder, name):
        raise AuthorError(
            f"{assignment.solution_path}: the handout shows `{name}`, which is not a picture in {folder}."
        )
    return (folder / name).read_bytes()
