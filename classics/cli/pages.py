"""HTML from template strings, in which every interpolated text is escaped."""

from collections.abc import Iterable
from html import escape
from string.templatelib import Template

STYLE = """
body { font: 17px/1.5 system-ui, sans-serif; color: #1b1b1b; background: white;
       max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h2 { margin-top: 2em; border-bottom: 1px solid #ccc } a { color: #0072B2 }
img { max-width: 100% } p { max-width: 48em } code { background: #f2f2f2; padding: 0 .2em }
.finding { border-left: 4px solid #E69F00; background: #fdf6e8; padding: .6em 1em }
.table { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2em .8em; text-align: right; border-bottom: 1px solid #e4e4e4;
         overflow-wrap: normal }
th:first-child, td:first-child { text-align: left }
"""


def page(title: str, parts: Iterable[Template]) -> str:
    """A whole page."""
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>{STYLE}</style>"
        + "\n".join(map(_html, [t"<title>{title}</title><h1>{title}</h1>", *parts]))
        + "\n</html>\n"
    )


def _html(piece: object) -> str:
    """Templates, and lists of them, are markup. Anything else is text."""
    if isinstance(piece, Template):
        return "".join(part if isinstance(part, str) else _html(part.value) for part in piece)
    if isinstance(piece, list):
        return "".join(map(_html, piece))
    return escape(str(piece))
