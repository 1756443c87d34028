"""Reads an op of any dialect, in custom or generic form, into the model of its row."""

from typing import NoReturn

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.attribute_reader import AttributeReader
from acc_lsp.dialect.model import (
    SEGMENT_SIZES_KEYS,
    AccOp,
    OpModel,
    misfit_preface,
    op_model,
    segment_sizes,
    share,
)
from acc_lsp.dialect.reading import Reading
from acc_lsp.dialect.releases import ALL
from acc_lsp.dialect.schema import Dialect, OpSpec
from acc_lsp.dialect.unknown_ops import scan_op
from acc_lsp.syntax.cursor import ReadError
from acc_lsp.syntax.parsed import Kind, ParsedOp, Problem, Span


def read_op(cursor: AttributeReader, dialect: Dialect) -> None:
    """In custom form the cursor is past the op's name; a generic op has been read already."""
    parsed = cursor.parsed
    specs = dialect.ops.get(parsed.name)
    if not specs or specs[0].releases != ALL:
        _judge_name(cursor, dialect)
    if not specs:
        if not parsed.generic:
            scan_op(cursor)
    elif parsed.generic and _layout_is_behind_alias(parsed):
        return
    elif len(specs) == 1:
        _read(cursor, specs[0])
    else:
        _read_any(cursor, specs)


def _judge_name(cursor: AttributeReader, dialect: Dialect) -> None:
    parsed = cursor.parsed
    if parsed.generic:
        unknown = (
            f"unregistered operation '{parsed.name}' found in dialect ('{dialect.name}') "
            "that does not allow unknown operations"
        )
    else:
        unknown = f"custom op '{parsed.name}' is unknown"
    span = Span(parsed.name_span.start + parsed.generic, parsed.name_span.end - parsed.generic)
    if parsed.name in dialect.op_names:
        cursor.only_in(dialect.op_names[parsed.name], span, unknown)
    elif dialect.all_ops and "." in parsed.name:
        cursor.unknown_name(dialect, unknown, span, dialect.op_names)


def _layout_is_behind_alias(parsed: ParsedOp) -> bool:
    """Then the op's own text does not say which operand is which, and it gets no model."""
    places = (parsed.properties, *map(parsed.attributes.get, SEGMENT_SIZES_KEYS))
    return parsed.signature is None or any(one and one.kind is Kind.ALIAS for one in places)


def _read_any(cursor: AttributeReader, specs: list[OpSpec]) -> None:
    """Reads by the first row that fits, and notes the releases whose row does not."""
    parsed = cursor.parsed
    start, attributes, rejections = cursor.index, parsed.attributes, parsed.rejections

    def attempt(spec: OpSpec) -> Problem | None:
        cursor.restart(start)
        parsed.attributes, parsed.rejections = dict(attributes), dict(rejections)
        parsed.model = None
        if not parsed.generic:
            parsed.uses, parsed.regions, parsed.arguments, parsed.successors = [], [], [], []
            parsed.result_types = parsed.signature = parsed.symbol = None
            parsed.dictionary = parsed.properties = None
        try:
            _read(cursor, spec)
        except ReadError as error:
            return error.problem
        model = op_model(parsed)
        for name, span, message in model.misfits() if model and not model.is_sound else ():
            return Problem(span, misfit_preface(parsed, name) + message, "attribute-constraint")
        return None

    if not attempt(specs[0]) and (specs[0].releases == ALL or not specs[1].is_read):
        return
    problems = [attempt(spec) for spec in specs]
    fitting = [spec for spec, problem in zip(specs, problems, strict=True) if not problem]
    failures = sorted(filter(None, problems), key=lambda problem: -problem.span.start)
    if not fitting or (not fitting[0].is_read and failures[0].code == "attribute-constraint"):
        # An attribute that does not fit leaves the op readable, and a check reports it.
        for spec, problem in zip(specs, problems, strict=True):
            if problem and problem.code == "attribute-constraint":
                attempt(spec)
                return
        raise ReadError(failures[0])
    attempt(fitting[0])
    if failures:
        releases = tuple(release for spec in fitting for release in spec.releases)
        if failures[0].is_sure and not fitting[0].is_read:
            raise ReadError(failures[0])  # A slip of the finger is no newer syntax.
        cursor.only_in(releases, failures[0].span, failures[0].message)


