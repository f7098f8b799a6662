"""The cache changes the time that a run takes, and nothing else."""

import os
import subprocess
import sys

import pytest

from citecheck.cache import store as cache
from citecheck.checking import judging, pipeline
from citecheck.cli.progress import progress_line
from citecheck.core import progress, workers
from citecheck.project import open_project
from citecheck.repo import digests


@pytest.fixture(autouse=True)
def trusting_fresh_files(monkeypatch):
    """Normally a file is read again until it is a few seconds old, which would hide the shortcut from the tests."""
    monkeypatch.setattr(digests, "_SETTLED_NANOSECONDS", 20_000_000)


@pytest.fixture
def judged(monkeypatch):
    """The documents that were judged, and not taken from the cache."""
    paths, judge_pages = [], judging.judge_pages

    def spy(context, pages, **options):
        paths.extend(page.path for page in pages)
        return judge_pages(context, pages, **options)

    monkeypatch.setattr(judging, "judge_pages", spy)
    return paths


def cache_files(repo):
    return sorted((repo.path / ".git/citecheck").iterdir())


@pytest.mark.parametrize("options", [["-q"], ["--format", "json"], ["--format", "sarif", "--staged"]])
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"other.py": "y = 2\n"}, []),
        ({"new.py": ""}, []),
        ({"new.md": "[b](b.md)"}, ["new.md"]),
        ({"m.py": "x = 1\ny = 2\nz = 3\n"}, ["lines.md"]),
        ({"a.md": "New words.\n\n# A\n[b](b.md#b)"}, ["a.md"]),
        ({"b.md": "# B\n## More\n"}, ["a.md", "b.md"]),
        ({"gone.md": ""}, ["dismissed.md", "gone.md"]),
        ({"docs/one.md": "# One\nNew words. [two](two.md#two)"}, ["docs/one.md"]),
    ],
)
def test_a_commit_pays_for_what_it_changed_and_for_what_cites_that(repo, judged, change, expected, options):
    files = {"a.md": "# A\n[b](b.md#b)", "b.md": "# B\n", "m.py": "x = 1\ny = 2\n", "lines.md": "`m.py:2`"}
    files |= {"dismissed.md": "[x](gone.md) https://example.com/", "citecheck.toml": "gate = false"}
    if "docs/one.md" in change:
        files |= {"mkdocs.yml": "", "docs/one.md": "# One\n", "docs/two.md": "# Two\n[one](one.md#one)"}
    repo.commit(files)
    repo.run("dismiss", "--all")
    repo.commit()
    repo.run(*options)
    repo.commit(change)
    judged.clear()
    result = repo.run(*options)
    assert sorted(judged) == expected
    assert result == repo.run(*options, "--no-cache")


UNKNOWN_SITE = {"docs/docfx.json": "{}", "docs/a.md": "[b](b.md#b)", "docs/b.md": "# B\n", "docs/c.md": "[x](/x/y)"}
PACKAGE = {"kiln/__init__.py": "def fire(): ...\ndef cool(): ...\n"}
PACKAGE |= {f"{name}.md": f"```python\nfrom kiln import {name}\n```\n" for name in ("fire", "cool")}
CITED = {"m.py": "x = 1\ny = 2\n", "n.py": "z = 3\n", "m.md": "`m.py:2`", "n.md": "`n.py:1`"}


@pytest.mark.parametrize(
    ("files", "change", "expected"),
    [
        ({"a.md": "[b](b.md#b)", "b.md": "# B\n"}, {"b.md": "# B\n\nNew words.\n"}, ["b.md"]),
        (UNKNOWN_SITE, {"docs/b.md": "# B\n## More\n"}, ["docs/a.md", "docs/b.md"]),
        (UNKNOWN_SITE, {"docs/d.md": "# D\n"}, ["docs/d.md"]),
        (PACKAGE, {"kiln/__init__.py": "def fire(): ...\ndef cool(): ...\ndef glaze(): ...\n"}, []),
        (PACKAGE, {"kiln/__init__.py": "def fire(): ...\n"}, ["cool.md"]),
        (CITED, {"m.py": "w = 0\nx = 1\ny = 2\n"}, ["m.md"]),
    ],
)
def test_a_verdict_rests_only_on_the_part_that_it_used(repo, judged, files, change, expected):
    repo.commit(files)
    repo.run("--no-gate", "--fix")
    repo.commit(change)
    judged.clear()
    repo.run("--no-gate", "--fix")
    assert sorted(set(judged)) == expected
    assert repo.run("--no-gate") == repo.run("--no-gate", "--no-cache")


