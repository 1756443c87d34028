"""SARIF 2.1.0, for code scanning services."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Final
from urllib.parse import quote

from acc_lsp import __version__
from acc_lsp.checks.rule import RULES, Rule
from acc_lsp.checks.selection import GROUPS
from acc_lsp.cli.explain import page
from acc_lsp.cli.report import Item, Place, Report
from acc_lsp.cli.terminal import complain, counted
from acc_lsp.project.paths import from_working_folder

Json = dict[str, object]

_SCHEMA: Final = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS: Final = {"error": "error", "warning": "warning", "hint": "note"}
_ROOT: Final = "%SRCROOT%"
MAX_RESULTS: Final = 25_000
"""GitHub refuses a log with more."""


def _message(text: str) -> Json:
    """In SARIF's plain text, `[a](1)` is a link."""
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text}


def _artifact(report: Report) -> Json:
    path = from_working_folder(Path(report.path))
    if path.is_absolute():
        return {"uri": path.as_uri()}
    return {"uri": quote(os.fsencode(path.as_posix())), "uriBaseId": _ROOT}


def _location(artifact: Json, place: Place) -> Json:
    keys = "startLine", "startColumn", "endLine", "endColumn"
    region = dict(zip(keys, place[:4], strict=True))
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _rule(rule: Rule) -> Json:
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": f"{rule.summary} {rule.why}"},
        "help": {"text": rule.why, "markdown": page(rule)},
        "defaultConfiguration": {"level": _LEVELS[rule.severity.word]},
    }


def _result(artifact: Json, item: Item, codes: list[str]) -> Json:
    return {
        "ruleId": item.code,
        "ruleIndex": codes.index(item.code),
        "level": _LEVELS[item.severity],
        "message": _message(item.message),
        "locations": [_location(artifact, item.place)],
        "relatedLocations": [
            {"id": number, **_location(artifact, place), "message": _message(message)}
            for number, (place, message) in enumerate(item.related)
        ],
    }


def _cut_notice(cut: list[Item]) -> str:
    counts = Counter(item.severity for item in cut)
    kinds = ", ".join([counted(counts[name], name) for name in _LEVELS if counts[name]])
    return f"the SARIF log holds the {MAX_RESULTS:,} gravest results, and leaves out {kinds}"


def render(reports: Sequence[Report]) -> str:
    found: list[tuple[Json, Item]] = []
    notices: list[Json] = []
    for report in reports:
        artifact = _artifact(report)
        found += [(artifact, item) for item in report.items]
        if report.failure:
            where = [{"physicalLocation": {"artifactLocation": artifact}}]
            message = _message(report.failure)
            notices.append({"level": "error", "message": message, "locations": where})
    is_successful = not notices
    found.sort(key=lambda pair: GROUPS.index(pair[1].severity))
    if cut := [item for _, item in found[MAX_RESULTS:]]:
        del found[MAX_RESULTS:]
        complain(notice := _cut_notice(cut))
        notices.append({"level": "warning", "message": _message(notice)})
    codes = sorted({item.code for _, item in found})
    results = [_result(artifact, item, codes) for artifact, item in found]
    rules = [_rule(RULES[code]) for code in codes]
    run = {
        "tool": {"driver": {"name": "acc-lsp", "version": __version__, "rules": rules}},
        "invocations": [
            {"executionSuccessful": is_successful, "toolExecutionNotifications": notices}
        ],
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().rstrip("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"
