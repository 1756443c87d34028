"""Offers symbols of the kind that is wanted, blocks and aliases."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from acc_lsp.analysis.symbols import table_of
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.guide import Next
from acc_lsp.dialect.registry import op_spec
from acc_lsp.dialect.unknown_ops import defines_symbol as begins_with_symbol
from acc_lsp.dialect.unknown_ops import traits_of
from acc_lsp.ide.completion.attributes import attribute_around, dictionary_of
from acc_lsp.ide.completion.context import Context
from acc_lsp.ide.completion.items import LIMIT, Item, ItemKind
from acc_lsp.ide.locations import own_text
from acc_lsp.ide.markdown import excerpt
from acc_lsp.ide.places import defines_symbol
from acc_lsp.rewrite.symbols import reference
from acc_lsp.syntax.attributes import unquote
from acc_lsp.syntax.tree import Op, Region, in_text_order

Test = Callable[[Op], object]


def _is_function(op: Op) -> object:
    return op.parsed.traits & t.FUNCTION


def wanted_symbol(context: Context) -> Test | None:
    """None where nothing tells that a symbol stands at the cursor."""
    around, clause, dictionary = attribute_around(context), context.clause, dictionary_of(context)
    key = around[0] if around else clause.attribute if clause else ""
    key = key or (dictionary.key if dictionary else "")
    name, inner = context.name, context.inner
    if key == "routine_info" or (key == "specialized_routine" and not inner.before):
        is_inside = inner.opener == ("[" if key == "routine_info" else "<")
        return (lambda op: op.name == "acc.routine") if is_inside and inner.head != "," else None
    if key == "recipe":
        recipe = name.removesuffix("_map") + ".recipe"
        return lambda op: op.name == recipe if op_spec(recipe) else op.name.endswith(".recipe")
    if key == "declare_action":
        return _is_function if inner.key else None
    is_first = len(context.brackets) == 1 and not inner.before
    if key in ("func_name", "bindIdName", "callee") or (is_first and traits_of(name) & t.CALL):
        return None if clause and inner.opener == "[" else _is_function
    effects = context.spec.effects if context.spec else None
    if effects and effects.address_of and not inner.before and context.choices(Next.SYMBOL):
        return partial(_has_address, name.partition(".")[0])
    return None


def _has_address(dialect: str, op: Op) -> bool:
    """A memref's is only that of its own dialect's global; others take a function's too."""
    if dialect == "memref":
        return op.name.startswith("memref.")
    return not op.parsed.traits & (t.ACC | t.SYMBOL_TABLE)


def symbol_items(context: Context, is_wanted: Test | None) -> list[Item]:
    lexemes, is_named = context.inner.before, begins_with_symbol(context.name)
    if is_named and len(context.brackets) == 1 and not any(one[0] == "@" for one in lexemes):
        return []
    typed = context.word[1:].lower()
    named = ((op, op.symbol or "") for op in visible_symbols(context, is_wanted))
    return [
        Item(reference(name), ItemKind.SYMBOL, op.name, excerpt(own_text(op)))
        for op, name in islice((pair for pair in named if typed in pair[1].lower()), LIMIT)
    ]


def visible_symbols(context: Context, is_wanted: Test | None) -> Iterator[Op]:
    ops = (op for table in _tables(context) for op in table.ops if defines_symbol(op))
    return (op for op in ops if is_wanted is None or is_wanted(op))


def _tables(context: Context) -> Iterable[Region]:
    table = _table_around(context.region)
    lexemes, path = context.inner.before.copy(), []
    while lexemes[-2:] == [":", ":"] and len(lexemes) > 2:
        path.append(unquote(lexemes[-3]))
        del lexemes[-3:]
    for name in reversed(path):
        module = context.index.symbols.in_table(table, name)
        if not module or not module.regions:
            return []
        table = module.regions[0]
    # A function in a `gpu.module` may link to a routine outside it.
    if not path and table.owner and table.owner.name == "gpu.module" and attribute_around(context):
        return [table, table_of(table.owner)]
    return [table]


def _table_around(region: Region) -> Region:
    owner = region.owner
    return table_of(owner) if owner and not owner.parsed.traits & t.SYMBOL_TABLE else region


def block_items(context: Context) -> list[Item]:
    """No branch may lead to the entry block."""
    labels = context.index.blocks(context.region).starts
    return _named(context, (label for label in labels if label is not context.op), ItemKind.BLOCK)


def alias_items(context: Context) -> list[Item]:
    """flang defines thousands of locations, which fit only in a `loc(...)`."""
    definitions, sigil = context.index.aliases.definitions, context.word[0]
    in_location = any(brackets.head == "loc" for brackets in context.brackets)
    names: Iterator[str] = (name for name in definitions if name[0] == sigil)
    names = (name for name in names if in_location or not name.startswith("#loc"))
    ops = chain.from_iterable(definitions[name] for name in names if context.word[1:] in name)
    return _named(context, in_text_order(islice(ops, LIMIT)), ItemKind.ALIAS)


def _named(context: Context, ops: Iterable[Op], kind: ItemKind) -> list[Item]:
    matching = (op for op in ops if context.word[1:] in (op.symbol or ""))
    return [
        Item(op.symbol or "", kind, "", excerpt(own_text(op))) for op in islice(matching, LIMIT)
    ]
