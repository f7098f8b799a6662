"""Real temporary repositories, and the command run inside them."""

import contextlib
import io
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from citecheck.cli.main import main

CHECKOUT = Path(__file__).resolve().parent.parent


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """Both streams with line wrapping undone."""
        return " ".join(f"{self.out} {self.err}".split())


class Folder:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text or bytes by name. None deletes."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def run(self, *arguments):
        """Run citecheck in this process, which is far faster than `spawn`."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.path), contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main([str(argument) for argument in arguments])
        return Result(status, out.getvalue(), err.getvalue())

    def spawn(self, *arguments, **options):
        return self.call(sys.executable, "-m", "citecheck", *arguments, **options)

    def call(self, *command, **options):
        done = subprocess.run(command, cwd=self.path, capture_output=True, text=True, **options)
        return Result(done.returncode, done.stdout, done.stderr)

    def report(self, *arguments):
        result = self.run("--format", "json", *arguments)
        assert result.status in (0, 1), result.err
        return result.json

    def findings(self, *arguments):
        """Rule, path and line of each finding, with the gate off."""
        return [(f["rule"], f["path"], f["line"]) for f in self.report("--no-gate", *arguments)["findings"]]

    def rules(self, *arguments):
        return [rule for rule, _, _ in self.findings(*arguments)]

    def record(self, statuses):
        """Write .citecheck/urls.jsonl. A value is a status, or a record's fields."""
        rows = (
            {"schema_version": "citation.v1", "normalized_url": url}
            | (value if isinstance(value, dict) else {"status": value})
            for url, value in statuses.items()
        )
        return self.write({".citecheck/urls.jsonl": "".join(json.dumps(row) + "\n" for row in rows)})


class Repo(Folder):
    def init(self):
        self.git("init", "-qb", "main")
        return self

    def git(self, *arguments):
        result = self.call("git", *map(str, arguments))
        assert result.status == 0, result.err
        return result.out.strip()

    def commit(self, files=None, message="Change"):
        """Write, stage everything and commit. Returns the commit's id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-qm", message, "--allow-empty")
        return self.git("rev-parse", "HEAD")

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), self.path.parent / name)
        return Repo(self.path.parent / name)
