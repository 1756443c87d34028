# mypy: ignore-errors
"""A program that runs one test in lit's own shell. It reads a request and answers in JSON.

Unlike `lit`, it tells what each command printed, and keeps the input of each FileCheck.
"""

import json
import os
import re
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

from lit import ShUtil, Test, TestRunner
from lit.ShCommands import Command, Seq
from lit.ShellEnvironment import ShellEnvironment

_FILECHECK = re.compile(r"(?:.*[/\\])?FileCheck(?:-[0-9]+)?(?:\.exe)?", re.IGNORECASE)
_INPUT_FILE = re.compile(r"--?input-file(?:=(.*))?")
_MAX_BYTES = 256 << 20
_MAX_KEPT = 1 << 20
_TEE = f"""
import os, sys
data = sys.stdin.buffer.read({_MAX_BYTES})
if len(data) == {_MAX_BYTES}:
    sys.exit("the output is over {_MAX_BYTES >> 20} MB")
with open(sys.argv[1], "wb") as file:
    file.write(data)
try:
    sys.stdout.buffer.write(data if sys.argv[2:] else b"")
    sys.stdout.flush()
except OSError:
    os._exit(0)
"""


class _Shell:
    def __init__(self, request: dict) -> None:
        self._request = request
        self._folder = Path(request["test"]).parent
        self._environment = ShellEnvironment(str(self._folder), request["environment"])
        self._count = 0

    def run(self, line: str) -> tuple[int, list[dict]]:
        tree = ShUtil.ShParser(line, os.name == "nt", self._request["pipefail"]).parse()
        kept: dict[int, dict] = {}
        self._tap(tree, kept)
        results = []
        status, _ = TestRunner.executeShCmd(tree, self._environment, results)
        commands = [self._described(one, kept.get(id(one.command), {})) for one in results]
        return status, [one for one in commands if not one.pop("is_ours", False) or one["status"]]

    def _described(self, result, known: dict) -> dict:
        return {
            "words": [str(getattr(word, "pattern", word)) for word in result.command.args],
            "status": result.exitCode,
            "stdout": result.stdout[:_MAX_KEPT],
            "stderr": result.stderr[:_MAX_KEPT],
            **known,
        }

    def _tap(self, tree, kept: dict[int, dict]) -> None:
        """Puts a command that keeps its input before each FileCheck, or in its place."""
        if isinstance(tree, Seq):
            self._tap(tree.lhs, kept)
            self._tap(tree.rhs, kept)
            return
        commands = []
        for command in tree.commands:
            if not (isinstance(command.args[0], str) and _FILECHECK.fullmatch(command.args[0])):
                commands.append(command)
                continue
            self._count += 1
            path = str(self._folder / f"output-{self._count}")
            tee = Command([sys.executable, "-I", "-S", "-c", _TEE, path], _take_input(command))
            commands.append(tee)
            if self._request["skips_filecheck"]:
                kept[id(tee)] = {"words": [*map(str, command.args)], "input": path}
                continue
            tee.args.append("and print it")
            command.args += self._request["filecheck_flags"]
            commands.append(command)
            kept[id(tee)] = {"words": ["FileCheck"], "is_ours": True}
            kept[id(command)] = {"input": path}
        tree.commands = commands


def _take_input(command: Command) -> list:
    """Takes away a FileCheck's `< file` or `--input-file`, and gives it as a redirection."""
    taken = [one for one in command.redirects if one[0] == ("<",)]
    command.redirects = [one for one in command.redirects if one not in taken]
    for number, word in enumerate(command.args):
        if isinstance(word, str) and (found := _INPUT_FILE.fullmatch(word)):
            del command.args[number]
            return [(("<",), found[1] or command.args.pop(number))]
    return taken


def _answer(request: dict) -> dict:
    path = Path(request["test"])
    config = SimpleNamespace(
        substitutions=[tuple(pair) for pair in request["substitutions"]],
        available_features=set(request["features"]),
        limit_to_features=[],
    )
    test = Test.Test(
        Test.TestSuite("", str(path.parent), str(path.parent), config), [path.name], config
    )
    script = TestRunner.parseIntegratedTestScript(test)
    if isinstance(script, Test.Result):
        return {"skipped" if script.code is Test.UNSUPPORTED else "problem": script.output}
    temporary_folder, temporary_base = TestRunner.getTempPaths(test)
    Path(temporary_folder).mkdir(exist_ok=True)
    substitutions = TestRunner.getDefaultSubstitutions(test, temporary_folder, temporary_base)
    features = dict.fromkeys(config.available_features, True)
    shell, steps = _Shell(request), []
    for line in TestRunner.applySubstitutions(
        script, substitutions, features, request["recursion_limit"]
    ):
        place, text = re.fullmatch(TestRunner.kPdbgRegex, line).groups()
        if text.strip():
            status, commands = shell.run(text)
            number = int(re.search("[0-9]+", place)[0]) - 1
            steps.append({"line": number, "text": text, "status": status, "commands": commands})
            # lit stops here too. But no later line can depend on FileCheck's success.
            if status and any(one["status"] and "input" not in one for one in commands):
                break
    return {"steps": steps, "is_expected_to_fail": test.isExpectedToFail()}


def _end_at_a_flood() -> None:
    """lit's shell keeps all that a command prints in memory."""
    import resource

    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    at_start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    while (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - at_start
    ) * bytes_per_unit < _MAX_BYTES:
        time.sleep(0.05)
    print(json.dumps({"problem": f"a command printed over {_MAX_BYTES >> 20} MB"}), flush=True)
    os._exit(0)


def main() -> None:
    if os.name == "posix":
        threading.Thread(target=_end_at_a_flood, daemon=True).start()
    request = json.load(sys.stdin)
    try:
        answer = _answer(request)
    except (AssertionError, AttributeError, ValueError) as error:
        reason = (
            error
            if isinstance(error, ValueError)
            else "a quote is not closed, or hides half a glob"
        )
        answer = {"problem": f"lit cannot read a RUN line: {reason}"}
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
