"""Generated repositories for the benchmarks. The same size always gives the same content."""

import json
import random
import subprocess
from collections.abc import Iterable
from pathlib import Path

_WORDS = "the a pump valve of seal pressure is to flow when tank level that fills drains slowly and must be".split()
_IDENTITY = "Sample <sample@example.com>"

Commit = dict[str, str]


def make_repository(folder: Path, commits: Iterable[Commit]) -> Path:
    """Each commit writes some files. `git fast-import` makes thousands in a second."""
    folder.mkdir(parents=True)
    subprocess.run(["git", "init", "-qb", "main"], cwd=folder, check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as git:
        assert git.stdin
        for number, files in enumerate(commits):
            git.stdin.write(
                f"commit refs/heads/main\ncommitter {_IDENTITY} {1_600_000_000 + number} +0000\ndata 0\n".encode()
            )
            for name, text in files.items():
                data = text.encode()
                git.stdin.write(f"M 644 inline {name}\ndata {len(data)}\n".encode() + data + b"\n")
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)
    return folder


def _sentence(rng: random.Random) -> str:
    words = rng.choices(_WORDS, k=12)
    if rng.random() < 0.45:
        words[5] = f"`{words[5]}()`"
    return " ".join(words).capitalize() + "."


def _name(number: int) -> str:
    return f"docs/{number // 100}/page-{number}.md"


def page(rng: random.Random, number: int, pages: int, sections: int = 14, links: int = 1) -> tuple[str, list[str]]:
    """About 14 kB with 14 URLs and 6 local links, all sound: the proportions of rust-lang/rfcs."""
    parts, urls = [f"# Page {number}\n"], []
    for section in range(sections):
        parts.append(f"## Section {section}\n")
        parts += ["\n".join(_sentence(rng) for _ in range(4)) + "\n" for _ in range(3)]
        for link in range(links):
            urls.append(f"https://example.com/{number}/{section}/{link}")
            parts.append(f"{_sentence(rng)} See [the source]({urls[-1]}).\n")
            if section % 7 == 0:
                parts.append(f"Compare [another page](../../{_name(rng.randrange(pages))}#section-1).\n")
            elif section % 3 == 0:
                parts.append(f"As [above](#section-{section - 1}).\n")
        if section % 3 == 0:
            parts.append("```rust\n" + "let level = tank.fill(litres)?;\n" * 8 + "```\n")
    return "\n".join(parts), urls


def records(urls: Iterable[str]) -> str:
    row = {"schema_version": "citation.v1", "status": "valid", "checked_at": "2026-01-01T00:00:00.000Z", "notes": "ok"}
    return "".join(json.dumps({"normalized_url": url, "url": url} | row) + "\n" for url in sorted(urls))


def manual(pages: int = 654, links: int = 1, spare_records: int = 0) -> list[Commit]:
    """A repository that passes, with a record for every URL."""
    rng = random.Random(pages)
    written = [page(rng, number, pages, links=links) for number in range(pages)]
    urls = [url for _, cited in written for url in cited] + [f"https://example.org/{n}" for n in range(spare_records)]
    files = {_name(number): text for number, (text, _) in enumerate(written)}
    return [files | {".citecheck/urls.jsonl": records(urls)}]


def one_document(megabytes: int) -> list[Commit]:
    text, _ = page(random.Random(0), 0, 1, sections=megabytes * 1020)
    return [{_name(0): text}]


def one_list_of_links(megabytes: int) -> list[Commit]:
    line = "Some words about pumps, [a source](https://example.com/page/{}) and [the top](#links),"
    line += " with more words to end on.\n\n"
    return [{_name(0): "# Links\n\n" + "".join(line.format(n) for n in range(megabytes * 8500))}]


def history(commits: int = 5000, citations: int = 2000, files: int = 200) -> Iterable[Commit]:
    """Citations are added one a commit throughout history, while the code around them changes.

    Most edits leave the cited lines in place. At the end, lines are inserted at the top of one file in twenty.
    """
    rng = random.Random(commits)
    sources = {
        f"src/{n // 20}/m{n}.py": [
            line for f in range(40) for line in (f"def step_{n}_{f}(tank):", f"    return tank.level + {f}", "", "")
        ]
        for n in range(files)
    }
    names, documents = sorted(sources), {f"docs/d{n}.md": "" for n in range(citations // 20)}

    def saved(name: str) -> Commit:
        return {name: "\n".join(sources[name]) + "\n"}

    yield {path: text for name in names for path, text in saved(name).items()}
    for number in range(1, commits - 1):
        name = rng.choice(names)
        if number * citations // (commits - 2) > (number - 1) * citations // (commits - 2):
            document, first = rng.choice(sorted(documents)), rng.randrange(30) * 4 + 1
            documents[document] += f"{_sentence(rng)} See `{name}:{first}-{first + 1}`.\n\n"
            yield {document: documents[document]}
        else:
            sources[name][rng.randrange(30, 40) * 4 + 1] = f"    return tank.level - {number}"
            yield saved(name)
    for name in names[::20]:
        sources[name][:0] = ["import math", ""]
    yield {path: text for name in names[::20] for path, text in saved(name).items()}
