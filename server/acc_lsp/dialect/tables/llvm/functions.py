"""The `llvm` ops that define functions and globals, call, and branch."""

from typing import TYPE_CHECKING, Final

from acc_lsp.dialect import constraints as c
from acc_lsp.dialect import hooks, types
from acc_lsp.dialect import traits as t
from acc_lsp.dialect.effects import PURE, Effects
from acc_lsp.dialect.schema import Clause, OpSpec, custom
from acc_lsp.dialect.tables.llvm import type_table as k
from acc_lsp.dialect.tables.llvm.values import FASTMATH
from acc_lsp.dialect.verifying import Fault, View
from acc_lsp.syntax.parsed import Attribute, Kind
from acc_lsp.syntax.tokens import is_word

if TYPE_CHECKING:
    from acc_lsp.dialect.reading import Reading

LINKAGES: Final = (
    "external available_externally linkonce linkonce_odr weak weak_odr appending internal private "
    "extern_weak common"
)
_NUMBERED: Final = {
    "hidden": ("visibility_", "1"),
    "protected": ("visibility_", "2"),
    "local_unnamed_addr": ("unnamed_addr", "1"),
    "unnamed_addr": ("unnamed_addr", "2"),
}
_FLAGS: Final = {"constant": "constant", "thread_local": "thread_local_"}
_TAIL_CALLS: Final = ("none", "notail", "musttail", "tail")


def _is_convention(word: str) -> bool:
    return is_word(word) and (word.endswith("cc") or word.startswith("cc_"))


def _qualifiers(shown: str) -> Clause:
    """The words before a name, each of which sets an attribute that the op has."""

    def read(reading: "Reading") -> None:
        cursor, has = reading.cursor, reading.spec.attributes
        if "linkage" in has:
            linkage = cursor.take() if cursor.token in LINKAGES.split() else "external"
            reading.made("linkage", Kind.DIALECT, linkage, "llvm.linkage")
        while True:
            word = cursor.token
            if word in _NUMBERED and _NUMBERED[word][0] in has:
                reading.made(_NUMBERED[word][0], Kind.INTEGER, _NUMBERED[word][1], "i64")
            elif _FLAGS.get(word) in has:
                reading.flag(_FLAGS[word])
            elif _is_convention(word) and "CConv" in has:
                reading.made("CConv", Kind.DIALECT, word, "llvm.cconv")
            elif word in _TAIL_CALLS and "TailCallKind" in has:
                reading.made("TailCallKind", Kind.DIALECT, word, "llvm.tailcallkind")
            else:
                return
            cursor.take()

    return custom(read, None, shown)


def _read_function_type(reading: "Reading") -> None:
    cursor = reading.cursor
    first = cursor.index
    signature, is_variadic = hooks.read_signature(reading, may_be_variadic=True)
    span = cursor.since(first)
    if len(signature.results) > 1:
        reading.fail(
            "failed to construct function type: expected zero or one function result", span
        )
    for what, written in (("arguments", signature.inputs), ("results", signature.results)):
        if not all(map(k.COMPATIBLE.accepts, written)):
            message = f"failed to construct function type: expected LLVM type for function {what}"
            reading.fail(message, span)
    inputs = ", ".join([*signature.inputs, *["..."] * is_variadic])
    text = f"{k.FUNCTION}<{''.join(signature.results) or 'void'} ({inputs})>"
    reading.set("function_type", Attribute(Kind.TYPE, span, text))
    if cursor.accept("vscale_range"):
        cursor.skip_group()


def _read_global_type(reading: "Reading") -> None:
    value = reading.model.attributes.get("value")
    if value and value.kind is Kind.STRING and reading.cursor.token != ":":
        reading.made("global_type", Kind.TYPE)  # As long as the string, which we may not have.
    else:
        reading.syntax("`:` $global_type ($initializer^)?")


