"""The formatter, by example, on real input, and through the command line and the server."""

import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import types

from acc_lsp.analysis.document import Document
from acc_lsp.rewrite.formatting.text import changes_between, formatted
from acc_lsp.syntax.tokens import tokenize_range
from tests.cli.support import acc_lsp, write
from tests.support.corpus import FORTRAN, ROOT, corpus_files
from tests.support.llvm import FORMS, opt
from tests.support.lsp import running_server

TIDY = """\
#map = affine_map<(d0)->(d0)>
module attributes {
  test.a = 1,
  test.b = [
    1,
    2
  ]
} {
  // A comment:  its   text stays.
  func.func @f(%a: i32, %b : i1,
      %c: memref<?xf32,1>) -> i32 {
    %0:2 = test.op %a#0, "a  ,b" {x = #test.raw<a ,b>} : (i32) -> (i1, i1)   // aligned
    test.lone
    acc.loop gang({num=%a : i32})
        control(%i : i32) = (%a : i32) to (%a : i32) step (%a : i32) {
      // expected-error@+1 {{here}}
      acc.yield
      // The last word.
    } attributes {independent = [#acc.device_type<none>]}

    scf.index_switch %i
    case 1 {
      scf.yield
    }
    default {
      "test.generic"() ({
      ^bb0(%x: i32):
        test.end
      }, {
        test.end
      }) : () -> ()
    }
    cf.br ^next
  ^next:  // pred: ^bb0
    return %a : i32
  }
}
"""
FUNCTION = "func.func @f() {\n  return\n}\n"
FLAT = "func.func @f() {\nreturn\n}\n"


def tidied(text):
    return formatted(Document(text))


def reindented(text, indentation=""):
    return re.sub(r"(?m)^[ \t]*+(?!// -----|//---)(?=\S)", indentation, text)


def tokens(text):
    """A dialect's type or attribute on one line is one token, since its spaces may count."""
    found = tokenize_range(text, 0, len(text)).texts
    is_exact = re.compile(r'(?:@?"|[!#]).*').fullmatch
    return [token if is_exact(token) else "".join(token.split()) for token in found]


@pytest.mark.parametrize("indentation", ["", "\t", " " * 7])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_indentation_comes_from_the_tokens_alone(indentation, newline):
    text = reindented(TIDY, indentation).replace("\n", newline)
    assert tidied(text) == TIDY.replace("\n", newline)
    assert tidied(text.rstrip()) == TIDY.replace("\n", newline).rstrip()


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("%0=arith.addi   %a ,%b:i32  ", "%0 = arith.addi %a, %b : i32"),
        ("func.func @f( %a:i32 )->i32{return}", "func.func @f(%a: i32) -> i32 {return}"),
        ("x.y {a=1,b=[ 1,2 ]}// why ", "x.y {a = 1, b = [1, 2]} // why "),
        ('x.y @a::@b loc("f":1:2)', 'x.y @a::@b loc("f":1:2)'),
        ("x.y {\n}else{\n}", "x.y {\n} else {\n}"),
        ("x.y {a = #mine.raw<\n   1,\n 2>}", "x.y {a = #mine.raw<\n   1,\n 2>}"),
    ],
)
def test_spacing(text, result):
    assert tidied(text) == result


@pytest.mark.parametrize(
    "broken",
    [
        "func.func @g() {\n     scf.if %c {\n return\n}\n",
        "func.func @g() {\n     }\n return\n}\n",
        'func.func @g() {\n   x.y   "open\n return\n}\n',
        "func.func @g() {\n   x.y   (%a]\n return\n}\n",
    ],
)
def test_what_cannot_be_read_is_left_and_its_neighbours_are_not(broken):
    assert tidied(FLAT + broken + FLAT) == FUNCTION + broken + FUNCTION


def test_a_range_gets_what_the_whole_gets():
    flat = reindented(TIDY)
    document = Document(f"module {{\n{FLAT * 3}{flat[flat.index('module') :]}{FLAT}}}\n")
    lines = len(document.buffer.lines)
    whole = [change for step in changes_between(document, 0, lines) for change in step]
    for first in range(lines):
        part = [change for step in changes_between(document, first, first + 3) for change in step]
        assert part == [change for change in whole if first <= change[0] <= first + 3]


def test_a_part_for_split_file_need_not_be_mlir():
    other = "//--- a.c\nint main( ) {\n      return 0 ;\n}\n//--- b.mlir\n"
    assert tidied(other + FLAT) == other + FUNCTION


