"""The verdict of the user's own build on a document, and how it joins our diagnostics."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Final, NamedTuple

from acc_lsp.analysis.document import Document
from acc_lsp.checks.build_rules import BUILD_ERROR, BUILD_WARNING
from acc_lsp.checks.diagnostics import Diagnostic, Note
from acc_lsp.checks.ir.reading import LIMIT
from acc_lsp.checks.rule import Severity
from acc_lsp.syntax.paragraphs import is_blank
from acc_lsp.syntax.tokens import tokenize_range
from acc_lsp.text.buffer import LEADING_SPACE
from acc_lsp.text.encodings import from_units
from acc_lsp.text.positions import LineChange, Position, Range
from acc_lsp.toolchain.batch import plain_text
from acc_lsp.toolchain.driver import Driver
from acc_lsp.toolchain.messages import Message
from acc_lsp.toolchain.verifier import Answer, verify

_MAX_TOKEN: Final = 200


class Question(NamedTuple):
    """A copy of what the build should verify, which another thread may take."""

    extents: list[range]
    texts: list[str]


class _Accepted(NamedTuple):
    first: int
    stop: int
    overruled: frozenset[tuple[str, str, str]] | None = None
    """Once the lines are edited, only these errors give way. Until then, all do."""


def question_of(document: Document) -> Question:
    """A dump's fragment is left out: the build would miss the symbols around it."""
    lines = document.buffer.lines
    extents = [range(one.first, one.stop) for one in document.sections if not one.is_fragment]
    return Question(extents, [plain_text(lines[one.start : one.stop]) for one in extents])


def ask_build(driver: Driver, document: Document) -> "Verdict":
    """Waits for the answer. Raises `ToolError`."""
    question = question_of(document)
    return Verdict(document, driver, question, verify(driver, question.texts))


