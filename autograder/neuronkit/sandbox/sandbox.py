"""The trusted side of a zygote: it starts children, ends them, and clears up after them."""

import contextlib
import json
import os
import re
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path

import psutil

from neuronkit.model.assignment import ENGINE, Assignment
from neuronkit.model.errors import AuthorError, GraderError, UserError
from neuronkit.model.handout_files import handout_files
from neuronkit.sandbox import ONE_THREAD
from neuronkit.sandbox.library import importable_paths, shared_libraries
from neuronkit.sandbox.refusal import refusal, refuse_on_windows

# OpenBLAS may need to be told what processor it is on. Nothing else is taken from the environment.
_INHERITED = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "LD_LIBRARY_PATH")
_IMPORT = re.compile(r"^\s*(?:from +([\w.]+) +)?import +([^#\n]+)", re.MULTILINE)
_ENVIRONMENT = ONE_THREAD | {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MALLOC_ARENA_MAX": "1",
    "MPLBACKEND": "agg",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    "TQDM_DISABLE": "1",
}


def memory_of(process: psutil.Process) -> int:
    """What the memory limit counts: address space on Linux, which enforces that itself, and elsewhere memory in use."""
    used = process.memory_info()
    return used.vms if sys.platform == "linux" else used.rss


class Sandbox:
    """A zygote, which starts at once and in the background, and the scratch folder of its children.

    They find the handout's files there, read-only, and get `preload` and the handout's own packages ready imported.
    """

    def __init__(self, assignment: Assignment, *, unconfined: bool, preload: Collection[str] = ()) -> None:
        refuse_on_windows()
        self.limits, self._suite_folder = assignment.limits, assignment.suite_folder
        paths = importable_paths(assignment.allowed_imports)
        if exposed := [path for path in paths if assignment.root.is_relative_to(path) or ENGINE.is_relative_to(path)]:
            raise UserError(f"An allowed import, {exposed[0]}, holds the course or the grader. Move one of them.")
        self._folder = Path(tempfile.mkdtemp(prefix="neuronkit-")).resolve()
        home = self._folder / "home"
        self.scratch, modules = home / "scratch", home / "modules"
        self.scratch.mkdir(parents=True)
        modules.mkdir()
        modules.chmod(0o755)
        for path in paths:
            (modules / path.name).symlink_to(path)
        self.handed_out = _copy_for_reading(handout_files(assignment), home / "files")
        imported = sorted({*preload, *_modules_imported_by(assignment)})
        self.packages = frozenset(module.partition(".")[0] for module in imported)
        setup = {
            "home": str(home),
            "scratch": str(self.scratch),
            "modules": str(modules),
            "readable": [str(path) for path in (modules, home / "files", *paths, *shared_libraries()) if path.exists()],
            "preload": imported,
            "unconfined": unconfined,
            "file_bytes": self.limits.file_mb * 2**20,
        }
        self._start(json.dumps(setup))

    def _start(self, setup: str) -> None:
        environment = _ENVIRONMENT | {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= dict.fromkeys(("HOME", "TMPDIR", "MPLCONFIGDIR"), str(self.scratch))
        environment["PYTHONPATH"] = os.pathsep.join([*filter(os.path.isabs, sys.path), str(ENGINE.parent)])
        self._control, theirs = socket.socketpair()
        with theirs, tempfile.TemporaryFile() as instructions:
            instructions.write(setup.encode())
            instructions.seek(0)
            command = [sys.executable, "-S", "-P", "-B", "-m", "neuronkit.sandbox.zygote", str(theirs.fileno())]
            self._process = subprocess.Popen(
                command,
                stdin=instructions,
                env=environment,
                cwd=self.scratch,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    @cached_property
    def method(self) -> str:
        """How children are confined. The first use waits for the zygote, and proves that the method works here."""
        method = _await_ready(self._control)
        if method != "unconfined" and (faults := self._probe()):
            raise refusal(f"A test process, confined by {method} as a student's is, could {' and '.join(faults)}")
        self.clear_scratch()
        return method

    def _probe(self) -> list[str]:
        """What a child can do that it must not."""
        from neuronkit.runtime.codec import MalformedError, decode, encode
        from neuronkit.sandbox.channel import Channel

        hidden = next((path for path in self._suite_folder.glob("*.py") if os.access(path, os.R_OK)), None)
        if hidden is None:
            raise AuthorError(f"{self._suite_folder} holds no tests.")
        existing = self._folder / "probe"
        existing.touch()
        with contextlib.ExitStack() as stack:
            # Seatbelt lets a socket be made, and stops its use.
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0))) if sys.platform == "darwin" else None
            targets = str(hidden.absolute()), [str(existing), "../probe"], listener and listener.getsockname()[1]
            pid, connection = self._fork("probe")
            stack.callback(self.end_child, pid)
            channel = Channel(stack.enter_context(connection))
            try:
                channel.send(encode(targets))
                return list(decode(channel.receive()))
            except MalformedError:
                return ["not finish its checks"]

    @cached_property
    def memory_limit(self) -> int:
        """The most that `memory_of` a child may be. What it inherits from the zygote is not charged to it."""
        return memory_of(psutil.Process(self._process.pid)) + self.limits.memory_mb * 2**20

    def start_child(self) -> tuple[int, socket.socket]:
        _ = self.method
        return self._fork("guest")

    def _fork(self, role: str) -> tuple[int, socket.socket]:
        ours, theirs = socket.socketpair()
        with theirs:
            pid = self._ask(f"{role} {self.memory_limit}", [theirs.fileno()])
        _await_ready(ours)
        return pid, ours

    def end_child(self, pid: int) -> int:
        """Its exit code, which is negative for a signal."""
        return self._ask(str(pid), [])

    def _ask(self, request: str, descriptors: list[int]) -> int:
        try:
            if descriptors:
                socket.send_fds(self._control, [request.encode()], descriptors)
            else:
                self._control.sendall(request.encode())
            return int(self._control.recv(32))
        except OSError, ValueError:
            raise GraderError("The process that runs student code was stopped from outside.") from None

    def clear_scratch(self) -> None:
        """Leave nothing in the scratch folder but links to the handout's files."""
        if _holds_just(self.scratch, self.handed_out):
            return
        if any(self.scratch.iterdir()) and not _empty(self.scratch):
            raise GraderError(f"{self.scratch} could not be emptied.")
        for name, target in self.handed_out.items():
            if target:
                (self.scratch / name).symlink_to(target)
            else:
                (self.scratch / name).mkdir()
                (self.scratch / name).chmod(0o777)  # for a child that runs as another user

    def require_disk_space(self) -> None:
        """Raise GraderError unless student code has the room for files that it is promised."""
        disk = os.statvfs(self.scratch)
        if disk.f_bavail * disk.f_frsize < self.limits.file_mb * 2**20 or (disk.f_files and not disk.f_favail):
            raise GraderError(f"The disk that holds {self._folder.parent} is full. Make room, and grade again.")

    def close(self) -> None:
        self._control.close()
        if "method" not in vars(self):
            self._process.kill()
        self._process.wait()
        _empty(self.scratch)
        shutil.rmtree(self._folder, ignore_errors=True)


