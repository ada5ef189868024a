"""What a file holds, for choosing between several that a student handed in."""

import ast
import hashlib
from dataclasses import dataclass

from neuronkit.model.assignment import Assignment
from neuronkit.model.records import Work
from neuronkit.source.document import UnreadableError
from neuronkit.source.statements import FUNCTIONS, IMPORTS, Statement, imported_modules
from neuronkit.source.submission import OtherAssignmentError, Source


@dataclass(frozen=True)
class Survey:
    problem: str = ""
    attempted: frozenset[str] = frozenset()  # graded names that it fills in
    imports: frozenset[str] = frozenset()
    essence: str = ""  # equal for two files whose graded code is the same
    other_assignment: str = ""  # the one that it seems to be for, if not this one


def survey(assignment: Assignment, work: Work) -> Survey:
    try:
        source = Source(assignment, work)
    except UnreadableError as error:
        return Survey(str(error), other_assignment=error.other if isinstance(error, OtherAssignmentError) else "")
    program = source.program
    attempted = {name for name in assignment.graded_names if any(map(is_attempt, source.definitions(name)))}
    attempted |= {broken.name for broken in program.broken} & set(assignment.graded_names)
    imports = {module.partition(".")[0] for module in imported_modules(program.statements)}
    essence = [ast.dump(statement.node) for statement in program.kept]
    essence += [broken.text.strip() for broken in program.broken if broken.name in attempted]
    return Survey("", frozenset(attempted), frozenset(imports), hashlib.sha256(repr(essence).encode()).hexdigest())


def is_attempt(statement: Statement) -> bool:
    """False for a stub as it was handed out, and for an import of the name from elsewhere."""
    node = statement.node
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return _is_written(node)
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant):
        return node.value.value not in (None, "", ...)
    return not isinstance(node, IMPORTS)


def _is_written(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body) | ast.ClassDef(body=body):
            return any(map(_is_written, body))
        case ast.Raise() | ast.Pass() | ast.Expr(value=ast.Constant()):
            return False
    return True
