"""The cost of a whole command, with every process that it starts."""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

# Peers take twice as long without their bytecode caches, so none is run with caching off.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENVIRONMENT["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # nbgrader runs `alembic`


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def measure(command, cwd, check=True):
    """Memory is the sum of the processes' proportional set sizes, sampled only once a second, as that is slow."""
    peaks, done = [0], threading.Event()
    before, started = _children_cpu(), time.perf_counter()
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(list(map(str, command)), cwd=cwd, env=ENVIRONMENT, stdout=output, stderr=output)
        threading.Thread(target=_sample, args=(process.pid, peaks, done), daemon=True).start()
        process.wait()
        seconds = time.perf_counter() - started
        done.set()
        if check and process.returncode:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read().decode(errors='replace')[-3000:]}")
    return Cost(seconds, _children_cpu() - before, max(peaks) / 2**20)


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _sample(pid, peaks, done):
    while not done.wait(1):
        total = 0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(pid)
            for process in (root, *root.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    memory = process.memory_full_info()
                    total += getattr(memory, "pss", memory.uss)
        peaks.append(total)
