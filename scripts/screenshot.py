"""Draw docs/report.svg from a real report on a small repository that this script makes."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.text import Text

NET = """\
import time


def retry(call, attempts=3):
    for attempt in range(attempts):
        try:
            return call()
        except OSError:
            time.sleep(2**attempt)


def connect(host):
    return open_socket(host, timeout=30)
"""
DOCUMENT = """\
# Networking

Calls are [retried with back-off](../src/net.py#L4-L9).

Connections time out after 30 seconds (`src/net.py:13`).

The policy follows <https://example.com/backoff>.
"""
# rich's own template loads a font from the web.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" xml:space="preserve">
<style>
.{unique_id}-matrix {{ font-family: monospace; font-size: {char_height}px; white-space: pre; }}
.{unique_id}-title {{ font-size: 18px; font-family: sans-serif; }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}<g class="{unique_id}-matrix">{matrix}</g></g>
</svg>
"""


def commit(folder: Path, files: dict[str, str], message: str, date: str) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    dates = {"GIT_AUTHOR_DATE": f"{date}T12:00Z", "GIT_COMMITTER_DATE": f"{date}T12:00Z"}
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", message]):
        identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.com"]
        subprocess.run(["git", *identity, *command], cwd=folder, env=os.environ | dates, check=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        record = '{"normalized_url": "https://example.com/backoff", "status": "valid"}\n'
        start = {"src/net.py": NET, "docs/net.md": DOCUMENT, ".citecheck/urls.jsonl": record}
        commit(folder, start, "Describe networking", "2026-03-02")
        changed = {"src/net.py": "import logging\n" + NET.replace("timeout=30", "timeout=5")}
        commit(folder, changed, "Fail faster", "2026-09-14")
        command = [sys.executable, "-m", "citecheck", "--color", "always"]
        done = subprocess.run(command, cwd=folder, env=os.environ | {"COLUMNS": "80"}, capture_output=True, text=True)
    console = Console(record=True, width=80, file=io.StringIO())
    console.print(Text.from_ansi(done.stdout.replace(str(folder), "~/widget").rstrip()))
    picture = console.export_svg(title="citecheck", code_format=TEMPLATE, unique_id="report")
    (Path(__file__).parent.parent / "docs/report.svg").write_text(picture)


if __name__ == "__main__":
    main()
