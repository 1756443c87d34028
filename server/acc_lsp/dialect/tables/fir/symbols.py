"""FIR's ops that declare globals, derived types, local copies and reductions."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import sharing
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE
from acc_lsp.dialect.releases import since
from acc_lsp.dialect.schema import Clause, OpSpec, custom
from acc_lsp.dialect.tables.fir import queries as q
from acc_lsp.dialect.tables.fir import rules as r
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Attribute, Kind
from acc_lsp.syntax.tokens import is_word

if TYPE_CHECKING:
    from acc_lsp.dialect.printing import Printing
    from acc_lsp.dialect.reading import Reading

_LINKAGES: Final = ("common", "internal", "linkonce", "linkonce_odr", "weak")


def _read_global_name(reading: "Reading") -> None:
    cursor = reading.cursor
    if is_word(cursor.token):
        message = f"expected a linkage, one of: {', '.join(_LINKAGES)}"
        if cursor.token == "external":
            cursor.only_in(since("23"), cursor.here, message)
        elif cursor.token not in _LINKAGES:
            cursor.fail(message)
        reading.made("linkName", Kind.STRING, cursor.take())
    reading.syntax("$sym_name")
    reading.set("symref", Attribute(Kind.SYMBOL, cursor.span_at(cursor.index - 1)))


def _print_global_name(printing: "Printing") -> None:
    if printing.has("linkName"):
        printing.write(printing.text("linkName").strip('"'))
    printing.attribute("symref")
    printing.syntax("$sym_name")


def _name_or_string(attribute: str) -> Clause:
    def read(reading: "Reading") -> None:
        if is_word(reading.cursor.token):
            reading.made(attribute, Kind.STRING, reading.cursor.take())
        else:
            reading.syntax(f"${attribute}")

    return custom(read, lambda printing: printing.syntax(f"${attribute}"), '"name"')


def _type_info(view: View) -> Fault | None:
    for entry in view.ops("dispatch_table"):
        if entry.name not in ("fir.dt_entry", "fir.end"):
            return Fault("dispatch table must contain dt_entry", on=entry)
    for name in ("type", "parent_type"):
        if view.has(name) and view.type(name).name != q.RECORD:
            return Fault(f"{name} must be a fir.type", at=name)
    return None


OPS: Final = [
    OpSpec(
        "fir.global",
        [
            custom(_read_global_name, _print_global_name, "[linkage] @name"),
            "(`(` $initVal^ `)`)? attr-dict (`constant` $constant^)? (`target` $target^)?",
            "`:` $type ($region^)?",
        ],
        """A variable or constant that lasts as long as the program. Its first value is in
        parentheses or in a region; with neither, it is defined elsewhere.""",
        attributes={
            "sym_name": c.SYMBOL_NAME,
            "symref": c.SYMBOL,
            "type": c.TYPE,
            "initVal?": c.ANY_ATTRIBUTE,
            "constant? target?": c.UNIT,
            "linkName?": c.STRING,
            "data_attr?": r.CUDA_MEMORY,
            "alignment?": c.I64,
        },
        regions={"region": c.AT_MOST_ONE_BLOCK._replace(summary=c.ONE_BLOCK.summary)},
        traits=t.ISOLATED | t.SYMBOL | t.ORDERED | t.NEEDS_TERMINATOR,
        words={"constant": "It is never written.", "target": "A pointer may point to it."},
        example="fir.global @«name» : «i32» {\n\t%0 = fir.zero_bits «i32»\n\tfir.has_value %0 : "
        "«i32»\n}",
    ),
    OpSpec(
        "fir.has_value",
        "$resval attr-dict `:` type($resval)",
        "Ends a global's region with its first value.",
        operands={"resval": c.ANY_TYPE},
        traits=t.TERMINATOR,
        parents="fir.global",
        effects=PURE,
    ),
    OpSpec(
        "fir.global_len",
        [_name_or_string("lenparam"), "`,` $intval"],
        "Gives a `LEN` parameter's value, in the region of a global of derived type.",
        attributes={
            "lenparam": c.STRING,
            "intval": c.AttributeRule("arbitrary integer attribute", Kind.INTEGER),
        },
        effects=PURE,
    ),
    OpSpec(
        "fir.type_info",
        "$sym_name (`abstract` $abstract^)? (`noinit` $no_init^)? (`nodestroy` $no_destroy^)? "
        "(`nofinal` $no_final^)? (`extends` $parent_type^)? attr-dict `:` $type "
        "(`dispatch_table` $dispatch_table^)? (`component_info` $component_info^)?",
        "Describes a derived type: its parent, its bound procedures and its components' defaults.",
        attributes={
            "sym_name": c.SYMBOL_NAME,
            "type parent_type?": c.TYPE,
            "abstract? no_init? no_destroy? no_final?": c.UNIT,
        },
        regions={"dispatch_table component_info": c.AT_MOST_ONE_BLOCK},
        traits=t.ISOLATED | t.SYMBOL | t.ORDERED,
        implicit_terminator="fir.end",
        verify_around=_type_info,
        words={
            "noinit": "A new object needs no initialisation.",
            "nodestroy": "An object's end frees nothing.",
            "nofinal": "An object's end calls no final procedure.",
        },
    ),
    OpSpec(
        "fir.dt_entry",
        [_name_or_string("method"), "`,` $proc (`deferred` $deferred^)?"],
        "Binds a name to a procedure, in a derived type's dispatch table.",
        attributes={"method": c.STRING, "proc": c.SYMBOL, "deferred?": c.UNIT},
        parents="fir.type_info",
        effects=PURE,
    ),
    OpSpec(
        "fir.dt_component",
        "$name (`lbs` $lower_bounds^)? (`init` $init_val^)? attr-dict",
        "Gives a component's lower bounds, or the global that holds its default value.",
        attributes={"name": c.STRING, "lower_bounds?": c.DENSE_I64, "init_val?": c.FLAT_SYMBOL},
        parents="fir.type_info",
        effects=PURE,
    ),
    OpSpec(
        "fir.use_stmt",
        "$module_name (`only_symbols` `[` $only_symbols^ `]`)? (`renames` `[` $renames^ `]`)? "
        "attr-dict",
        "Records a `USE` statement, for the debugger.",
        attributes={"module_name": c.STRING, "only_symbols? renames?": c.ARRAY},
        effects=PURE,
    ),
    sharing.privatizer(
        "fir.local",
        "Says how each iteration of a `DO CONCURRENT` gets its own copy of a variable.",
        "locality_specifier_type",
        c.enum("fir.locality_specifier_type", "Type of a locality specifier"),
        "specifiers",
    ),
    sharing.reduction("fir.declare_reduction", "Says how a `DO CONCURRENT` reduces a variable."),
    sharing.yield_(
        "fir.yield",
        "Ends a region of `fir.local` or `fir.declare_reduction`.",
        "fir.local fir.declare_reduction",
    ),
]
