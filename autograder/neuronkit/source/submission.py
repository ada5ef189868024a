"""A piece of work, read: its program, and what can be told about it without running it."""

import ast
import builtins
import copy
import difflib
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property

from neuronkit.model.assignment import Assignment
from neuronkit.model.records import LineEdit, Place, Section, Work
from neuronkit.runtime.calls import Outcome
from neuronkit.runtime.imports import package_of
from neuronkit.source import magics
from neuronkit.source.checkpoints import code_above
from neuronkit.source.document import MAX_CODE_CHARACTERS, UnreadableError, clean, read_document, source_text
from neuronkit.source.forbidden_calls import forbidden_use
from neuronkit.source.magics import repair  # the self-check replaces this with one that needs no IPython
from neuronkit.source.program import Program
from neuronkit.source.slicing import reach
from neuronkit.source.statements import FUNCTIONS, IMPORTS, Broken, Statement, TooLongError
from neuronkit.source.written_answers import AnswerFinder

_PRELUDE = "the grader's prelude"
_DECORATION = re.compile(r"^(my|compute|calc|calculate|get|stable)|_|\d+$")


class OtherAssignmentError(UnreadableError):
    def __init__(self, other: str, ours: str) -> None:
        super().__init__(f"This looks like work for the assignment {other}, not for {ours}.", "Hand in the right file.")
        self.other = other


