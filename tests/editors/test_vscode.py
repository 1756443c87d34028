"""The packaged extension, in code-server under Chromium. Most tests share one window."""

import json
import os
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.editors.support import (
    AFTER_CSE,
    FAILING_TEST,
    HERE,
    KERNEL,
    NO_TEST,
    REJECTED_BY_THE_BUILD,
    WITHOUT_ERROR,
    install_server,
    process_ids,
    wait_until,
    write_script,
)
from tests.editors.vscode import CodeServer, Window, chromium
from tests.passes.respell.support import respelled
from tests.toolchain.stand_ins import calls, debian_tools, is_gone, stand_in

pytestmark = pytest.mark.needs("code-server", "chromium", "npm")

CALLS_G = "func.func private @g()\nfunc.func @f() {\n  call @g() : () -> ()\n  return\n}\n"


@pytest.fixture(scope="module")
def code_server(tmp_path_factory):
    server = CodeServer(tmp_path_factory.mktemp("home"))
    server.install_extension()
    with server.running():
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def new_window(code_server, browser, tmp_path_factory):
    """Gives a window on a new folder, which `prepare` fills first."""

    @contextmanager
    def opened(prepare=lambda _: None, user=None):
        folder = tmp_path_factory.mktemp("folder")
        prepare(folder)
        code_server.set_user_settings(user or {})
        shutil.rmtree(code_server.on_path, ignore_errors=True)
        runs = install_server(code_server.on_path)
        page = browser.new_page(viewport={"width": 1200, "height": 800})
        try:
            window = Window(page, code_server.address, folder)
            window.runs = runs
            yield window
        finally:
            page.screenshot(path=folder / "last.png")
            page.close(run_before_unload=True)
            page.context.close()

    return opened


@pytest.fixture(scope="class")
def shared_window(new_window):
    with new_window() as window:
        yield window


@pytest.fixture
def window(shared_window, tmp_path):
    yield shared_window
    shared_window.page.screenshot(path=tmp_path / "last.png")
    shared_window.tidy()


def preview(window, *picks):
    window.run("OpenACC: Run a Pass")
    for text in picks:
        window.pick(text)
    expect(window.editor_button("Apply")).to_be_visible()