def test_a_lost_passage_is_looked_for_again_only_when_a_file_of_its_kind_changes(repo, judged):
    passage = "weight = measure_the_glaze(bucket)\n"
    repo.commit({"m.txt": f"a\n{passage}b\n", "n.txt": "c\n", "m.md": "`m.txt:2`"})
    repo.commit({"m.txt": "a\nb\n"})
    assert repo.rules() == ["stale-changed"]
    repo.run("dismiss", "--all")
    repo.commit()
    repo.rules()
    repo.commit({"other.py": "x = 1\n"})
    judged.clear()
    assert (repo.rules(), judged) == ([], [])
    repo.commit({"n.txt": f"c\n{passage}"})
    repo.rules()
    assert "m.md" in judged


def test_a_file_that_is_saved_during_a_run_is_judged_as_one_version(repo, monkeypatch):
    repo.commit({"a.md": "[x](gone.md)\n"})
    while not any(b"%d" % (repo.path / "a.md").stat().st_ino in path.read_bytes() for path in _ran(repo, 1)):
        pass
    with_excerpts = pipeline.with_excerpts

    def after_saving(*arguments):
        repo.write({"a.md": "\n\nIt is [now](lost.md)\n"})
        return with_excerpts(*arguments)

    monkeypatch.setattr(pipeline, "with_excerpts", after_saving)
    assert repo.findings() == [("missing-file", "a.md", 3)]


def test_unsaved_text_stands_in_for_the_disk_and_is_not_mistaken_for_it_later(repo, monkeypatch):
    repo.commit({"a.md": "[x](b.md#one)\n", "b.md": "# One\n"})
    monkeypatch.chdir(repo.path)
    with open_project(unsaved={"b.md": b"# Two\n", "new.md": b"See [y](\n  gone.md)"}) as project:
        findings = pipeline.run_check(project, pipeline.Options(gate=False)).findings
    places = [(f.rule, f.path, f.line, f.column, f.end_line, f.end_column) for f in findings]
    assert places == [("missing-anchor", "a.md", 1, 5, 1, 13), ("missing-file", "new.md", 2, 3, 2, 10)]
    assert repo.findings() == []


def test_an_edit_that_keeps_size_and_modification_time_is_seen(repo):
    repo.commit({"a.md": "# A\n[x](#a)\n"})
    before = (repo.path / "a.md").stat()
    while not any(b"a.md" in path.read_bytes() and b"%d" % before.st_ino in path.read_bytes() for path in _ran(repo)):
        pass
    repo.write({"a.md": "# A\n[x](#b)\n"})
    os.utime(repo.path / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.run("--no-gate").status == 1


def _ran(repo, status=0):
    assert repo.run("--no-gate").status == status
    return cache_files(repo)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"gone", b"a.md"),
        lambda _: b"",
        lambda _: b"\xff" * 99,
    ],
)
def test_a_damaged_cache_gives_the_right_verdict(repo, damage):
    repo.commit({"a.md": "[x](gone)\n"})
    right = repo.run()
    for path in cache_files(repo):
        path.write_bytes(damage(path.read_bytes()))
    assert repo.run() == right


def test_a_cache_that_cannot_be_written_gives_the_right_verdict(repo):
    repo.commit({"a.md": "[x](gone)\n"})
    (repo.path / ".git/citecheck").write_text("A file where the folder should be. It stops even the superuser.")
    assert repo.run() == repo.run("--no-cache")


def test_the_check_writes_nothing_in_the_work_tree(repo, folder):
    repo.commit({"a.md": "[x](gone)\n"})
    assert (repo.run().status, folder.write({"a.md": "[x](gone)\n"}).run().status) == (1, 1)
    assert (repo.git("status", "--porcelain", "--ignored"), os.listdir(folder.path)) == ("", ["a.md"])


def test_concurrent_runs_that_share_the_work_among_cores(repo):
    repo.commit({f"{n}.md": f"# Page {n}\n[next]({n + 1}.md#page-{n + 1}) https://example.com/{n}" for n in range(60)})
    command = [sys.executable, "-m", "citecheck", "--format", "json"]
    processes = [
        subprocess.Popen([*command, *view], cwd=repo.path, stdout=subprocess.PIPE, text=True)
        for view in ([], [], ["--staged"])
    ]
    assert {process.communicate()[0] for process in processes} == {repo.run("--format", "json", "--no-cache").out}
    assert repo.findings() == [("missing-file", "59.md", 2)]


