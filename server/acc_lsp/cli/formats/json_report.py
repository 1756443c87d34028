"""One array of findings, for scripts."""

import json
from collections.abc import Iterable
from typing import Final

from acc_lsp.checks.selection import GROUPS
from acc_lsp.cli.report import Place, Report

_PLACE: Final = {
    "line": "The first line, from 1.",
    "column": "The first column, from 1, in characters.",
    "end_line": "The last line.",
    "end_column": "The column after the last character.",
}


def _place(place: Place) -> dict[str, int]:
    return {key: getattr(place, key) for key in _PLACE}


def render(reports: Iterable[Report]) -> str:
    findings = [
        {
            "path": report.path,
            **_place(item.place),
            "severity": item.severity,
            "code": item.code,
            "message": item.message,
            "related": [{**_place(place), "message": message} for place, message in item.related],
            "fix": item.fix,
            "source": item.source,
        }
        for report in reports
        for item in report.items
    ]
    rows = ",\n".join([json.dumps(finding) for finding in findings])
    return f"[\n{rows}\n]\n" if rows else "[]\n"


def schema() -> dict[str, object]:
    def record(**properties: object) -> dict[str, object]:
        return {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }

    def string(description: str) -> dict[str, str]:
        return {"type": "string", "description": description}

    place = {
        key: {"type": "integer", "minimum": 1, "description": text} for key, text in _PLACE.items()
    }
    finding = record(
        path=string("As it was given or found. `<stdin>` for standard input."),
        **place,
        severity={"enum": list(GROUPS)},
        code=string("The rule. `acc-lsp explain CODE` describes it."),
        message=string("An error's message contains LLVM's own text, where LLVM has one."),
        related={"type": "array", "items": record(**place, message=string("What is there."))},
        fix={"type": ["string", "null"], "description": "What `--fix` would do."},
        source=string("`acc-lsp`, or the program of `--tools` that found it."),
    )
    return {"title": "The output of acc-lsp check --format json", "type": "array", "items": finding}
