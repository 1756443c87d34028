"""Hover, `acc-lsp report` and the JSON for editors."""

import json
from pathlib import Path

import jsonschema
import pytest

from acc_lsp.analysis.document import Document
from acc_lsp.cli.data_report import main
from acc_lsp.ide.hover import hover
from acc_lsp.lsp.features.data_flow import RESULT
from acc_lsp.text.positions import Position, Range
from tests.lsp.wire import URI, command, serving

CASES = Path(__file__).parent / "cases"
TEXT = """\
acc.routine @r func(@work) vector
func.func @work() attributes {acc.routine_info = #acc.routine_info<[@r]>} {
  func.call @leaf() : () -> ()
  return
}
func.func private @leaf()
func.func @f(%b: memref<8xf32>, %s: memref<f32>, %n: index) -> f32 {
  %a = memref.alloca() : memref<8xf32>
  %e = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32> {structured = false}
  acc.enter_data dataOperands(%e : memref<8xf32>)
  %d = acc.copyin varPtr(%a : memref<8xf32>) -> memref<8xf32>
    {dataClause = #acc<data_clause acc_copy>}
  acc.parallel dataOperands(%d : memref<8xf32>) {
    acc.loop gang control(%i : index) = (%n : index) to (%n : index) step (%n : index) {
      %x = memref.load %s[] : memref<f32>
      memref.store %x, %d[%i] : memref<8xf32>
      memref.store %x, %b[%i] : memref<8xf32>
      func.call @work() : () -> ()
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%d : memref<8xf32>) to varPtr(%a : memref<8xf32>)
    {dataClause = #acc<data_clause acc_copy>}
  %y = memref.load %a[%n] : memref<8xf32>
  return %y : f32
}
"""


def hovered(word):
    line, text = next(pair for pair in enumerate(TEXT.split("\n")) if word in pair[1])
    markdown = hover(Document(TEXT), Position(line, text.index(word) + 1)).markdown
    return " ".join(markdown.split())


def test_a_construct_lists_its_variables():
    text = hovered("acc.parallel")
    assert "| `%a` | `copy` | written |" in text
    assert "| `%b` | `copy` | implied: it is not a scalar |" in text
    assert "| `%s` | `firstprivate` | implied: it is a scalar, in `parallel` or `serial` |" in text


def test_a_data_op_marks_its_place_in_the_timeline():
    text = hovered("acc.copyout")
    assert "- line 9: mapped and copied to the device" in text
    assert "**line 23: already present, entered on line 9, so nothing is copied back" in text


@pytest.mark.parametrize(
    ("word", "expected"),
    [("%a[%n]", "line 16: written on the device"), ("%b:", "unless it is already present")],
)
def test_a_variable_has_a_timeline(word, expected):
    assert expected in hovered(word)


def test_hover_follows_an_edit():
    document, place = Document(TEXT), Position(12, 4)
    assert "`%s`" in hover(document, place).markdown
    document.edit(Range(Position(14, 0), Position(15, 0)), "%x = arith.constant 1.0 : f32\n")
    assert "`%s`" not in hover(document, place).markdown


def test_a_number_has_none():
    assert "Timeline" not in hovered("%n:")


@pytest.fixture
def report(tmp_path, capsys):
    def run(text, *flags):
        path = tmp_path / "a.mlir"
        path.write_text(text)
        status = main([str(path), *flags])
        return status, *capsys.readouterr()

    return run


def test_report(report):
    status, output, _ = report(TEXT)
    assert status == 0
    assert [line.partition(";")[0] for line in output.splitlines()] == [
        "work, line 2",
        "  line 3: call of leaf: no routine",
        "f, line 7",
        "  line 10: enter data",
        "    %a  copyin  written",
        "  line 13: parallel",
        "    %a  copy          written",
        "    %b  copy          implied, as it is not a scalar",
        "    %s  firstprivate  implied, as it is a scalar, in `parallel` or `serial`",
        "  line 14: loop gang independent",
        "  line 18: call of work: routine vector",
    ]


@pytest.mark.needs("flang-22")
def test_a_report_speaks_of_the_source(flang, report):
    _, output, _ = report(flang(CASES / "skipped-copyout.f90", "debug"))
    assert output.startswith("twice, skipped-copyout.f90:3\n")
    assert (
        "  skipped-copyout.f90:10: exit data\n    y  copyout  written; already present, entered at "
        "skipped-copyout.f90:5, so nothing is copied back [skipped-copyout]\n"
    ) in output


def test_json(report):
    result = json.loads(report(TEXT, "--format", "json")[1])
    jsonschema.validate(result, RESULT)
    variable = result["functions"][1]["variables"][0]
    assert [(one["kind"], one["mapped"], one["latest"]) for one in variable["events"]] == [
        ("to-device", True, "both"),
        ("keep", True, "both"),
        ("write", True, "device"),
        ("keep", True, "device"),
        ("read", True, "device"),
    ]
    nodes, edges = result["callGraph"].values()
    calls = {(nodes[one["from"]]["name"], one["level"], nodes[one["to"]]["level"]) for one in edges}
    assert calls == {("acc.parallel", "gang", "vector"), ("work", None, None)}


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_function_with_a_mistake_is_left_out(report, form):
    status, output, complaint = report(TEXT.replace("%d[%i]", "%d[%i"), "--format", form)
    assert status == 1
    assert "left out 1 of its functions" in complaint
    assert "leaf" in output


def test_the_command_of_the_server():
    with serving() as wire:
        wire.open(TEXT)
        place = {"uri": URI, "position": {"line": 12, "character": 2}}
        wire.send(command("acc-lsp.dataFlow", place))
        result = wire.answer(1)["result"]
        wire.send(command("acc-lsp.dataFlow", place | {"position": 3}))
        refusal = wire.answer(1)
    jsonschema.validate(result, RESULT)
    assert [one["name"] for one in result["functions"]] == ["f"]
    assert len(result["callGraph"]["edges"]) == 2
    assert refusal["error"]["code"] == -32602


def test_a_missing_file(tmp_path, capsys):
    assert main([str(tmp_path / "none.mlir")]) == 2
    assert "none.mlir" in capsys.readouterr().err
