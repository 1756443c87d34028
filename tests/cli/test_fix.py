"""`check --fix`, and the loop behind it."""

import json
import os
from collections import Counter

import pytest

from acc_lsp.checks import fixing
from acc_lsp.checks.fixing import Subject, fix_all
from acc_lsp.checks.review import Review
from acc_lsp.checks.rule import RULES, Fix
from acc_lsp.checks.selection import Selection
from acc_lsp.cli import check
from acc_lsp.cli.tasks import Task, perform
from acc_lsp.project.settings import Settings
from acc_lsp.text.positions import insertion
from tests.cli.support import ERROR, MENDED, TYPO, acc_lsp, write
from tests.support.corpus import CASES, SEQ_GANG
from tests.support.fixtures import all_fixed, errors


def test_files_keep_their_bom_line_ends_mode_and_links(tmp_path):
    def saved(text):
        return ("\ufeff// é\n" + text).replace("\n", "\r\n").rstrip().encode()

    write(tmp_path, {"real.txt": saved(TYPO * 2), "ambiguous.mlir": SEQ_GANG})
    real, link = tmp_path / "real.txt", tmp_path / "link.mlir"
    real.chmod(0o640)
    link.symlink_to(real)
    done = acc_lsp("check", "--fix", "--jobs=2", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (
        1,
        "Checked 2 files: 2 problems fixed, 1 error left.\n",
    )
    assert real.read_bytes() == saved(MENDED * 2)
    assert real.stat().st_mode & 0o777 == 0o640
    assert link.is_symlink()
    assert (tmp_path / "ambiguous.mlir").read_text() == SEQ_GANG
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(("text", "result"), [(TYPO + ERROR, MENDED + ERROR), (ERROR, ERROR)])
def test_standard_input_is_fixed_to_standard_output(tmp_path, text, result):
    done = acc_lsp("check", "--fix", "-", cwd=tmp_path, stdin=text)
    assert (done.returncode, done.stdout) == (1, result)
    assert "undefined-value" in done.stderr


@pytest.mark.parametrize(
    "comment", ["// expected-error@+1 {{is unknown}}\n", "// acc-lsp: ignore[unknown-name]\n"]
)
def test_what_a_comment_accepts_is_left(comment):
    assert all_fixed(f"{comment}{TYPO}// -----\n{TYPO}") == f"{comment}{TYPO}// -----\n{MENDED}"


def test_an_ignored_rule_is_not_fixed():
    subject = Subject(TYPO, "auto", Selection(ignore=frozenset({"unknown-name"})))
    assert fix_all(subject) == (TYPO, 0)


def test_a_fix_that_would_uncover_an_error_is_left_and_the_others_are_made():
    nested = "acc.serial {\n  acc.shutdwn\n  acc.yield\n}\n"
    assert all_fixed("acc.shutdwn\n") == "acc.shutdown\n"
    assert all_fixed(TYPO + nested + TYPO) == MENDED + nested + MENDED


@pytest.mark.parametrize("name", ["delete", "move", "finalize", "relink", "breaks-test"])
def test_what_llvm_accepts_keeps_its_meaning(name):
    text = (CASES / "faults" / f"fix-{name}.mlir").read_text()
    assert all_fixed(text, unsafe=False) == text


def test_an_unsafe_fix_is_marked_and_made_only_on_request(tmp_path):
    text = (CASES / "faults" / "fix-delete.mlir").read_text()
    write(tmp_path, {"a.mlir": text})
    assert "--fix:" not in acc_lsp("check", "--fix", cwd=tmp_path).stdout
    assert (
        "--fix: Change to `acc.copyout`" in acc_lsp("check", "--unsafe-fixes", cwd=tmp_path).stdout
    )
    preview = acc_lsp("check", "--fix", "--unsafe-fixes", "--diff", cwd=tmp_path)
    assert (preview.returncode, (tmp_path / "a.mlir").read_text()) == (1, text)
    assert "\n+  acc.copyout " in preview.stdout
    assert acc_lsp("check", "--fix", "--unsafe-fixes", cwd=tmp_path).returncode == 0
    assert "  acc.copyout " in (tmp_path / "a.mlir").read_text()


def test_a_test_that_wants_llvm_to_fail_is_left():
    text = f"// RUN: not mlir-opt %s 2>&1 | FileCheck %s\n// CHECK: is unknown\n{TYPO}"
    assert all_fixed(text, unsafe=False) == text


def test_any_number_of_fixes_on_one_line():
    text = "acc.paralel { acc.yield } " * 40
    assert all_fixed(text, unsafe=False) == text.replace("paralel", "parallel")


def test_exactly_what_is_marked_gets_fixed(tmp_path):
    declined = "acc.serial {\n  acc.shutdwn\n  acc.yield\n}\n"
    write(tmp_path, {"a.mlir": (TYPO + declined) * 3})
    report = json.loads(acc_lsp("check", "--format=json", cwd=tmp_path).stdout)
    assert [bool(one["fix"]) for one in report] == [True, False] * 3
    acc_lsp("check", "--fix", cwd=tmp_path)
    assert (tmp_path / "a.mlir").read_text() == (MENDED + declined) * 3


def test_declined_fixes_cost_a_few_readings_however_many_they_are(monkeypatch):
    edits = []
    monkeypatch.setattr(Review, "edit", lambda *given, edit=Review.edit: edits.append(edit(*given)))
    declined = "acc.serial {\n  acc.shutdwn\n  acc.yield\n}\n"
    assert all_fixed((TYPO + declined) * 200) == (MENDED + declined) * 200
    assert len(edits) <= 4


def test_fixes_that_never_end_change_nothing(monkeypatch):
    class Endless(Review):
        def diagnostics(self):
            return [one._replace(fixes=(self._fix(one),)) for one in super().diagnostics()]

        def _fix(self, found):
            return Fix("", lambda _: [insertion(found.range.start, " ")], is_only_answer=True)

    monkeypatch.setattr(fixing, "Review", Endless)
    assert all_fixed(ERROR) == ERROR


def test_fixing_converges_and_adds_no_error():
    inputs = [(path.read_text(), "auto") for path in sorted(CASES.rglob("*.mlir"))]
    inputs += [(rule.bad, rule.release) for rule in RULES.values()]
    changed = 0
    for text, release in inputs:
        result = all_fixed(text, release)
        assert all_fixed(result, release) == result
        before, after = (Counter(e.rule.code for e in errors(t, release)) for t in (text, result))
        assert after <= before
        changed += result != text
    assert changed > 5


@pytest.fixture
def checked(tmp_path):
    """A file that has been checked, and whose fixes are about to be written."""
    write(tmp_path, {"a.mlir": TYPO})
    task = Task(tmp_path / "a.mlir", 0, Settings(), fix=True, verify="")
    return task, perform(task)


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_an_interrupted_write_loses_nothing(tmp_path, monkeypatch, checked, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, step, interrupt)
    with pytest.raises(KeyboardInterrupt):
        check.save(*checked)
    assert [path.read_text() for path in tmp_path.iterdir()] == [TYPO]


def test_a_file_that_was_saved_meanwhile_is_not_overwritten(checked):
    task, outcome = checked
    task.path.write_text(ERROR)
    report, fixes = check.save(task, outcome)
    assert (fixes, task.path.read_text()) == (0, ERROR)
    assert "it changed after it was read" in report.failure
