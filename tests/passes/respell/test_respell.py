import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.passes.base import PassError
from acc_lsp.passes.pipeline import read_step, run_pipeline
from tests.passes.respell.pairs import DELETE, LOOP, NONE, NVIDIA, PAIRS
from tests.passes.respell.support import meaning, respelled
from tests.support.llvm import opt

ENTER = "acc.enter_data dataOperands(%d : memref<f32>)"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("older", "main"), PAIRS)
def test_both_ways(older, main, newline):
    older, main = (
        f"\ufeff// CHECK: {{seq}}\n{one}".replace("\n", newline) for one in (older, main)
    )
    assert respelled(older, "main") == main
    assert respelled(main, "23") == older


@pytest.mark.parametrize(
    ("before", "target", "after"),
    [
        (f"{ENTER} attributes {{async, wait}}", "main", f"{ENTER} async wait"),
        (
            "acc.parallel wait({%n : i32}) {\n} "
            f"attributes {{combined, waitOnly = [{NVIDIA}]}}",
            "main",
            f"acc.parallel combined(loop) wait([{NVIDIA}], {{%n : i32}}) {{\n}}",
        ),
        (
            f"#modes = [{NONE}]\n{LOOP} attributes {{seq = #modes}}",
            "main",
            f"#modes = [{NONE}]\n{LOOP} seq",
        ),
        (
            f'{DELETE} {{mine, name = "a" // why\n}}',
            "main",
            f'{DELETE} name("a") {{mine // why\n}}',
        ),
        (
            f"{DELETE} <modifiers = [zero, capture]>",
            "22",
            f"{DELETE} {{modifiers = #acc<data_clause_modifier zero,capture>}}",
        ),
        (
            f'{DELETE} <modifiers = "always">',
            "22",
            f"{DELETE} {{modifiers = #acc<data_clause_modifier always>}}",
        ),
        (
            "%w = acc.par_width par_dim(<thread_x>)",
            "23",
            "%w = acc.par_width {par_dim = #acc.par_dim<thread_x>}",
        ),
        (
            "acc.kernel_environment wait({devnum: %d : i32, %a : i64, %b : index}) {\n}",
            "main",
            "acc.kernel_environment wait_devnum(%d : i32) wait(%a, %b : i64, index) {\n}",
        ),
        (
            "acc.kernel_environment wait_devnum(%d : i32) wait(%a, %b : i64, index) {\n}",
            "22",
            "acc.kernel_environment wait({devnum: %d : i32, %a : i64, %b : index}) {\n}",
        ),
    ],
)
def test_one_way(before, target, after):
    assert respelled(before, target) == after


EXPECTS = "// expected-error@+1 {{anything}}\n"


def test_an_op_that_cannot_be_read_stays_only_where_an_error_is_expected():
    around = "acc.parallel num_gang() {{\n  acc.set {}\n}} attributes {{selfAttr}}"
    before = around.format(f"attributes {{device_type = {NVIDIA}}}")
    text, notes = run_pipeline(Document(EXPECTS + before), [read_step("acc-respell", "")], "none")
    assert text == EXPECTS + around.format(f"device_type({NVIDIA})")
    assert ["left 'acc.parallel' on line 2" in note for note in notes] == [True]
    with pytest.raises(PassError, match="on line 1"):
        respelled(before, "main")


def test_an_op_that_the_target_lacks_stays_where_an_error_is_expected():
    text = f"{EXPECTS}%w = acc.par_width par_dim(<thread_x>)"
    assert respelled(text, "22") == text


@pytest.mark.needs("fir-opt-22")
def test_other_dialects_go_both_ways():
    older = """func.func @f(%n: !fir.ref<i32>) {
      %0 = fir.alloca i32 {bindc_name = "i"}
      %1:2 = hlfir.declare %n {uniq_name = "n"} : (!fir.ref<i32>) -> (!fir.ref<i32>, !fir.ref<i32>)
      return
    }"""
    on_main = respelled(older, "main")
    assert 'hlfir.declare %n uniq_name("n") :' in on_main
    assert respelled(on_main, "22") == older
    with_properties = older.replace('{bindc_name = "i"}', '<{bindc_name = "i"}>')
    assert respelled(with_properties, "22") == older
    assert opt(older, tool="fir-opt-22").accepted


def test_patterns_are_ported_with_the_ops():
    lines = "// RUN: mlir-opt %s | FileCheck %s\n// CHECK: {0}\n{0}\n"
    older, main = f"acc.set attributes {{device_type = {NVIDIA}}}", f"acc.set device_type({NVIDIA})"
    assert respelled(lines.format(older), "main") == lines.format(main)


@pytest.mark.parametrize(
    ("text", "target", "reason"),
    [
        ("%w = acc.par_width par_dim(<thread_x>)", "22", "'acc.par_width' is unknown"),
        ("%b = acc.bounds sourceExtent(%n : index)", "23", "sourceExtent"),
        ("%m = memref.alloca() {d = #acc<par_dims[thread_x]>} : memref<f32>", "22", "par_dims"),
        (f"{LOOP} attributes {{seq}}", "main", "'seq' failed to satisfy"),
        ("acc.serial {\n} attributes {hasWaitDevnum = [true]}", "main", "generic form"),
        (f"acc.kernel_environment wait({{%n : i32}} [{NVIDIA}]) {{\n}}", "main", "device types"),
    ],
)
def test_refuses_what_the_target_cannot_say(text, target, reason):
    with pytest.raises(PassError, match=f"on line [0-9]+ .*{reason}"):
        respelled(text, target)


@pytest.mark.needs("mlir-opt-22")
@pytest.mark.parametrize("clause", ["async", "wait", "gang", "worker", "vector"])
def test_a_list_of_devices_alone_goes_where_llvm_22_can_read_it(clause):
    devices = f"{clause}([{NVIDIA}])"
    on_parallel, on_loop = (devices, "") if clause in ("async", "wait") else ("", devices)
    text = f"""acc.parallel {on_parallel} {{
      %n = arith.constant 8 : i32
      acc.loop {on_loop} control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {{
        acc.yield
      }} independent
      acc.yield
    }}"""
    older = respelled(text, "22")
    assert meaning(older) == meaning(text)
    assert devices in opt(older).output
