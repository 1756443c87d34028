"""The text of a new data entry or exit op, in the form and spelling of the op that it serves."""

from typing import Final, NamedTuple

from acc_lsp.dialect import traits as t
from acc_lsp.dialect import types
from acc_lsp.dialect.acc_attributes import spell_attribute
from acc_lsp.dialect.acc_ops import ACC_OPS, DATA_ROLES
from acc_lsp.dialect.model import SEGMENT_SIZES, AccOp
from acc_lsp.dialect.releases import MAIN
from acc_lsp.rewrite.names import FreshNames
from acc_lsp.rewrite.parts import written_type
from acc_lsp.syntax.tree import Op

_QUEUE_ATTRIBUTES: Final = ("asyncOnly", "asyncOperandsDeviceType")


class Mapping(NamedTuple):
    """What an entry op and its exit op share, as text."""

    host: str
    device: str
    type: str
    clause: str
    var_type: str | None = None
    """Only where it is to be written out."""
    bounds: tuple[str, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    """The values of `implicit`, `name` and `structured`."""
    modifiers: tuple[str, ...] = ()


def mapping_of(entry: Op, model: AccOp) -> Mapping:
    var, attributes = entry.parsed.uses[0], entry.parsed.attributes
    var_type = attributes["varType"]
    return Mapping(
        entry.text(var.span),
        entry.text(entry.parsed.results[0].span),
        written_type(entry, var.type or ""),
        model.data_clause,
        entry.text(var_type.span) if var_type.value else None,
        tuple([entry.text(use.span) for use in model.uses("bounds")]),
        tuple(
            (name, entry.text(attributes[name].span))
            for name in ("implicit", "name", "structured")
            if name in attributes
        ),
        tuple([item.value for item in model.items("modifiers")]),
    )


def implies_var_type(type_: str) -> bool:
    """Whether a data op on this type can do without a written `varType`."""
    return types.element(type_) is not None or bool(types.is_mappable(type_))


def device_name(near: Op, host: str) -> str:
    """A name for a variable's device pointer that nothing in an op's function has."""
    body = near.region
    while body.owner and not body.owner.parsed.traits & (t.FUNCTION | t.SYMBOL_TABLE):
        body = body.owner.region
    return FreshNames(body).like(f"{host.partition('#')[0]}_device")


def data_op(name: str, mapping: Mapping, like: Op, model: AccOp, release: str) -> str:
    """The new op is generic if `like` is, and on the same async queues."""
    spec, role = ACC_OPS[name][0], DATA_ROLES[name]
    facts = dict(mapping.facts)
    if mapping.clause != role.clauses[0]:
        facts = {"dataClause": mapping.clause, **facts}
    properties: dict[str, str] = {
        key: like.text(holder.entries[key].span)
        for holder in filter(None, (like.parsed.properties, like.parsed.dictionary))
        for key in _QUEUE_ATTRIBUTES
        if key in holder.entries and key in model.spec.attributes
    }
    if modifiers := ",".join(word for word in mapping.modifiers if word in role.modifiers):
        properties["modifiers"] = spell_attribute("data_clause_modifier", modifiers, release)
    if like.parsed.generic or release != MAIN:
        if "dataClause" in facts:
            facts["dataClause"] = spell_attribute("data_clause", mapping.clause, release)
        properties, facts = facts | properties, {}
    groups = list(spec.operands)
    if like.parsed.generic:
        return _generic(name, groups, mapping, properties, like, model)
    queue = model.written("async")
    middle = [f"bounds({', '.join(mapping.bounds)})"] * bool(mapping.bounds)
    middle += [like.text(queue)] if queue else []
    is_pointer = types.is_pointer_like(mapping.type) is not False
    host = [f"{'varPtr' if is_pointer else 'var'}({mapping.host} : {mapping.type})"]
    host += [f"varType({mapping.var_type})"] if mapping.var_type else []
    if "accVar" in groups:
        words = [name, f"{'accPtr' if is_pointer else 'accVar'}({mapping.device} : {mapping.type})"]
        words += middle + (["to", *host] if "var" in groups else [])
    else:
        words = [mapping.device, "=", name, *host, *middle]
    words += [f"{key}({value})" for key, value in facts.items()]
    result = [] if "accVar" in groups else ["->", mapping.type]
    dictionary = [_dictionary(properties)] if properties else []
    if release == MAIN:
        return " ".join(words + [f"<{text}>" for text in dictionary] + result)
    return " ".join(words + result + dictionary)


def _generic(
    name: str, groups: list[str], mapping: Mapping, given: dict[str, str], like: Op, model: AccOp
) -> str:
    operands = {
        "accVar": [(mapping.device, mapping.type)],
        "var": [(mapping.host, mapping.type)],
        "varPtrPtr": [],
        "bounds": [(bounds, types.BOUNDS) for bounds in mapping.bounds],
        "asyncOperands": [
            (like.text(use.span), use.type or "") for use in model.uses("asyncOperands")
        ],
    }
    sizes = ", ".join(str(len(operands[group])) for group in groups)
    properties = given | {SEGMENT_SIZES: f"array<i32: {sizes}>"}
    if "var" in groups:
        properties["varType"] = mapping.var_type or types.element(mapping.type) or mapping.type
    names, kinds = (
        ", ".join(operand[part] for group in groups for operand in operands[group])
        for part in (0, 1)
    )
    text = f'"{name}"({names}) <{_dictionary(properties)}> : ({kinds}) -> '
    return f"{text}()" if "accVar" in groups else f"{mapping.device} = {text}{mapping.type}"


def _dictionary(entries: dict[str, str]) -> str:
    return "{" + ", ".join(f"{key} = {value}" for key, value in sorted(entries.items())) + "}"