def _await_ready(connection: socket.socket) -> str:
    """Wait for a zygote or a child to say that it is confined. Returns its method, or its role."""
    from neuronkit.runtime.codec import MalformedError, decode
    from neuronkit.sandbox.channel import Channel

    try:
        verdict, detail = decode(Channel(connection).receive())
    except MalformedError:
        raise GraderError("A process for student code ended before it was given any.") from None
    if verdict == "refused":
        raise refusal(detail)
    return str(detail)


def _modules_imported_by(assignment: Assignment) -> set[str]:
    """The parts of allowed packages that the handout imports. Plotting is left out, since few solutions need it."""
    modules: set[str] = set()
    for package, names in _IMPORT.findall("\n".join(cell.text for cell in assignment.cells if cell.kind != "markdown")):
        found = re.findall(r"(?:^|,)\s*\(?\s*([\w.]+)", names)
        modules.update([package, *(f"{package}.{name}" for name in found)] if package else found)
    wanted = set(assignment.allowed_imports) - {"matplotlib", "tqdm"}
    return {module for module in modules if module.partition(".")[0] in wanted}


def _copy_for_reading(files: Mapping[str, bytes], folder: Path) -> dict[str, str]:
    """Write the files into a new folder. Returns each one's copy, and "" for each folder, which comes first."""
    folders = {parent.as_posix() for name in files for parent in Path(name).parents}
    for name in sorted(folders | {"."}):
        (folder / name).mkdir()
        (folder / name).chmod(0o755)
    for name, content in files.items():
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o444)
    return dict.fromkeys(sorted(folders - {"."}), "") | {name: str(folder / name) for name in files}


def _holds_just(folder: Path, links: Mapping[str, str]) -> bool:
    try:
        paths = [path for name in ["", *links] if not links.get(name) for path in (folder / name).iterdir()]
        found = {path.relative_to(folder).as_posix(): path for path in paths}
        return found.keys() == links.keys() and all(
            str(path.readlink()) == links[name] if links[name] else stat.filemode(path.lstat().st_mode) == "drwxrwxrwx"
            for name, path in found.items()
        )
    except OSError:
        return False


def _empty(folder: Path) -> bool:
    # Unlike shutil.rmtree, these cope with any depth, and with folders that were made unreadable.
    for command in (["chmod", "-R", "u+rwX", str(folder)], ["find", str(folder), "-mindepth", "1", "-delete"]):
        subprocess.run(command, check=False, capture_output=True)
    return not any(folder.iterdir())
