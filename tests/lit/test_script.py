import subprocess
import sys

import pytest

from acc_lsp.lit.script import ScriptReader, script_of
from acc_lsp.text.buffer import Buffer
from acc_lsp.text.positions import Position, Range


def script(text):
    return script_of(Buffer(text).lines)


def words(text):
    return [[word.text for word in command.words] for command in script(text).commands]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("// RUN: a %s | b 2>&1 > %t && c < %t", [["a", "%s"], ["b"], ["c"]]),
        ("// RUN: a \\\r\n// RUN:   -b='c d' \"e|f\"\r\n", [["a", "-b=c d", "e|f"]]),
        ("// RUN: not --crash env X=1 a -b", [["a", "-b"]]),
        ("// RUN: a 'open", [["a"]]),
        ("// RUN: a | \\", [["a"]]),
        ("// RUN: a\n// END.\n// RUN: b", [["a"]]),
        ("// RUN: %if x %{ a %} %else %{ b %}", [["a"], ["b"]]),
        ("// RUN: a %if x %{ -b %}", [["a", "-b"]]),
        (
            "// DEFINE: %{x} = 1\n// DEFINE: %{run} = a \\\n// DEFINE: -b=%{x}\n// RUN: %{run}\n"
            "// REDEFINE: %{x} = 2\n// RUN: %{run} c",
            [["a", "-b=1"], ["a", "-b=2", "c"]],
        ),
        ('%0 = fir.string_lit "DRY RUN: a"', []),
    ],
)
def test_commands(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("line", "marker"),
    [
        ("mlir-opt %s", None),
        ("mlir-opt -split-input-file %s", "// -----"),
        ("mlir-opt %s --split-input-file='// ==='", "// ==="),
    ],
)
def test_split_marker(line, marker):
    assert script(f"// RUN: {line}").split_marker == marker


def test_the_opt_command_is_the_one_that_reads_the_test():
    found = script("// RUN: /b/fir-opt-22 -cse %s -o - --p 'a(b)' | mlir-opt -x | FileCheck %s")
    (command,) = found.opt_commands
    assert (command.program, command.flags) == ("fir-opt", ["--cse", "--o=-", "--p=a(b)"])
    assert not found.pipes_our_opt_into_filecheck
    assert script("// RUN: acc-lsp opt %s | FileCheck %s").pipes_our_opt_into_filecheck


def test_an_option_knows_its_place():
    (command,) = script('// RUN: a \\\n// RUN: --b="c d"').commands
    assert command.option("b").value.range == Range(Position(1, 13), Position(1, 16))


def test_substitutions_that_double_are_bounded():
    text = "// DEFINE: %{a0} = x\n"
    text += "".join(f"// DEFINE: %{{a{n + 1}}} = %{{a{n}}} %{{a{n}}}\n" for n in range(60))
    assert len(script(text + "// RUN: %{a60}").run_lines[0].text) <= 100_000


def test_an_edit_elsewhere_keeps_the_script():
    buffer = Buffer("// RUN: a\nb\n")
    reader = ScriptReader(buffer.lines)
    before = reader.script
    reader.update(buffer.replace(Range(Position(1, 0), Position(1, 0)), "N\n"))
    assert reader.script is before
    reader.update(buffer.replace(Range(Position(0, 3), Position(0, 4)), ""))
    assert not reader.script


def test_a_file_without_run_lines_does_not_import_lit():
    code = (
        "import sys; from acc_lsp.lit.script import script_of;"
        "assert script_of(['acc.init']).split_marker is None and 'lit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
