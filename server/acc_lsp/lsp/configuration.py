"""Keeps each document's settings up to date: its settings file's, then the editor's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from lsprotocol import types

from acc_lsp.lsp import diagnostics, features
from acc_lsp.lsp.documents import Json, path_of
from acc_lsp.lsp.server import Server
from acc_lsp.lsp.window import show_message
from acc_lsp.project.lookup import OWN_FILE, SHARED_FILE, SettingsLookup
from acc_lsp.project.settings import SECTION, Settings, read_layer, tools_folder

# Clients keep these in the same section, for their own use.
_CLIENT_KEYS: Final = frozenset({"enable", "path", "server", "trace"})


class _Configuration:
    def __init__(self, server: Server, initial: object) -> None:
        self._server = server
        self._initial = _table(initial.get(SECTION, initial) if isinstance(initial, dict) else None)
        self._from_editor: dict[Path | None, Json] = {}
        """By workspace folder. Under None are those for any other place."""
        self._reported: set[str] = set()

    def settings_for(self, uri: str) -> Settings:
        settings, problems = self._look_up(uri, SettingsLookup())
        self._report(problems)
        return settings

    def reload(self, _: object = None) -> None:
        lookup, is_changed = SettingsLookup(), False
        standing: list[str] = []
        for opened in self._server.documents.values():
            settings, problems = self._look_up(opened.uri, lookup)
            standing += problems
            if settings != opened.settings:
                self._server.abandon_jobs(opened.uri)
                opened.configure(settings)
                for listener in self._server.when_configured:
                    listener(opened)
                is_changed = True
        self._reported.intersection_update(standing)
        self._report(standing)
        if is_changed:
            diagnostics.refresh_all(self._server)
            features.refresh(self._server)

    def start(self, _: object) -> None:
        if self._server.supports("workspace.did_change_watched_files.dynamic_registration"):
            watchers = [types.FileSystemWatcher(f"**/{name}") for name in (OWN_FILE, SHARED_FILE)]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            self._register(method, options)
        if self._server.supports("workspace.did_change_configuration.dynamic_registration"):
            self._register(types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": SECTION})
        self.ask_editor()

    def _register(self, method: str, options: object) -> None:
        registration = types.Registration(method, method, options)
        self._server.client_register_capability(types.RegistrationParams([registration]))

    def editor_changed(self, params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and SECTION in params.settings:
            self._from_editor = {None: _table(params.settings[SECTION])}
            self.reload()
        self.ask_editor()

    def ask_editor(self, _: object = None) -> None:
        if not self._server.supports("workspace.configuration"):
            self.reload()
            return
        folders = [*self._folders().items(), (None, None)]

        def take(answers: Sequence[object]) -> None:
            for (folder, _), answer in zip(folders, answers or (), strict=False):
                if answer is not None:
                    self._from_editor[folder] = _table(answer)
            self.reload()

        items = [types.ConfigurationItem(uri, SECTION) for _, uri in folders]
        self._server.workspace_configuration(types.ConfigurationParams(items), take)

    def _folders(self) -> dict[Path, str]:
        workspace = self._server.workspace
        uris = list(workspace.folders) or [workspace.root_uri or ""]
        return {path: uri for uri in uris if (path := path_of(uri))}

    def _look_up(self, uri: str, lookup: SettingsLookup) -> tuple[Settings, list[str]]:
        """A text that has no file yet counts to the first workspace folder."""
        path, folders = path_of(uri), self._folders()
        folder = path.parent if path else next(iter(folders), None)
        settings, problems = lookup.in_folder(folder) if folder else (Settings(), ())
        around = [folder, *folder.parents] if folder else []
        root = next((one for one in around if one in folders), None)
        table = self._initial | self._from_editor.get(root, self._from_editor.get(None, {}))
        tools = table.pop("tools", None)
        if not isinstance(tools, str | None):
            problems += (f"the editor's settings: `tools`: expected a folder, but got `{tools}`",)
            tools = None
        # A relative `tools` never starts at the file's own folder, which the user has not chosen.
        home = root or next(iter(folders), Path())
        settings = settings._replace(tools=tools_folder(tools, home))
        layer = read_layer(table, "the editor's settings", from_editor=True)
        return layer.over(settings, root or folder or Path()), [*problems, *layer.problems]

    def _report(self, problems: list[str]) -> None:
        for problem in problems:
            if problem not in self._reported:
                self._reported.add(problem)
                show_message(self._server, f"acc-lsp: {problem}", types.MessageType.Warning)


def _table(section: object) -> Json:
    items = section.items() if isinstance(section, dict) else ()
    return {key: value for key, value in items if key not in _CLIENT_KEYS}


def initialize(server: Server, params: types.InitializeParams) -> None:
    configuration = _Configuration(server, params.initialization_options)
    server.settings_for = configuration.settings_for
    handlers = {
        types.INITIALIZED: configuration.start,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: configuration.editor_changed,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: configuration.ask_editor,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: configuration.reload,
        types.TEXT_DOCUMENT_DID_SAVE: configuration.reload,
    }
    for method, handler in handlers.items():
        server.feature(method)(handler)
