"""`acc-implicit-declare`: makes the globals that device code uses reach the device."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final

from acc_lsp.analysis.device_symbols import DECLARE, is_valid_on_device
from acc_lsp.analysis.index import Index
from acc_lsp.analysis.regions import has_body
from acc_lsp.analysis.routines import ROUTINE_INFO, SPECIALIZED
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.releases import Feature, has
from acc_lsp.passes.base import Offer, Pass, Steps, Unit
from acc_lsp.rewrite.builder import Builder
from acc_lsp.rewrite.symbols import reference_to
from acc_lsp.syntax.tokens import tokenize
from acc_lsp.syntax.tree import Op, in_text_order

COMPUTE_REGION: Final = "acc.compute_region"
_ADDRESSES: Final = frozenset({"memref.get_global", "fir.address_of"})
_GLOBALS: Final = frozenset({"memref.global", "fir.global"})
_DESCRIBED: Final = frozenset({"fir.alloca", "fir.embox", "fir.rebox", "fir.type_desc"})
"""On a derived type, these need the global that describes it."""
_USERS: Final = _ADDRESSES | _DESCRIBED
_RECIPES: Final = ("acc.private.recipe", "acc.firstprivate.recipe", "acc.reduction.recipe")
_CONSTRUCTS: Final = ("acc.parallel", "acc.serial", "acc.kernels", COMPUTE_REGION)
_WRAPPER: Final = r"!fir\.(?:(?:ref|ptr|heap|box|class)<|array<(?:[0-9?*]++\s*+x\s*+|\*:)*+)\s*+"
_DERIVED_TYPE: Final = re.compile(
    rf"(?:{_WRAPPER})*+!fir\.type<(_Q\w*)T([a-z0-9_.$]++)((?:KN?[0-9]++)*+)"
)


def _is_device_code(op: Op, index: Index) -> bool:
    """Whether what is inside an op runs on the device."""
    attributes = op.parsed.attributes
    if op.name in _RECIPES:
        return bool(index.symbols.referrers(op.symbol or ""))
    if op.parsed.traits & t.FUNCTION:
        return ROUTINE_INFO in attributes or SPECIALIZED in attributes
    return op.name in _CONSTRUCTS or (op.name in _GLOBALS and DECLARE in attributes)


def _is_on_device(op: Op, index: Index) -> bool:
    return any(_is_device_code(owner, index) for owner in op.ancestors())


def _global_of(op: Op, index: Index) -> Op | None:
    """The global that an op needs, if that is not valid on the device yet."""
    if op.name in _ADDRESSES:
        references = op.parsed.references
        found = index.symbols.resolve(op, references[0]) if references else None
    else:
        found = _type_descriptor(op, index) if op.name in _DESCRIBED else None
    if found is None or found.name not in _GLOBALS or found.parsed.broken:
        return None
    return None if is_valid_on_device(found, index) else found


def _type_descriptor(op: Op, index: Index) -> Op | None:
    parsed = op.parsed
    if op.name == "fir.type_desc":
        tokens = tokenize(parsed.template.text).texts
        types: Iterable[str] = (token for token in tokens if token.startswith("!"))
    elif op.name == "fir.alloca":
        types = parsed.result_types or ()
    else:
        types = parsed.signature.inputs if parsed.signature else ()
    type_ = next(iter(types), "")
    derived = _DERIVED_TYPE.match(index.aliases.expand_type(type_) if parsed.aliases else type_)
    if derived is None:
        return None
    scope, name, kinds = derived.groups()
    name = f".dt.{name}{kinds.replace('KN', '.-').replace('K', '.')}"
    spellings = (f"{scope}E{name}", f"{scope}E{name.replace('.', 'X')}")
    return next(filter(None, (index.symbols.named(op, one) for one in spellings)), None)


def _hoisting_target(op: Op, variable: Op, index: Index) -> Op | None:
    """Outside the construct, a variable is mapped like any other, and needs no `declare`."""
    if op.name not in _ADDRESSES or _stays_inside(variable, index):
        return None
    target = None
    for owner in op.ancestors():
        if owner.name == COMPUTE_REGION:
            return owner
        target = owner if owner.parsed.traits & t.COMPUTE else target
    return target


def _stays_inside(variable: Op, index: Index) -> bool:
    """A constant does. On LLVM main, only one whose value is in this file."""
    parsed = variable.parsed
    tokens, starts = tokenize(parsed.template.text)
    if parsed.generic:
        is_constant = "constant" in parsed.attributes
        has_value = "initVal" in parsed.attributes or "initial_value" in parsed.attributes
    else:
        is_constant = "constant" in tokens
        after_name = tokens[starts.index(parsed.symbol.start) + 1] if parsed.symbol else ""
        stop = parsed.dictionary.span.start if parsed.dictionary else parsed.span.end
        leading = [token for token, start in zip(tokens, starts, strict=True) if start < stop]
        has_value = after_name == "(" if variable.name == "fir.global" else "=" in leading
    is_hoisted = has(index.release, Feature.HOISTS_EXTERNAL_CONSTANTS)
    return is_constant and (has_value or has_body(variable) or not is_hoisted)


def _uses(ops: Iterable[Op], index: Index) -> Iterator[tuple[Op, Op]]:
    """The ops that need a global which is not valid on the device, each with that global."""
    for op in ops:
        if op.parsed.name in _USERS and (variable := _global_of(op, index)):
            yield op, variable


def _device_uses(index: Index, scope: Op | None) -> Iterator[tuple[Op, Op]]:
    ops = index.root.walk() if scope is None else chain([scope], scope.descendants())
    return (pair for pair in _uses(ops, index) if _is_on_device(pair[0], index))


def _plan(unit: Unit, scope: Op | None) -> tuple[dict[Op, Op], list[Op]]:
    """Where each hoisted op goes, and the globals to declare."""
    index = unit.index
    targets: dict[Op, Op] = {}
    declared: dict[Op, None] = {}
    for op, variable in _device_uses(index, scope):
        if not unit.covers(op):
            continue
        if target := _hoisting_target(op, variable, index):
            targets[op] = target
        if target is None or _is_on_device(target, index):
            declared[variable] = None
    variables = list(declared)
    for variable in variables:  # An initializer takes its own globals to the device.
        for _, needed in _uses(variable.descendants(), index):
            if needed not in declared:
                declared[needed] = None
                variables.append(needed)
    return targets, variables


def _edits(unit: Unit, scope: Op | None) -> Steps:
    targets, variables = _plan(unit, scope)
    builder = unit.builder()
    for address in in_text_order(targets):
        _hoist(builder, address, targets[address])
    for variable in variables:
        builder.edit(variable).attributes[DECLARE] = f"#{DECLARE}<dataClause = acc_copyin>"
    yield builder.commit()


def _hoist(builder: Builder, address: Op, construct: Op) -> None:
    """An isolated region gets the address as an argument, under its old name."""
    node = builder.node(address)
    builder.before(construct).move(node)
    if construct.name == COMPUTE_REGION and node.results:
        inner, outer = node.result, builder.renew(node, node.result)
        region = builder.recreate(construct, more_arguments=[inner])
        region.operands.setdefault("inputArgs", []).append(outer)


def _changes(unit: Unit) -> Iterator[bool]:
    """Goes by the index, and reads function bodies only if a derived type could matter."""
    index, symbols = unit.index, unit.index.symbols
    has_descriptors = False
    for name in symbols.definitions:
        yield False
        for variable in symbols.definitions[name]:
            if variable.parsed.name in _GLOBALS and DECLARE not in variable.parsed.attributes:
                has_descriptors = has_descriptors or "E.dt." in name or "EXdtX" in name
                yield from (_needs_global(op, index) for op in symbols.referring(variable))
    for op in index.root.walk() if has_descriptors else ():
        parsed = op.parsed
        if parsed.name in _DESCRIBED and (parsed.aliases or "!fir.type<" in parsed.template.text):
            yield _needs_global(op, index)
        elif op.regions:
            yield False


def _needs_global(op: Op, index: Index) -> bool:
    return _is_on_device(op, index) and any(_uses([op], index))


def _offer(unit: Unit, op: Op) -> Offer | None:
    index = unit.index
    if not (op.name in _USERS or _is_device_code(op, index)):
        return None
    found = next(_device_uses(index, op), None)
    if found is None:
        return None
    name = reference_to(found[1])
    if found[0] is not op:
        title = f"Declare or hoist the globals that this {op.name} uses"
    elif target := _hoisting_target(op, found[1], index):
        title = f"Hoist the address of {name} out of this {target.name}"
    else:
        title = f"Declare {name} on the device"
    return Offer(title, op, lambda: _plan(unit, op)[1])


IMPLICIT_DECLARE: Final = Pass(
    "acc-implicit-declare",
    "Declare or hoist all globals that device code uses",
    _edits,
    _changes,
    _offer,
    lambda op: op.name == COMPUTE_REGION,
)
