"""Reads an acc op, in custom or generic form, by following its row of the table."""

from typing import Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect.acc_ops import ACC_OPS, DATA_ROLES
from acc_lsp.dialect.attribute_reader import AttributeReader
from acc_lsp.dialect.clause_forms import FormReader
from acc_lsp.dialect.model import SEGMENT_SIZES_KEYS, AccOp, segment_sizes
from acc_lsp.dialect.releases import ALL, BEFORE_MAIN, ONLY_MAIN, WRONG_SPELLING
from acc_lsp.dialect.schema import Clause, Form, OpSpec
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Attribute, Kind, ParsedOp, Problem, Span
from acc_lsp.syntax.tokens import is_word

# How an optional element with no keyword shows that it is there.
_FIRST_TOKEN: Final = {
    Form.VALUES: "(",
    Form.UNTYPED_VALUES: "(",
    Form.RESULT_TYPES: "(",
    Form.OPERAND: "%",
    Form.OPERANDS: "%",
    Form.ARROW_TYPES: "->",
    Form.BRACKETED_ATTRIBUTE: "[",
    Form.PROPERTIES: "<",
    Form.DICTIONARY: "{",
    Form.KEYWORD_DICTIONARY: "attributes",
}
_DATA_CLAUSES: Final = {
    clause.removeprefix("acc_") for role in DATA_ROLES.values() for clause in role.clauses
} - {"private", "firstprivate", "reduction", "cache"}


def read_acc_op(cursor: AttributeReader) -> None:
    """In custom form the cursor is past the op's name; a generic op has been read already."""
    parsed = cursor.parsed
    if parsed.generic:
        unknown = (
            f"unregistered operation '{parsed.name}' found in dialect ('acc') "
            "that does not allow unknown operations"
        )
    else:
        unknown = f"custom op '{parsed.name}' is unknown"
    if parsed.name not in ACC_OPS:
        name = Span(parsed.name_span.start + parsed.generic, parsed.name_span.end - parsed.generic)
        cursor.misspelt(unknown, name, ACC_OPS, 0.8)
    specs = ACC_OPS[parsed.name]
    known_in = tuple(release for spec in specs for release in spec.releases)
    cursor.only_in(known_in, parsed.name_span, unknown)
    if parsed.generic and _layout_is_behind_alias(parsed):
        return
    if len(specs) == 1:
        _read(cursor, specs[0])
    else:
        _read_any(cursor, specs)


def _layout_is_behind_alias(parsed: ParsedOp) -> bool:
    """Then the op's own text does not say which operand is which, and it gets no model."""
    places = (parsed.properties, *map(parsed.attributes.get, SEGMENT_SIZES_KEYS))
    return parsed.signature is None or any(one and one.kind is Kind.ALIAS for one in places)


def _read_any(cursor: AttributeReader, specs: list[OpSpec]) -> None:
    """Reads by the first spec that fits, and notes the releases whose spec does not."""
    parsed = cursor.parsed
    start, attributes, rejections = cursor.index, parsed.attributes, parsed.rejections

    def attempt(spec: OpSpec) -> Problem | None:
        cursor.seek(start)
        cursor.depth = 0
        parsed.attributes, parsed.rejections = dict(attributes), dict(rejections)
        if not parsed.generic:
            parsed.uses, parsed.regions = [], []
        try:
            _read(cursor, spec)
        except ReadError as error:
            return error.problem
        return None

    if specs[0].releases == ALL and not attempt(specs[0]):
        return
    problems = [attempt(spec) for spec in specs]
    fitting = [spec for spec, problem in zip(specs, problems, strict=True) if not problem]
    failures = sorted(filter(None, problems), key=lambda problem: -problem.span.start)
    if not fitting:
        raise ReadError(failures[0])
    attempt(fitting[0])
    if failures:
        releases = tuple(release for spec in fitting for release in spec.releases)
        cursor.only_in(releases, failures[0].span, failures[0].message)


