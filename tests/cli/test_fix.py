"""`check --fix`, and the loop behind it."""

import os
from collections import Counter

import pytest

from acc_lsp.checks import fixing
from acc_lsp.checks.fixing import fix_all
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
    assert fix_all(TYPO, "auto", Selection(ignore=frozenset({"unknown-name"}))) == (TYPO, 0)


def test_a_fix_that_would_uncover_an_error_is_left_and_the_others_are_made():
    nested = "acc.serial {\n  acc.shutdwn\n  acc.yield\n}\n"
    assert all_fixed("acc.shutdwn\n") == "acc.shutdown\n"
    assert all_fixed(TYPO + nested + TYPO) == MENDED + nested + MENDED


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
    task = Task(tmp_path / "a.mlir", 0, Settings(), fix=True, verify=False)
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