class TestEditing:
    def test_from_an_error_to_its_fix(self, window):
        window.open("error.mlir", KERNEL)
        page, keyboard = window.page, window.page.keyboard
        expect(window.errors).to_have_count(1)
        window.go_to("gang control")
        window.run("Show or Focus Hover")
        expect(page.locator(".monaco-hover:visible")).to_contain_text("seq-with-parallelism")
        keyboard.press("Escape")
        window.go_to("%a : memref<64xf32>) ->")
        keyboard.press("Control+Shift+Space")
        expect(page.locator(".parameter-hints-widget .parameter.active")).to_contain_text("varPtr")
        keyboard.press("Escape")
        expect(window.line_with("acc.loop")).to_contain_text("seq")  # An inlay hint.
        expect(page.locator(".colorpicker-color-decoration")).to_have_count(0)  # At `#acc`.

        window.go_to("@scale_routine, <vector>")
        keyboard.press("F12")
        window.expect_cursor("Ln 1,")

        window.go_to("seq =")
        keyboard.press("Control+d")
        keyboard.type("independent")
        expect(window.errors).to_have_count(0)
        assert window.saved() == WITHOUT_ERROR

    def test_the_menu_of_actions_waits_for_a_slow_server(self, window):
        window.open("slow.mlir", WITHOUT_ERROR)
        page, keyboard = window.page, window.page.keyboard
        window.wait_for_server()
        window.go_to(" @clamp(%old)")
        keyboard.type(" ")
        server = process_ids(window.runs)[-1]
        os.kill(server, signal.SIGSTOP)
        try:
            keyboard.press("Control+.")
            page.wait_for_timeout(1500)  # Twice as long as VS Code would wait.
        finally:
            os.kill(server, signal.SIGCONT)
        expect(page.locator(".action-widget .focused")).to_contain_text("@clamp")
        keyboard.press("Enter")
        expect(window.line_with("func(@clamp) implicit")).to_be_visible()

    def test_completion_replaces_what_was_typed(self, window):
        window.open("completion.mlir", WITHOUT_ERROR)
        keyboard = window.page.keyboard
        window.wait_for_server()
        window.go_to("%da = ")
        keyboard.press("Control+Enter")
        keyboard.insert_text("acc.kernels")
        keyboard.press("Escape")
        keyboard.press("Control+Space")
        expect(window.suggestions.locator(".focused")).to_contain_text("acc.kernels")
        keyboard.press("Enter")
        expect(window.suggestions).to_have_count(0)
        keyboard.insert_text("acc.init device_num(")
        keyboard.type("%cou")
        expect(window.suggestions.locator(".monaco-list-row").first).to_contain_text("%count")
        keyboard.press("Tab")
        assert "  acc.kernels {\n    acc.init device_num(%count" in window.saved()

    def test_enter_after_a_whole_word_breaks_the_line(self, window):
        window.open("enter.mlir", "func.func @f() {\n  acc.serial {\n  }\n}\n")
        keyboard = window.page.keyboard
        window.wait_for_server()
        window.go_to("acc.serial")
        keyboard.press("Control+Enter")
        for before, word in [("%0 = arith.constant 0 : ", "index"), ("", "acc.yield")]:
            keyboard.insert_text(before)
            keyboard.type(word)
            expect(window.suggestions).to_contain_text(word)
            keyboard.press("Enter")
        assert " : index\n    acc.yield\n" in window.saved()

    def test_formatting_restores_the_indentation(self, window):
        window.open("format.mlir", NO_TEST.replace("\n  ", "\n"))
        window.wait_for_server()
        window.run("Format Document")
        assert window.saved() == NO_TEST

    def test_lenses_are_clickable(self, window):
        window.open("lenses.mlir", KERNEL)
        window.lenses.filter(has_text="1 specialization").first.click()
        window.expect_cursor("Ln 5,")
        window.lenses.filter(has_text="vector version of @scale").click()
        expect(window.page.locator(".peekview-widget .ref-tree")).to_contain_text("@scale_routine")

    def test_a_pass_is_previewed_before_it_is_applied(self, window):
        window.open("passes.mlir", WITHOUT_ERROR)
        result = window.diff.locator(".editor.modified")
        preview(window, "acc-implicit-routine")
        expect(result).to_contain_text("func(@clamp) implicit")
        window.editor_button("Discard").click()
        expect(window.diff).to_have_count(0)
        expect(window.line_with("@clamp(%old)")).to_be_visible()
        expect(window.line_with("implicit")).to_have_count(0)

        preview(window, "acc-implicit-routine")
        preview(window, "acc-respell", "Preview")  # From inside the other preview.
        expect(result).to_contain_text('name("a")')
        window.editor_button("Apply").click()
        expect(window.diff).to_have_count(0)
        assert "} independent\n" in window.saved()
        expect(window.status_bar).to_contain_text("LLVM main (auto)")

        preview(window, "acc-respell", "llvm=main", "22", "Preview")
        expect(result).to_contain_text('{name = "a"}')
        window.run("OpenACC: Apply the Previewed Pass")
        expect(window.diff).to_have_count(0)
        assert window.saved() == WITHOUT_ERROR

    def test_a_pass_keeps_the_encoding_and_line_ends(self, window):
        text = "\ufeff" + WITHOUT_ERROR.replace('"a"', '"é😀"').rstrip().replace("\n", "\r\n")
        window.open("odd name%1.mlir", text)
        preview(window, "acc-respell", "Preview")
        window.editor_button("Apply").click()
        expect(window.editor_button("Apply")).to_have_count(0)
        assert window.saved() == respelled(text, "main")

    def test_an_outdated_preview_is_marked_and_not_applied(self, window):
        window.open("outdated.mlir", WITHOUT_ERROR)
        preview(window, "acc-implicit-routine")
        tabs = window.page.locator(".tab")
        tabs.first.click()
        window.go_to("acc.routine")
        window.page.keyboard.press("Home")
        window.page.keyboard.press("Enter")
        tabs.last.click()
        expect(window.editor_button("Out of Date")).to_be_visible()
        window.run("OpenACC: Apply the Previewed Pass")
        expect(window.notifications).to_contain_text("The file has changed")
        window.editor_button("Out of Date").click()
        window.editor_button("Apply").click()
        expect(window.diff).to_have_count(0)
        saved = window.saved()
        assert saved.startswith("\nacc.routine @scale_routine")
        assert saved.count("func(@clamp) implicit") == 1

    def test_a_read_only_file_says_so(self, window):
        window.open("read-only.mlir", WITHOUT_ERROR)
        preview(window, "acc-implicit-routine")
        window.editor_button("Apply").click()
        expect(window.notifications).to_contain_text("read-only.mlir is read-only")
        window.editor_button("Discard").click()
        expect(window.diff).to_have_count(0)
        expect(window.line_with("@clamp(%old)")).to_be_visible()
        expect(window.line_with("implicit")).to_have_count(0)

    def test_the_data_flow_is_drawn_and_leads_to_its_ops(self, window):
        window.open("stale.mlir", (HERE / "stale.mlir").read_text())
        window.run("OpenACC: Show the Data Flow")
        panel = window.page.frame_locator("iframe.webview").frame_locator("#active-frame")
        expect(panel.locator("tbody .name")).to_have_text('<b>"a"</b>')
        panel.locator("td.stale .mark.fault").click()
        window.expect_cursor("Ln 13,")
        expect(panel.locator("footer")).to_contain_text('<b>"a"</b>, line 13: read on the host')
        panel.locator(".node.fault", has_text="<i>clamp</i>").click()
        window.expect_cursor("Ln 1,")
        expect(panel.locator("b, i")).to_have_count(0)

        window.page.keyboard.press("Control+Home")
        window.page.keyboard.press("Enter")
        expect(panel.locator(".node.construct")).to_contain_text("line 8")

    def test_a_definition_is_found_in_another_file_of_the_program(self, window):
        (window.folder / "part-2.mlir").write_text("\n\nfunc.func @g() {\n  return\n}\n")
        window.configure({"programs": [["part-*.mlir"]], "deviceType": "host"})
        window.open("part-1.mlir", CALLS_G)
        expect(window.status_bar).to_contain_text("Device: host")
        window.go_to("@g() : ")
        window.page.keyboard.press("F12")
        expect(window.page.locator(".tab.active")).to_contain_text("part-2.mlir")
        window.expect_cursor("Ln 3,")
        window.configure({})
        expect(window.status_bar).to_contain_text("Device: none")

    def test_the_status_bar_shows_and_changes_the_settings(self, window):
        (window.folder / "acc-lsp.toml").write_text('device-type = "radeon"\n')
        window.open("status.mlir", WITHOUT_ERROR)
        window.status_bar.get_by_text("Device: radeon").click()
        window.pick("nvidia")
        expect(window.status_bar).to_contain_text("Device: nvidia")
        window.status_bar.get_by_text("LLVM 22 (auto)").click()
        window.pick("main")
        expect(window.status_bar).to_contain_text("LLVM main")
        expect(window.errors.first).to_be_attached()
        written = json.loads((window.folder / ".vscode" / "settings.json").read_text())
        assert written == {"acc-lsp.deviceType": "nvidia", "acc-lsp.llvm": "main"}
        window.configure({})
        expect(window.errors).to_have_count(0)


