"""For people: the place and message as compilers print them, then the line with a caret."""

from typing import Final

from acc_lsp.cli.report import OURS, Place, Report
from acc_lsp.cli.terminal import BLUE, BOLD, COLOURS, GREEN, printable, width

_MESSAGE_LENGTH: Final = 1000


def _shortened(message: str) -> str:
    """A message may quote types that are thousands of characters long."""
    if len(message) <= _MESSAGE_LENGTH:
        return message
    half = _MESSAGE_LENGTH // 2
    return f"{message[:half]} ... {message[-half:]}"


def render(report: Report, *, colour: bool) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    def entry(place: Place, severity: str, message: str, suffix: str = "") -> str:
        before, own, after = [printable(part.replace("\t", "    ")) for part in place.excerpt]
        where = paint(f"{printable(report.path)}:{place.line}:{place.column}:", BOLD)
        label = paint(f"{severity}:", COLOURS[severity])
        gutter = f"{place.line:5} |"
        carets = " " * width(before) + paint("^".ljust(width(own), "~"), GREEN)
        return (
            f"{where} {label} {printable(_shortened(message))}{suffix}\n"
            f"{paint(gutter, BLUE)} {before}{own}{after}\n"
            f"{paint('|'.rjust(len(gutter)), BLUE)} {carets}\n"
        )

    pieces: list[str] = []
    for item in report.items:
        source = "" if item.source == OURS else f" ({printable(item.source)})"
        pieces.append(entry(item.place, item.severity, item.message, f" [{item.code}]{source}"))
        if item.fix:
            pieces.append(f"{paint('      = --fix:', BLUE)} {printable(_shortened(item.fix))}\n")
        pieces += [entry(place, "note", message) for place, message in item.related]
    return "".join(pieces)
