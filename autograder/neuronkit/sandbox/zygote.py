"""A clean process that has imported NumPy and never sees a submission. Children are forked from it."""

import contextlib
import gc
import importlib
import json
import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from neuronkit.runtime.calls import Call
from neuronkit.runtime.codec import encode
from neuronkit.runtime.interpreter import serving
from neuronkit.sandbox import guest, probe
from neuronkit.sandbox.channel import Channel

REQUEST_BYTES = 32
_COMMON_MODULES = ("numpy.random", "numpy.linalg", "math", "random", "typing", "itertools", "copy", "time")
# The system's libraries are out of reach afterwards, so what links to them is loaded first.
_NEED_SYSTEM_LIBRARIES = ("zlib", "_bz2", "_lzma", "_hashlib", "_decimal", "_sqlite3", "_uuid", "pyexpat")


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[1]))
    setup = json.loads(sys.stdin.read())
    nothing = os.open(os.devnull, os.O_RDWR)
    try:
        method, confine_child = _prepare(setup)
    except (OSError, RuntimeError) as error:
        Channel(control).send(encode(("refused", str(error))))
        return
    sys.path[:] = [setup["modules"], f"{setup['modules']}/lib-dynload"]
    sys.path_importer_cache.clear()
    os.chdir(setup["scratch"])
    for stream in (0, 1, 2):
        os.dup2(nothing, stream)
    gc.freeze()
    gc.set_threshold(20_000)
    Channel(control).send(encode(("ready", method)))
    _serve(control, confine_child, setup["file_bytes"])


def _prepare(setup: dict[str, Any]) -> tuple[str, Callable[[], None]]:
    """Warm up, and take on what can be inherited. Returns the method, and what each child must still do to itself."""
    readable, scratch = [Path(path) for path in setup["readable"]], Path(setup["scratch"])
    if setup["unconfined"]:
        _warm_up(setup["preload"])
        return "unconfined", lambda: None
    if sys.platform == "darwin":
        from neuronkit.sandbox.seatbelt import prepare_profile

        _warm_up(setup["preload"])
        return "seatbelt", prepare_profile(readable, scratch)
    if sys.platform != "linux":
        raise OSError(f"neuronkit knows no way to do it on {sys.platform}")
    from neuronkit.sandbox.filesystem import choose_method
    from neuronkit.sandbox.syscalls import prepare_filter

    method, confine_files = choose_method()  # before a preloaded package can start a thread
    _warm_up(setup["preload"])
    install_filter = prepare_filter()
    confine_files(readable, Path(setup["home"]), scratch)
    return method, install_filter


def _warm_up(packages: list[str]) -> None:
    plotting = ["matplotlib.pyplot"] if "matplotlib" in packages else []
    for name in (*_COMMON_MODULES, *_NEED_SYSTEM_LIBRARIES, *packages, *plotting):
        with contextlib.suppress(ImportError):  # `from package import name` need not name a module.
            importlib.import_module(name)
    if "sklearn" in sys.modules:
        _prepare_scikit_learn()
    square = np.ones((200, 200))
    serving("work", lambda square: np.clip(square, 0, 1).mean()).call(Call("work", [square]))
    # BLAS maps a large buffer on first use, which must not count against a student's address space.
    # macOS has no such limit, and its BLAS can crash in a child once the parent has used it.
    if sys.platform == "linux":
        _ = square @ square


def _prepare_scikit_learn() -> None:
    """A child cannot read /proc, where thread pools are first looked up, nor start the workers of `n_jobs`."""
    importlib.import_module("sklearn.cluster").KMeans(1, n_init=1, random_state=0).fit(np.eye(2))
    importlib.import_module("joblib").parallel_config(backend="sequential")


def _serve(control: socket.socket, confine_child: Callable[[], None], file_bytes: int) -> None:
    """A role, an amount of memory and a socket ask for a child. A number alone asks for that child's end."""
    children: set[int] = set()
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, REQUEST_BYTES, 1)
            if not request:
                return
            if not descriptors:
                children.remove(int(request))
                reply = _end(int(request))
            elif reply := os.fork():
                children.add(reply)
                os.close(descriptors[0])
            else:
                _be_child(control, descriptors[0], confine_child, request, file_bytes)
            control.sendall(b"%d" % reply)
    finally:
        for child in children:
            _end(child)


def _end(child: int) -> int:
    os.kill(child, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _be_child(
    control: socket.socket, descriptor: int, confine: Callable[[], None], request: bytes, file_bytes: int
) -> Any:
    try:
        role, memory = request.decode().split()
        control.close()
        channel = Channel(socket.socket(fileno=descriptor))
        try:
            limits = {resource.RLIMIT_FSIZE: file_bytes, resource.RLIMIT_CORE: 0, resource.RLIMIT_NOFILE: 32}
            if sys.platform == "linux":
                limits[resource.RLIMIT_AS] = int(memory)
            for kind, limit in limits.items():
                resource.setrlimit(kind, (limit, limit))
            confine()
        except (OSError, RuntimeError, ValueError) as error:
            channel.send(encode(("refused", str(error))))
        else:
            channel.send(encode(("ready", role)))
            {"guest": guest, "probe": probe}[role].serve(channel)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
