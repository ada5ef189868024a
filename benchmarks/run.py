"""Time neuronkit against its targets, and against stock otter and nbgrader in the same run.

    python benchmarks/run.py [PART...]      the parts are: class bugs one integrations large stuck canvas others

Every figure is a whole process, from files to gradebook, with confinement, diagnosis and feedback pages on.
"""

import contextlib
import json
import os
import platform
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import peers
from measure import ENVIRONMENT, measure
from stock import COURSE, ROOT, tool
from synthetic import write_class

# isort: split
from lms import canvas_stand_in  # `synthetic` has put the tests on the path.

CLASS, SAMPLE, SEED = 300, 20, 2027
missed = []


def report(work, figure, target="", met=True):
    print(f"| {work} | {figure} | {target} | {'' if not target else 'met' if met else 'MISSED'} |", flush=True)
    missed.extend([] if met else [work])


def neuronkit(*arguments):
    return measure([tool("neuronkit"), *arguments], ROOT)


def grade(path, *options):
    """Into a new results folder, so that nothing is cached, not even a plot."""
    shutil.rmtree(results_of(path), ignore_errors=True)
    return neuronkit("grade", path, "--results", results_of(path), *options)


def results_of(path):
    return path.with_name(f"{path.name}-results")


def typical(run, times=3):
    return statistics.median(run().seconds for _ in range(times))


def each(cost, size):
    return f"{cost.seconds / size:.3f} s a submission, {cost.peak_mb:.0f} MB"


def edit_cells(paths, change):
    for path in paths:
        notebook = json.loads(path.read_text("utf-8"))
        path.write_text(json.dumps(notebook | {"cells": change(notebook["cells"])}), "utf-8")


def without_demos(cells):
    return [cell for cell in cells if cell["metadata"]["neuronkit"]["kind"] != "demo"]


def new_class(folder, size, *, demos=False):
    """The peers run the handout's demos and we do not, so the comparison is hardest for us without them."""
    paths = write_class(folder, size, SEED)
    edit_cells(paths, list if demos else without_demos)
    return paths


def whole_class(scratch):
    for demos, label in ((False, "without its demos"), (True, "as handed out")):
        folder, sample = scratch / f"class-{demos}", scratch / f"sample-{demos}"
        new_class(folder, CLASS, demos=demos)
        new_class(sample, SAMPLE, demos=demos)
        ours, theirs = grade(folder), {"otter": peers.otter_class(sample), "nbgrader": peers.nbgrader_class(sample)}
        rows = json.loads((results_of(folder) / "single-neuron/results.json").read_bytes())["students"]
        perfect = {row["id"] for row in rows[:SAMPLE] if row["total"] == row["max"]}
        for name, run in theirs.items():
            agreed = sum((total > 99.9) == (student in perfect) for student, total in run.totals.items())
            report(
                f"stock {name}, notebook {label}",
                f"{each(run.cost, SAMPLE)}; agrees on full marks for {agreed} of {SAMPLE}",
            )
        ratio = min(run.cost.seconds for run in theirs.values()) / SAMPLE / (ours.seconds / CLASS)
        report(f"class of {CLASS}, notebook {label}", f"{each(ours, CLASS)}: {ratio:.0f}×", "25×", ratio >= 25)