def _global(view: View) -> str | None:
    type_, end = view.type("global_type"), view.terminator("initializer")
    if not k.SIZED.test(type_):
        return "expects type to be a valid element type for an LLVM global"
    if end is None or end.name != "llvm.return":
        return None
    if not end.has("arg"):
        return "initializer region cannot return void"
    if types.differ(end.type("arg"), type_):
        return f"initializer region type '{end.type('arg')}' does not match global type '{type_}'"
    return "cannot have both initializer value and region" if view.has("value") else None


def _read_callee(reading: "Reading") -> None:
    cursor = reading.cursor
    if cursor.token.startswith("%"):
        reading.add("callee_operands", [cursor.use()])
    else:
        reading.syntax("$callee")
    reading.syntax("`(` $callee_operands `)` (`vararg` `(` $var_callee_type^ `)`)?")
    if cursor.accept("["):
        for _ in cursor.until("]"):
            cursor.string()
            cursor.expect("(")
            if cursor.token != ")":
                reading.add("op_bundle_operands", cursor.typed_uses())
            cursor.expect(")")


def _read_call_type(reading: "Reading") -> None:
    cursor, callee = reading.cursor, []
    first = cursor.index
    if "callee" not in reading.model.attributes:
        callee.append(cursor.type())
        cursor.expect(",")
    signature, _ = hooks.read_signature(reading)
    if len(signature.results) > 1:
        reading.fail("expected function with 0 or 1 result", cursor.since(first))
    reading.set_types("callee_operands", [*callee, *signature.inputs], cursor.since(first))
    reading.set_types("result", signature.results)


def _call(view: View) -> str | None:
    if not view.has("callee"):
        return None
    callee, name = view.symbol("callee"), view.string("callee")
    if callee is None:
        return f"'{name}' does not reference a symbol in the current scope"
    if callee.name != "llvm.func":
        is_other = callee.name in ("llvm.mlir.ifunc", "llvm.mlir.alias")
        return None if is_other else f"'{name}' does not reference a valid LLVM function"
    type_, given = callee.type("function_type"), view.types("callee_operands")
    count = len(type_.inputs)
    if len(given) < count if type_["variadic"] else len(given) != count:
        expecting = (
            "varargs callee (expecting at least" if type_["variadic"] else "callee (expecting"
        )
        return f"incorrect number of operands ({len(given)}) for {expecting}: {count})"
    for number, (one, other) in enumerate(zip(given, type_.inputs, strict=False)):
        if types.differ(one, other):
            return f"operand type mismatch for operand {number}: '{one}' != '{other}'"
    return _call_result(view.result_types, list(type_.results))


def _call_result(given: list[types.Type], wanted: list[types.Type]) -> str | None:
    if wanted and not given:
        return "expected function call to produce a value"
    if given and not wanted:
        return "calling function with void result must not produce values"
    if given and types.differ(given[0], wanted[0]):
        return f"result type mismatch: '{given[0]}' != '{wanted[0]}'"
    return None


def _return(view: View) -> Fault | None:
    function = view.parent
    if function is None or function.name != "llvm.func":
        return None
    given, wanted = view.operand_types, function.type("function_type").results
    note = (function, "when returning from function")
    if len(given) != len(wanted):
        return Fault("expected 1 operand" if wanted else "expected no operands", note=note)
    is_other = given and types.differ(given[0], wanted[0])
    return Fault("mismatching result types", note=note) if is_other else None


_SYMBOL: Final = {
    "sym_name": c.SYMBOL_NAME,
    "linkage?": c.enum("llvm.linkage", "LLVM Linkage specification"),
    "visibility_? unnamed_addr? alignment?": c.I64,
    "comdat?": c.SYMBOL,
}
_CALLED: Final = {
    "CConv?": c.enum("llvm.cconv", "LLVM Calling Convention specification"),
    "arg_attrs? res_attrs?": c.DICTIONARIES,
}
_COMDAT: Final = "(`comdat` `(` $comdat^ `)`)?"
_LOOP: Final = {"loop_annotation?": c.enum("llvm.loop_annotation", "")}

