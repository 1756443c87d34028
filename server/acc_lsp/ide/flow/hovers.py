"""The data flow as Markdown: a construct's variables, and a variable's timeline."""

from typing import Final

from acc_lsp.analysis.index import Index
from acc_lsp.analysis.names import source_line
from acc_lsp.analysis.origins import origin_of
from acc_lsp.analysis.regions import function_around, has_body
from acc_lsp.analysis.values import Value
from acc_lsp.dialect.meanings import layout_of
from acc_lsp.ide.flow.explanation import Explanation, Moment, Timeline, explain
from acc_lsp.ide.markdown import bullets, code, paragraphs, table
from acc_lsp.syntax.tree import Op

_MAX_ROWS: Final = 40
_MAX_MOMENTS: Final = 16
_MAX_TIMELINES: Final = 4


def _explanation(op: Op, index: Index) -> Explanation | None:
    function = function_around(op)
    if function is None or not has_body(function):
        return None
    # The pointer tends to stay in one function, which may be long. Its tree may be read anew.
    last = index.calls.derived(Explanation, dict[object, Explanation | None])
    key = function.regions[0].ops[0], index.changes, index.program
    if key not in last:
        last.clear()
        last[key] = explain(function, index, has_calls=False)
    return last[key]


def about_construct(construct: Op, index: Index) -> str:
    found = _explanation(construct, index)
    uses = [
        use
        for op, own in (found.constructs.items() if found else ())
        if op is construct or (op.name == "acc.loop" and construct in op.ancestors())
        for use in own
    ]
    rows = [
        [code(use.name), code(use.clause), f"implied: {use.why}" if use.is_implicit else "written"]
        for use in uses
    ]
    rows = [list(row) for row in dict.fromkeys(map(tuple, rows))]
    more = f"And {len(rows) - _MAX_ROWS} more." if len(rows) > _MAX_ROWS else ""
    return paragraphs(table(["Variable", "Clause", "Why"], rows[:_MAX_ROWS]), more) if rows else ""


def about_data_op(op: Op, index: Index) -> str:
    found = _explanation(op, index)
    ops = {op, *index.users(op)} if op.name == "acc.getdeviceptr" else {op}
    timelines = found.timelines if found else []
    own = [one for one in timelines if any(moment.op in ops for moment in one.moments)]
    return paragraphs(*(_timeline(one, ops, index) for one in own[:_MAX_TIMELINES]))


def about_variable(value: Value, index: Index) -> str:
    """Empty unless the value leads to memory that the device has to do with."""
    if not layout_of(index.aliases.expand_type(value.type or "index")).is_address:
        return ""
    variable, path = origin_of(value, index)
    function = function_around(value.op)
    has_calls = function and index.calls.made_by(function)
    if function is None or not (has_calls or index.calls.has_acc(function)):
        return ""
    position = None
    if isinstance(variable, Value) and not variable.producer:
        position = variable.op.parsed.arguments.index(variable.definition)
    found = _explanation(function, index)
    own = [
        one
        for one in (found.timelines if found else ())
        if one.definition in path or (position is not None and one.argument == position)
    ]
    return paragraphs(*(_timeline(one, set(), index) for one in own[:_MAX_TIMELINES]))


def _timeline(timeline: Timeline, marked: set[Op], index: Index) -> str:
    moments = timeline.moments
    focus = next((number for number, one in enumerate(moments) if one.op in marked), 0)
    first = max(0, min(focus - _MAX_MOMENTS // 2, len(moments) - _MAX_MOMENTS))
    shown = moments[first : first + _MAX_MOMENTS]
    lines = [_moment(one, index, is_marked=one.op in marked) for one in shown]
    if later := len(moments) - first - len(shown):
        lines.append(f"{later} later")
    return paragraphs(
        f"Timeline of {code(timeline.name)}:", bullets([f"{first} earlier"] * bool(first) + lines)
    )


def _moment(moment: Moment, index: Index, *, is_marked: bool) -> str:
    source, event = source_line(moment.op, index), moment.event
    place = f"line {moment.op.line + 1}" + (f", {code(source)}" if source else "")
    text = moment.text + (f", on queue {event.queue}" if event.queue else "")
    text += f" ({code(moment.fault)})" if moment.fault else ""
    return f"**{place}: {text}**" if is_marked else f"{place}: {text}"
