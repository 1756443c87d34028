"""Completion, mostly in ops that are half typed."""

import pytest
from lsprotocol import types

from acc_lsp.ide.completion.items import LIMIT
from tests.ide.support import FAMILY, filled_in, running_session

pytestmark = pytest.mark.asyncio(loop_scope="module")

SYMBOLS = """\
memref.global @table : memref<f32>
acc.private.recipe @own : memref<f32> init {
^bb0(%a: memref<f32>):
  acc.yield %a : memref<f32>
}
acc.reduction.recipe @sum : memref<f32> reduction_operator <add> init {
^bb0(%a: memref<f32>):
  acc.yield %a : memref<f32>
} combiner {
^bb0(%a: memref<f32>, %b: memref<f32>):
  acc.yield %a : memref<f32>
}
acc.routine @r func(@g) seq
func.func private @g()
module @inner {
  func.func private @hidden()
}
"""
DEVICES = "none star default host multicore nvidia radeon"


def in_function(body):
    return f"""{SYMBOLS}func.func @f(%a: memref<f32>, %n: i32, %c: i1) {{
  %p = acc.private varPtr(%a : memref<f32>) recipe(@own) -> memref<f32>
  %d = acc.copyin varPtr(%a : memref<f32>) -> memref<f32>
  %b = acc.bounds extent(%n : i32)
  %x = arith.constant 1.0 : f32
  {body}
  %later = arith.constant 1 : i32
  return
}}
"""


async def offered(session, fixture):
    await session.show(fixture)
    items = (await session.ask("completion")).items
    return {item.label: item for item in sorted(items, key=lambda item: item.sort_text)}


async def accepted(session, fixture, label):
    edit = (await offered(session, fixture))[label].text_edit
    await session.editor.apply([types.TextEdit(edit.range, filled_in(edit.new_text))])
    return session.editor.text


