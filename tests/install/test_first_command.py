"""How `make` and the command greet a newcomer. .ci/first-command runs the demo itself in a new environment."""

import os
import subprocess
import sys
from importlib.metadata import version

from samples import ROOT


def test_an_old_python_gets_one_line_and_leaves_no_environment(tmp_path):
    old = tmp_path / "python3"
    old.write_text(f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 14, 8)\nexec(sys.argv[2])\n")
    old.chmod(0o755)
    # The flags of a `make test -j` that runs this would add a warning.
    command = ["make", "--no-print-directory", "demo", f"PYTHON={old}", f"VENV={tmp_path / 'venv'}"]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"MAKEFLAGS": ""}, capture_output=True, text=True, check=False
    )
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode and "3.15 or later" in line and "make demo PYTHON=" in line
    assert not (tmp_path / "venv").exists()


def test_the_version_is_the_installed_one():
    printed = subprocess.check_output([sys.executable, "-m", "neuronkit", "--version"], text=True)
    assert printed == f"neuronkit {version('neuronkit')}\n"
