"""Runs the packaged extension in code-server, and works its window as a user would."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

from tests.editors.support import PATIENCE_SECONDS, wait_until
from tests.support.corpus import ROOT

CLIENT = ROOT / "client-vscode"
USER_SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "files.autoSave": "off",
    "files.hotExit": "off",
    "files.readonlyInclude": {"**/read-only.mlir": True},
    "security.workspace.trust.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    # A tooltip under the resting pointer would cover what is clicked next.
    "workbench.hover.delay": 3_600_000,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
_SERVER_FLAGS = (
    "--bind-addr=127.0.0.1:0",
    "--auth=none",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
)
_CHROMIUM_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)


class CodeServer:
    def __init__(self, home):
        self.home = home
        self.on_path = home / "bin"
        program = Path(shutil.which("code-server"))
        self._command = [
            program,
            *("--user-data-dir", home / "data", "--extensions-dir", home / "extensions"),
        ]
        self._environment = {
            "HOME": str(home),
            "TMPDIR": str(home),
            # Its own node comes before the system's.
            "PATH": f"{self.on_path}:{program.parent}:{os.defpath}",
            "EXTENSIONS_GALLERY": "{}",
            # Or else a login shell would choose the PATH of extensions.
            "VSCODE_CLI": "1",
        }
        self.address = ""

    def install_extension(self):
        package = self.home / "acc-lsp.vsix"
        if not (CLIENT / "node_modules").is_dir():
            subprocess.run(["npm", "ci"], cwd=CLIENT, check=True)
        subprocess.run(["npm", "run", "package", "--", "--out", package], cwd=CLIENT, check=True)
        command = [*self._command, "--install-extension", package]
        subprocess.run(command, env=self._environment, check=True)

    def set_user_settings(self, settings):
        file = self.home / "data" / "User" / "settings.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(USER_SETTINGS | settings))

    @contextmanager
    def running(self):
        log = self.home / "log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self._command, *_SERVER_FLAGS],
                env=self._environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            pattern = re.compile(r"listening on http://(127\.0\.0\.1:\d+)/")
            self.address = wait_until(lambda: pattern.search(log.read_text()))[1]
            yield self
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=program, args=_CHROMIUM_FLAGS)


class Window:
    """A folder, and the file in it that was opened last."""

    def __init__(self, page, address, folder):
        self.page = page
        self.folder = folder
        self.file = None
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(f"http://{address}/?{urlencode({'folder': folder})}")
        self.lines = page.locator(".editor-instance .view-line")
        self.errors = page.locator(".editor-instance .squiggly-error")
        self.lenses = page.locator(".codelens-decoration a")
        self.diff = page.locator(".monaco-diff-editor")
        self.suggestions = page.locator(".suggest-widget.visible")
        self.status_bar = page.locator(".part.statusbar")
        self.notifications = page.locator(".notifications-toasts")
        self.toasts = self.notifications.locator(".notification-list-item")
        expect(page.locator(".explorer-folders-view")).to_be_visible()

    def open(self, name, text=None):
        self.file = self.folder / name
        if text is not None:
            self.file.write_bytes(text.encode())
        self.page.keyboard.press("F1")
        self.pick(self.file.name, typed=str(self.file))
        expect(self.page.locator(".tab.active", has_text=self.file.name)).to_be_visible()
        if text is not None:
            expect(self.lines.first).to_be_visible()

    def configure(self, settings):
        file = self.folder / ".vscode" / "settings.json"
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps({f"acc-lsp.{key}": value for key, value in settings.items()}))

    def tidy(self):
        self.page.keyboard.press("Escape")
        self.run("File: Save All Files")
        expect(self.page.locator(".tab.dirty")).to_have_count(0)
        self.run("View: Close All Editor Groups")
        expect(self.page.locator(".tab")).to_have_count(0)
        self.run("Notifications: Clear All Notifications")

    def answer(self, button):
        self.toasts.locator(".monaco-button", has_text=button).click()

    def wait_for_server(self):
        expect(self.status_bar).to_contain_text("Device: ")

    def pick(self, text, *, typed=None):
        """Narrows the open quick pick, and clicks the row with the text."""
        row = self.page.locator(".quick-input-list .monaco-list-row", has_text=text).first
        if typed:
            self.page.locator(".quick-input-box input").fill(typed)
        row.click()

    def run(self, command):
        self.page.keyboard.press("F1")
        self.pick(command, typed=f">{command}")

    def go_to(self, text):
        """Puts the cursor one character into the first such text of the saved file."""
        before = self.file.read_text().partition(text)[0].split("\n")
        line, column = len(before), len(before[-1]) + 2
        self.page.keyboard.press("Control+g")
        self.pick(f"line {line}", typed=f":{line}:{column}")
        self.expect_cursor(f"Ln {line}, Col {column}")

    def expect_cursor(self, place):
        expect(self.status_bar).to_contain_text(place)

    def editor_button(self, text):
        return self.page.locator(".editor-actions .action-label", has_text=text)

    def line_with(self, text):
        return self.lines.filter(has_text=text)

    def saved(self):
        """Saves a changed file."""
        dirty = self.page.locator(".tab.active.dirty")
        expect(dirty).to_be_visible()
        self.page.keyboard.press("Control+s")
        expect(dirty).to_have_count(0)
        return self.file.read_bytes().decode()