@pytest.mark.needs("mlir-opt-22", "FileCheck-22")
class TestWithABuild:
    @pytest.fixture(scope="class")
    @staticmethod
    def shared_window(new_window):
        def prepare(folder):
            (folder / "build").mkdir()
            (folder / "build" / "bin").symlink_to(debian_tools())
            (folder / "unopened.mlir").write_text(FAILING_TEST)

        with new_window(prepare) as window:
            window.open("first.mlir", NO_TEST)
            expect(window.toasts).to_contain_text("Use the LLVM build in build/bin?")
            expect(window.status_bar).to_contain_text("No build")
            window.answer("Use It")
            expect(window.status_bar).to_contain_text("mlir-opt")
            yield window

    def test_its_verdict_shows(self, window):
        window.open("rejected.mlir", REJECTED_BY_THE_BUILD)
        expect(window.errors).to_have_count(1)
        window.page.keyboard.press("F8")
        expect(window.page.locator(".marker-widget")).to_contain_text("mlir-opt")

    def test_its_pass_keeps_names_and_comments(self, window):
        window.open("cse.mlir", FAILING_TEST)
        window.run("OpenACC: Run a Pass")
        window.pick("mlir-opt: Eliminate common sub", typed="cse")
        window.editor_button("Apply").click()
        expect(window.diff).to_have_count(0)
        assert window.saved() == AFTER_CSE

    def test_a_dump_shows_what_a_pass_changed(self, window):
        window.open("dumped.mlir", NO_TEST)
        window.run("OpenACC: Dump the IR After Each Pass")
        expect(window.page.locator(".quick-input-title")).to_contain_text("Dump the IR")
        window.page.keyboard.type("cse,canonicalize\n")
        expect(window.line_with("IR Dump After CSE")).to_be_visible()
        window.lenses.last.click()
        expect(window.diff.locator(".editor.modified")).to_contain_text("arith.constant 2")
        expect(window.diff).to_contain_text("arith.addi")

    def test_bytecode_opens_as_text(self, window):
        command = ["mlir-opt-22", "--emit-bytecode", "-o", window.folder / "code.mlirbc"]
        subprocess.run(command, input=NO_TEST.encode(), check=True)
        window.open("code.mlirbc")
        expect(window.line_with("func.func @passes")).to_be_visible()
        expect(window.page.locator(".tab", has_text="code.mlirbc")).to_have_count(1)
        window.wait_for_server()

    def test_a_lens_runs_a_test_and_shows_the_failure_on_its_line(self, window):
        window.open("lens.mlir", FAILING_TEST)
        window.lenses.filter(has_text="Run test").click()
        expect(window.errors).to_have_count(1)
        window.go_to("// RUN")
        window.page.keyboard.press("F8")
        window.expect_cursor("Ln 16,")
        window.page.keyboard.press("Escape")
        window.lenses.filter(has_text="Show output").click()
        beside = window.page.locator(".editor-group-container").nth(1)
        expect(beside).to_contain_text("%c2_i32")

    def test_the_testing_view_lists_and_runs_tests(self, window):
        rows = window.page.locator(".test-explorer .monaco-list-row")
        window.run("Testing: Focus on Test Explorer View")
        window.page.locator(".test-explorer .monaco-list-row[aria-expanded=false]").first.click()
        rows.filter(has_text="unopened.mlir").locator(".monaco-tl-twistie").click()
        for name, outcome in [("passes", "passed"), ("fails", "failed")]:
            row = rows.filter(has_text=name)
            row.hover()
            row.get_by_label("Run Test").click()
            expect(row.locator(f".codicon-testing-{outcome}-icon")).to_be_visible()
        window.open("unopened.mlir")
        expect(window.page.locator(".test-error-content-widget")).to_contain_text("%c2_i32")
        window.page.keyboard.press("Control+j")
        window.run("View: Show Explorer")

    def test_completion_works_in_a_directive(self, window):
        window.open("directive.mlir", FAILING_TEST)
        window.go_to("arith.addi %[[ONE]]")
        window.page.keyboard.press("Control+Enter")
        window.page.keyboard.type("// CHECK-NE")
        expect(window.suggestions).to_contain_text("CHECK-NEXT")