def _read(cursor: AttributeReader, spec: OpSpec) -> None:
    parsed = cursor.parsed
    model = AccOp(spec, parsed)
    if parsed.generic:
        _group_operands(cursor, model)
    else:
        _CustomReader(cursor, model).read()
    _count_results_and_regions(cursor, spec)
    model.judge_attributes()
    parsed.model = model


class _CustomReader:
    def __init__(self, cursor: AttributeReader, model: AccOp) -> None:
        self._cursor = cursor
        self._model = model
        self._passed: list[Clause] = []
        """The optional elements that could have stood at the cursor."""

    def read(self) -> None:
        cursor, spec = self._cursor, self._model.spec
        parsed = cursor.parsed
        for step in spec.syntax:
            if isinstance(step, list):
                while clause := next(filter(self._is_next, step), None):
                    self._clause(clause)
                self._passed += step
            elif self._is_next(step):
                self._clause(step)
            elif step.required:
                self._suggest([*self._passed, step], step)
                if step.keyword:
                    cursor.expect(step.other_keyword or step.keyword)
                self._clause(step)
            else:
                self._passed.append(step)
        if cursor.token and cursor.token != "loc":
            self._suggest(self._passed, None)
            cursor.unexpected()
        if parsed.result_types is None:
            parsed.result_types = (
                (spec.result.implied,) if spec.result and spec.result.implied else ()
            )
        self._imply_operand_types()
        for name, value in parsed.dictionary.entries.items() if parsed.dictionary else ():
            if name in spec.attributes:
                self._is_older_spelling(name, value)

    def _is_older_spelling(self, name: str, value: Attribute) -> None:
        message = (
            f"inherent attribute '{name}' cannot be parsed from attr-dict when strict properties "
            "in assembly format is enabled"
        )
        self._cursor.only_in(BEFORE_MAIN, value.entry_span, message, WRONG_SPELLING)

    def _imply_operand_types(self) -> None:
        """A type that is not written is the only one possible, or that of the op's other values."""
        parsed = self._cursor.parsed
        written = [use.type for use in parsed.uses if use.type] + list(parsed.result_types or ())
        for name, uses in self._model.operands.items():
            for use in uses:
                use.type = use.type or self._model.spec.operands[name].rule.implied or written[0]

    def _is_next(self, clause: Clause) -> bool:
        token = self._cursor.token
        if clause.keyword:
            return token == clause.keyword or (token == clause.other_keyword and bool(token))
        first = _FIRST_TOKEN.get(clause.form)
        return token == first or (first == "%" and token[:1] == first)

    def _clause(self, clause: Clause) -> None:
        cursor, model = self._cursor, self._model
        first, keyword = cursor.index, cursor.here
        if is_word(clause.keyword) and model.written(clause.keyword):
            once = "clause can appear at most once in the expansion of the oilist directive"
            cursor.fail(f"`{clause.keyword}` {once}")
        if clause.keyword:
            cursor.take()
        try:
            FormReader(cursor, model, clause, keyword).read()
        except ReadError as error:
            if error.problem.message != "expected ':'" or not is_word(clause.keyword):
                raise
            form = f"{clause.keyword}{clause.form.value}"
            cursor.fail(f"expected ':': the clause is written `{form}`", error.problem.span)
        span = cursor.since(first)
        model.clauses.append((clause, span))
        self._passed = []
        if clause.releases != ALL:
            written = clause.keyword or clause.form.value
            spelling = "main's" if clause.releases == ONLY_MAIN else "LLVM 23's"
            message = f"`{written}` here is {spelling} spelling"
            cursor.only_in(clause.releases, span, message, WRONG_SPELLING)

    def _suggest(self, possible: list[Clause], wanted: Clause | None) -> None:
        """Fails with help, if the word at the cursor is nearly a clause or is one out of place."""
        cursor, spec = self._cursor, self._model.spec
        word = cursor.token
        if not is_word(word):
            return
        if wanted is None:
            expected = f"custom op '{word}' is unknown"
        elif wanted.keyword:
            expected = f"expected '{wanted.other_keyword or wanted.keyword}'"
        elif wanted.form is Form.REGION:
            expected = "expected '{' to begin a region"
        else:
            return
        if spec.clause(word):
            cursor.fail(f"{expected}: `{word}` is out of place in '{spec.name}'")
        words = [
            keyword
            for clause in possible
            for keyword in (clause.keyword, clause.other_keyword, _FIRST_TOKEN.get(clause.form, ""))
            if is_word(keyword)
        ]
        if self._model.clauses and self._model.clauses[-1][0].form is Form.VARIABLE:
            words.append("varType")
        message = f"{expected}: '{spec.name}' has no `{word}` clause here"
        if word in _DATA_CLAUSES and spec.clause("dataOperands"):
            cursor.fail(f"{message}: a data clause is an op, whose result goes in `dataOperands`")
        cursor.misspelt(message, cursor.here, words)