@pytest.mark.filterwarnings("ignore:.*multi-threaded")  # The test runner's own threads.
def test_the_work_of_a_helper_that_dies_is_left_for_the_caller():
    parent = os.getpid()
    with workers.shared_work(lambda job: f"r{job}" if os.getpid() == parent else os._exit(1), 600, 1) as finish:
        results = finish()
    assert len(results) >= 597
    assert all(text == f"r{job}" for job, text in results.items())


def test_old_entries_and_files_are_dropped(tmp_path):
    for run in range(30):
        store = cache.Cache(str(tmp_path), "same", least_bytes=5000)
        store.memo((str(run),), lambda: "x" * 1000)
        store.save()
    assert next(tmp_path.iterdir()).stat().st_size < 12000
    assert store.get(cache.key_of("28"))
    for project in range(30):
        store = cache.Cache(str(tmp_path), str(project))
        store.memo(("a",), list)
        store.save()
    assert len(list(tmp_path.iterdir())) == cache._MAX_FILES


@pytest.mark.parametrize(
    ("is_terminal", "seconds", "is_shown"), [(True, 2, True), (True, 0.5, False), (False, 2, False)]
)
def test_progress_shows_on_a_terminal_after_a_second(monkeypatch, capsys, is_terminal, seconds, is_shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    clock = iter([0, seconds])
    monkeypatch.setattr("citecheck.cli.progress.monotonic", lambda: next(clock))
    with progress_line():
        progress.advance("reading document", 1200, 5000)
    line = "citecheck: reading document 1,200 of 5,000"
    assert capsys.readouterr().err == (f"\r{line}\r\r{' ' * len(line)}\r" if is_shown else "")


def test_runs_add_to_one_file_and_get_over_a_damaged_end(tmp_path):
    def run(word):
        store = cache.Cache(str(tmp_path), "same")
        found = store.memo((word,), lambda: f"new {word}"), [store.get(cache.key_of(old)) for old in "ab"]
        store.save()
        return found

    first, second = cache.Cache(str(tmp_path), "same"), cache.Cache(str(tmp_path), "same")
    run("start")
    first.memo(("a",), lambda: 1), second.memo(("b",), lambda: 2)
    first.save(), second.save()
    assert run("c") == ("new c", ["1", "2"])
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-2])
    assert run("c") == run("c") == ("new c", ["1", "2"])
    assert cache.Cache(str(tmp_path), "same").get(cache.key_of("c")) == '"new c"'


def test_texts_are_decoded_together_and_a_damaged_one_is_absent(tmp_path):
    first = cache.Cache(str(tmp_path), "same")
    first.put("a", '["one"]'), first.put("b", '["two"]'), first.save()
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes().replace(b"two", b"tw]"))
    second = cache.Cache(str(tmp_path), "same")
    second.put("c", "3")
    assert second.decoded(["a", "b", "c", "", "unknown"]) == [["one"], None, 3, None, None]


def test_a_result_that_a_run_did_not_read_outlasts_newer_entries(tmp_path):
    for run in range(30):
        store = cache.Cache(str(tmp_path), "same", least_bytes=5000)
        store.put(str(run), cache.encode("x" * 1000))
        store.save(lambda: ["0"])
    last = cache.Cache(str(tmp_path), "same")
    assert [bool(last.get(key)) for key in ("0", "1", "29")] == [True, False, True]


def test_history_that_is_read_beside_many_documents_gives_the_same_findings(repo):
    names = [f"heat_zone_{number}" for number in range(150)]
    pages = {f"{n}.md": " ".join(f"`{name}`" for name in names[5 * n : 5 * n + 5]) + " `never_ours`" for n in range(30)}
    code = "".join(f"def {name}():\n    pass\n" for name in names)
    repo.commit({"kiln.py": code, "glaze.py": "x = 1\n", **pages})
    repo.commit({"kiln.py": "y = 2\n"})
    together = repo.spawn("--no-gate", "--format", "json").json["findings"]
    assert sorted(finding["target"] for finding in together) == sorted(names)
    assert [one for one in together if one["path"] == "7.md"] == repo.report("--no-gate", "--no-cache", "7.md")[
        "findings"
    ]


def test_a_git_command_that_was_begun_and_never_needed_is_ended(repo):
    repo.commit({"a.md": "Words.\n"})
    with open_project(view="staged") as project:
        project.snapshot.git.begin("ls-files")
        (process,) = project.snapshot.git.running.values()
    assert (process.returncode is not None, process.stdout.closed) == (True, True)