class TestTheServer:
    def test_it_is_found_by_setting_then_environment_then_path(self, window):
        by_setting = install_server(window.folder / "my tools")
        in_environment = install_server(window.folder / ".venv" / "bin")
        window.open("found.mlir", KERNEL)
        wait_until(in_environment.exists)
        window.wait_for_server()
        window.configure({"path": "${workspaceFolder}/my tools/acc-lsp"})
        wait_until(by_setting.exists)
        wait_until(lambda: all(map(is_gone, process_ids(in_environment))))
        expect(window.errors).to_have_count(1)
        expect(window.toasts).to_have_count(0)

        assert not window.runs.exists()
        for runs in (by_setting, in_environment):
            (runs.parent / "acc-lsp").unlink()
        window.run("OpenACC: Restart the Server")
        wait_until(window.runs.exists)
        expect(window.notifications).to_contain_text("acc-lsp.path names no executable")

        (window.runs.parent / "acc-lsp").unlink()
        window.configure({})
        expect(window.status_bar).to_contain_text("acc-lsp is not running")
        expect(window.notifications).to_contain_text(".venv/bin/acc-lsp")
        expect(window.notifications).to_contain_text("pipx install")

        install_server(window.runs.parent)
        window.run("OpenACC: Run a Pass")
        expect(window.notifications).to_contain_text("acc-lsp is not running")
        window.answer("Restart")
        expect(window.errors).to_have_count(1)

    def test_a_wrong_program_costs_one_message(self, window):
        window.open("wrong.mlir", KERNEL)
        window.wait_for_server()
        program = write_script(window.folder / "python", "echo cannot open serve >&2; exit 2")
        window.configure({"path": str(program)})
        expect(window.status_bar).to_contain_text("acc-lsp is not running")
        expect(window.toasts).to_have_count(1)
        expect(window.toasts).to_contain_text(f"{program} did not start")
        expect(window.toasts).to_contain_text("status 2 (cannot open serve)")
        expect(window.toasts).to_contain_text("Set the Path")

        silent = window.folder / "silent"
        write_script(program, f"echo $$ >> {silent}; exec sleep 600")
        window.answer("Retry")
        (first,) = wait_until(lambda: process_ids(silent))
        window.run("OpenACC: Restart the Server")
        wait_until(lambda: is_gone(first))
        expect(window.toasts).to_contain_text("did not answer")
        expect(window.toasts).to_have_count(1)
        wait_until(lambda: all(map(is_gone, process_ids(silent))))
        window.configure({})
        expect(window.errors).to_have_count(1)

    def test_after_five_crashes_it_offers_to_restart(self, window):
        window.open("crashes.mlir", KERNEL)
        window.wait_for_server()
        for _ in range(5):
            expect(window.errors).to_have_count(1)
            earlier = process_ids(window.runs)
            os.kill(earlier[-1], signal.SIGKILL)
            expect(window.errors).to_have_count(0)
        expect(window.toasts).to_contain_text("crashed 5 times")
        window.answer("Restart")
        expect(window.errors).to_have_count(1)


def test_an_untrusted_workspace_chooses_no_program(new_window, tmp_path):
    theirs, users_build = [], stand_in(tmp_path / "bin")

    def prepare(folder):
        theirs.extend(install_server(folder / name) for name in ("tools", ".venv/bin"))
        theirs.append(stand_in(folder / "build" / "bin").with_suffix(".log"))
        settings = {"acc-lsp.path": str(folder / "tools/acc-lsp"), "acc-lsp.tools": "build/bin"}
        (folder / ".vscode").mkdir()
        (folder / ".vscode" / "settings.json").write_text(json.dumps(settings))

    user = {"security.workspace.trust.enabled": True, "acc-lsp.tools": str(users_build.parent)}
    with new_window(prepare, user) as window:
        window.open("kernel.mlir", KERNEL)
        expect(window.status_bar).to_contain_text("Restricted Mode")
        expect(window.errors).to_have_count(1)
        window.status_bar.get_by_text("No build").click()
        expect(window.toasts).to_contain_text("only in a workspace that you trust")
        assert window.runs.exists()
    assert not any(runs.exists() for runs in theirs)
    assert not calls(users_build)
