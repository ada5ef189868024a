"""The manual agrees with the product: its links, commands, options and keys, and its worked class."""

import re
import shlex
import subprocess
import sys

import pytest
import typer.main
from samples import ROOT

from neuronkit.cli import app
from neuronkit.model import config

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
OPTION = re.compile(r"(?<![\w-])--[a-z][\w-]*")
CLI = typer.main.get_command(app)
OTHER_TOOLS_OPTIONS = {"--force", "--constraint"}  # nbgrader's and pip's, which the pages name on their own
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def code_spans(page):
    return re.findall(r"`([^`]+)`", prose(page))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(group=CLI, words=()):
    """Each command that can be run, by the words that name it."""
    for name, command in group.commands.items():
        yield from commands(command, (*words, name)) if hasattr(command, "commands") else [((*words, name), command)]


def options_of(command):
    names = (name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts))
    return {"--help", *(name for name in names if name.startswith("--"))}


def commands_shown(page):
    """What follows `neuronkit` wherever the page shows it being typed."""
    lines = [line for _, block in FENCED.findall(page.read_text("utf-8")) for line in block.splitlines()]
    for text in [*lines, *code_spans(page)]:
        yield from re.findall(r"(?:^\s*(?:[$>] )?|&& |`|bin/)neuronkit\s+([a-z-][^`#&|]*)", text)


@each_page
def test_every_relative_link_resolves(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", re.sub(r"`[^`]+`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@each_page
def test_every_command_and_option_that_is_shown_exists(page):
    known = dict(commands())
    for shown in commands_shown(page):
        words = tuple(shown.split())
        command = CLI if shown.startswith("--") else known.get(words[:1]) or known.get(words[:2])
        assert command, shown
        assert set(OPTION.findall(shown)) <= options_of(command), shown
    alone = {option for span in code_spans(page) if span.startswith("--") for option in OPTION.findall(span)}
    assert alone <= OTHER_TOOLS_OPTIONS.union(*map(options_of, [CLI, *known.values()]))


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_reference_has_every_command_and_option():
    reference = text_of("commands.md") + text_of("lms.md")
    for words, command in commands():
        assert f"`neuronkit {' '.join(words)}" in reference
        assert options_of(command) <= set(OPTION.findall(reference))


def test_the_reference_has_every_config_key_and_no_other():
    blocks = {"limits": config.LimitSettings, "feedback": config.FeedbackSettings}
    keys = {
        key for each in (config.Config, config.AssignmentSettings, config.LateSettings) for key in each.model_fields
    }
    keys |= {f"{name}.{key}" for name, block in blocks.items() for key in block.model_fields}
    assert set(re.findall(r"(?m)^\| `([\w.]+)` \|", text_of("config.md"))) == keys - blocks.keys()


@pytest.mark.slow
def test_the_worked_class_prints_what_the_manual_says(tmp_path):
    sessions = "".join(block for kind, block in FENCED.findall(text_of("first-class.md")) if kind == "console")
    folder, steps = tmp_path, re.split(r"(?m)^\$ ", sessions)[1:]
    assert steps
    for step in steps:
        typed, _, printed = step.partition("\n")
        program, *arguments = shlex.split(typed)
        if program == "cd":
            folder /= arguments[0]
            continue
        start = [sys.executable, "-m", program] if program == "neuronkit" else [program]
        ran = subprocess.run([*start, *arguments], cwd=folder, capture_output=True, encoding="utf-8-sig")
        assert (ran.returncode, ran.stdout, ran.stderr) == (0, printed, ""), typed
