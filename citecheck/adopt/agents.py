"""The coding agents that have a hook for the end of a turn, and the files that tell them about citecheck."""

import os
import re
from collections.abc import Mapping

from citecheck.adopt.files import edit_text, ending_in_newline
from citecheck.adopt.json_edits import appended, parsed
from citecheck.core.errors import CitecheckError
from citecheck.core.tuples import NamedTuple
from citecheck.repo.files import destination

COMMAND = "citecheck agent-hook"


class Agent(NamedTuple):
    title: str
    signs: tuple[str, ...]  # A project that uses the agent has one of these.
    file: str
    event: str
    entry: Mapping[str, object]
    empty_file: str = "{}\n"
    advice: str = ""


def _group(name: str, timeout: int) -> dict[str, object]:
    return {"hooks": [{"type": "command", "command": f"{COMMAND} {name}", "timeout": timeout}]}


_VERSIONED = '{\n  "version": 1\n}\n'
AGENTS = {
    "claude": Agent("Claude Code", (".claude/",), ".claude/settings.json", "Stop", _group("claude", 120)),
    "codex": Agent(
        "Codex",
        (".codex/",),
        ".codex/hooks.json",
        "Stop",
        _group("codex", 120),
        advice="Codex runs a new hook only after you have reviewed and trusted it there.",
    ),
    "copilot": Agent(
        "GitHub Copilot",
        (".github/hooks/", ".github/copilot/", ".github/copilot-instructions.md"),
        ".github/hooks/citecheck.json",
        "agentStop",
        {"type": "command", "bash": f"{COMMAND} copilot", "powershell": f"{COMMAND} copilot", "timeoutSec": 120},
        _VERSIONED,
    ),
    "cursor": Agent(
        "Cursor",
        (".cursor/",),
        ".cursor/hooks.json",
        "stop",
        {"command": f"{COMMAND} cursor", "timeout": 120},
        _VERSIONED,
    ),
    # Its timeout is in milliseconds.
    "gemini": Agent("Gemini CLI", (".gemini/",), ".gemini/settings.json", "AfterAgent", _group("gemini", 120_000)),
}

_MARK = "<!-- citecheck: instructions for coding agents -->"
_INSTRUCTIONS = f"""\
## Citations

{_MARK}
citecheck checks the links, paths and line numbers in this project's documents.

- To cite code, run `citecheck cite FILE:LINE --style symbol` and paste what it prints. A name survives a move.
- To cite exact lines, run `citecheck cite FILE:FIRST-LAST --from DOCUMENT`. Never guess a line number or a URL.
- After editing a file, run `citecheck FILE --fix`. It renumbers the citations that moved, and reports those that broke.
- If cited code changed, read it and correct the prose before you run `citecheck accept`.
- Run `citecheck` before you finish. Do not dismiss or ignore a finding to make it pass.
"""


def agents_in(root: str) -> list[Agent]:
    return [agent for agent in AGENTS.values() if any(os.path.exists(os.path.join(root, sign)) for sign in agent.signs)]


def instruction_files(root: str) -> list[str]:
    """Claude Code and Gemini CLI read files of their own, and the others read AGENTS.md."""

    def has(name: str) -> bool:
        return os.path.exists(os.path.join(root, name))

    users = {agent.title for agent in agents_in(root)}
    own = [name for name in ("CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md") if has(name)]
    own = [name for name in own if name != ".claude/CLAUDE.md" or not has("CLAUDE.md")]
    if not (own or has("AGENTS.md")) and users == {"Claude Code"}:
        return ["CLAUDE.md"]
    needs_shared = has("AGENTS.md") or not own or users - {"Claude Code", "Gemini CLI"}
    return ["AGENTS.md", *own] if needs_shared else own


def add_instructions(root: str, name: str) -> bool:
    """Returns whether the file changed. Once the section is there, its words are the project's own."""

    def change(text: str) -> str:
        imports_shared = name != "AGENTS.md" and re.search(r"(?<!\S)@(?:\.\.?/)?AGENTS\.md\b", text)
        if _MARK in text or (imports_shared and os.path.exists(os.path.join(root, "AGENTS.md"))):
            return text
        text = ending_in_newline(text)
        return text + "\n" * bool(text and not text.endswith("\n\n")) + _INSTRUCTIONS

    return edit_text(destination(os.path.join(root, name), root), change)


def add_hook(root: str, agent: Agent) -> bool:
    """Returns whether the file changed. An entry that people have adapted, as with `uv run`, is left alone."""

    def change(text: str) -> str:
        text = text if text.strip() else agent.empty_file
        try:
            settings = parsed(text)
            hooks = settings.get("hooks") if isinstance(settings, dict) else None
            if isinstance(hooks, dict) and re.search(r"citecheck\S* agent-hook", repr(hooks.get(agent.event))):
                return text
            return appended(text, ("hooks", agent.event), agent.entry)
        except (ValueError, RecursionError) as error:
            remedy = "Correct it, and run `citecheck init --agents` again."
            raise CitecheckError(f"{agent.file} could not take the hook, and is unchanged: {error}. {remedy}") from None

    return edit_text(destination(os.path.join(root, agent.file), root), change)