def _fail_count(cursor: AttributeReader, message: str, span: Span | None = None) -> None:
    parsed = cursor.parsed
    raise ReadError(
        Problem(span or parsed.name_span, f"'{parsed.name}' op {message}", "op-structure")
    )


def _group_operands(cursor: AttributeReader, model: AccOp) -> None:
    uses, groups = cursor.parsed.uses, list(model.spec.operands.values())
    if model.spec.has_segments:
        sizes = _group_sizes(cursor, len(groups))
    else:
        fixed = sum(group.arity == "1" for group in groups)
        if len(uses) < fixed or (len(uses) > fixed and fixed == len(groups)):
            wanted = f"{fixed} or more" if fixed < len(groups) else str(fixed)
            special = {"0": "requires zero operands", "1": "requires a single operand"}
            found = f"expected {wanted} operands, but found {len(uses)}"
            _fail_count(cursor, special.get(wanted, found))
        sizes = [1 if group.arity == "1" else len(uses) - fixed for group in groups]
    first = 0
    for group, size in zip(groups, sizes, strict=True):
        if (group.arity == "?" and size > 1) or (group.arity == "1" and size != 1):
            wanted = "0 or 1 element" if group.arity == "?" else "1 element"
            _fail_count(
                cursor, f"operand group starting at #{first} requires {wanted}, but found {size}"
            )
        model.operands[group.name] = uses[first : first + size]
        first += size


def _group_sizes(cursor: AttributeReader, count: int) -> list[int]:
    parsed = cursor.parsed
    given = segment_sizes(parsed)
    span = given.entry_span if given else None
    if given and not c.SEGMENTS.accepts(given):
        _fail_count(cursor, "expected DenseI32ArrayAttr for key `operandSegmentSizes`", span)
    sizes = [item.integer or 0 for item in given.items] if given else [0] * count
    if len(sizes) != count:
        _fail_count(cursor, f"size mismatch in attribute conversion: {len(sizes)} vs {count}", span)
    if min(sizes) < 0:
        _fail_count(cursor, "'operandSegmentSizes' attribute cannot have negative elements", span)
    if sum(sizes) != len(parsed.uses):
        message = (
            f"operand count ({len(parsed.uses)}) does not match with the total size "
            f"({sum(sizes)}) specified in attribute 'operandSegmentSizes'"
        )
        _fail_count(cursor, message, span)
    return sizes


def _count_results_and_regions(cursor: AttributeReader, spec: OpSpec) -> None:
    parsed = cursor.parsed
    if not spec.any_results and len(parsed.result_types or ()) != (spec.result is not None):
        _fail_count(cursor, "requires one result" if spec.result else "requires zero results")
    if parsed.successors:
        _fail_count(cursor, f"requires 0 successors but found {len(parsed.successors)}")
    wanted = len(spec.regions)
    if parsed.generic and len(parsed.regions) != wanted:
        counts = {0: "requires zero regions", 1: "requires one region"}
        _fail_count(cursor, counts.get(wanted, f"expected {wanted} regions"))