class Source:
    """`handed_out` has the files that went out with the handout. The work may import the modules among them."""

    def __init__(self, assignment: Assignment, work: Work, handed_out: Mapping[str, bytes] | None = None) -> None:
        self._assignment = assignment
        self._document = read_document(work.filename, work.content)
        if sum(map(len, work.helpers.values())) > 4 * MAX_CODE_CHARACTERS:
            raise UnreadableError("The modules beside the work are too large.", "Hand in only your own code.")
        given = {_module_name(name): code for name, code in (handed_out or {}).items() if name.endswith(".py")}
        self._given = {name: clean(source_text(content)) for name, content in given.items()}
        self._code = self._document.code
        self._helpers = self._given | {name: clean(source_text(content)) for name, content in work.helpers.items()}
        written = ((magics.written_module(section.text), section.text) for section in self._code)
        self._helpers |= {module: magics.python_of(text) for module, text in written if module}
        self._thorough: Collection[str] = ()
        self._prelude = assignment.prelude
        self._read()
        self._refuse_other_work()

    def _read(self) -> None:
        # Put first, so that what they define counts only if nothing else does.
        ordered = sorted(self._code, key=lambda cell: magics.defines_names(cell.text))
        cells = [(cell.label, magics.python_of(cell.text)) for cell in ordered]
        if self._prelude:
            cells = list(_with_prelude(cells, self._prelude))
        choices = {q.name: "".join(q.options) for q in self._assignment.questions if q.kind == "choice"}
        names, demos = self._assignment.loaded_names, (c.text for c in self._assignment.cells if c.kind == "demo")
        try:
            self.program = Program(cells, self._helpers, names, repair, choices, tuple(demos), self._thorough)
        except TooLongError as error:
            raise UnreadableError(str(error), "Take out what is not part of the work, and hand it in again.") from None
        self._refusals: dict[str, Outcome | None] = {}
        own = (name for name in self.program.modules[1:] if self._helpers[name] != self._given.get(name))
        self.sections = (*self._code, *(Section(f"{name}.py", self._helpers[name]) for name in own))

    def _refuse_other_work(self) -> None:
        ours = set(self._assignment.graded_names)
        bound = {name for each in self.program.statements if _PRELUDE not in each.section for name in each.binds}
        named = bound | {broken.name for broken in self.program.broken}
        for other, functions in self._assignment.others.items():
            theirs = len(named & set(functions) - ours)
            # A few functions pasted in from last week are no sign of it, so long as any of this week's is there.
            if theirs > (max(2 * len(named & ours), len(functions) // 2) if named & ours else 1):
                raise OtherAssignmentError(other, self._assignment.name)
        if not bound and not named & ours and not any(map(self.in_prose, self._assignment.functions)):
            raise UnreadableError("The file holds no Python code that defines anything.")

    def thorough(self, names: Collection[str]) -> "Source | None":
        """The same work with every statement that could matter to the names, or None if it has them all already."""
        if not self.program.may_lack_statements(names):
            return None
        other = copy.copy(self)
        other._thorough = names
        other._read()
        return other if len(other.program.kept) > len(self.program.kept) else None

    def edited(self, edits: Iterable[LineEdit]) -> "Source":
        """The work with these lines replaced."""
        texts = {section.label: section.text for section in self.sections}
        for edit in sorted(edits, key=lambda edit: -edit.place.line):
            lines, first = texts[edit.place.section].split("\n"), edit.place.line - 1
            lines[first : first + edit.before.count("\n") + 1] = [edit.after]
            texts[edit.place.section] = "\n".join(lines)
        other = copy.copy(self)
        other._code = tuple(Section(section.label, texts[section.label]) for section in self._code)
        other._helpers = {name: texts.get(f"{name}.py", text) for name, text in self._helpers.items()}
        other._read()
        return other

    def without_prelude(self) -> "Source":
        """The work as it runs for its student."""
        if not self._prelude:
            return self
        other = copy.copy(self)
        other._prelude = ""
        other._read()
        return other

    def with_cell(self, code: str) -> "Source":
        """The work with more code at its end."""
        return self._with_code([*self._code, Section("the grader's cell", code)])

    def at_check(self, exercise: str) -> "Source":
        """The work as it stands at the exercise's check, if there is one and code below changes what its tests use."""
        if not (check := self._assignment.checks.get(exercise)):
            return self
        above, slicer = code_above(check, self._assignment, self._document, self._code), self.program.slicer
        ends = {section.label: 0 for section in self._code} | {s.label: s.text.count("\n") + 1 for s in above}
        below = {each for each in self.program.kept if each.first_line > ends.get(each.section, each.first_line)}
        earlier = {name for each in self.program.statements if each not in below for name in each.binds}
        used = reach(self._assignment.names_used_by(exercise), slicer.used_by) & earlier
        is_changed = any(slicer.sets(each) & used for each in below if not isinstance(each.node, IMPORTS))
        return self._with_code(above) if is_changed else self

    def _with_code(self, code: Iterable[Section]) -> "Source":
        other = copy.copy(self)
        other._code = tuple(code)
        other._read()
        return other

    def definitions(self, name: str) -> list[Statement]:
        return self.program.slicer.binders[name]

    def depends_on(self, graded: str) -> set[str]:
        """Every name that the given one may use, however indirectly."""
        # With modules of the student's own, or with these, a use need not show as a global name.
        if len(self.sections) > len(self._code) or any(
            {"globals", "eval", "exec"} & kept.reads_later for kept in self.program.kept
        ):
            return set(self._assignment.functions)
        used = reach([graded], self.program.slicer.used_by)
        definitions = ((name, found.node) for name in self._assignment.functions for found in self.definitions(name))
        # After `sigmoid = stable`, to call `stable` is to call `sigmoid`.
        return used | {name for name, node in definitions if getattr(getattr(node, "value", None), "id", "") in used}

    def own_names(self, function: str) -> set[str]:
        """The function and its helpers and constants, without going through another graded function."""

        def used(name: str) -> set[str]:
            reads = {read for statement in self.definitions(name) for read in statement.reads | statement.reads_later}
            return reads - set(self._assignment.functions)

        return reach([function], used)

    def own_statements(self, function: str) -> list[Statement]:
        """The last definition of the function, and of each helper and constant that the student wrote for it."""
        last = {self.definitions(name)[-1] for name in self.own_names(function) if self.definitions(name)}
        labels = {section.label for section in self.sections}
        found = (kept for kept in self.program.kept if kept in last and kept.section in labels)
        return [statement for statement in found if not isinstance(statement.node, IMPORTS)]

    def code_of(self, function: str) -> str:
        texts = [statement.text for statement in self.own_statements(function)]
        texts += [broken.text.rstrip() for broken in [self.syntax_error(function)] if broken]
        return "\n\n".join(dict.fromkeys(texts))[:20_000]

    def data_globals(self, function: str) -> list[str]:
        """The global variables, as opposed to functions and modules, that the work defines and a function reads."""
        code = (*FUNCTIONS, *IMPORTS, ast.ClassDef)
        read = {name for statement in self.own_statements(function) for name in statement.reads_later}
        defined = (name for name in read - {"np", *self._assignment.functions} if self.definitions(name))
        return sorted(name for name in defined if not any(isinstance(s.node, code) for s in self.definitions(name)))

    def syntax_error(self, name: str) -> Broken | None:
        """The last syntax error in the definition of the name, or else of one of its helpers."""
        own = [broken for broken in self.program.broken if broken.name == name]
        lacking = {helper for helper in self.own_names(name) - set(dir(builtins)) if not self.definitions(helper)}
        return next(reversed(own or [broken for broken in self.program.broken if broken.name in lacking]), None)

    def near_miss(self, function: str) -> Statement | None:
        """The function of the student's whose name is nearest to the graded one, if any is near."""
        handout = "\n".join(cell.text for cell in self._assignment.cells if cell.kind != "markdown")
        wanted, likeness = function.replace("_", ""), {}
        for statement in reversed(self.program.statements):
            if isinstance(statement.node, FUNCTIONS) and f"def {statement.node.name}(" not in handout:
                name = _DECORATION.sub("", statement.node.name.lower())
                ratio = difflib.SequenceMatcher(None, name, wanted).ratio()
                if ratio >= 0.8 or (len(name) >= 3 and (wanted.startswith(name) or wanted.endswith(name))):
                    likeness[statement] = ratio
        return max(likeness, key=likeness.__getitem__, default=None)

    def in_prose(self, function: str) -> Place | None:
        """Where the function is defined in a Markdown or raw cell."""
        for section in self._document.prose:
            if found := re.search(rf"^ *(?:def|class) {function}\s*[(:].*", section.text, flags=re.MULTILINE):
                return section.place(section.text.count("\n", 0, found.start()) + 1)
        return None

    @cached_property
    def answers(self) -> AnswerFinder:
        return AnswerFinder(self._assignment, self._document)

    def refusal(self, name: str) -> Outcome | None:
        """The outcome of every call of a graded name, if it or a helper uses something that its exercise forbids."""
        if name not in self._refusals and (forbidden := self._assignment.forbidden.get(name)):
            self._refusals[name] = forbidden_use(forbidden, self.own_statements(name), self.program.kept)
        return self._refusals.get(name)

    def place(self, label: str, line: int) -> Place | None:
        return next((section.place(line) for section in self.sections if section.label == label), None)

    def lines_at(self, place: Place, count: int) -> str:
        """Whole lines exactly as they were written, from the place on."""
        text = next(section.text for section in self.sections if section.label == place.section)
        return "\n".join(text.split("\n")[place.line - 1 : place.line - 1 + count])

    @property
    def packages_used(self) -> frozenset[str]:
        """The allowed packages, other than NumPy, that the graded code imports."""
        lines = (line for kept in self.program.kept for line in kept.text.split("\n") if "import" in line)
        words = {package_of(word) for line in lines for word in re.findall(r"\w+", line)}
        return frozenset(self._assignment.allowed_imports).intersection(words) - {"numpy"}


def _with_prelude(cells: Iterable[tuple[str, str]], prelude: str) -> Iterator[tuple[str, str]]:
    """The prelude comes before each cell, and once more before the tests. A script's cells start with `# %%`."""
    for label, text in cells:
        line = 0
        for cell in [text] if label else re.split(r"(?m)^(?=# %%)", text):
            if re.search(r"(?m)^[ \t]*[^#\s]", cell):
                yield f"{_PRELUDE} to {label}, line {line}", prelude
                yield label, "\n" * line + cell
            line += cell.count("\n")
    yield _PRELUDE, prelude


def _module_name(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