def new_model(spec: OpSpec, parsed: ParsedOp) -> OpModel:
    return AccOp(spec, parsed) if spec.traits & t.ACC else OpModel(spec, parsed)


def _read(cursor: AttributeReader, spec: OpSpec) -> None:
    parsed = cursor.parsed
    parsed.traits = spec.traits
    if not (spec.is_read or parsed.generic):
        scan_op(cursor)
        return
    if parsed.generic and not spec.is_described:
        return
    model = new_model(spec, parsed)
    if parsed.generic:
        _group_generic(cursor, model)
    else:
        Reading(cursor, model).read()
    if parsed.result_types is not None and not model.results:
        _count_results(cursor, model, len(parsed.result_types))
    model.judge_attributes()
    parsed.model = model


def _fail(cursor: AttributeReader, message: str, span: Span | None = None) -> NoReturn:
    parsed = cursor.parsed
    raise ReadError(
        Problem(span or parsed.name_span, f"'{parsed.name}' op {message}", "op-structure")
    )


def _count_results(cursor: AttributeReader, model: OpModel, count: int) -> None:
    groups = model.spec.results.values()
    if model.share_results(cursor.parsed.result_types):
        return
    fixed = sum(group.arity == "1" for group in groups)
    if count > fixed < len(groups):
        _fail(cursor, f"result group starting at #0 requires 0 or 1 element, but found {count}")
    wanted = f"{fixed} or more" if fixed < len(groups) else str(fixed)
    special = {"0": "requires zero results", "1": "requires one result"}
    _fail(cursor, special.get(wanted, f"expected {wanted} results"))


def _group_generic(cursor: AttributeReader, model: OpModel) -> None:
    parsed, spec = cursor.parsed, model.spec
    regions = share(spec.region_groups, range(len(parsed.regions)))
    if regions is None:
        wanted = sum(group.arity == "1" for group in spec.region_groups.values())
        more = " or more" if wanted < len(spec.region_groups) else ""
        special = {"0": "requires zero regions", "1": "requires one region"}
        _fail(cursor, special.get(f"{wanted}{more}", f"expected {wanted}{more} regions"))
    for name, numbers in regions.items():
        for number in numbers:
            model.add_region(name, number)
    successors = share(spec.successors, parsed.successors)
    if successors is None:
        wanted = sum(group.arity == "1" for group in spec.successors.values())
        least = "at least " if wanted < len(spec.successors) else ""
        count = f"{least}{wanted} successor{'' if wanted == 1 and not least else 's'}"
        _fail(cursor, f"requires {count} but found {len(parsed.successors)}")
    model.successors = {name: list(spans) for name, spans in successors.items()}
    if parsed.properties and spec.is_read and not (spec.attributes or spec.has_segments):
        # A later release may have given the op some.
        message = "this operation does not support properties"
        cursor.only_in(ALL[1:], parsed.properties.key, message)
    sizes = _segment_sizes(cursor, len(spec.operands)) if spec.has_segments else None
    if problem := model.share_operands(parsed.uses, sizes):
        _fail(cursor, problem)


def _segment_sizes(cursor: AttributeReader, count: int) -> list[int]:
    parsed = cursor.parsed
    given = segment_sizes(parsed)
    span = given.entry_span if given else None
    if given and not c.SEGMENTS.accepts(given):
        _fail(cursor, "expected DenseI32ArrayAttr for key `operandSegmentSizes`", span)
    sizes = [item.integer or 0 for item in given.items] if given else [0] * count
    if len(sizes) != count:
        _fail(cursor, f"size mismatch in attribute conversion: {len(sizes)} vs {count}", span)
    if min(sizes) < 0:
        _fail(cursor, "'operandSegmentSizes' attribute cannot have negative elements", span)
    if sum(sizes) != len(parsed.uses):
        message = (
            f"operand count ({len(parsed.uses)}) does not match with the total size "
            f"({sum(sizes)}) specified in attribute 'operandSegmentSizes'"
        )
        _fail(cursor, message, span)
    return sizes
