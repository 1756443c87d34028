"""The rules' pages, the generated files, and the set-up that the docs give for CI."""

import re
import shlex

import jsonschema
import pytest
import yaml

from acc_lsp.checks.rule import RULES, Severity
from tests.cli.support import ERROR, acc_lsp, review, schema, write
from tests.support.corpus import ROOT
from tests.support.llvm import opt
from tools.generate import GENERATED

WITH_EXAMPLES = sorted(code for code, rule in RULES.items() if rule.bad)


def rules_broken(text, rule):
    return {found.rule for found in review(text, rule.release).diagnostics()}


@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_examples(code):
    rule = RULES[code]
    broken = rules_broken(rule.bad, rule)
    assert rule in broken
    assert all(other.severity >= rule.severity for other in broken)
    left = rules_broken(rule.good, rule)
    assert not [one.code for one in left if one is rule or one.severity < Severity.HINT]


@pytest.mark.needs("mlir-opt-22", "fir-opt-22")
@pytest.mark.parametrize("code", WITH_EXAMPLES)
def test_llvm_agrees_with_the_examples(code):
    rule = RULES[code]
    if any(
        found.rule.severity is Severity.ERROR for found in review(rule.good, "22").diagnostics()
    ):
        assert not opt(rule.good).accepted, "only a later release should have this"
        return
    if "expected-error" in rule.bad:
        assert opt(rule.good, "--verify-diagnostics").accepted
        assert opt(rule.bad, "--verify-diagnostics").accepted == (rule.severity is Severity.HINT)
        return
    tool = "fir-opt-22" if "fir." in rule.bad + rule.good else "mlir-opt-22"
    assert opt(rule.good, tool=tool).accepted, opt(rule.good, tool=tool).errors
    # LLVM prints a bare list of devices, so that is no error, but it cannot read one back.
    is_rejected = rule.severity is Severity.ERROR or code == "bare-device-list"
    assert opt(rule.bad, tool=tool).accepted != is_rejected


@pytest.mark.parametrize("name", GENERATED)
def test_no_drift(name):
    on_disk = (ROOT / name).read_text(encoding="utf-8")
    assert on_disk == GENERATED[name](), "run `python -m tools.generate`"


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "schemas").iterdir()))
def test_schemas_are_schemas(name):
    assert f"schemas/{name}" in GENERATED
    jsonschema.Draft202012Validator.check_schema(schema(name))


def test_explain(tmp_path):
    listing = acc_lsp("explain", cwd=tmp_path).stdout
    assert sorted(line.split()[0] for line in listing.splitlines()) == sorted(RULES)
    rule = RULES["seq-with-parallelism"]
    page = acc_lsp("explain", rule.code, cwd=tmp_path).stdout
    assert all(part in page for part in (rule.summary, rule.bad, rule.good, "error"))
    wrong = acc_lsp("explain", "seq-with-paralelism", cwd=tmp_path)
    assert wrong.returncode == 2
    assert f"did you mean `{rule.code}`?" in wrong.stderr


def test_the_hook_and_the_workflow_fail_on_an_error(tmp_path):
    write(tmp_path, {"test/a.mlir": ERROR})
    hook, *_ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert re.search(hook["files"], "test/a.mlir")
    blocks = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    workflow, *_ = map(yaml.safe_load, blocks)
    for command in (f"{hook['entry']} test/a.mlir", workflow["jobs"]["check"]["steps"][-2]["run"]):
        program, *arguments = shlex.split(command)
        assert program == "acc-lsp"
        assert acc_lsp(*arguments, cwd=tmp_path).returncode == 1
