"""Source code as HTML."""

from functools import lru_cache

from markupsafe import Markup, escape
from pygments import format as format_tokens
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

# Beyond these, code is shown without colours: the lexer is slow on pasted data.
_LONGEST_TEXT, _LONGEST_LINE = 60_000, 2_000
_LEXER, _FORMATTER = PythonLexer(stripnl=False, ensurenl=False), HtmlFormatter[str](nowrap=True)
HIGHLIGHT_CSS = Markup("""
.k,.kn,.kc,.ow{color:#8a1f7a;font-weight:600}.nf,.nc,.fm,.nd{color:#0b4f9e;font-weight:600}.nb,.bp{color:#0b4f9e}
.s,.s1,.s2,.sd,.sa,.si,.se{color:#1c6b36}.c,.c1,.ch{color:#5b6472;font-style:italic}.mi,.mf,.mh{color:#9a4500}
""")


def highlight(code: str) -> Markup:
    return Markup("\n").join(highlighted_lines(code))


def highlighted_lines(code: str) -> list[Markup]:
    lines = code.split("\n")
    if len(code) > _LONGEST_TEXT or max(map(len, lines)) > _LONGEST_LINE:
        return [escape(line) for line in lines]
    return _coloured(code)[: len(lines)]


@lru_cache(maxsize=256)  # Most cells are the handout's own.
def _coloured(code: str) -> list[Markup]:
    return [Markup(line) for line in format_tokens(_LEXER.get_tokens(code), _FORMATTER).split("\n")]