OPS: Final = [
    OpSpec(
        "llvm.func",
        [
            _qualifiers("[linkage] [visibility] [convention]"),
            "$sym_name",
            custom(_read_function_type, None, "(%a: T, ...) [-> U]"),
            f"{_COMDAT} attr-dict-with-keyword ($body^)?",
        ],
        "A function of LLVM IR or, without a body, its declaration.",
        attributes={
            **_SYMBOL,
            **_CALLED,
            "function_type": c.type_attribute(
                "type attribute of LLVM function type", c.named("", k.FUNCTION)
            ),
        },
        regions={"body": c.ANY_REGION},
        traits=t.ISOLATED | t.SYMBOL | t.FUNCTION | t.ORDERED | t.NEEDS_TERMINATOR,
    ),
    OpSpec(
        "llvm.mlir.global",
        [
            _qualifiers("[linkage] [visibility] [thread_local] [constant]"),
            f"$sym_name `(` ($value^)? `)` {_COMDAT} attr-dict",
            custom(_read_global_type, None, ": T [{...}]"),
        ],
        "A global of LLVM IR. Its first value is in the parentheses, or its region returns it.",
        attributes={
            **_SYMBOL,
            "global_type": c.TYPE,
            "constant? thread_local_? dso_local?": c.UNIT,
            "value?": c.ANY_ATTRIBUTE,
            "addr_space?": c.I32._replace(
                summary=f"{c.I32.summary} whose value is non-negative",
                test=lambda space: (space.integer or 0) >= 0,
            ),
        },
        regions={"initializer": c.ANY_REGION},
        traits=t.ISOLATED | t.SYMBOL | t.ORDERED | t.NEEDS_TERMINATOR,
        verify_around=_global,
    ),
    OpSpec(
        "llvm.call",
        [
            _qualifiers("[convention] [tail]"),
            custom(_read_callee, None, "@callee(%a, ...) | %callee(%a, ...) [vararg(T)]"),
            "attr-dict `:`",
            custom(_read_call_type, None, "[!llvm.ptr,] (T, ...) -> U"),
        ],
        "Calls an `llvm.func` by its name, or a function by its address.",
        operands={"callee_operands* op_bundle_operands*": k.COMPATIBLE},
        results={"result?": k.COMPATIBLE},
        attributes={
            "callee?": c.FLAT_SYMBOL,
            "var_callee_type?": c.TYPE,
            "TailCallKind?": c.enum("llvm.tailcallkind", "LLVM Calling Convention specification"),
            **_CALLED,
            **FASTMATH,
        },
        traits=t.CALL,
        effects=Effects(calls="callee", arguments="callee_operands"),
        verify_around=_call,
    ),
    OpSpec(
        "llvm.return",
        "attr-dict ($arg^ `:` type($arg))?",
        "Returns from an `llvm.func`, or gives a global its first value.",
        operands={"arg?": k.COMPATIBLE},
        traits=t.TERMINATOR,
        effects=PURE,
        verify_around=_return,
    ),
    OpSpec(
        "llvm.br",
        f"{hooks.successor_with('dest', 'destOperands')} attr-dict",
        "Goes on in another block.",
        operands={"destOperands*": k.COMPATIBLE},
        attributes=_LOOP,
        successors="dest",
        traits=t.TERMINATOR,
        effects=Effects(branches=("destOperands",)),
    ),
    OpSpec(
        "llvm.cond_br",
        [
            "$condition (`weights` `(` $branch_weights^ `)`)? `,`",
            f"{hooks.successor_with('trueDest', 'trueDestOperands')} `,`",
            f"{hooks.successor_with('falseDest', 'falseDestOperands')} attr-dict",
        ],
        "Goes on in the first block if the condition holds, and otherwise in the second.",
        operands={"condition": c.BOOLEAN, "trueDestOperands* falseDestOperands*": k.COMPATIBLE},
        attributes={"branch_weights?": c.SEGMENTS, **_LOOP},
        successors="trueDest falseDest",
        traits=t.TERMINATOR,
        effects=Effects(branches=("trueDestOperands", "falseDestOperands"), condition="condition"),
    ),
    OpSpec(
        "llvm.unreachable",
        "attr-dict",
        "Ends a block that is never left.",
        traits=t.TERMINATOR,
        effects=PURE,
    ),
]
