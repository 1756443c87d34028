"""What a rule is, what a check reports, and how checks are registered."""

from collections.abc import Callable, Hashable, Iterable
from enum import Enum, IntEnum
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Final, NamedTuple

from acc_lsp.analysis.index import Index
from acc_lsp.dialect.model import AccOp, model_of
from acc_lsp.rewrite.comments import keeping_comments
from acc_lsp.syntax.parsed import ParsedOp, Span
from acc_lsp.syntax.tree import Op
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import TextEdit

if TYPE_CHECKING:
    from acc_lsp.checks.placed import Diagnostic


class Severity(IntEnum):
    """Numbered as in LSP: lower is graver."""

    ERROR = 1
    WARNING = 2
    HINT = 4

    @property
    def word(self) -> str:
        return self.name.lower()


class Phase(IntEnum):
    """When LLVM finds an error, in order."""

    PARSING = 1
    """The parser stops at once."""
    END_OF_PARSING = 2
    """Once all is parsed: a name that was never defined."""
    VERIFYING = 3
    DOMINANCE = 4
    """After the verifiers of all ops in an isolated op."""
    SYMBOLS = 5
    """After the verifiers of all ops in a symbol table."""


class Related(NamedTuple):
    op: Op
    span: Span
    message: str
    is_llvms: bool = False
    """LLVM attaches a note with these words here, so a test must expect it."""


class Fix(NamedTuple):
    title: str
    build: Callable[[Buffer], list[TextEdit]]
    """Built only on demand, from the ops' positions at that time."""
    is_only_answer: bool = False
    """Nothing else can have been meant. Otherwise it is a choice, which only a person makes."""
    is_safe: bool = False
    """An only answer that cannot change the meaning of a file that LLVM accepts."""

    def edits(self, buffer: Buffer) -> list[TextEdit]:
        return keeping_comments(buffer, self.build(buffer))


class Finding(NamedTuple):
    rule: "Rule"
    op: Op
    span: Span
    message: str
    related: tuple[Related, ...]
    fixes: tuple[Fix, ...]
    cause: Hashable | None
    """Of the findings with one cause, only the first is reported."""
    llvm_text: str
    """How `message` begins: for an error, LLVM's own words."""


RULES: Final[dict[str, "Rule"]] = {}


class Rule:
    """A kind of fault, with its page of the manual. `bad` shows it; `good` draws nothing."""

    def __init__(
        self,
        code: str,
        severity: Severity,
        summary: str,
        why: str,
        *,
        bad: str,
        good: str,
        release: str = "auto",
        supersedes: tuple[str, ...] = (),
        phase: Phase = Phase.VERIFYING,
        blocks_passes: bool = False,
        in_tests: bool | None = None,
    ) -> None:
        self.code = code
        self.severity = severity
        self.summary = summary
        self.why = " ".join(why.split())
        self._examples = bad, good
        self.release = release
        """The `--llvm` under which the examples hold."""
        self.supersedes = supersedes
        """The codes that only repeat this rule's finding, when they are on the same op."""
        self.phase = phase
        self.blocks_passes = blocks_passes
        """After this error we cannot be sure what the text means, whatever op it is on."""
        self.in_tests = severity is not Severity.HINT if in_tests is None else in_tests
        """Whether it applies in a file with `RUN` lines when the user has not selected it."""
        RULES[code] = self

    @property
    def bad(self) -> str:
        return _dedented(self._examples[0])

    @property
    def good(self) -> str:
        return _dedented(self._examples[1])

    def at(
        self,
        op: Op,
        span: Span,
        message: str,
        *related: Related,
        fixes: Iterable[Fix] = (),
        cause: Hashable | None = None,
        detail: str = "",
    ) -> Finding:
        """`detail` is what we add to LLVM's `message`, with the punctuation that joins them."""
        if self.severity is Severity.ERROR:
            # LLVM accepts no file with an error, so there is no meaning to change.
            fixes = [fix._replace(is_safe=fix.is_only_answer) for fix in fixes]
        return Finding(self, op, span, message + detail, related, tuple(fixes), cause, message)


