"""Measure the check's speed and memory. docs/performance.md has the figures and the method.

python benchmarks/speed.py [REPOSITORY...] [--only peer|history|scale|large|library] [--rounds N]

A repository is cloned first, and never changed.
"""

import argparse
import itertools
import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import corpora
from timing import ENVIRONMENT, Case, in_turn, let_files_settle

import citecheck

LYCHEE = ["lychee", "--offline", "--include-fragments", "--no-progress"]
_counter = itertools.count()


def git(folder: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, env=ENVIRONMENT, text=True)


def without_cache(folder: Path) -> Callable[[], None]:
    return lambda: shutil.rmtree(folder / ".git/citecheck", ignore_errors=True)


def editing(folder: Path, name: str, addition: str) -> Callable[[], None]:
    def edit() -> None:
        with (folder / name).open("a") as file:
            file.write(f"\n{addition.format(next(_counter))}\n")
        git(folder, "add", name)

    return edit


def typical_document(folder: Path, check: list[str]) -> str:
    """The Markdown file of median size among those that the report says nothing of."""
    report = json.loads(
        subprocess.run([*check, "--format", "json"], cwd=folder, env=ENVIRONMENT, capture_output=True).stdout
    )
    named = {item["path"] for item in (*report["findings"], *report["unchecked"])}
    names = [name for name in git(folder, "ls-files", "-z", "*.md").split("\0")[:-1] if name not in named]
    return sorted(names, key=lambda name: (folder / name).stat().st_size)[len(names) // 2]


def against_peer(folder: Path, rounds: int) -> None:
    flags = [] if (folder / ".citecheck/urls.jsonl").exists() else ["--no-gate"]
    check = ["citecheck", *flags]
    name = typical_document(folder, check)
    prose, link = editing(folder, name, "Edit {}."), editing(folder, name, "Edit [{}](#).")
    hooks = [
        {"id": "lychee", "entry": " ".join(LYCHEE)},
        {
            "id": "citecheck",
            "entry": f"{' '.join(check)} --tracked --quiet",
            "always_run": True,
            "pass_filenames": False,
        },
    ]
    local = {"repo": "local", "hooks": [hook | {"name": hook["id"], "language": "system"} for hook in hooks]}
    (folder / ".pre-commit-config.yaml").write_text(json.dumps({"repos": [local]}))
    git(folder, "add", ".pre-commit-config.yaml")
    git(folder, "commit", "-qm", "Add the hooks")
    let_files_settle()

    peer = {"lychee": Case([*LYCHEE, "."], statuses=(0, 2))}
    warm = {"warm, after a link is added": Case(check, link), "warm, after prose is edited": Case(check, prose)}
    hook = ["pre-commit", "run", "citecheck"]
    hooked = {
        "lychee's hook, on one file": Case(["pre-commit", "run", "lychee"], prose),
        "hook, after a link is added": Case(hook, link),
        "hook, after prose is edited": Case(hook, prose),
    }
    print(f"\n{folder.name}: {' '.join(check)}")
    for cases in (peer | warm | {"no cache": Case([*check, "--no-cache"])}, hooked):
        timings = in_turn(folder, cases, rounds)
        base = next(iter(timings.values())).seconds
        for label, (seconds, megabytes) in timings.items():
            print(f"  {label:<32}{seconds:7.3f} s {seconds / base:6.2f}x {megabytes:6.0f} MB")


def line_citations(scratch: Path, rounds: int) -> None:
    folder = corpora.make_repository(scratch / "history", corpora.history())
    let_files_settle()

    def commit_and_edit() -> None:
        git(folder, "commit", "-qm", "Edit", "--allow-empty")
        editing(folder, "src/0/m1.py", "# Edit {}")()

    check = ["citecheck", "--no-gate"]
    cases = {
        "cold": Case(check, without_cache(folder)),
        "warm, after a commit and an edit": Case(check, commit_and_edit),
    }
    print("\n2,000 line citations over 5,000 commits")
    for label, (seconds, megabytes) in in_turn(folder, cases, min(rounds, 3)).items():
        print(f"  {label:<32}{seconds:7.3f} s {megabytes:14.0f} MB")


def tenfold(scratch: Path, _: int) -> None:
    grown = {
        "documents": lambda times: corpora.manual(654 * times),
        "links": lambda times: corpora.manual(654, links=times),
        "records": lambda times: corpora.manual(20, spare_records=20_000 * times),
        "history": lambda times: corpora.history(5000 * times),
    }
    print("\nTen times the size, with no cache")
    for label, make in grown.items():
        check = Case(["citecheck", "--no-cache", *["--no-gate"] * (label == "history")])
        folders = (corpora.make_repository(scratch / f"{label}{times}", make(times)) for times in (1, 10))
        small, large = (in_turn(folder, {label: check}, 1)[label] for folder in folders)
        print(
            f"  {label:<12}{small.seconds:6.2f} s to {large.seconds:5.2f} s ({large.seconds / small.seconds:4.1f}x)"
            f"{small.megabytes:6.0f} MB to {large.megabytes:4.0f} MB ({large.megabytes / small.megabytes:3.1f}x)"
        )


def large_document(scratch: Path, _: int) -> None:
    print("\nOne large document, with no cache")
    for label, make in {"prose": corpora.one_document, "links": corpora.one_list_of_links}.items():
        folder = corpora.make_repository(scratch / label / "large", make(20))
        (document,) = folder.rglob("*.md")
        seconds, megabytes = in_turn(folder, {"": Case(["citecheck", "--no-gate"], without_cache(folder))}, 3)[""]
        size, links = document.stat().st_size / 1e6, document.read_text().count("](")
        print(f"  {size:.0f} MB with {links:>7,} links{seconds:7.2f} s {megabytes:6.0f} MB")


def library(scratch: Path, rounds: int) -> None:
    """Every file is edited above the passage, so each validation has to follow a diff."""
    folder = corpora.make_repository(scratch / "library", corpora.manual(20))
    paths = sorted(folder.rglob("*.md"))
    citations = citecheck.create_citations((path, 6000, 6800) for path in paths)
    for path in paths:
        path.write_text(f"New words.\n\n{path.read_text()}")
    validator = citecheck.CitationValidator()

    def milliseconds(call: Callable[[], object]) -> float:
        start = time.perf_counter()
        call()
        return (time.perf_counter() - start) * 1000

    one = statistics.median(milliseconds(lambda: validator.validate(citations[0])) for _ in range(rounds))
    twenty = statistics.median(milliseconds(lambda: validator.validate_batch(citations)) for _ in range(rounds))
    print(f"\nValidating moved passages: one in {one:.1f} ms, twenty in {twenty:.0f} ms")


def main() -> None:
    parts = {"history": line_citations, "scale": tenfold, "large": large_document, "library": library}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="*", type=Path, metavar="REPOSITORY")
    parser.add_argument("--only", choices=["peer", *parts])
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.only in (None, "peer"):
            against_peer(corpora.make_repository(scratch / "generated", corpora.manual()), options.rounds)
            for number, repository in enumerate(options.repositories):
                copy = scratch / str(number) / repository.resolve().name
                git(scratch, "clone", "-q", str(repository.resolve()), str(copy))
                against_peer(copy, options.rounds)
        for label, measure in parts.items():
            if options.only in (None, label):
                measure(scratch, options.rounds)


if __name__ == "__main__":
    main()
