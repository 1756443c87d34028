"""Diagnostics as JSON. Only what is new is encoded, and what has moved is renumbered."""

from acc_lsp.checks.diagnostics import Diagnostic
from acc_lsp.lsp.documents import Json, OpenDocument
from acc_lsp.lsp.jobs import encode
from acc_lsp.lsp.movable import line_template


def json_diagnostic(opened: OpenDocument, found: Diagnostic, *, with_related: bool = True) -> Json:
    """For a client that takes no related places, they become lines of the message."""
    converted: Json = {
        "range": opened.json_range(found.range),
        "severity": int(found.rule.severity),
        "code": found.rule.code,
        "source": found.source,
        "message": found.message,
    }
    if not with_related:
        notes = (f"\nline {note.range.start.line + 1}: {note.message}" for note in found.related)
        converted["message"] += "".join(notes)
    elif found.related:
        converted["relatedInformation"] = [
            {"location": opened.json_location(note.range), "message": note.message}
            for note in found.related
        ]
    return converted


class DiagnosticEncoder:
    """For one document."""

    def __init__(self, *, with_related: bool) -> None:
        self._with_related = with_related
        self._texts: dict[int, str] = {}
        """By the `id` of a diagnostic in `_latest`."""
        self._latest: list[Diagnostic] = []
        self._templates: dict[tuple[object, ...], str] = {}

    def array(self, opened: OpenDocument, diagnostics: list[Diagnostic]) -> str:
        if len(self._templates) > 2 * len(diagnostics) + 100:
            self._templates = {}
        known = self._texts.get
        texts = [known(id(found)) or self._text(opened, found) for found in diagnostics]
        self._texts, self._latest = dict(zip(map(id, diagnostics), texts, strict=True)), diagnostics
        return f"[{','.join(texts)}]"

    def _text(self, opened: OpenDocument, found: Diagnostic) -> str:
        text = opened.document.buffer.lines
        (first, start), (last, end) = found.range
        lines = [first, last]
        # The lines' own text decides how their columns are counted.
        key = [found.rule, found.message, found.source, start, end, text[first], text[last]]
        for ((first, start), (last, end)), message, _ in found.related:
            lines += first, last
            key += message, start, end, text[first], text[last]
        template = self._templates.get(same := tuple(key))
        if template is not None:
            return template % tuple(lines)
        encoded = encode(json_diagnostic(opened, found, with_related=self._with_related))
        if self._with_related or not found.related:
            self._templates[same] = line_template(encoded)[0]
        return encoded