class Verdict:
    """It follows edits: what it says of a line stands until that line changes."""

    def __init__(
        self, document: Document, driver: Driver, question: Question, answers: list[Answer]
    ) -> None:
        """The document has not been edited since the question."""
        self._document = document
        self._accepted: list[_Accepted] = []
        self._theirs: list[Diagnostic] = []
        self._overruled: set[tuple[str, str, str]] = set()
        self._latest: tuple[list[Diagnostic] | None, list[Diagnostic]] = None, []
        self.crash: str | None = None
        """What to tell the user, if the program crashed on a section."""
        for extent, answer in zip(question.extents, answers, strict=True):
            if answer.crash and not self.crash:
                lines = extent if len(document.sections) > 1 else None
                self.crash = str(driver.error(answer.crash, (), lines))
            if answer.is_accepted:
                self._accepted.append(_Accepted(extent.start, extent.stop))
            self._theirs += [self._diagnostic(driver.name, one, extent) for one in answer.messages]

    def edit(self, change: LineChange) -> None:
        self._latest = None, []
        self._theirs = [
            found.moved(change)
            for found in self._theirs
            if not change.first <= found.range.start.line < change.old_stop
        ]
        self._accepted = [self._followed(one, change) for one in self._accepted]

    def _followed(self, accepted: _Accepted, change: LineChange) -> _Accepted:
        first, stop, overruled = accepted
        if change.first > stop:
            return accepted
        if change.old_stop < first:
            return _Accepted(first + change.growth, stop + change.growth, overruled)
        stop = stop + change.growth if stop >= change.old_stop else change.new_stop
        if overruled is None:
            overruled = frozenset(self._overruled)
        return _Accepted(min(first, change.first), stop, overruled)

    def merged(self, ours: list[Diagnostic]) -> list[Diagnostic]:
        """In the order of the text. The same list for the same list."""
        if self._latest[0] is not ours:
            kept = [found for found in ours if not self._gives_way(found)]
            self._latest = ours, self._joined(kept) if self._theirs else kept
        return self._latest[1]

    def _gives_way(self, found: Diagnostic) -> bool:
        if found.rule.severity is not Severity.ERROR or found.rule is LIMIT:
            return False
        line = found.range.start.line
        number = bisect_right(self._accepted, line, key=lambda one: one.first) - 1
        if number < 0 or line >= self._accepted[number].stop:
            return False
        overruled = self._accepted[number].overruled
        key = found.rule.code, found.llvm_text, self._document.buffer.lines[line].strip()
        if overruled is None:
            self._overruled.add(key)
        return overruled is None or key in overruled

    def _joined(self, ours: list[Diagnostic]) -> list[Diagnostic]:
        """Of an error that both find, ours stays if it has their words, or else its fixes do."""
        errors = [found for found in ours if found.rule.severity is Severity.ERROR]
        lines = [found.range.start.line for found in errors]
        confirmed: set[int] = set()
        others: list[tuple[Diagnostic, list[Diagnostic]]] = []

        def confirms(theirs: Diagnostic, alike: list[Diagnostic]) -> bool:
            same = [id(found) for found in alike if theirs.message in found.message]
            confirmed.update(same)
            return bool(same)

        for found in self._theirs:
            # This runs at each keystroke, and the first test needs no op.
            if confirms(found, self._neighbours(found, errors, lines)):
                continue
            theirs = self._with_op(found)
            near = [
                error
                for first, last in self._lines_at_fault(theirs)
                for error in errors[bisect_left(lines, first) : bisect_right(lines, last)]
            ]
            if not confirms(theirs, near):
                others.append((theirs, near if theirs.rule is BUILD_ERROR else []))
        added: list[Diagnostic] = []
        replaced: set[int] = set()
        for theirs, near in others:
            if twin := next((found for found in near if id(found) not in confirmed), None):
                replaced.add(id(twin))
                theirs = theirs._replace(fixes=twin.fixes)
            added.append(theirs)
        kept = [found for found in ours if id(found) not in replaced]
        return sorted(kept + added, key=lambda found: found.range.start)

    def _neighbours(
        self, theirs: Diagnostic, errors: list[Diagnostic], lines: list[int]
    ) -> list[Diagnostic]:
        """LLVM points at an op's name or at the line before a mistake, or reads far on after it."""
        line = theirs.range.start.line
        section, place = self._document.section_at(line), bisect_right(lines, line)
        beside = errors[max(place - 1, 0) : place + 1]
        return [one for one in beside if section.first <= one.range.start.line < section.stop]

    def _lines_at_fault(self, theirs: Diagnostic) -> Iterator[tuple[int, int]]:
        """Where we would report the same mistake, likeliest first."""
        line, column = theirs.range.start
        yield line, line
        op, text = self._document.op_at(theirs.range.start), self._document.buffer.lines
        if op and not op.regions:
            yield op.line, op.extent.end.line
        elif op and theirs.op:
            # An op's attributes may follow its regions.
            yield op.extent.end.line, op.extent.end.line
            yield op.line, op.range(op.parsed.regions[0]).start.line
        if not theirs.op or is_blank(text[line][:column]):
            # The parser may only notice on the next line that something is missing.
            above = next((n for n in reversed(range(line)) if not is_blank(text[n])), line)
            unfinished = self._document.op_at(Position(above, len(text[above].rstrip())))
            if unfinished and unfinished.parsed.broken:
                yield above, above

    def _with_op(self, theirs: Diagnostic) -> Diagnostic:
        """A verifier points at an op's name. An edit replaces ops, so none is kept."""
        op = self._document.op_at(theirs.range.start)
        is_at_name = op and op.range(op.parsed.name_span).start == theirs.range.start
        return theirs._replace(op=op) if is_at_name else theirs

    def _diagnostic(self, program: str, message: Message, extent: range) -> Diagnostic:
        place = self._place(message, extent) or self._first_word(extent)
        notes = [Note(self._place(one, extent) or place, one.text, True) for one in message.notes]
        rule = BUILD_ERROR if message.kind == "error" else BUILD_WARNING
        text = message.text
        return Diagnostic(place, rule, text, tuple(notes), llvm_text=text, source=program)

    def _place(self, message: Message, extent: range) -> Range | None:
        if message.line is None:
            return None
        if message.line >= len(extent):
            return self._word_at(max(extent.stop - 1, 0), self._document.buffer.size)
        number = extent.start + message.line
        line = self._document.buffer.line(number)
        mark = int(line.startswith("\ufeff"))
        return self._word_at(number, mark + from_units(line[mark:], message.column, "utf-8"))

    def _first_word(self, extent: range) -> Range:
        lines = self._document.buffer.lines
        number = next((n for n in extent if not is_blank(lines[n])), max(extent.stop - 1, 0))
        return self._word_at(number, len(lines[number]) - len(lines[number].lstrip(LEADING_SPACE)))

    def _word_at(self, number: int, column: int) -> Range:
        line = self._document.buffer.line(number)
        column = min(column, len(line))
        texts, starts = tokenize_range(line, column, min(len(line), column + _MAX_TOKEN))
        end = starts[0] + len(texts[0])
        while texts[0][:1] in ("%", "@", "^") and line[end : end + 1].replace("_", "a").isalnum():
            end += 1
        return Range(Position(number, column), Position(number, end if texts[0] else column))
