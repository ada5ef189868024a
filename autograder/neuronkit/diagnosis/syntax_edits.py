"""Small changes to text that Python cannot read, near the line that it complains of."""

import difflib
import re
import unicodedata
from collections.abc import Iterator

from neuronkit.diagnosis.code_text import CodeEdit, as_block

_LOOK_ALIKES = str.maketrans("−–—×·⋅∗÷“”‘’", "---****/\"\"''", "\u200b\ufeff")
# A pattern, what it is written in place of, and the slip in words.
_MISTYPINGS = (
    (r"^(\s*(?:def|class|if|elif|else|for|while|with|try|except|finally)\b[^#]*?)[;:]?(\s*(?:#.*)?)$", r"\1:\2", "`:`"),
    (r"(?<![=!<>+\-*/])=(?![=<>])", "==", "`==` for `=`"),
    (r"=([<>!])", r"\1=", "the signs of a comparison in order"),
    (r"\b(\d+\.?\d*) ?(?![eE][-+]?\d)(?=[A-Za-z_(])", r"\1 * ", "`*` after a number"),
    (r"(?<=[\w)\]]) +(?=[\w(])", " * ", "`*` between two values"),
    (r"(?<=[\w)\]]) +(?=[\w(])", ", ", "`,` between two values"),
    (r"(?<=[)\]])(?=\w)", " * ", "`*` after a bracket"),
    (r"\belse ?if\b", "elif", "`elif`"),
    (r"\belse\b(?= [^:]+:)", "elif", "`elif`"),
    (r"&&", "and", "`and` for `&&`"),
    (r"\|\|", "or", "`or` for `||`"),
    (r"(\w)\+{2}", r"\1 += 1", "`+= 1` for two plus signs"),
    (r"\.(?=[*/^])", "", "an operator without a dot"),
    (r"²", " ** 2", "`** 2` for `²`"),
    (r"\bprint +(?!\()(.*)", r"print(\1)", "brackets for `print`"),
    (r"[,:;.]", "", "a stray mark taken out"),
)
_KEYWORDS = ("def", "return", "for", "while", "if", "elif", "else", "import", "lambda")
_LONGEST_LINE = 300


def syntax_error_in(text: str) -> SyntaxError | None:
    try:
        compile(as_block(text), "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError()
    return None


def syntax_edits(text: str, error: SyntaxError) -> Iterator[CodeEdit]:
    plain = "".join(map(_plain, text))
    if plain != text:
        yield CodeEdit(0.5, "syntax", "plain characters for pasted ones", ((0, len(text), plain),))
    if "\t" in text:
        for width in (4, 8):
            yield CodeEdit(1, "indentation", "spaces for tabs", ((0, len(text), text.expandtabs(width)),))
    lines = list(re.finditer(r"(?m)^.*$", text))
    reported = min(max((error.lineno or 2) - 2, 0), len(lines) - 1)
    earlier = [number for number in range(reported) if lines[number][0].strip()][-1:]
    margins = sorted({len(line[0]) - len(line[0].lstrip()) for line in lines if line[0].strip()})
    for extra, number in enumerate([reported, *earlier, *range(reported + 1, len(lines))[:1]]):
        if 0 < len(lines[number][0]) <= _LONGEST_LINE:
            for cost, kind, change, start, end, new in _line_edits(lines[number][0], margins):
                offset = lines[number].start()
                yield CodeEdit(cost + extra, kind, change, ((offset + start, offset + end, new),))


def _plain(character: str) -> str:
    if character.isascii() or character.isalpha() or character == "²":
        return character
    return unicodedata.normalize("NFKC", character).translate(_LOOK_ALIKES)


def _line_edits(line: str, margins: list[int]) -> Iterator[tuple[float, str, str, int, int, str]]:
    for number, (pattern, replacement, change) in enumerate(_MISTYPINGS):
        for found in re.finditer(pattern, line):
            yield 1 + 0.05 * number, "syntax", change, *found.span(), found.expand(replacement)
    margin, code = len(line) - len(line.lstrip()), re.sub(r"\s*(#[^'\"]*)?$", "", line, count=1)
    for width in sorted(
        {*margins, *(width + 4 for width in margins)} - {margin}, key=lambda width: abs(width - margin)
    ):
        yield 1.5, "indentation", "a line lined up with the others", 0, margin, " " * width
    if word := re.compile(r"\w+").match(line, margin):
        for keyword in difflib.get_close_matches(word[0].lower(), _KEYWORDS, n=1):
            yield 1, "syntax", f"`{keyword}`", *word.span(), keyword
    # The end of the line first: a bracket is most often left open there.
    for place in reversed([found.end() for found in re.finditer(r"[\w)\]'\"](?![\w(\[.])", code)]):
        for mark in (")", "]", "))", '"', "'"):
            yield 1.6 + 0.002 * (len(code) - place), "brackets", f"a missing `{mark}`", place, place, mark
    for found in reversed(list(re.finditer(r"[()\[\]]", code))):
        yield 1.8, "brackets", f"a stray `{found[0]}`", *found.span(), ""
        yield (
            1.9,
            "brackets",
            "a bracket of the other kind",
            *found.span(),
            found[0].translate(str.maketrans("()[]", "[]()")),
        )
    for found in re.finditer(r"(?<![\w.])[\w(-]", code):
        yield 2.5, "brackets", "a missing `(`", found.start(), found.start(), "("