def test_a_marker_keeps_its_place_so_that_the_sections_do():
    text = "  // -----\n" + FUNCTION.replace("{\n", "{\n      // ----- a banner\n")
    assert tidied(text) == text


@given(st.lists(st.sampled_from([*'{}()[]<>",:=- \t\n', "%a", "x.y", "//", "^b", "#a.b", "->"])))
def test_any_text_keeps_its_tokens_and_settles(pieces):
    text = "x.y " + "".join(pieces)
    result = tidied(text)
    assert "".join(result.split()) == "".join(text.split())
    assert (result.count("\n"), tidied(result)) == (text.count("\n"), result)


@pytest.mark.needs("corpus", "mlir-opt-22")
def test_the_corpus_keeps_its_meaning_and_its_comments():
    for path in corpus_files():
        text = path.read_text()
        result = tidied(text)
        assert tidied(result) == result, path
        assert re.findall("//.*|\n", result) == re.findall("//.*|\n", text), path
        assert tokens(result) == tokens(text), path
        assert opt(result, "--split-input-file").output == opt(text, "--split-input-file").output
        if path.name != "invalid.mlir":
            assert tidied(reindented(text)) == result, path


@pytest.mark.needs("flang-22", "fir-opt-22")
@pytest.mark.parametrize("form", FORMS)
def test_flangs_output_keeps_its_indentation_and_its_meaning(flang, form):
    for program in FORTRAN:
        text = flang(program, form)
        result = tidied(reindented(text))
        assert re.findall(r"(?m)^ *", result) == re.findall(r"(?m)^ *", text), program
        assert tokens(result) == tokens(text), program
        if form == "hlfir":
            assert opt(result, tool="fir-opt-22").output == opt(text, tool="fir-opt-22").output


def test_the_command(tmp_path):
    saved = "\ufeff" + FLAT.replace("\n", "\r\n")
    write(tmp_path, {"a.mlir": saved, "b.mlir": FUNCTION, "build/c.mlir": FLAT})
    checked = acc_lsp("format", "--check", "--exclude=build", cwd=tmp_path)
    assert (checked.returncode, checked.stdout) == (1, "a.mlir\n")
    assert "\n-return\r\n+  return\r\n" in acc_lsp("format", "--diff", cwd=tmp_path).stdout
    assert (tmp_path / "a.mlir").read_bytes() == saved.encode()
    done = acc_lsp("format", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "2 files reformatted, 1 file left as before.\n")
    assert (tmp_path / "a.mlir").read_bytes() == saved.replace("return", "  return").encode()
    assert acc_lsp("format", "--check", cwd=tmp_path).returncode == 0
    assert acc_lsp("format", "-", cwd=tmp_path, stdin=FLAT).stdout == FUNCTION
    assert acc_lsp("format", "missing.mlir", cwd=tmp_path).returncode == 2


def test_the_pre_commit_hook(tmp_path):
    hooks = {
        one["id"]: one for one in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    }
    write(tmp_path, {"a.mlir": FLAT, "b.mlir": FLAT, "acc-lsp.toml": 'exclude = ["b.mlir"]'})
    acc_lsp(*hooks["acc-lsp-format"]["entry"].split()[1:], "a.mlir", "b.mlir", cwd=tmp_path)
    assert [(tmp_path / name).read_text() for name in ("a.mlir", "b.mlir")] == [FUNCTION, FLAT]


async def test_the_server_formats_a_document_a_range_and_a_closed_op():
    options = types.FormattingOptions(8, insert_spaces=False)
    async with running_server() as editor:
        client = editor.client
        await editor.open("\ufeff  // é😀\n" + reindented(TIDY))
        whole = types.DocumentFormattingParams(editor.document, options)
        await editor.apply(await client.text_document_formatting_async(whole))
        assert editor.text == "\ufeff// é😀\n" + TIDY

        await editor.open(FLAT * 2)
        second = types.Range(types.Position(3, 0), types.Position(6, 0))
        selected = types.DocumentRangeFormattingParams(editor.document, second, options)
        await editor.apply(await client.text_document_range_formatting_async(selected))
        assert editor.text == FLAT + FUNCTION

        await editor.open("func.func @f() {\n  acc.serial {\nacc.yield\n      }\nx.y")
        at = types.Position(3, 7)
        typed = types.DocumentOnTypeFormattingParams(editor.document, at, "}", options)
        await editor.apply(await client.text_document_on_type_formatting_async(typed))
        assert editor.text == "func.func @f() {\n  acc.serial {\n    acc.yield\n  }\nx.y"
