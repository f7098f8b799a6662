"""Add to the settings file, keeping its comments and layout and never overriding what it says."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any

from citecheck.adopt.files import edit_text, held_back, rewrite_text
from citecheck.adopt.toml_edits import Value, as_line, setting_in, with_setting, without_setting
from citecheck.config.load import load_settings
from citecheck.core.errors import CitecheckError, UnreadableError
from citecheck.project import Project, open_project
from citecheck.repo.files import read_file
from citecheck.repo.root import CONFIG_FILE, PYPROJECT, has_citecheck_table

_HEADER = "# Settings for citecheck. `citecheck explain` lists the rules.\n"
_UNTIL_VERIFIED = "after `citecheck verify`."  # It ends the comment by which `init` knows its own `gate = false`.


class SettingsFile:
    """Each method returns whether it changed the file."""

    def __init__(self, project: Project) -> None:
        self.name = project.settings.file or _file_on_disk(project.root)
        self._path = os.path.join(project.root, self.name)

    def open_project(self) -> AbstractContextManager[Project]:
        """With the settings as they are now, even in a dry run."""
        return open_project(unsaved={path: data for path, data in held_back().items() if path == self._path})

    def applied_to(self, project: Project) -> Project:
        """The files as they were when it was opened, under the settings as they are now."""
        data = held_back().get(self._path) or read_file(self._path, follow=True)
        return project.with_settings(load_settings(project.snapshot.overlaid({self.name: data}), project.stores))

    def set_default(self, key: str, value: Value) -> bool:
        return self._edit([key], lambda old: value if old is None else old)

    def set_level(self, rule: str, level: str) -> bool:
        return self._edit(["rules", rule], lambda old: level if old is None else old)

    def ignore_urls(self, patterns: Sequence[str], comment: str = "") -> bool:
        return self.extend("ignore-urls", patterns, comment)

    def extend(self, key: str, patterns: Sequence[str], comment: str = "") -> bool:
        def extended(old: list[str] | None) -> list[str]:
            listed = old or []
            return listed + [pattern for pattern in dict.fromkeys(patterns) if pattern not in listed]

        return self._edit([key], extended, comment)

    def switch_gate_off(self) -> bool:
        return self._edit(["gate"], lambda _: False, f"Remove `gate = false` {_UNTIL_VERIFIED}")

    def switch_gate_back_on(self) -> bool:
        """Only if it was `init` that switched it off."""
        return rewrite_text(self._path, lambda text: without_setting(text, "gate", _UNTIL_VERIFIED))

    def _edit(self, keys: Sequence[str], new_value: Callable[[Any], Value], comment: str = "") -> bool:
        def change(text: str) -> str:
            old = setting_in(text, keys)
            if (value := new_value(old)) == old:
                return text
            try:
                return with_setting(text or _HEADER, keys, value, comment)
            except ValueError:
                by_hand = as_line(keys, value).rstrip()
                raise CitecheckError(f"{self.name} was left as it is. Add this to its settings:\n{by_hand}") from None

        try:
            return edit_text(self._path, change, may_reword=True)
        except ValueError as error:
            raise CitecheckError(f"{self.name} is not valid TOML: {error}.") from None


def _file_on_disk(root: str) -> str:
    """Git may ignore the file that has the settings, and a new citecheck.toml would then hide them for good."""
    if not os.path.lexists(os.path.join(root, CONFIG_FILE)):
        with suppress(UnreadableError):
            if has_citecheck_table(read_file(os.path.join(root, PYPROJECT), follow=True)):
                return PYPROJECT
    return CONFIG_FILE
