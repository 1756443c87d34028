"""The packaged extension, in code-server under Chromium."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.editors.support import KERNEL, WITHOUT_ERROR, install_server
from tests.editors.vscode import CodeServer, Window, chromium, wait_until
from tests.passes.respell.support import respelled

pytestmark = pytest.mark.needs("code-server", "chromium", "npm")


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


@pytest.fixture
def runs_from_path(code_server):
    shutil.rmtree(code_server.on_path, ignore_errors=True)
    return install_server(code_server.on_path)


@pytest.fixture
def open_window(code_server, browser, runs_from_path, tmp_path):  # noqa: ARG001
    page = browser.new_page(viewport={"width": 1200, "height": 800})

    def open_text(text, user=None, workspace=None, name="kernel.mlir"):
        code_server.set_user_settings(user or {})
        (tmp_path / ".vscode").mkdir()
        (tmp_path / ".vscode" / "settings.json").write_text(json.dumps(workspace or {}))
        (tmp_path / name).write_bytes(text.encode())
        return Window(page, code_server.address, tmp_path / name)

    yield open_text
    page.screenshot(path=tmp_path / "last.png")
    page.close(run_before_unload=True)
    page.context.close()


def test_from_an_error_to_a_routine(open_window):
    window = open_window(KERNEL)
    page, keyboard = window.page, window.page.keyboard
    expect(window.errors).to_have_count(1)
    window.go_to("gang control")
    window.run("Show or Focus Hover")
    expect(page.locator(".monaco-hover:visible")).to_contain_text("seq-with-parallelism")
    keyboard.press("Escape")
    expect(window.line_with("acc.loop")).to_contain_text("seq")  # An inlay hint.
    expect(page.locator(".colorpicker-color-decoration")).to_have_count(0)  # `#acc` is no colour.

    window.go_to("@scale_routine, <vector>")
    keyboard.press("F12")
    window.expect_cursor("Ln 1,")

    window.go_to("seq =")
    keyboard.press("Control+d")
    keyboard.type("independent")
    expect(window.errors).to_have_count(0)
    assert window.saved() == WITHOUT_ERROR

    window.go_to("@clamp(%old)")
    expect(window.first_action()).to_contain_text("@clamp")
    keyboard.press("Enter")
    assert "acc.routine @acc_routine_1 func(@clamp) implicit\n" in window.saved()


def test_completion_replaces_what_was_typed(open_window):
    window = open_window(WITHOUT_ERROR)
    keyboard = window.page.keyboard
    window.wait_for_server()
    window.go_to("%da = ")
    keyboard.press("Control+Enter")
    for typed, label in [("acc.kernels", "acc.kernels"), ("acc.init device_num(%cou", "%count")]:
        keyboard.insert_text(typed)
        keyboard.press("Control+Space")
        expect(window.page.locator(".suggest-widget.visible .focused")).to_contain_text(label)
        keyboard.press("Enter")
        expect(window.page.locator(".suggest-widget.visible")).to_have_count(0)
    assert "  acc.kernels {\n    acc.init device_num(%count" in window.saved()


def test_lenses_are_clickable(open_window):
    window = open_window(KERNEL)
    lenses = window.page.locator(".codelens-decoration a")
    lenses.filter(has_text="1 specialization").first.click()
    window.expect_cursor("Ln 5,")
    lenses.filter(has_text="vector version of @scale").click()
    expect(window.page.locator(".peekview-widget .ref-tree")).to_contain_text("@scale_routine")


def test_a_pass_is_previewed_before_it_is_applied(open_window):
    window = open_window(WITHOUT_ERROR)
    page = window.page
    diff = page.locator(".monaco-diff-editor")
    window.wait_for_server()

    window.run("OpenACC: Run a Pass")
    window.pick("acc-implicit-routine")
    expect(diff.locator(".editor.modified")).to_contain_text("func(@clamp) implicit")
    window.editor_button("Discard").click()
    expect(diff).to_have_count(0)
    expect(window.line_with("@clamp(%old)")).to_be_visible()
    expect(window.line_with("implicit")).to_have_count(0)

    window.run("OpenACC: Run a Pass")
    window.pick("acc-respell")
    window.pick("Preview")
    expect(diff.locator(".editor.modified")).to_contain_text('name("a")')
    window.editor_button("Apply").click()
    expect(diff).to_have_count(0)
    assert "} independent\n" in window.saved()
    expect(window.status_bar).to_contain_text("LLVM main (auto)")

    window.run("OpenACC: Run a Pass")
    window.pick("acc-respell")
    window.pick("llvm=main")
    window.pick("22")
    window.pick("Preview")
    expect(diff.locator(".editor.modified")).to_contain_text('{name = "a"}')
    window.run("OpenACC: Apply the Previewed Pass")
    expect(diff).to_have_count(0)
    assert window.saved() == WITHOUT_ERROR


def test_a_pass_keeps_the_encoding_and_line_ends(open_window):
    text = "\ufeff" + WITHOUT_ERROR.replace('"a"', '"é😀"').rstrip().replace("\n", "\r\n")
    window = open_window(text, name="odd name#1.mlir")
    window.wait_for_server()
    window.run("OpenACC: Run a Pass")
    window.pick("acc-respell")
    window.pick("Preview")
    window.editor_button("Apply").click()
    expect(window.editor_button("Apply")).to_have_count(0)
    assert window.saved() == respelled(text, "main")


def test_a_preview_is_not_applied_to_a_changed_file(open_window):
    window = open_window(WITHOUT_ERROR)
    window.wait_for_server()
    window.run("OpenACC: Run a Pass")
    window.pick("acc-implicit-routine")
    expect(window.editor_button("Apply")).to_be_visible()
    window.page.locator(".tab", has_text="kernel.mlir").first.click()
    window.go_to("acc.routine")
    window.page.keyboard.press("Home")
    window.page.keyboard.press("Enter")
    window.run("OpenACC: Apply the Previewed Pass")
    expect(window.notifications).to_contain_text("The file has changed")
    assert window.saved() == f"\n{WITHOUT_ERROR}"


def test_the_status_bar_shows_and_changes_the_settings(open_window, tmp_path):
    (tmp_path / "acc-lsp.toml").write_text('device-type = "radeon"\n')
    window = open_window(WITHOUT_ERROR)
    window.status_bar.get_by_text("Device: radeon").click()
    window.pick("nvidia")
    expect(window.status_bar).to_contain_text("Device: nvidia")
    window.status_bar.get_by_text("LLVM 22 (auto)").click()
    window.pick("main")
    expect(window.status_bar).to_contain_text("LLVM main")
    expect(window.errors.first).to_be_attached()
    written = json.loads((tmp_path / ".vscode" / "settings.json").read_text())
    assert written == {"acc-lsp.deviceType": "nvidia", "acc-lsp.llvm": "main"}


def test_the_server_is_found_by_setting_then_environment_then_path(
    open_window, runs_from_path, tmp_path
):
    by_setting = install_server(tmp_path / "my tools")
    in_environment = install_server(tmp_path / ".venv" / "bin")
    window = open_window(KERNEL, workspace={"acc-lsp.path": "${workspaceFolder}/my tools/acc-lsp"})
    window.wait_for_server()
    order = [by_setting, in_environment, runs_from_path]
    for number, runs in enumerate(order):
        wait_until(runs.exists)
        assert not any(later.exists() for later in order[number + 1 :])
        (runs.parent / "acc-lsp").unlink()
        window.run("OpenACC: Restart the Server")
    expect(window.status_bar).to_contain_text("acc-lsp is not running")
    expect(window.notifications).to_contain_text(".venv/bin/acc-lsp")
    expect(window.notifications).to_contain_text("pip install")

    install_server(runs_from_path.parent)
    window.status_bar.get_by_text("acc-lsp is not running").click()
    expect(window.page.locator(".output-view")).to_contain_text("Tried acc-lsp on PATH")
    window.run("OpenACC: Restart the Server")
    expect(window.errors).to_have_count(1)


def test_an_untrusted_workspace_cannot_choose_the_server(open_window, runs_from_path, tmp_path):
    theirs = [install_server(tmp_path / folder) for folder in ("tools", ".venv/bin")]
    window = open_window(
        KERNEL,
        user={"security.workspace.trust.enabled": True},
        workspace={"acc-lsp.path": str(tmp_path / "tools" / "acc-lsp")},
    )
    expect(window.status_bar).to_contain_text("Restricted Mode")
    expect(window.errors).to_have_count(1)
    assert runs_from_path.exists()
    assert not any(runs.exists() for runs in theirs)