def buggy_class(scratch):
    paths = write_class(scratch / "buggy", CLASS // 3, SEED, bugs=(3,))
    report(f"class of {len(paths)} with three wrong functions each", each(grade(scratch / "buggy"), len(paths)))
    neuronkit("release", "--for", "student", "--assignment", "single-neuron", "--out", scratch / "release")
    release, times = scratch / "release" / "single-neuron", []
    for path in paths[:SAMPLE]:
        shutil.copy(path, release / "single_neuron.ipynb")
        times.append(measure([sys.executable, "selfcheck.py", "single_neuron.ipynb"], release, check=False).seconds)
    figure = f"{statistics.median(times):.2f} s, and {max(times):.2f} s at worst"
    report(f"the self-check on {SAMPLE} of those, with its search", figure, "2 s", statistics.median(times) < 2)


def canvas(scratch):
    """Against the tests' stand-in on loopback, so with none of a real Canvas's delay."""
    canvas_stand_in.PAGE_SIZE = 100
    with contextlib.closing(canvas_stand_in.StandIn(scratch)) as site:
        ENVIRONMENT.update(
            REQUESTS_CA_BUNDLE=site.certificate, no_proxy="127.0.0.1", CANVAS_TOKEN=canvas_stand_in.TOKEN
        )
        page, options = site.assign(5, "Homework 1"), ["--results", scratch / "results"]
        for user, path in enumerate(new_class(scratch / "class", CLASS), start=1):
            site.enrol(user, f"Student {user}", path.stem)
            site.hand_in(5, user, "2025-03-02T12:00:00Z", {path.name: path.read_bytes()})
        for work, command in (
            ("`pull canvas`", ["pull", "canvas", page]),
            ("`pull canvas` again", ["pull", "canvas"]),
            ("`push canvas`", ["push", "canvas", "--yes"]),
        ):
            site.requests.clear()
            report(f"{work}, {CLASS}", f"{neuronkit(*command, *options).seconds:.1f} s, {len(site.requests)} requests")


def one_submission(scratch):
    [path] = new_class(scratch / "one", 1)
    ours, otter = typical(lambda: grade(path), 5), typical(lambda: peers.otter_one(path).cost)
    nbgrader = typical(lambda: peers.nbgrader_one(path).cost)
    ratio = min(otter, nbgrader) / ours
    figure = f"{ours:.2f} s, against {otter:.2f} s for otter and {nbgrader:.2f} s for nbgrader: {ratio:.1f}×"
    report("one submission, cold, with its page", figure, "3×", ratio >= 3)
    plugin = typical(lambda: peers.otter_one(path, ours=True).cost)
    report("`otter run` with our plugin", f"{plugin:.2f} s", f"stock: {otter:.2f} s", plugin <= otter)


def integrations(scratch):
    new_class(scratch / "fifty", 50)
    stock, ours = (peers.nbgrader_class(scratch / "fifty", ours=flag).cost.seconds for flag in (False, True))
    figure = f"{ours:.1f} s, against {stock:.1f} s: {stock / ours:.1f}×"
    report("`nbgrader autograde` with our preprocessor, class of 50", figure, "5×", stock / ours >= 5)


def large_class(scratch):
    small, large = scratch / "small", scratch / "large"
    new_class(small, CLASS)
    new_class(large, 10 * CLASS)
    base, first = grade(small), grade(large)
    growth = first.seconds / base.seconds / 10
    figure = f"{each(first, 10 * CLASS)}: {growth:.2f}× that of {CLASS}"
    report("class of 3,000", figure, "1.2×, 1 GB", growth <= 1.2 and first.peak_mb < 1000)
    options = ["--results", results_of(large)]
    repeats = {"`grade` again, unchanged": neuronkit("grade", large, *options)}
    for kind, roster in _rosters(scratch, [path.stem for path in sorted(large.iterdir())]).items():
        maximum = ["--out-of", 100] * (kind == "moodle")
        repeats[f"`export --to {kind}`"] = neuronkit(
            "export", "--to", kind, "--out", scratch / f"out.{kind}", *options, *roster, *maximum
        )
    for work, cost in repeats.items():
        share = cost.seconds / first.seconds
        report(f"{work}, 3,000", f"{cost.seconds:.1f} s: {share:.1%} of the first run", "5%", share < 0.05)


def _rosters(scratch, students):
    layouts = {
        "canvas": (
            "Student,ID,SIS User ID,SIS Login ID,Section,HW (1)\n    Points Possible,,,,,100",
            "N{0},{0},,{1},A,",
        ),
        "moodle": (
            "First name,Last name,ID number,Email address,Assignment: HW (Real)",
            "N,M{0},{1},{1}@example.edu,-",
        ),
        "blackboard": ("Last Name,First Name,Username,HW [Total Pts: 100] |1", "M{0},N,{1},"),
        "brightspace": (
            "OrgDefinedId,Username,HW Points Grade <Numeric MaxPoints:100>,End-of-Line Indicator",
            "#{0},#{1},,#",
        ),
    }
    for kind, (header, row) in layouts.items():
        rows = (row.format(number, student) for number, student in enumerate(students, start=1))
        (scratch / f"{kind}.csv").write_text("\n".join([header, *rows]), "utf-8")
    return {"csv": [], "xlsx": [], **{kind: ["--roster", scratch / f"{kind}.csv"] for kind in layouts}}


def stuck_class(scratch):
    paths = new_class(scratch / "stuck", CLASS)
    before = grade(scratch / "stuck").seconds
    for number, path in enumerate(paths[:: CLASS // 10]):
        name = COURSE.assignment().functions[number % 7]
        endless = {"cell_type": "code", "source": f"def {name}(*args, **named):\n    while True:\n        pass"}
        edit_cells([path], lambda cells, endless=endless: [*cells, endless])
    extra, limit = grade(scratch / "stuck").seconds - before, COURSE.config.limits.cpu_seconds
    limits_each = extra * os.cpu_count() / 10 / limit
    figure = f"{extra:.1f} s more: {limits_each:.2f} time limits each"
    report(f"class of {CLASS} in which 10 never return", figure, "about 1", limits_each <= 1.05)


def others(scratch):
    seconds = typical(lambda: neuronkit("--help"), 5)
    report("`neuronkit --help`", f"{seconds:.2f} s", "0.3 s", seconds < 0.3)
    for target in ("student", "otter", "nbgrader"):
        report(
            f"`release --for {target}`",
            f"{neuronkit('release', '--for', target, '--out', scratch / target).seconds:.1f} s",
        )
    release = scratch / "student" / "single-neuron"
    shutil.copy(COURSE.assignment().solution_path, release / "single_neuron.py")
    seconds = typical(lambda: measure([sys.executable, "selfcheck.py"], release))
    report("the self-check, on a solved script", f"{seconds:.2f} s", "2 s", seconds < 2)
    for name in COURSE.config.assignments:
        report(f"`verify`, {name}", f"{neuronkit('verify', '--assignment', name).seconds:.1f} s")
        (scratch / name).mkdir()
        source = COURSE.assignment(name).solution_path.read_text("utf-8")
        for number in range(100):
            (scratch / name / f"{number}.py").write_text(re.sub("BEGIN SOLUTION", f"copy {number}", source), "utf-8")
        cost = grade(scratch / name, "--assignment", name)
        report(f"100 right scripts, {name}", f"{each(cost, 100)}, {cost.cpu_seconds * 10:.0f} ms of CPU")
    picture = {"cell_type": "code", "source": "", "outputs": [{"data": {"image/png": "iVBORw0K" * 625_000}}]}
    edit_cells(new_class(scratch / "heavy", 100), lambda cells: [*cells, picture])
    report("100 notebooks of 5 MB", each(grade(scratch / "heavy"), 100))


PARTS = {
    "class": whole_class,
    "bugs": buggy_class,
    "one": one_submission,
    "integrations": integrations,
    "large": large_class,
    "stuck": stuck_class,
    "canvas": canvas,
    "others": others,
}

if __name__ == "__main__":
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}\n")
    print("| work | figure | target | |\n|---|---|---|---|")
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            grade(new_class(Path(folder, "warm-up"), 1)[0])  # Fills the bytecode caches, as each peer's warm-up does.
            PARTS[part](Path(folder))
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
