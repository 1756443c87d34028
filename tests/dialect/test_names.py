"""Our tables name the ops that LLVM has, and no others."""

import re
import shutil
from pathlib import Path

import pytest

from acc_lsp.dialect import registry
from tests.support.corpus import SEPARATOR
from tests.support.fixtures import all_fixed, errors
from tests.support.llvm import MLIR_OPT_23, library_23, opt

TABLES = {table.name: table for table in registry.all_dialects() if table.all_ops}
FLANGS = ("fir", "hlfir", "cuf")
_OP_NAME = re.compile(r'getOperationName\(\) \{\s*return ::llvm::StringLiteral\("([\w.]+)"\)')


def ours(name, release):
    return {op for op, releases in TABLES[name].op_names.items() if release in releases}


@pytest.fixture(scope="module")
def declared():
    """Every op in the headers that TableGen wrote for the installed LLVM."""
    include = Path(shutil.which("fir-opt-22")).resolve().parents[1] / "include"
    headers = [*include.glob("mlir/**/*.h.inc"), *include.glob("flang/**/*.h.inc")]
    return {name for path in headers for name in _OP_NAME.findall(path.read_text())}


@pytest.mark.needs("fir-opt-22")
@pytest.mark.parametrize("name", TABLES)
def test_the_ops_of_22(declared, name):
    assert ours(name, "22") == {op for op in declared if op.startswith(f"{name}.")}


@pytest.mark.needs("corpus", "node")
def test_the_ops_of_23():
    """It has no headers, so we try each name of ours, and each that its library mentions."""
    dialects = [name for name in TABLES if name not in FLANGS]
    mention = re.compile(rf"(?<![\w.])((?:{'|'.join(dialects)})\.[a-z0-9_.]+)['\0]".encode())
    mentioned = {found.decode() for found in mention.findall(library_23().read_bytes())}
    # All others that begin so are the intrinsics of LLVM IR's targets.
    likely = {name for name in mentioned if not re.match(r"llvm\.(?!intr\.|mlir\.)\w+\.", name)}
    tried = sorted(likely.union(*(TABLES[name].op_names for name in dialects)))
    verdict = opt(
        SEPARATOR.join(f"{name} ?\n" for name in tried), "--split-input-file", tool=MLIR_OPT_23
    )
    unknown = re.findall(r"custom op '([\w.]+)' is unknown", verdict.diagnostics)
    assert set().union(*(ours(name, "23") for name in dialects)) == set(tried) - set(unknown)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("%0 = fir.loa %a : !fir.ref<i32>", "%0 = fir.load %a : !fir.ref<i32>"),
        ("%0 = fir.undefined !fir.aray<4xi32>", "%0 = fir.undefined !fir.array<4xi32>"),
        ("gpu.barier", "gpu.barrier"),
        ("omp.taskwiat", "omp.taskwait"),
        ("%0 = llvm.intr.stacksav : !llvm.ptr", "%0 = llvm.intr.stacksave : !llvm.ptr"),
    ],
)
def test_a_typo_is_an_error_with_a_fix(wrong, right):
    text = "func.func @f(%a: !fir.ref<i32>) {{\n  {}\n  return\n}}\n"
    assert all_fixed(text.format(wrong)) == text.format(right)


def test_a_new_name_in_fir_is_an_error_only_where_we_know_all_names():
    text = "%0 = fir.something_new : i32\n"
    assert [bool(errors(text, release)) for release in ("22", "23", "main", "auto")] == [
        True,
        *[False] * 3,
    ]


def test_every_row_has_a_description():
    rows = (row for table in TABLES.values() for rows in table.ops.values() for row in rows)
    assert [row.name for row in rows if not row.about] == []
