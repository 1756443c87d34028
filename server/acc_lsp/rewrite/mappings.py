"""Creates the entry and exit ops of a data clause."""

from collections.abc import Mapping as Attributes
from collections.abc import Sequence
from typing import Final, NamedTuple

from acc_lsp.dialect import types
from acc_lsp.dialect.model import NO_DEVICE, AccOp, implied_var_type
from acc_lsp.dialect.registry import op_specs
from acc_lsp.dialect.tables.acc.attributes import device_list, spell_attribute
from acc_lsp.dialect.tables.acc.ops import DATA_ROLES
from acc_lsp.rewrite.builder import Inserter, New
from acc_lsp.rewrite.nodes import Node, SSAValue

_QUEUE_ATTRIBUTES: Final = ("asyncOnly", "asyncOperandsDeviceType")
_FACTS: Final = ("implicit", "name", "structured", "varType")


class Mapping(NamedTuple):
    """What an entry op and its exit op share."""

    host: SSAValue
    clause: str
    """Such as `acc_copy`."""
    facts: Attributes[str, str] = {}
    """More attributes, such as `name`. `varType` is needed only if the type does not imply it."""
    bounds: Sequence[SSAValue] = ()
    modifiers: Sequence[str] = ()
    queued_like: Node | None = None
    """The op whose `async` they take."""


def mapping_of(entry: Node, model: AccOp) -> Mapping:
    return Mapping(
        entry.operands["var"][0],
        model.data_clause,
        {name: text for name, text in entry.attributes.items() if name in _FACTS},
        entry.operands.get("bounds", ()),
        [item.value for item in model.items("modifiers")],
        entry,
    )


def implies_var_type(type_: str) -> bool:
    """Whether a data op on this type can do without a written `varType`."""
    return types.element(type_) is not None or bool(types.is_mappable(type_))


def create_entry(at: Inserter, name: str, mapping: Mapping, stem: str = "") -> Node:
    host = mapping.host
    result = New(stem or f"{host.name.text}_device", host.type)
    return _create(at, name, mapping, {}, [result])


def create_exit(at: Inserter, name: str, mapping: Mapping, device: SSAValue) -> Node:
    return _create(at, name, mapping, {"accVar": [device]}, [])


def _create(
    at: Inserter,
    name: str,
    mapping: Mapping,
    operands: dict[str, Sequence[SSAValue]],
    results: list[New],
) -> Node:
    role, release, type_ = (
        DATA_ROLES[name],
        at.builder.release,
        at.builder.expand(mapping.host.type),
    )
    attributes = dict(mapping.facts)
    if "var" in op_specs(name)[0].operands:
        operands["var"] = [mapping.host]
        attributes.setdefault("varType", implied_var_type(type_) or type_)
    else:
        attributes.pop("varType", None)
    operands["bounds"] = mapping.bounds
    if mapping.clause != role.clauses[0]:
        attributes["dataClause"] = spell_attribute("data_clause", mapping.clause, release)
    if modifiers := ",".join(word for word in mapping.modifiers if word in role.modifiers):
        attributes["modifiers"] = spell_attribute("data_clause_modifier", modifiers, release)
    if like := mapping.queued_like:
        queues, queue_attributes = _queues(like)
        operands["asyncOperands"] = queues
        attributes |= queue_attributes
    return at.create(name, operands, dict(sorted(attributes.items())), results)


def _queues(node: Node) -> tuple[list[SSAValue], dict[str, str]]:
    """`acc.enter_data` and `acc.exit_data` have one queue, for all device types."""
    everywhere, single = device_list([NO_DEVICE]), node.operands.get("asyncOperand")
    if single:
        return single, {"asyncOperandsDeviceType": everywhere}
    if "async" in node.attributes and "asyncOperand" in op_specs(node.name)[0].operands:
        return [], {"asyncOnly": everywhere}
    attributes = {name: text for name, text in node.attributes.items() if name in _QUEUE_ATTRIBUTES}
    return node.operands.get("asyncOperands", []), attributes