LOOP = "acc.loop control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {\n    acc.yield\n  }"
BODY = "{\n    acc.yield\n  }"
COPYIN = "%e = acc.copyin varPtr(%a : memref<f32>)"
EXACTLY = [
    # Clauses
    ("acc.serial $0", "combined dataOperands async firstprivate private wait self if reduction"),
    (
        f"acc.parallel async $0 if(%c) {BODY}",
        "dataOperands firstprivate num_gangs num_workers private vector_length wait self reduction",
    ),
    (f"acc.parallel $0 combined(loop) {BODY}", ""),
    (f"acc.parallel {BODY} $0", "attributes"),
    (f"acc.parallel {BODY} attributes {{selfAttr}} $0", ""),
    (f"acc.host_data if(%c) d$0 {BODY}", "dataOperands"),
    ("%e = acc.copyin $0", "varPtr var"),
    (f"{COPYIN} $0", "varType varPtrPtr bounds async recipe"),
    (f"{COPYIN} bounds(%b) $0 -> memref<f32>", "varPtrPtr async recipe"),
    (f"{COPYIN} -> memref<f32> $0", ""),
    ("acc.copyout accPtr(%d : memref<f32>) $0", "bounds async to"),
    ("acc.copyout accPtr(%d : memref<f32>) to $0", "varPtr var"),
    ("acc.loop gang vector $0", "worker private firstprivate tile reduction cache control"),
    (LOOP.replace(") {", ") $0{"), ""),
    ("acc.loop control(%i : i32) = (%n : i32) $0", "to"),
    ("acc.routine @s $0", "func"),
    (
        "acc.routine @s func(@g) gang(dim: 1) no$0",
        "bind worker vector seq nohost implicit attributes",
    ),
    ("acc.loop combined($0", "kernels parallel serial"),
    ("acc.loop gang({num=%n : i32, $0", "dim static"),
    ("acc.routine @s func(@g) gang($0)", "dim"),
    # Keys
    (
        f'{COPYIN} -> memref<f32> {{implicit = true, $0, name = "a"}}',
        "modifiers dataClause structured synthetic acc.*",
    ),
    (
        f"{COPYIN} -> memref<f32> {{$0",
        "modifiers dataClause structured implicit name synthetic acc.*",
    ),
    (
        f"{LOOP} attributes {{in$0}}",
        "inclusiveUpperbound collapse collapseDeviceType seq independent auto_ unstructured acc.*",
    ),
    (f"acc.parallel {BODY} attributes {{$0", "defaultAttr selfAttr acc.*"),
    ('"acc.init"() <{$0}> : () -> ()', "device_types operandSegmentSizes"),
    # Enum cases
    (f"{LOOP} attributes {{seq = [#acc.device_type<$0>]}}", DEVICES),
    ("acc.loop gang([#acc.device_type<nv$0", DEVICES),
    (f"acc.parallel {BODY} attributes {{defaultAttr = #acc<defaultvalue $0>}}", "present none"),
    (
        f"acc.parallel {BODY} attributes {{defaultAttr = $0}}",
        ["#acc<defaultvalue present>", "#acc<defaultvalue none>"],
    ),
    ("acc.loop worker([$0", [f"#acc.device_type<{one}>" for one in DEVICES.split()]),
    (f"{LOOP} attributes {{seq = $0}}", [f"[#acc.device_type<{one}>]" for one in DEVICES.split()]),
    (f"{COPYIN} -> memref<f32> {{implicit = $0}}", "true false"),
    ("%m = memref.alloca() {acc.declare = #acc.declare<dataClause = acc_copy, $0", "implicit"),
    # Symbols
    ("func.call @$0", "@g @f"),
    ("func.call $0", "@g @f"),
    ('"func.call"() <{callee = @$0}> : () -> ()', "@g @f"),
    ("%e = acc.private varPtr(%a : memref<f32>) recipe(@$0", "@own"),
    ("%e = acc.reduction varPtr(%a : memref<f32>) recipe($0) -> memref<f32>", "@sum"),
    ("%e = memref.get_global @$0", "@table"),
    ("%e = fir.address_of(@$0)", "@table @g @f"),
    ("acc.routine @s func(@g) bind(@$0)", "@g @f"),
    ("acc.routine @s func(@inner::@$0)", "@hidden"),
    ("acc.routine @$0", ""),
    ("%m = memref.alloca() {acc.declare_action = #acc.declare_action<postAlloc = @$0", "@g @f"),
    # Values: those that fit, nearest first, then the others
    ("acc.parallel dataOperands(%$0", "%d %x %b %p %a %n %c"),
    (f"acc.parallel private($0) {BODY}", "%p %x %b %d %a %n %c"),
    (f"acc.parallel if(%$0) {BODY}", "%c %x %b %d %p %a %n"),
    (f"acc.parallel async(%$0 : i32) {BODY}", "%n %x %b %d %p %a %c"),
    (f"{COPYIN} bounds(%$0", "%b %x %d %p %a %n %c"),
    ("%y = arith.addi %n, %$0 : i32", "%n %x %b %d %p %a %c"),
    ("%y = some.op %$0", "%x %b %d %p %a %n %c"),
    ("%y:2 = some.op : i32\n  other.op %y$0", "%y#0 %y#1"),
    (LOOP.replace("acc.yield", "some.op %i$0"), "%i"),
    (f"{LOOP}\n  some.op %i$0", ""),
    ("some.loop %iv = %n {\n    some.op %i$0\n  }", "%iv"),
    ("%$0", ""),
    ("acc.copyout accPtr(%d : memref<f32>) to varPtr($0)", "%a %x %b %d %p %n %c"),
    ("acc.loop control($0", ""),
    # Types
    (f"{COPYIN} -> $0", "memref<f32> f32 !acc.data_bounds_ty i32 i1 index i64 f64"),
    ("acc.wait async(%n : i$0)", "i32 i1 index i64"),
    ("acc.routine @s func(@g) gang(dim: $0", ""),
    ("acc.routine @s func(@inner::$0", "@hidden"),
    # Other dialects
    ("%y = arith.cmpi $0", "eq ne slt sle sgt sge ult ule ugt uge"),
    ("%y = gpu.thread_id $0", "x y z"),
    ("%y = arith.addi %n, %n overflow<$0", "none nsw nuw"),
    ("%y = arith.addi %n, %n $0", "overflow"),
    ("scf.for %i = %n $0", "to"),
    ("%y = arith.addf %x, %$0", "%x %b %d %p %a %n %c"),
    ("scf.if %$0", "%c %x %b %d %p %a %n"),
    # Nothing
    ("// acc.$0", ""),
    ("acc.wait // %$0", ""),
    (f'{COPYIN} -> memref<f32> {{name = "a$0"}}', ""),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize(("body", "expected"), EXACTLY)
async def test_what_is_offered(session, body, expected, newline):
    labels = list(await offered(session, in_function(body).replace("\n", newline)))
    expected = expected.split() if isinstance(expected, str) else expected
    if "acc.*" in expected:
        assert "acc.declare" in labels
        labels = [*(label for label in labels if not label.startswith("acc.")), "acc.*"]
    assert labels == expected


@pytest.mark.parametrize(
    "body",
    ["$0", "acc.$0", "acc$0", "acc.par$0", "acc.parallel {\n    $0\n  }", "scf.if %c { acc.$0 }"],
)
async def test_ops_where_a_statement_begins(session, body):
    items = await offered(session, in_function(body))
    assert "parallel" in items["acc.parallel"].documentation.value
    assert items["acc.copyin"].text_edit.new_text.startswith("%${1:result} = acc.copyin varPtr(")
    assert not {"async", "attributes", "acc.map_info"} & set(items)


async def test_after_a_result_only_ops_that_have_one(session):
    items = await offered(session, in_function("%e = acc.$0"))
    assert items["acc.copyin"].text_edit.new_text.startswith("acc.copyin varPtr(")
    assert "acc.parallel" not in items


async def test_a_wrapped_op_goes_on(session):
    assert "async" in await offered(session, in_function(f"acc.parallel if(%c)\n      $0 {BODY}"))


@pytest.mark.parametrize(
    ("body", "label", "result"),
    [
        ("%e = acc.cre$0 varPtr(%a", "acc.create", "%e = acc.create varPtr(%a"),
        ('"acc.wa$0', "acc.wait", '"acc.wait'),
        ("acc.update dataOperands(%$0)", "%d", "acc.update dataOperands(%d : memref<f32>)"),
        ("acc.wait async(%$0 : i32)", "%n", "acc.wait async(%n : i32)"),
        ("acc.wait if($0)", "%c", "acc.wait if(%c)"),
        ("acc.parallel num_gangs($0)", "%n", "acc.parallel num_gangs({%n : i32})"),
        ("acc.parallel num_gangs({%$0})", "%n", "acc.parallel num_gangs({%n : i32})"),
        ("acc.update wait(%$0)", "%n", "acc.update wait({%n : i32})"),
        ("acc.loop control(%i : i32) = ($0)", "%n", "acc.loop control(%i : i32) = (%n : i32)"),
        (
            "acc.loop control(%i : i32) = (%n : i32) t$0",
            "to",
            "acc.loop control(%i : i32) = (%n : i32) to (%upper : i32) step (%step : i32)",
        ),
        ("a.b {acc.var_name = $0}", "#acc.var_name", 'a.b {acc.var_name = #acc.var_name<"name">}'),
        ("acc.loop gang($0)", "num", "acc.loop gang({num=%num : i32})"),
        ("%e = some.op : !acc.da$0", "!acc.data_bounds_ty", "%e = some.op : !acc.data_bounds_ty"),
        ("a.b {k = #acc.var$0}", "#acc.var_name", 'a.b {k = #acc.var_name<"name">}'),
    ],
)
async def test_what_is_inserted(session, body, label, result):
    assert await accepted(session, in_function(body), label) == in_function(result)


@pytest.mark.parametrize(
    ("body", "first"),
    [
        ("acc.update dataOperands(%d : $0)", "memref<f32>"),
        ("acc.wait(%n, %c : $0)", "i32, i1"),
        ("acc.wait(%n, %c : $0, i1)", "i32"),
        ("acc.wait(%n, %c : i32, $0)", "i1"),
        ("acc.parallel num_gangs({%n : i32, %c : $0", "i1"),
        ("acc.update wait({devnum: %n : $0", "i32"),
        ("%e = acc.create varPtr(%a : memref<f32>) async(%n : i32) -> $0", "memref<f32>"),
        ("%y = memref.load %a[] : $0", "memref<f32>"),
        ("%y = arith.addi %n, %n : $0", "i32"),
        ('%y:2 = "x.y"(%c) : (i1) -> (i8, !foo.a)\n  a.b(%y#1 : !f$0', "!foo.a"),
    ],
)
async def test_the_type_that_the_values_call_for_comes_first(session, body, first):
    assert next(iter(await offered(session, in_function(body)))) == first


async def test_a_value_shows_its_type_and_definition(session):
    item = (await offered(session, in_function("x.y %$0")))["%x"]
    assert item.label_details.description == "f32"
    assert "%x = arith.constant 1.0" in item.documentation.value


async def test_links_of_a_function(session):
    head = FAMILY + "func.func private @new() attributes {"
    assert "acc.routine_info" in await offered(session, head + "acc.$0}")
    routines = ["@r_gang", "@r_vector"]
    assert list(await offered(session, head + "k = #acc.routine_info<[@$0]>}")) == routines
    copy = head + "acc.specialized_routine = #acc.specialized_routine<"
    assert list(await offered(session, copy + "$0")) == routines
    assert "gang_dim2" in await offered(session, copy + "@r_gang, <$0")


async def test_operators_of_a_recipe(session):
    items = await offered(session, "acc.reduction.recipe @r : i32 reduction_operator <$0")
    assert items["add"].documentation.value


async def test_blocks_aliases_and_dominance(session):
    text = """
        #map = affine_map<(d) -> (d)>
        #loc1 = loc("a.f90":1:1)
        func.func @f(%c: i1) {
          cf.cond_br %c, ^left, ^right
        ^left:
          %one = arith.constant 1 : i32
          cf.br ^right
        ^right:
          WHAT
        }
    """
    assert list(await offered(session, text.replace("WHAT", "cf.br ^$0"))) == ["^left", "^right"]
    assert list(await offered(session, text.replace("WHAT", "some.op %$0"))) == ["%c"]
    labels = await offered(session, text.replace("WHAT", "some.op {k = #$0}"))
    assert "#map" in labels
    assert "#loc1" not in labels
    assert "#loc1" in await offered(session, text.replace("WHAT", "return loc(#$0)"))


async def test_a_long_list_is_cut_and_asked_for_again(session):
    values = "".join(f"%v{n} = arith.constant 1 : i32\n" for n in range(3 * LIMIT))
    await session.show(values + "some.op %$0")
    assert (await session.ask("completion")).is_incomplete
    assert "%v0" in await offered(session, values + "some.op %v0$0")


async def test_mains_spelling():
    async with running_session(initialization_options={"llvm": "main"}) as session:
        assert "dataClause" in await offered(session, in_function(f"{COPYIN} $0"))
        assert "acc_copy" in await offered(session, in_function(f"{COPYIN} dataClause($0"))
        assert "independent" in await offered(session, in_function(f"{LOOP} $0"))
        assert "acc.map_info" in await offered(session, in_function("acc.$0"))


async def test_a_client_without_snippets_gets_words():
    async with running_session(client=types.ClientCapabilities()) as session:
        item = (await offered(session, "acc.$0"))["acc.loop"]
        assert (item.text_edit.new_text, item.insert_text_format) == ("acc.loop", None)
        assert (await offered(session, in_function("x.y %$0")))["%n"].detail == "i32"


@pytest.mark.parametrize(
    ("body", "label", "written"),
    [
        ("%y = fir.lo$0", "fir.load", "%y = fir.load %memref : !fir.ref<i32>"),
        ("mulf$0", "arith.mulf", "%result = arith.mulf %lhs, %rhs : f32"),
        ("scf.$0", "scf.if", "scf.if %condition {"),
        ("ret$0", "return", "  return\n  %later"),
        ("%y = fir.alloca !fir.$0", "!fir.array", "fir.alloca !fir.array<>"),
        ("x.y {k = #fir.$0}", "#fir.var_attrs", "#fir.var_attrs<"),
        ("hl$0", "hlfir.", "  hlfir.\n"),
    ],
)
async def test_other_dialects_complete(session, body, label, written):
    assert written in await accepted(session, in_function(body), label)


@pytest.mark.parametrize(
    ("body", "syntax", "active"),
    [
        ("%y = arith.addi %n, $0", "%r = arith.addi %lhs, %rhs", "%rhs"),
        ("%y = arith.addi %n, %n : $0", "%r = arith.addi %lhs, %rhs", "T"),
        ("fir.store %n to $0", "fir.store %value to %memref", "%memref"),
        ("acc.parallel async if($0", "acc.parallel [combined", "[if(%v)]"),
        ("acc.parallel num_w$0", "acc.parallel [combined", "[num_workers("),
    ],
)
async def test_signature_help(session, body, syntax, active):
    await session.show(in_function(body))
    found = await session.ask("signatureHelp")
    (signature,) = found.signatures
    assert signature.label.startswith(syntax)
    assert signature.parameters[found.active_parameter].label.startswith(active)


@pytest.mark.parametrize("body", ["x.y $0", "// fir.load $0", "acc.par$0", '"arith.addi"($0'])
async def test_no_signature_help(session, body):
    await session.show(in_function(body))
    assert await session.ask("signatureHelp") is None
