"""autograder.zip, for `otter run`, `otter grade` and Gradescope.

otter's Dockerfile runs setup.sh when it has only environment.yml and requirements.txt, and then copies run_otter.py,
otter_config.json, files/ and tests/. So the set-up installs only other people's packages, and our code is in files/.
"""

import importlib.metadata
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml
from packaging.requirements import Requirement

from neuronkit.authoring.release.packing import course_snapshot, files_under, zipped
from neuronkit.integrations.otter import GRADER_FOLDER
from neuronkit.model.assignment import ENGINE, Assignment
from neuronkit.model.course import Course
from neuronkit.model.files import write_atomically

_TEMPLATES = Path(__file__).with_name("templates")
_SCRIPTS = ("setup.sh", "run_autograder")
_RUN_OTTER = '''\
"""Grades with the copy of neuronkit that is in this zip."""

import os
import sys
from pathlib import Path

source = Path(__file__).resolve().parent
os.environ["PYTHONPATH"] = str(source / "files" / "{folder}" / "engine")
sys.path.insert(0, os.environ["PYTHONPATH"])
sys.modules.pop("neuronkit", None)  # An installed copy is imported as Python starts.

from neuronkit.integrations.otter.container import main

main(source.parent, "{assignment}")
'''


def release_otter(course: Course, assignment: Assignment, out: Path) -> Path:
    grader = course_snapshot(assignment)
    files = {name: (_TEMPLATES / name).read_bytes() for name in _SCRIPTS}
    files |= {name: text.encode() for name, text in _settings(assignment).items()}
    files |= {f"files/{GRADER_FOLDER}/course/{name}": content for name, content in grader.items()}
    engine = f"files/{GRADER_FOLDER}/engine/neuronkit"
    # An installed copy carries the starter course as well, which the grader has no use for.
    files |= {name: code for name, code in files_under(ENGINE, engine).items() if f"{engine}/starter/" not in name}
    write_atomically(out / "autograder.zip", zipped(files, _SCRIPTS))
    return out / "autograder.zip"


def _settings(assignment: Assignment) -> dict[str, str]:
    python = f"python={sys.version_info.major}.{sys.version_info.minor}"
    packages = [python, "pip", {"pip": ["-r requirements.txt"]}]
    plugin = {"neuronkit.integrations.otter.plugin.Plugin": {"assignment": assignment.name}}
    return {
        "environment.yml": yaml.safe_dump({"channels": ["conda-forge"], "dependencies": packages}),
        "requirements.txt": "".join(f"{line}\n" for line in sorted(set(_requirements(assignment)))),
        "otter_config.json": json.dumps({"plugins": [plugin]}, indent=2),
        "run_otter.py": _RUN_OTTER.format(folder=GRADER_FOLDER, assignment=assignment.name),
        "tests/README.txt": f"otter needs this folder. The tests are in files/{GRADER_FOLDER}/course.\n",
    }


def _requirements(assignment: Assignment) -> Iterator[str]:
    """Ours and the students', at the versions that are installed here, so that the scores are the same."""
    container = {"extra": "otter", "sys_platform": "linux"}
    ours = map(Requirement, importlib.metadata.requires("neuronkit") or ())
    wanted = {each.name: str(each.specifier) for each in ours if not each.marker or each.marker.evaluate(container)}
    if theirs := set(assignment.allowed_imports) - wanted.keys() - sys.stdlib_module_names:
        providers = importlib.metadata.packages_distributions()
        wanted = {name: "" for module in theirs for name in providers.get(module, [module])} | wanted
    for name, versions in wanted.items():
        try:
            yield f"{name}=={importlib.metadata.version(name).partition('+')[0]}"
        except importlib.metadata.PackageNotFoundError:
            yield name + versions