def _dedented(example: str) -> str:
    from textwrap import dedent  # A check shows no example, and need not import this.

    return dedent(example).lstrip("\n")


def op_error(op: Op, message: str) -> str:
    """As LLVM's `emitOpError` words it."""
    return f"'{op.name}' op {message}"


class Reads(Enum):
    """The widest thing that a check reads. See `analysis.index` for what is allowed."""

    OWN_TEXT = 1
    """Only the op's own text, and none of its names. Silence is remembered for its template."""
    NEARBY = 2
    ANCESTORS = 3


Findings = Iterable[Finding]
OpCheck = Callable[[Op, Index], Findings]
AccCheck = Callable[[Op, AccOp, Index], Findings]
SectionCheck = Callable[[Index], Iterable["Diagnostic"]]


class Check(NamedTuple):
    run: OpCheck
    applies: Callable[[ParsedOp], object]
    reads: Reads
    only_warns: bool
    """It finds no error, so a run that wants only errors leaves it out."""


_CHECKS_BY_NAME: Final[dict[str, list[Check]]] = {}
"""Under "" are the checks that are not for particular ops."""
SECTION_CHECKS: Final[list[SectionCheck]] = []
FUNCTION_CHECKS: Final[list[OpCheck]] = []


@lru_cache(maxsize=1024)
def checks_for(name: str, *, errors_only: bool = False) -> list[Check]:
    checks = _CHECKS_BY_NAME[""] + _CHECKS_BY_NAME.get(name or "?", [])
    return [one for one in checks if not (errors_only and one.only_warns)]


def check(
    *names: str,
    when: Callable[[ParsedOp], object] = lambda _: True,
    reads: Reads = Reads.NEARBY,
    only_warns: bool = False,
) -> Callable[[OpCheck], OpCheck]:
    """Registers a check of the named ops, or of any, whose `ParsedOp` `when` accepts."""

    def register(run: OpCheck) -> OpCheck:
        for name in names or ("",):
            _CHECKS_BY_NAME.setdefault(name, []).append(Check(run, when, reads, only_warns))
        checks_for.cache_clear()
        return run

    return register


def acc_check(
    *names: str,
    when: Callable[[ParsedOp], object] = lambda _: True,
    reads: Reads = Reads.NEARBY,
    only_warns: bool = False,
) -> Callable[[AccCheck], AccCheck]:
    """As `check`, for acc ops with a sound model. `names` leave out the `acc.`."""

    def register(run: AccCheck) -> AccCheck:
        @wraps(run)
        def with_model(op: Op, index: Index) -> Findings:
            model = index.model(op)
            return run(op, model, index) if model else ()

        full_names = [name if name.startswith("acc.") else f"acc.{name}" for name in names]
        check(
            *full_names,
            when=lambda parsed: model_of(parsed) and when(parsed),
            reads=reads,
            only_warns=only_warns,
        )(with_model)
        return run

    return register


def section_check(run: SectionCheck) -> SectionCheck:
    """Registers a slow check across functions. It finds no errors.

    It reads `index.calls` and the own text of a module's members, and runs again when the call
    graph's `version` changes. `placed.at_site` makes its diagnostics.
    """
    SECTION_CHECKS.append(run)
    return run


def function_check(run: OpCheck) -> OpCheck:
    """Registers a slow check of a whole function that has a body. It finds no errors.

    None of its rules applies in a test, where it runs only if the user selects such a rule.

    It runs for `CallGraph.functions_with_acc`, and may read the function, the own text of what it
    finds through `symbols` and `aliases`, and `index.facts`. Its findings are on the function's
    ops, and their related places there or on a module's members.
    """
    FUNCTION_CHECKS.append(run)
    return run
